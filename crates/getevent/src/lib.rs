//! Kernel input events to gestures, and back.
//!
//! A [`Reader`] streams [`Event`]s out of a `getevent` log, an evemu recording, a RERAN script or
//! binary `input_event` records, and collects the [`Capabilities`] of the devices that they
//! describe. A [`Recording`] is the same, held in memory. A [`Recognizer`] takes events one at a
//! time, from a file or a live device, and gives [`Gesture`]s.
//!
//! The way back is a [`Program`]: events on a timeline. It is compiled from a recording or
//! synthesised from gestures, can be [warped](Program::warp) and [retargeted](Program::retarget),
//! and the [`write`](mod@write) module puts it in a form that a device plays.
//!
//! ```
//! use reenact_getevent::{Capabilities, Kind, Program, Protocol, Recognizer, Recording};
//!
//! let log = "\
//! [ 12.000000] EV_ABS ABS_MT_TRACKING_ID 00000007
//! [ 12.000000] EV_ABS ABS_MT_POSITION_X  0000021c
//! [ 12.000000] EV_ABS ABS_MT_POSITION_Y  000003c0
//! [ 12.000000] EV_SYN SYN_REPORT         00000000
//! [ 12.750000] EV_ABS ABS_MT_TRACKING_ID ffffffff
//! [ 12.750000] EV_SYN SYN_REPORT         00000000
//! ";
//! let recording = Recording::read(log.as_bytes())?;
//! let gestures = Recognizer::new(recording.devices()).recognize(recording.events());
//! assert_eq!(gestures[0].kind(), Kind::LongPress);
//!
//! // The same press, from time 0, for a screen that speaks the older protocol.
//! let screen = [Capabilities::touchscreen(Protocol::A, 1080, 1920)];
//! let program = Program::synthesize(&[gestures[0].clone().at(0)], &screen, None)?;
//! assert_eq!(program.duration().as_millis(), 750);
//! # Ok::<(), reenact_getevent::Error>(())
//! ```
//!
//! The `serde` feature, on by default, makes programs storable.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod capabilities;
mod contacts;
mod display;
mod error;
mod event;
mod gesture;
mod labels;
mod layout;
mod program;
mod read;
mod recording;
pub mod write;

pub use capabilities::{Axis, Capabilities, Protocol};
pub use contacts::Summary;
pub use display::{Display, Point, Rotation};
pub use error::Error;
pub use event::{Code, Event, EventType};
pub use gesture::{Direction, Doubt, Gesture, Kind, Recognizer, Stroke, Thresholds};
pub use program::{Program, Warp};
pub use read::{Reader, RecordSize};
pub use recording::Recording;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
