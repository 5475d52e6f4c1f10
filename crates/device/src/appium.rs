//! Devices behind Appium's UiAutomator2 driver: on one server, a Selenium Grid or a hosted farm.
//!
//! An [`AppiumDevice`] is one W3C WebDriver session, which ends when it is closed or dropped.
//!
//! ```no_run
//! use reenact_device::appium::AppiumDevice;
//! use reenact_device::{Device, Options};
//!
//! let options = Options::new().with_package("org.example.notes").with_capabilities("pixel.json");
//! let mut device = AppiumDevice::open("http://127.0.0.1:4723", &options)?;
//! let first = device.restart()?;
//! # Ok::<(), reenact_device::Error>(())
//! ```
//!
//! Credentials come from `REENACT_APPIUM_USER` and `REENACT_APPIUM_KEY`, from the URL, or from
//! `${NAME}` in the URL or the file of capabilities. They are in no name and no message.

mod capabilities;
mod device;
mod diagnose;
mod gestures;
mod http;
mod look;
mod open;
mod session;
mod settings;

pub use device::AppiumDevice;
pub use diagnose::diagnose;
