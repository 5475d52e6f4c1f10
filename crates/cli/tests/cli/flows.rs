//! A Maestro flow, wherever a script is taken.

use std::fs;

use reenact::sim::demo;
use tempfile::tempdir;

use crate::reproduce::trace;
use crate::support::{json, reenact, refused};

const LOG_IN: &str = "appId: org.example.splitter\n---\n- launchApp\n- tapOn: Account\n\
    - tapOn: Email\n- inputText: demo@example.org\n- tapOn: Password\n- inputText: ${PASSWORD}\n\
    - tapOn: { id: sign_in }\n- assertVisible: Sync now\n";

#[test]
fn a_flow_logs_in_is_replayed_and_joins_a_library() {
    let folder = tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("log in.yaml", &format!("\u{feff}{}", LOG_IN.replace('\n', "\r\n")));
    write("reenact.toml", "set_up = \"log in.yaml\"");
    write("crash.txt", trace("behind-login"));
    let run = |words: &[&str]| {
        let mut command = reenact(folder.path());
        command.args(words).args(["--device", "sim:demo"]);
        json(command.env("REENACT_SECRET_PASSWORD", demo::PASSWORD), 0)
    };
    assert_eq!(run(&["replay", "log in.yaml"])["verdict"], "no_crash");
    run(&["scenario", "add", "log in.yaml", "--library", "library"]);
    let found = run(&["reproduce", "crash.txt", "--config", "reenact.toml"]);
    assert_eq!(found["steps"].as_array().unwrap().len(), 1, "{found}");

    let export = ["export", "reenact-out/script.json", "--to", "maestro"];
    write("crash.yaml", json(reenact(folder.path()).args(export), 0).as_str().unwrap());
    assert_eq!(run(&["replay", "crash.yaml"])["verdict"], "same_crash");
}

#[test]
fn a_command_that_cannot_be_done_is_named_with_its_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.yaml"), format!("{LOG_IN}- setLocation: here")).unwrap();
    for words in [&["replay"][..], &["scenario", "add", "--library", "library"]] {
        let mut command = reenact(folder.path());
        command.args(words).args(["a.yaml", "--device", "sim:demo"]);
        refused(
            &mut command,
            "a.yaml: not a valid Maestro flow: line 11: the command `setLocation`",
        );
    }
}
