//! `record` and `play`, on a stand-in phone.

use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use reenact::getevent::write::{self, Style};
use reenact::getevent::{Capabilities, Gesture, Point, Program, Protocol};
use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Phone, Running};
use reenact::ui::{Action, Selector, Step};

use crate::support::{json, native, reenact, refused};

/// Someone taps "History" as soon as they are listened to. Only `input` commands get in.
pub(crate) fn phone() -> Phone {
    let screen = || [Capabilities::touchscreen(Protocol::B, 1080, 1920).with_node(1)];
    Phone::new(Demo::new())
        .with_command(&["which"], |_| 1)
        .with_command(&["dd"], |_| 1)
        .with_command(&["getevent", "-p"], move |call| {
            let mut listing = Vec::new();
            write::listing(&mut listing, &screen(), Style::Hex).unwrap();
            call.print(listing);
            0
        })
        .with_command(&["getevent", "-t"], move |call| {
            let step = Step::on(Action::Tap, Selector::by_label("History")).locate(&call.screen());
            let at = step.and_then(|step| step.point()).unwrap();
            let tap = Program::synthesize(&[Gesture::tap(Point::new(at.x, at.y))], &screen(), None);
            let mut lines = Vec::new();
            write::getevent(&mut lines, tap.unwrap().events(), Style::Hex).unwrap();
            call.print(lines);
            while call.wait(Duration::from_millis(20)) {}
            0
        })
}

/// Makes commands for which this phone is the only one on adb.
pub(crate) fn on_phone(folder: &Path, phone: &Running) -> impl Fn(&[&str]) -> Command {
    let port = phone.listen_as_server(0).unwrap().to_string();
    move |words| {
        let mut command = reenact(folder);
        command.env("ANDROID_ADB_SERVER_PORT", &port).env_remove("ADB_SERVER_SOCKET").args(words);
        command
    }
}

#[test]
fn a_recording_is_saved_beside_an_earlier_one_and_played() {
    let (folder, phone) = (tempfile::tempdir().unwrap(), phone().start());
    let run = on_phone(folder.path(), &phone);
    let record = ["record", "--package", demo::PACKAGE, "--timeout", "1s", "--out", "out"];
    let first = json(&mut run(&record), 0);
    assert_eq!(first["steps"][0]["description"], "Tap “History”");
    assert_eq!(first["script"], native("out/script.json"));
    assert_eq!(json(&mut run(&record), 0)["script"], native("out/2/script.json"));
    assert_eq!(json(&mut run(&["gestures", "out/script.json"]), 0)["contacts"], 1);

    let played = run(&["play", "out/script.json"]).assert().success();
    assert!(String::from_utf8_lossy(&played.get_output().stderr).contains("straight lines"));
    assert!(phone.scripts().iter().any(|script| script.starts_with("input tap")));
    refused(&mut run(&["play", "out/script.json", "--route", "raw"]), "only input");
    refused(&mut run(&["record", "--device", "sim:demo"]), "one phone on adb");
    refused(&mut run(&["record"]), "--package");
}
