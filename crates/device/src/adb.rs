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
