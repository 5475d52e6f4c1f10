//! `replay`, as a user runs it.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{json, reenact, refused};

fn replay(script: impl ToString) -> assert_cmd::Command {
    let mut command = reenact(&std::env::temp_dir());
    command.args(["replay", "-", "--device", "sim:demo"]).write_stdin(script.to_string());
    command
}

fn demo_script() -> Value {
    let folder = tempdir().unwrap();
    let result = json(reenact(folder.path()).arg("demo"), 0);
    serde_json::from_slice(
        &std::fs::read(folder.path().join(result["script"].as_str().unwrap())).unwrap(),
    )
    .unwrap()
}

#[test]
fn a_fix_is_told_from_a_step_that_cannot_be_done() {
    let mut script = demo_script();
    let result = json(replay(&script).args(["--times", "2"]), 0);
    assert_eq!((&result["verdict"], &result["replays"]["hits"]), (&json!("same_crash"), &json!(2)));
    replay(&script).arg("--expect-fixed").assert().code(1);

    script["steps"][4]["widget"] = json!({"label": "Cancel"});
    assert_eq!(json(&mut replay(&script), 1)["verdict"], "no_crash");
    replay(&script).arg("--expect-fixed").assert().success();

    script["steps"][4]["widget"] = json!({"label": "Gone"});
    let result = json(replay(&script).arg("--expect-fixed"), 1);
    assert_eq!(
        (&result["verdict"], &result["failed_step"]["number"]),
        (&json!("step_failed"), &json!(5))
    );
}

#[test]
fn a_script_written_by_hand_records_a_clean_run() {
    let folder = tempdir().unwrap();
    let script = json!({"version": 1, "package": "org.example.splitter", "steps": [{"action": "tap", "widget": {"label": "Friends"}}]});
    assert_eq!(json(replay(script).arg("--out").arg(folder.path()), 0)["verdict"], "no_crash");
    assert_eq!(reenact::ui::Run::load(folder.path().join("run")).unwrap().entries().len(), 2);
}

#[test]
fn a_script_broken_by_hand_is_refused_by_its_fault() {
    let with_step =
        |step: &str| format!("{{\"version\": 1, \"package\": \"a.b\",\n\"steps\": [{step}]}}");
    for (script, cause) in [
        (String::new(), "the file is empty"),
        ("[]".to_owned(), "expected a JSON object"),
        (r#"{"version": 1, "package": "a.b"}"#.to_owned(), "missing field `steps`"),
        (r#"{"version": 9}"#.to_owned(), "version 9"),
        (r#"{"format": "result", "version": 1}"#.to_owned(), "its format is \"result\""),
        (with_step(r#"{"action": "background"},"#), "line 2"),
        (
            with_step(r#"{"action": "tap", "bounds": [0, 0, 9, 9], "wiget": {}}"#),
            "unknown field `wiget`",
        ),
        (with_step(r#"{"action": "tap", "bounds": [9, 9, 0, 0]}"#), "[left, top, right, bottom]"),
        (r#"{"version": 1, "package": "a.b", "steps": [], "setup": [1]}"#.to_owned(), "`setup`"),
        (with_step(r#"{"action": "click"}"#), "unknown variant `click`"),
        (with_step(r#"{"action": "tap"}"#), "needs `widget` or `bounds`"),
        (with_step(r#"{"action": "tap", "widget": {"lable": "x"}}"#), "unknown field `lable`"),
        (with_step(r#"{"action": "type", "bounds": [0, 0, 1, 1]}"#), "missing field `text`"),
    ] {
        refused(&mut replay(script), cause);
    }
}

#[test]
fn a_flaky_crash_is_not_called_fixed_after_one_clean_run() {
    let folder = tempdir().unwrap();
    reenact(folder.path()).args(["demo", "--crash", "flaky"]).assert().success();
    let on = |device, status| {
        let arguments = ["replay", "reenact-out/script.json", "--expect-fixed", "--device", device];
        json(reenact(folder.path()).args(arguments), status)
    };
    assert_eq!(on("sim:demo", 1)["verdict"], "same_crash");
    assert!(on("sim:demo:sound", 0)["replays"]["tries"].as_u64().unwrap() >= 5);
}
