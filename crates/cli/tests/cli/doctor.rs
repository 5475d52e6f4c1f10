//! `reenact doctor`, and the other commands on phones.

mod phone_faults;
mod phone_runs;

use std::path::Path;

use assert_cmd::Command;
use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Fault, Phone, Running};
use serde_json::Value;

use crate::support::{json, reenact, refused};

/// The binary, with the adb server on this port and no other.
pub(crate) fn with_adb(folder: &Path, port: u16) -> Command {
    let mut command = reenact(folder);
    command.env("ADB_SERVER_SOCKET", format!("tcp:127.0.0.1:{port}")).env_remove("ANDROID_SERIAL");
    command
}

/// The phone, and the port on which it plays the adb server.
pub(crate) fn plugged_in(phone: Phone) -> (Running, u16) {
    let phone = phone.start();
    let port = phone.listen_as_server(0).expect("a free port");
    (phone, port)
}

fn with_status<'a>(checks: &'a Value, status: &str) -> Vec<&'a str> {
    let checks = checks.as_array().into_iter().flatten().filter(|check| check["status"] == status);
    checks.filter_map(|check| check["name"].as_str()).collect()
}

#[test]
fn an_old_phone_is_ready_and_says_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let (phone, port) = plugged_in(Phone::new(Demo::new()).with_api_level(24));
    let before = phone.settings();
    let shown = json(with_adb(folder.path(), port).arg("doctor"), 0);
    let checks = &shown["devices"][0]["checks"];
    assert_eq!(
        with_status(checks, "works"),
        ["device", "unlocked", "screen", "input", "rotation", "process death"]
    );
    assert_eq!(with_status(checks, "lacks"), ["crashes", "screenshots", "dark theme", "offline"]);
    assert_eq!((phone.settings(), phone.files(), phone.rejected()), (before, vec![], vec![]));
}

#[test]
fn what_fails_comes_with_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    for (fault, remedy) in [
        (Fault::NoInput, "Security settings"),
        (Fault::Locked, "Unlock it"),
        (Fault::Unauthorized, "Allow USB debugging"),
        (Fault::Unplugged, "Plug in a phone"),
    ] {
        let (phone, port) = plugged_in(Phone::new(Demo::new()));
        phone.inject(fault);
        let run = with_adb(folder.path(), port).arg("doctor").assert().code(3);
        let text = String::from_utf8_lossy(&run.get_output().stdout);
        assert!(text.lines().any(|line| line.contains("FAILS") && line.contains(remedy)), "{text}");
    }
}

#[test]
fn one_command_runs_the_conformance_suite_on_each_back_end() {
    let folder = tempfile::tempdir().unwrap();
    let (phone, port) = plugged_in(Phone::new(Demo::new()));
    let appium =
        format!("appium:http://me:hunter2@127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    let mut command = with_adb(folder.path(), port);
    command.args(["doctor", "--conformance", "--package", demo::PACKAGE]);
    let shown = json(command.args(["--device=sim:demo", "--device=adb", "--device", &appium]), 0);
    for place in 0..3 {
        assert_eq!(with_status(&shown["devices"][place]["conformance"], "works").len(), 13);
    }
    assert!(!shown.to_string().contains("hunter2") && !phone.has_session());
}

#[test]
fn a_failed_conformance_check_is_exit_1() {
    let folder = tempfile::tempdir().unwrap();
    let (_phone, port) = plugged_in(Phone::new(Demo::new()).with_command(&["input", "tap"], |_| 0));
    let mut command = with_adb(folder.path(), port);
    let shown = json(command.args(["doctor", "--conformance", "--package", demo::PACKAGE]), 1);
    assert!(with_status(&shown["devices"][0]["conformance"], "fails").contains(&"tap and back"));
}

#[test]
fn bad_device_flags_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("odd"), "{").unwrap();
    let (_phone, port) = plugged_in(Phone::new(Demo::new()));
    let appium = format!("--device=appium:http://127.0.0.1:{port}");
    for (flags, cause) in [
        (&["--device=usb"][..], "names no device"),
        (&["--device=appium:localhost"], "takes a URL"),
        (&["--device=adb:a", "--device=adb:a"], "given twice"),
        (&["--device=adb", "--jobs=2"], "repeat --device"),
        (&["--apk=odd"], "odd: not an APK or an Android manifest"),
        (&["--device=adb", "--package=org.absent"], "org.absent is not installed"),
        (&[&appium, "--capabilities=odd"], "not a valid file of capabilities"),
    ] {
        refused(with_adb(folder.path(), port).arg("demo").args(flags), cause);
    }
}
