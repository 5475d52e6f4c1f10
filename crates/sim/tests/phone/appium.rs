//! An app driven through WebDriver behaves as it does when driven directly.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use reenact_device::appium::AppiumDevice;
use reenact_device::{Device, Error, Input, Options};
use reenact_sim::demo::{self, Demo};
use reenact_sim::phone::{Fault, Phone, RealAppium, Running};
use reenact_ui::{Key, Orientation};

use crate::support::{Form, HOSTILE_TEXTS, assert_same, assert_says, options, play};

const MENU: Input = Input::Key(Key::MENU);

fn serve(device: impl Device + 'static) -> (Running, String) {
    let phone = Phone::new(device).start();
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0).expect("a free port"));
    (phone, url)
}

fn check_planted_crashes(phone: &Running, url: &str) {
    let before = phone.settings();
    phone.log(demo::crashes()[0].trace());
    let hint =
        Options::new().with_package_hint(format!("{}.ui", demo::PACKAGE)).with_data_cleared(true);
    let (mut device, mut inside) =
        (AppiumDevice::open(url, &hint).expect("a session"), Demo::new());
    assert_eq!(device.app().links(), inside.app().links());
    for crash in demo::crashes() {
        let (seen, mut expected) =
            (play(&mut device, crash.solution()), play(&mut inside, crash.solution()));
        if crash.is_late() {
            // The second look, which tells that the screen has settled, is late enough.
            expected.remove(expected.len() - 2);
        }
        assert_same(&seen, &expected, crash.name());
    }
    drop(device);
    assert_eq!(
        (phone.has_session(), phone.settings(), phone.rejected()),
        (false, before, Vec::new())
    );
}

fn check_text(form: &Form, url: &str) {
    let mut device = AppiumDevice::open(url, &options()).expect("a session");
    device.restart().expect("a restart");
    for text in HOSTILE_TEXTS.into_iter().chain(["two\nlines", "naïve 日本 🙂"]) {
        let input = Input::Type { at: Form::FIELD, text: text.to_owned() };
        let seen = device.perform(&input).expect("typing");
        let field = seen.screen().widget(1).expect("the field");
        assert_eq!((field.text(), field.description()), (text, Form::LABEL));
        assert_eq!((form.last_input(), form.last_input()), (Some(input), None));
    }
    let enter = Input::Type { at: Form::FIELD, text: "C:\\n".to_owned() };
    assert_says(device.perform(&enter), Error::Refused, "a backslash and an n");
    device.perform(&Input::Tap(Form::BUTTON)).expect("a tap");
    assert_eq!(form.last_input(), Some(Input::Tap(Form::BUTTON)), "the keyboard is in the way");
}

#[test]
fn every_planted_crash_comes_through() {
    let (phone, url) = serve(Demo::new());
    check_planted_crashes(&phone, &url);
}

#[test]
fn text_arrives_as_text_or_is_refused_by_name() {
    let form = Form::new();
    let (_phone, url) = serve(form.clone());
    check_text(&form, &url);
}

#[test]
#[ignore = "needs Appium"]
fn real_appium_carries_every_planted_crash() {
    let phone = Phone::new(Demo::new()).start();
    check_planted_crashes(&phone, &RealAppium::start(&[&phone], true).unwrap().url());
}

#[test]
#[ignore = "needs Appium"]
fn real_appium_carries_text_and_refuses_a_second_session() {
    let form = Form::new();
    let phone = Phone::new(form.clone()).start();
    let appium = RealAppium::start(&[&phone], false).unwrap();
    check_text(&form, &appium.url());
    let _first = AppiumDevice::open(&appium.url(), &options()).unwrap();
    assert_says(AppiumDevice::open(&appium.url(), &options()), Error::Unavailable, "free Android");
}

#[test]
fn a_server_that_fails_in_mid_step_loses_the_device_and_the_session_still_ends() {
    for (fault, words) in [
        (Fault::Unplugged, "the phone was disconnected"),
        (Fault::Hang, "did not answer within 2s"),
        (Fault::Garbage, "not WebDriver"),
    ] {
        let (phone, url) = serve(Demo::new());
        let before = phone.settings();
        let mut device =
            AppiumDevice::open(&url, &options().with_timeout(Duration::from_secs(2))).unwrap();
        device.restart().unwrap();
        device.perform(&Input::DarkMode(true)).unwrap();
        phone.inject_after(1, fault);
        assert_says(device.perform(&MENU), Error::Lost, words);
        drop(device);
        assert!(!phone.has_session(), "{fault:?}");

        phone.mend();
        AppiumDevice::open(&url, &options()).unwrap().close().unwrap();
        assert_eq!(phone.settings(), before, "{fault:?}");
    }
}

#[test]
fn without_consent_no_data_is_cleared_and_a_restart_is_still_clean() {
    let (phone, url) = serve(Demo::new());
    let mut device = AppiumDevice::open(&url, &options()).unwrap();
    let crashed = play(&mut device, demo::crashes()[0].solution());
    assert_eq!(device.restart().unwrap(), crashed[0]);
    device.perform(&Input::Rotate(Orientation::Landscape)).unwrap();
    assert_eq!(device.restart().unwrap(), crashed[0]);
    for fault in [Fault::Asleep, Fault::ErrorDialog, Fault::FailedDumps(3)] {
        phone.inject(fault);
        assert_eq!(device.observe().unwrap(), crashed[0], "{fault:?}");
    }
    assert!(!phone.scripts().concat().contains("pm clear"));
}

#[test]
fn a_session_that_is_of_no_use_is_ended() {
    let (phone, url) = serve(Demo::new());
    assert_says(
        AppiumDevice::open(&url, &Options::new().with_package("a.b")),
        Error::Setup,
        "not installed",
    );
    phone.inject(Fault::Locked);
    assert_says(AppiumDevice::open(&url, &options()), Error::Unavailable, "is locked");
    assert!(!phone.has_session());
}

#[test]
fn credentials_go_to_the_server_and_into_no_message() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://someone:s3cr%40t@{}/wd/hub", listener.local_addr().unwrap());
    let serving = std::thread::spawn(move || {
        // The first request asks for the status, and the second for a session.
        let answer = |socket: std::io::Result<TcpStream>| {
            let mut socket = socket.unwrap();
            let head = "HTTP/1.1 500 -\r\nConnection: close\r\nContent-Length: 18";
            let mut lines =
                BufReader::new(socket.try_clone().unwrap()).lines().map_while(Result::ok);
            let asked: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            write!(socket, "{head}\r\n\r\nno key like s3cr@t").unwrap();
            lines.for_each(drop);
            asked
        };
        listener.incoming().take(2).flat_map(answer).collect::<Vec<_>>()
    });
    let message = AppiumDevice::open(&url, &options()).unwrap_err().to_string();
    assert!(message.contains("no key like …") && !message.contains("s3cr"), "{message}");
    assert!(
        serving.join().unwrap().iter().any(|line| line.ends_with("Basic c29tZW9uZTpzM2NyQHQ="))
    );
}
