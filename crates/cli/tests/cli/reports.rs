//! `reproduce` and `crash` on whole reports.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::reproduce::trace;
use crate::support::{json, reenact, refused};

const STEPS: &str = "### Steps to reproduce\n1. Go to the account page\n\
    2. Enter \"demo@example.org\" into Email\n3. Type \"split-the-bill\" into Password\n\
    4. Wave at the camera\n5. Tap Sign in, then press sync\n\n";

/// The result, and the report in Markdown.
#[track_caller]
fn reproduce(report: &str, config: &str, flags: &[&str], status: i32) -> (Value, String) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("reenact.toml"), config).unwrap();
    let mut command = reenact(folder.path());
    command.args(["reproduce", "-", "--device", "sim:demo", "--config", "reenact.toml"]);
    let result =
        json(command.args(["--max-actions", "30"]).args(flags).write_stdin(report), status);
    (result, fs::read_to_string(folder.path().join("reenact-out/report.md")).unwrap())
}

#[test]
fn written_steps_get_past_a_log_in_that_the_trace_alone_does_not() {
    reproduce(trace("behind-login"), "", &[], 1);
    let (result, _) = reproduce(&format!("{STEPS}{}", trace("behind-login")), "", &[], 0);
    let hints = result["hints"].as_array().unwrap();
    let used = |words| &hints.iter().find(|it| it["text"] == words).unwrap()["used"];
    assert_eq!(
        [used("Go to the account page"), used("Wave at the camera")],
        ["in_steps", "not_used"]
    );
    reproduce(trace("behind-login"), "", &["--hint", STEPS], 0);
}

#[test]
fn with_no_trace_the_crash_on_the_way_is_shown() {
    let (result, page) = reproduce(STEPS, "", &[], 0);
    assert_eq!(result["no_trace"], true);
    assert!(page.contains("no trace") && page.contains("SyncClient"), "{page}");
    let (result, _) = reproduce("App crashes when rotating in Statistics", "", &[], 0);
    assert_eq!(result["steps"].as_array().unwrap().last().unwrap()["action"], "rotate");
}

#[test]
fn a_strangers_words_lift_no_guard_and_open_no_link() {
    let report = format!("{STEPS}{}", trace("behind-login"));
    reproduce(&report, "never_touch = [\"Sync now\"]", &[], 1);
    let link = "Steps to reproduce:\n1. Open the link \"splitter://invite\"\n\n";
    let (result, _) =
        reproduce(&format!("{link}{}", trace("deep-link")), "deep_links = false", &[], 1);
    assert_eq!(result["verdict"], "not_reproduced");
}

#[test]
fn crash_shows_what_it_understood_and_needs_a_trace() {
    let folder = tempdir().unwrap();
    let crash = |text: String| {
        let mut command = reenact(folder.path());
        command.args(["crash", "-"]).write_stdin(text);
        command
    };
    let entry = &json(&mut crash(format!("Android version: 13\n{STEPS}{}", trace("click"))), 0)[0];
    assert_eq!(entry["context"]["android_level"], 33);
    assert_eq!(entry["steps"][0], json!("Go to the account page"));
    refused(&mut crash(STEPS.to_owned()), "`reenact reproduce` can search by its words");
}
