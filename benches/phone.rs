//! What a step costs over adb and Appium, on the stand-in phone with the waits in Android's source.
//!
//! `cargo bench --bench phone`. The times are read off the stand-in's clock, so they are the same on
//! every machine. The peer is the plain way to read a screen, as it is typed into a shell.

#![expect(clippy::print_stdout, reason = "the lines are the benchmark's result")]

use std::error::Error;

use reenact::device::adb::{AdbDevice, Server};
use reenact::device::appium::AppiumDevice;
use reenact::device::{Device, Input, Options};
use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Fault, Phone, Running};
use reenact::ui::Key;

type Outcome<T> = Result<T, Box<dyn Error>>;

const PLAIN: &str = "input keyevent 24; uiautomator dump; dumpsys activity top";

/// The seconds of a first step and of the next.
fn two_steps(
    phone: &Running,
    fault: Option<Fault>,
    mut step: impl FnMut() -> Outcome<()>,
) -> Outcome<String> {
    fault.into_iter().for_each(|fault| phone.inject(fault));
    let mut time = || -> Outcome<f64> {
        let before = phone.time_spent();
        step()?;
        Ok((phone.time_spent() - before).as_secs_f64())
    };
    let times = format!("{:5.1} s, then {:5.1} s", time()?, time()?);
    phone.mend();
    Ok(times)
}

fn through(phone: &Running, mut device: impl Device, fault: Option<Fault>) -> Outcome<String> {
    device.restart()?;
    two_steps(phone, fault, || Ok(device.perform(&Input::Key(Key::VOLUME_UP)).map(drop)?))
}

fn main() -> Outcome<()> {
    let phone = Phone::new(Demo::new()).start();
    let shell = Server::at("127.0.0.1", phone.listen_as_server(0)?).shell(None)?;
    let url = format!("http://127.0.0.1:{}", phone.listen_as_appium(0)?);
    let options = Options::new().with_package(demo::PACKAGE);
    for (name, fault) in [
        ("A screen that rests", None),
        ("A screen that ticks", Some(Fault::Ticking)),
        ("Frozen apps in Recents", Some(Fault::FrozenApps)),
    ] {
        println!("{name}");
        println!(
            "  adb     {}",
            through(&phone, AdbDevice::open(shell.clone(), &options)?, fault)?
        );
        println!("  Appium  {}", through(&phone, AppiumDevice::open(&url, &options)?, fault)?);
        println!(
            "  plain   {}",
            two_steps(&phone, fault, || Ok(shell.run_script(PLAIN).map(drop)?))?
        );
    }
    Ok(())
}
