//! Each flag of `gestures` and `compile`.

use std::fs;
use std::time::Duration;

use reenact::getevent::write::{self, Style};
use reenact::getevent::{Capabilities, Gesture, Point, Program, Protocol};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{self, reenact, refused};

/// `touch.log` has two quick taps and a short swipe, on the screen in `caps.txt`.
fn folder() -> TempDir {
    let (folder, at) = (tempfile::tempdir().unwrap(), Point::new(400, 800));
    let screen = [Capabilities::touchscreen(Protocol::B, 2000, 4000).with_node(1)];
    let swipe = Gesture::swipe(at, Point::new(400, 700), Duration::from_millis(200));
    let program =
        Program::synthesize(&[Gesture::double_tap(at), swipe.at(5_000_000)], &screen, None);
    let create = |name| fs::File::create(folder.path().join(name)).unwrap();
    write::getevent(create("touch.log"), program.unwrap().events(), Style::Labels).unwrap();
    write::listing(create("caps.txt"), &screen, Style::Labels).unwrap();
    let other = [Capabilities::touchscreen(Protocol::A, 1000, 2000).with_node(4)];
    write::listing(create("other.txt"), &other, Style::Hex).unwrap();
    folder
}

fn run(folder: &TempDir, words: &str) -> Value {
    support::json(reenact(folder.path()).args(words.split_whitespace()), 0)
}

fn each(report: &Value, field: &str) -> Value {
    report["gestures"].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[test]
fn thresholds_and_the_display_can_be_set() {
    let folder = folder();
    for (flags, field, expected) in [
        ("", "kind", json!(["double_tap", "swipe"])),
        ("--double-tap-ms 0", "kind", json!(["tap", "tap", "swipe"])),
        ("--touch-slop 30", "kind", json!(["double_tap", "tap"])),
        (
            "--long-press-ms 50 --touch-slop 30",
            "kind",
            json!(["long_press", "long_press", "long_press"]),
        ),
        ("--size 1000x2000", "from", json!([[200, 400], [200, 400]])),
        ("--size 1000x2000 --density 1600", "kind", json!(["double_tap", "tap"])),
        ("--size 1000x2000 --rotation 1", "direction", json!([null, "left"])),
    ] {
        let report = run(&folder, &format!("gestures touch.log --caps caps.txt {flags}"));
        assert_eq!(each(&report, field), expected, "{flags}");
    }
    refused(reenact(folder.path()).args(["gestures", "touch.log", "--size", "0x5"]), "1080x2400");
}

#[test]
fn every_form_reads_back_as_the_same_gestures() {
    let folder = folder();
    for form in ["program", "reran", "getevent", "evemu", "binary16", "binary24"] {
        run(&folder, &format!("compile touch.log --caps caps.txt --warp --to {form} --out made"));
        let report = run(&folder, "gestures made --strict");
        assert_eq!(each(&report, "kind"), json!(["double_tap", "swipe"]), "{form}");
        assert_eq!(each(&report, "start_us"), json!([0, 1_240_000]), "{form}");
    }
    let commands = run(&folder, "compile touch.log --caps caps.txt --to uinput");
    assert!(commands.as_str().unwrap().starts_with(r#"{"id":1,"command":"register""#));
    refused(
        reenact(folder.path()).args(["compile", "touch.log", "--out", "./touch.log"]),
        "replace the input",
    );
}

#[test]
fn a_log_is_retargeted_sped_up_timed_and_lifted() {
    let folder = folder();
    run(&folder, "compile touch.log --caps caps.txt --target other.txt --warp 4x --out made");
    let report = run(&folder, "gestures made");
    assert_eq!(
        (&report["protocol"], each(&report, "from")),
        (&json!("A"), json!([[200, 400], [200, 400]]))
    );
    assert_eq!(each(&report, "start_us"), json!([0, 240_000 + 4_760_000 / 4]));

    fs::write(folder.path().join("held"), "0001 009e 00000001\n0000 0000 00000000\n").unwrap();
    let script = run(&folder, "compile held --to reran --assume-times --node 7 --lift");
    assert_eq!(script, "4\n0\n7,1,158,1\n0\n7,0,0,0\n8000000\n7,1,158,0\n0\n7,0,0,0\n");
}
