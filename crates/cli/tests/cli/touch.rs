//! The `touch` commands, as a user runs them.

mod flags;
pub(crate) mod phone;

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
    refused(&mut on("```json\n{}\n```", &["gestures", "-"]), "not a valid touch program");
}

#[test]
fn a_script_is_exported_or_refused_by_step() {
    let script = r#"{"format": "script", "version": 1, "package": "org.example", "steps": [
        {"action": "tap", "widget": {"label": "Save"}, "bounds": [0, 0, 200, 100]}]}"#;
    for (format, line) in [
        ("maestro", r#"- tapOn: { text: "Save" }"#),
        ("monkey", "Tap(100,50)"),
        ("uiautomator", r#"tap(Widget(label = "Save"))"#),
        ("appium", r#"self.tap(Widget(label="Save"))"#),
        ("shell", "tap label='Save' || return"),
    ] {
        let text = json(&mut on(script, &["export", "-", "--to", format]), 0);
        assert!(text.as_str().unwrap().lines().any(|it| it.trim() == line), "{text}");
    }
    let text = json(&mut on(script, &["export", "-", "--to", "monkey", "--launcher", ".Main"]), 0);
    assert!(text.as_str().unwrap().contains("LaunchActivity(org.example,org.example.Main)"));
    let typing = script.replace(r#""tap""#, r#""type", "text": "a,b""#);
    refused(
        &mut on(&typing, &["export", "-", "--to", "monkey"]),
        "step 1 (Type “a,b” into “Save”)",
    );
    refused(&mut on(script, &["gestures", "-"]), "no raw events");
}
