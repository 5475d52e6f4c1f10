//! A [`Device`](reenact_device::Device) that runs an APK's own code with no phone.
//!
//! The APK's dex is converted to JVM bytecode, and runs on Android's own framework classes through
//! [Robolectric](https://robolectric.org). This crate supplies the system that Robolectric lacks:
//! the back stack, windows, services, permissions and the clock. The app and the converter are
//! confined by bubblewrap, with no network and none of the user's files.
//!
//! It needs a JDK and Maven, which [`diagnose`] checks. The first [`JvmDevice::open`] builds the
//! Java half into the user's cache. After that it works offline.
//!
//! ```no_run
//! use reenact_device::{Device, Input, Options};
//! use reenact_jvm::JvmDevice;
//!
//! let mut device = JvmDevice::open(None, &Options::new().with_apk("app.apk"))?;
//! let first = device.restart()?;
//! let next = device.perform(&Input::Tap(first.screen().offers()[0].point()))?;
//! println!("{:?} {}", next.screen().activity(), next.log());
//! # Ok::<(), reenact_device::Error>(())
//! ```
//!
//! The app's own calls can be [traced](reenact_device::Device::restart_traced), in any APK.
//!
//! A crash that is raised here is the app's own code failing. A crash that is not raised here may
//! still happen on a phone. What fails through our fault is never reported as a crash: it is among
//! the device's [`faults`](reenact_device::Device::faults).

mod apk;
mod cache;
mod commands;
mod convert;
mod device;
mod diagnose;
mod jdk;
mod level;
mod phone;
mod process;
mod runtime;
mod sandbox;
mod trace;

pub use device::JvmDevice;
pub use diagnose::diagnose;
