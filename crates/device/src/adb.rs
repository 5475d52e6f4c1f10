//! Phones and emulators on Android 7 or later, through the adb server.
//!
//! Nothing is installed on the phone and no root is needed. A [`Server`] lists the devices and
//! gives each one's [`Shell`], which runs commands and copies files. An [`AdbDevice`] drives one
//! app through that shell.
//!
//! ```no_run
//! use reenact_device::adb::{AdbDevice, Server};
//! use reenact_device::{Device, Options};
//!
//! let shell = Server::from_env()?.shell(None)?;
//! let model = shell.run(&["getprop", "ro.product.model"])?.text();
//!
//! let mut device = AdbDevice::open(shell, &Options::new().with_package("org.example.notes"))?;
//! let first = device.restart()?;
//! println!("{} shows {:?}", model.trim(), first.screen().activity());
//! # Ok::<(), reenact_device::Error>(())
//! ```

mod batch;
mod device;
mod diagnose;
mod gestures;
mod install;
mod log;
mod look;
mod open;
mod outline;
mod pinch;
mod profiler;
mod server;
mod settings;
mod shell;
mod sync;
mod wire;

pub use device::AdbDevice;
pub use diagnose::diagnose;
pub use server::{Listing, Server};
pub use shell::{Output, Process, Shell, quote};

/// Gives the fuzzer a way to the readers of what a phone prints. It is in no other build.
#[cfg(fuzzing)]
pub fn read_as_any_reply(text: &str) {
    use crate::android::crashes::CrashWatch;
    use crate::android::{activities, package};

    let _ = (activities::foreground(text), activities::is_locked(text), outline::outline(text));
    let _ = activities::Top::find(text, None).map(|top| top.fragments());
    let _ = (package::Package::parse(text), package::Permissions::parse(text));
    let _ = settings::Settings::from_journal(text, 34);
    let mut watch = CrashWatch::new("org.app");
    let _ = (watch.is_unfinished(text, ""), watch.take_new(text), watch.take_new(text));
}
