//! Each fault ends a run with exit status 3 and its own message.

use std::net::TcpListener;
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::channel;

use assert_cmd::Command;
use reenact::sim::demo::Demo;
use reenact::sim::phone::{Fault, Phone, RealAdb};
use serde_json::Value;

use super::{plugged_in, with_adb};
use crate::support::{binary, json, reenact};

/// Gives what it printed on standard output.
#[track_caller]
fn unavailable(command: &mut Command, cause: &str) -> Vec<u8> {
    let run = command.assert().code(3);
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(message.contains(cause), "{cause:?} is not in {message:?}");
    run.get_output().stdout.clone()
}

fn demo(folder: &Path, port: u16) -> Command {
    let mut command = with_adb(folder, port);
    command.args(["demo", "--device=adb", "--out=out"]);
    command
}

fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
    let port = listener.local_addr().expect("an address").port();
    (listener, port)
}

#[test]
fn no_adb_and_no_appium() {
    let folder = tempfile::tempdir().unwrap();
    let (_, port) = listener();
    let mut command = demo(folder.path(), port);
    command.env("PATH", folder.path()).env_remove("ANDROID_HOME").env_remove("ANDROID_SDK_ROOT");
    unavailable(&mut command, "adb is not installed");
    let device = format!("--device=appium:http://127.0.0.1:{port}");
    unavailable(reenact(folder.path()).args(["demo", &device]), "cannot reach appium:");
}

#[test]
fn a_server_that_hangs() {
    let folder = tempfile::tempdir().unwrap();
    let (_silent, port) = listener();
    let device = format!("--device=appium:http://127.0.0.1:{port}");
    let mut command = reenact(folder.path());
    unavailable(command.args(["demo", &device, "--device-timeout=1"]), "did not answer within 1s");
    unavailable(&mut demo(folder.path(), port), "did not answer within 10s");
}

#[test]
fn a_link_that_breaks_in_mid_search_keeps_the_work_so_far() {
    for (fault, cause) in [
        (Fault::Unplugged, "disconnected"),
        (Fault::Hang, "did not answer within 2s"),
        (Fault::Garbage, "not the adb protocol"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (phone, port) = plugged_in(Phone::new(Demo::new()));
        phone.inject_after(3, fault);
        let printed =
            unavailable(demo(folder.path(), port).args(["--device-timeout=2", "--json"]), cause);
        let result: Value = serde_json::from_slice(&printed).unwrap();
        assert_eq!(result["reason"], "device_lost");
        assert!(result["search_cost"].as_u64() >= Some(2), "{result}");
        assert!(folder.path().join("out/report.html").is_file());
    }
}

#[test]
fn a_second_run_is_refused_and_a_killed_one_is_cleaned_up_by_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let (tapped, taps) = channel();
    let stuck = Phone::new(Demo::new()).with_command(&["input", "tap"], move |call| {
        let _ = tapped.send(());
        call.wait(std::time::Duration::from_secs(600)).into()
    });
    let (phone, port) = plugged_in(stuck);
    let before = phone.settings();
    let mut first = binary();
    first.current_dir(folder.path()).args(["demo", "--device=adb:standin", "--device-timeout=600"]);
    first.env("ADB_SERVER_SOCKET", format!("tcp:127.0.0.1:{port}"));
    let mut first =
        first.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let reached = taps.recv_timeout(std::time::Duration::from_secs(120));
    let second = demo(folder.path(), port).output().unwrap();
    first.kill().and_then(|()| first.wait()).unwrap();
    reached.unwrap();
    assert_eq!(second.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&second.stderr).contains("is busy"));

    assert_ne!(phone.settings(), before);
    json(with_adb(folder.path(), port).arg("doctor"), 0);
    assert_eq!(phone.settings(), before);
}

#[test]
#[ignore = "needs adb"]
fn real_adb_with_no_device_an_unauthorized_one_and_several() {
    let folder = tempfile::tempdir().unwrap();
    let adb = RealAdb::start(folder.path()).unwrap();
    let phones = [(); 3].map(|()| Phone::new(Demo::new()).start());
    unavailable(&mut demo(folder.path(), adb.port()), "no device is connected");
    phones[0].inject(Fault::Unauthorized);
    adb.connect(&phones[0]).unwrap();
    unavailable(&mut demo(folder.path(), adb.port()), "unauthorized");
    let serials = [&phones[1], &phones[2]].map(|phone| adb.connect(phone).unwrap());
    unavailable(&mut demo(folder.path(), adb.port()), "several devices");
    json(demo(folder.path(), adb.port()).env("ANDROID_SERIAL", &serials[1]), 0);

    // A lost device costs its attempt, and the other goes on.
    phones[1].inject_after(1, Fault::Unplugged);
    let both = serials.map(|serial| format!("--device=adb:{serial}"));
    let result = json(with_adb(folder.path(), adb.port()).arg("demo").args(both), 0);
    assert_eq!(result["verdict"], "reproduced");
}

#[test]
#[ignore = "needs adb"]
fn real_adb_is_started_where_no_server_runs() {
    let folder = tempfile::tempdir().unwrap();
    let (_, port) = listener();
    let mut command = demo(folder.path(), port);
    command.envs(RealAdb::NO_DISCOVERY).env("HOME", folder.path()).env("TMPDIR", folder.path());
    let run = command.output().unwrap();
    // This server is the test's own: nothing else knows the port.
    let mut stop = std::process::Command::new("adb");
    stop.args(["-L", &format!("tcp:{port}"), "kill-server"]).output().unwrap();
    let message = String::from_utf8_lossy(&run.stderr);
    assert!(message.contains("no device is connected"), "{message}");
}
