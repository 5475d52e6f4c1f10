//! Runs a stand-in phone that a real adb server can connect to.
//!
//! ```text
//! cargo run -p reenact-sim --example phone -- demo --port 5600 --api 24
//! adb connect 127.0.0.1:5600
//! ```
#![expect(clippy::print_stdout, reason = "it says where it listens")]

use std::error::Error;
use std::path::Path;

use reenact_sim::demo::Demo;
use reenact_sim::phone::{Fault, Phone};
use reenact_sim::{Case, RecordedApp};

const USAGE: &str = "usage: phone [demo|FOLDER|CASE.json] [--port N] [--api 24..36] \
    [--fault unauthorized|unplugged|hang|garbage|failed-dumps|full-disk|asleep|locked|\
    error-dialog|no-input|ticking|frozen-apps] [--after TOUCHES]";

fn main() -> Result<(), Box<dyn Error>> {
    let (mut app, mut port, mut api_level) = ("demo".to_owned(), 0, 35);
    let (mut fault, mut after) = (None, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(USAGE);
        match argument.as_str() {
            "--port" => port = value()?.parse()?,
            "--api" => api_level = value()?.parse()?,
            "--fault" => fault = Some(fault_named(&value()?).ok_or(USAGE)?),
            "--after" => after = Some(value()?.parse()?),
            flag if flag.starts_with('-') => return Err(USAGE.into()),
            _ => app = argument,
        }
    }
    let phone = match Path::new(&app) {
        _ if app == "demo" => Phone::new(Demo::new()),
        folder if folder.is_dir() => Phone::new(RecordedApp::load(folder)?),
        case => Phone::new(Case::load(case)?.device()),
    };
    let phone = phone.with_api_level(api_level).start();
    match (fault, after) {
        (Some(fault), Some(touches)) => phone.inject_after(touches, fault),
        (Some(fault), None) => phone.inject(fault),
        (None, _) => {}
    }
    println!("adb connect 127.0.0.1:{}", phone.listen_as_device(port)?);
    println!("REENACT_STAND_INS=http://127.0.0.1:{}", phone.listen_as_appium(0)?);
    loop {
        std::thread::park();
    }
}

fn fault_named(name: &str) -> Option<Fault> {
    Some(match name {
        "unauthorized" => Fault::Unauthorized,
        "unplugged" => Fault::Unplugged,
        "hang" => Fault::Hang,
        "garbage" => Fault::Garbage,
        "failed-dumps" => Fault::FailedDumps(3),
        "full-disk" => Fault::FullDisk,
        "asleep" => Fault::Asleep,
        "locked" => Fault::Locked,
        "error-dialog" => Fault::ErrorDialog,
        "no-input" => Fault::NoInput,
        "ticking" => Fault::Ticking,
        "frozen-apps" => Fault::FrozenApps,
        _ => return None,
    })
}
