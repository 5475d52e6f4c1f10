//! An Android device with no phone: recorded apps, a demo app, planted faults.
//!
//! Everything here is a [`Device`](reenact_device::Device) that shows only what adb would.
//!
//! - [`RecordedApp`] plays a DroidBot recording of a real app. A [`Case`] plants crashes in one.
//! - [`demo`] is a bill splitter with real state and planted faults.
//! - [`Unreliable`] makes any device slow, or makes it drop taps and show half-drawn screens.
//! - [`phone`], a feature that is on by default, puts any of them behind the protocols that real phones speak.
//!
//! ```
//! use reenact_device::Device;
//! use reenact_sim::demo::Demo;
//!
//! let seen = Demo::new().restart()?;
//! assert!(seen.screen().widgets().any(|widget| widget.text() == "Split a bill"));
//! # Ok::<(), reenact_device::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod case;
pub mod demo;
mod error;
mod launcher;
#[cfg(feature = "phone")]
pub mod phone;
mod playback;
mod recorded;
mod unreliable;

pub use case::Case;
pub use error::Error;
pub use recorded::RecordedApp;
pub use unreliable::Unreliable;
