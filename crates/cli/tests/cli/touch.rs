//! The `touch` commands, as a user runs them.

use std::path::Path;

use crate::support::{json, reenact, refused};

const KEYS: &str = "[ 1.000000] /dev/input/event3: 0001 009e 00000001
[ 1.900000] /dev/input/event3: 0001 009e 00000000
[ 9.000000] /dev/input/event3: 0000 0000 00000000
";

fn on(log: &str, arguments: &[&str]) -> assert_cmd::Command {
    let mut command = reenact(Path::new("."));
    command.args(arguments).write_stdin(log);
    command
}

#[test]
fn a_key_is_listed_and_keeps_its_length_when_warped() {
    let report = json(&mut on(KEYS, &["gestures", "-"]), 0);
    assert_eq!(report["events"], 3);
    assert_eq!(report["gestures"][0]["key"], "KEY_BACK");
    let script = "3\n0\n3,1,158,1\n900000000\n3,1,158,0\n500000000\n3,0,0,0\n";
    on(KEYS, &["compile", "-", "--to", "reran", "--warp", "500ms"]).assert().stdout(script);
}

#[test]
fn bad_input_names_its_cause() {
    refused(&mut on("hello\n", &["gestures", "-"]), "expected a getevent log");
    refused(&mut on(&format!("{KEYS}0001 00\n"), &["gestures", "-", "--strict"]), "line 4");
    refused(&mut on("0001 009e 00000001\n", &["compile", "-"]), "--assume-times");
}
