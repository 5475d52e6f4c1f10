//! What goes wrong with real phones.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use reenact_device::adb::{AdbDevice, Server};
use reenact_device::{Device, Error, Input, Options};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Fault, Phone};
use reenact_ui::{Key, Orientation};

use crate::support::{Bench, Route, assert_same, assert_says, on_both_routes, options, play};

on_both_routes!(
    an_unauthorized_phone_says_so,
    a_link_that_breaks_in_mid_step_loses_the_device,
    the_next_run_puts_back_what_a_lost_one_left,
    a_second_run_is_refused,
    old_crashes_and_other_apps_crashes_are_not_reported,
    what_covers_the_app_is_cleared_away,
    a_locked_phone_is_refused,
    a_dump_that_keeps_failing_is_a_glitch,
    an_app_that_is_not_installed_is_named,
);

const MENU: Input = Input::Key(Key::MENU);

fn an_unauthorized_phone_says_so(route: Route) {
    let phone = Phone::new(Demo::new()).start();
    phone.inject(Fault::Unauthorized);
    assert_says(Bench::of(route, phone).server.shell(None), Error::Unavailable, "“unauthorized”");
}

fn a_link_that_breaks_in_mid_step_loses_the_device(route: Route) {
    for (fault, words) in [
        (Fault::Unplugged, "disconnected"),
        (Fault::Hang, "did not answer within 2s"),
        (Fault::Garbage, "not the adb protocol"),
    ] {
        let bench = Bench::demo(route);
        let mut device = bench.open(&options().with_timeout(Duration::from_secs(2)));
        device.restart().expect("a restart");
        bench.phone.inject_after(2, fault);
        device.perform(&MENU).expect("the first step");
        assert_says(device.perform(&MENU), Error::Lost, words);
        let asked = bench.phone.scripts().len();
        assert_says(device.restart(), Error::Lost, words);
        assert_eq!(bench.phone.scripts().len(), asked);
        bench.phone.mend();
    }
}

fn the_next_run_puts_back_what_a_lost_one_left(route: Route) {
    let bench = Bench::demo(route);
    let before = bench.phone.settings();
    let mut device = bench.open(&options());
    device.restart().expect("a restart");
    for input in
        [Input::Rotate(Orientation::Landscape), Input::Offline(true), Input::DenyPermissions]
    {
        device.perform(&input).expect("a step");
    }
    bench.phone.inject(Fault::Garbage);
    assert_says(device.close(), Error::Lost, "the next run");
    bench.phone.mend();
    assert_ne!(bench.phone.settings(), before);
    bench.open(&options()).close().expect("it closes");
    assert_eq!(bench.phone.settings(), before);
}

fn a_second_run_is_refused(route: Route) {
    let bench = Bench::demo(route);
    let mut first = bench.open(&options());
    assert_says(AdbDevice::open(bench.shell(), &options()), Error::Unavailable, "is busy");
    first.close().expect("it closes");

    let claim = "echo $(date +%s) R5CT from elsewhere > /data/local/tmp/reenact.owner";
    bench.shell().run_script(claim).expect("a run");
    assert_says(AdbDevice::open(bench.shell(), &options()), Error::Unavailable, "from elsewhere");
    bench.shell().run(&["sleep", "121"]).expect("a run");
    bench.open(&options());
}

fn old_crashes_and_other_apps_crashes_are_not_reported(route: Route) {
    let bench = Bench::demo(route);
    let trace = demo::crashes()[0].trace();
    bench.phone.log(trace);
    let mut device = bench.open(&options());
    assert_eq!(device.observe().expect("a look").log(), "");
    bench.phone.log(trace);
    assert_eq!(device.restart().expect("a restart").log(), "");
    bench.phone.log(&trace.replace("Process: org.example.splitter", "Process: org.example.other"));
    assert_eq!(device.perform(&MENU).expect("a step").log(), "");

    // The app's own handler keeps it on screen, and only the log tells.
    bench.phone.log(&trace.replace(", PID", ":sync, PID"));
    let seen = device.observe().expect("a look");
    assert_eq!(seen.log().lines().count(), trace.lines().count());
    assert_eq!(seen.screen().package(), Some(demo::PACKAGE));
    assert_eq!(device.observe().expect("a look").log(), "");
}

fn what_covers_the_app_is_cleared_away(route: Route) {
    let bench = Bench::demo(route);
    bench.phone.inject(Fault::Asleep);
    let mut device = bench.open(&options());
    let first = device.restart().expect("a restart");
    for fault in [Fault::Asleep, Fault::ErrorDialog, Fault::FailedDumps(3), Fault::FullDisk] {
        bench.phone.inject(fault);
        assert_eq!(device.observe().as_ref(), Ok(&first), "{fault:?}");
    }
}

fn a_locked_phone_is_refused(route: Route) {
    for api_level in [24, 35] {
        let bench = Bench::new(route, Phone::new(Demo::new()).with_api_level(api_level));
        let mut device = bench.open(&options());
        device.restart().expect("a restart");
        bench.phone.inject(Fault::Locked);
        assert_says(device.observe(), Error::Unavailable, "is locked");
        drop(device);
        assert_says(AdbDevice::open(bench.shell(), &options()), Error::Unavailable, "is locked");
    }
}

fn a_dump_that_keeps_failing_is_a_glitch(route: Route) {
    let bench = Bench::demo(route);
    let mut device = bench.open(&options());
    let first = device.restart().expect("a restart");
    bench.phone.inject(Fault::FailedDumps(4));
    assert_says(device.perform(&MENU), Error::Glitch, "`uiautomator` died");
    assert_ne!(device.observe().expect("a look"), first);
    bench.phone.inject(Fault::NoInput);
    assert_says(device.perform(&MENU), Error::Unavailable, "Security settings");
}

fn an_app_that_is_not_installed_is_named(route: Route) {
    let bench = Bench::demo(route);
    let opened = AdbDevice::open(bench.shell(), &Options::new().with_package("org.example"));
    assert_says(opened, Error::Setup, "org.example is not installed");
}

#[test]
fn a_server_that_answers_garbage_is_named() {
    for (answer, words) in [
        (&b"HTTP/1.1 400"[..], "not the adb protocol"),
        (b"OKAYzzzz", "not the adb protocol"),
        (b"OKAY0004junk", "not a list of devices"),
        (b"OKAYffff", "disconnected"),
    ] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server::at("127.0.0.1", listener.local_addr().unwrap().port());
        let serving = std::thread::spawn(move || {
            // The first connection only checks that something listens.
            let mut socket = listener.incoming().nth(1).unwrap().unwrap();
            socket.read_exact(&mut [0; 16]).unwrap();
            socket.write_all(answer).unwrap();
        });
        assert_says(server.devices(), Error::Lost, words);
        serving.join().unwrap();
    }
}

#[test]
fn an_anr_gets_its_stack_from_the_drop_box() {
    const STACK: &str = "\"main\" prio=5 tid=1 Runnable\n  at org.example.splitter.A.b(A.kt:3)\n";
    let phone = Phone::new(Demo::new()).with_command(&["dumpsys", "dropbox"], |call| {
        for (pid, stack) in [(77, STACK), (612, "\"main\" tid=1\n  at other.C.d(C.java:1)\n")] {
            call.print(format!(
                "----- pid {pid} at 10:22 -----\nCmd line: app\n\nDALVIK THREADS:\n"
            ));
            call.print(format!("{stack}\n\"other\" tid=2\n\n----- end {pid} -----\n"));
        }
        0
    });
    let bench = Bench::new(Route::Direct, phone);
    let mut device = bench.open(&options());
    device.restart().unwrap();
    for message in ["ANR in org.example.splitter", "PID: 77"] {
        bench.phone.log(&format!("03-14 10:22:31.412 612 640 E ActivityManager: {message}"));
    }
    let seen = device.observe().unwrap();
    let end = format!("PID: 77\n----- pid 77 at 10:22 -----\nCmd line: app\n{STACK}");
    assert!(seen.log().ends_with(&end), "{}", seen.log());
}

#[test]
fn a_frozen_app_that_holds_up_the_dump_is_an_anr_and_no_lost_device() {
    let phone = Phone::new(Demo::new())
        .with_command(&["uiautomator"], |call| call.wait(Duration::from_secs(600)).into());
    let bench = Bench::new(Route::Direct, phone);
    let mut device = bench.open(&options().with_timeout(Duration::from_secs(2)));
    bench.phone.log("03-14 10:22:31.412 612 640 E ActivityManager: ANR in org.example.splitter");
    assert!(device.observe().unwrap().log().contains("ANR in"));
}

#[test]
fn a_phone_without_the_optional_commands_still_works() {
    let optional =
        [&["grep"][..], &["unzip"], &["date"], &["wm"], &["cmd"], &["getprop"], &["pidof"]];
    let phone = optional
        .iter()
        .fold(Phone::new(Demo::new()), |phone, words| phone.with_command(words, |_| 127));
    let bench = Bench::new(Route::Direct, phone);
    let crash = demo::crashes().iter().find(|crash| crash.name() == "click").unwrap();
    bench.phone.log(crash.trace());
    let mut device = bench.open(&options());
    assert_same(
        &play(&mut device, crash.solution()),
        &play(&mut Demo::new(), crash.solution()),
        "click",
    );
}
