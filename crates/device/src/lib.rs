//! The [`Device`] trait for driving an Android app, with adb and Appium back ends.
//!
//! A device is bound to one [`App`]. It takes an [`Input`] (points and keys, never widgets), waits
//! for the screen to settle, and answers with an [`Observation`]: the screen, its activity, and
//! what the app's crashes wrote to the log. It is slow, and any call can fail with an [`Error`].
//!
//! The features `adb` and `appium` add modules of those names, whose devices are opened with
//! [`Options`]. [`conformance`] checks any device, your own included.
//!
//! ```
//! use reenact_device::{Device, Error, Input};
//!
//! /// Taps the first thing that the app offers, and says whether that crashed it.
//! fn poke(device: &mut dyn Device) -> Result<bool, Error> {
//!     let first = device.restart()?;
//!     let Some(offer) = first.screen().offers().first() else { return Ok(false) };
//!     Ok(!device.perform(&Input::Tap(offer.point()))?.log().is_empty())
//! }
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "adb")]
pub mod adb;
#[cfg(any(feature = "adb", feature = "appium"))]
#[cfg_attr(not(all(feature = "adb", feature = "appium")), allow(dead_code))]
mod android;
mod app;
#[cfg(feature = "appium")]
pub mod appium;
pub mod conformance;
mod device;
mod error;
mod finding;
mod input;
#[cfg_attr(not(all(feature = "adb", feature = "appium")), allow(dead_code))]
mod options;

pub use app::App;
pub use device::{Capability, Device, Observation};
pub use error::Error;
pub use finding::{Finding, Status};
pub use input::Input;
pub use options::Options;
