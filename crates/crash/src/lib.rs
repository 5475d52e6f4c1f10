//! Android crash text to frames, retracing, and "is this the same crash?".
//!
//! [`parse`] and [`read`](fn@read) take a report as people have it (logcat, Crashlytics, Play
//! Console, Sentry, a tombstone, a bug report, or any of them mangled by a paste) and give each
//! [`Crash`] in it. [`scan_log`] does the same for a device's own log.
//!
//! - [`Crash::is_same`] compares two crashes, and [`Crash::signature`] names the bug.
//! - A [`Mapping`] restores the names that R8 or ProGuard changed.
//! - [`Clues`] are what the trace says about the page, the action and the input.
//! - [`Triage`] sorts many reports into one bucket for each bug.
//!
//! ```
//! use reenact_crash::{Clues, Trigger};
//!
//! let report = r#"
//! E/AndroidRuntime( 812): FATAL EXCEPTION: main
//! E/AndroidRuntime( 812): Process: org.example.tip, PID: 812
//! E/AndroidRuntime( 812): java.lang.NumberFormatException: For input string: "1,5"
//! I/Launcher( 403): another process gets a word in
//! E/AndroidRuntime( 812):   at java.lang.Integer.parseInt(Integer.java:615)
//! E/AndroidRuntime( 812):   at org.example.tip.BillActivity.split(BillActivity.java:71)
//! E/AndroidRuntime( 812):   at android.view.View.performClick(View.java:7448)
//! "#;
//! let crash = &reenact_crash::parse(report)?[0];
//! assert_eq!(crash.title(), "NumberFormatException in BillActivity.split");
//!
//! let next_release = &reenact_crash::parse(&report.replace(":71", ":84"))?[0];
//! assert!(crash.is_same(next_release));
//!
//! let clues = Clues::of(crash, None, &[]);
//! assert_eq!(clues.pages()[0].class(), "org.example.tip.BillActivity");
//! assert_eq!(clues.triggers(), [Trigger::Click]);
//! assert_eq!(clues.inputs()[0], "1,5");
//! # Ok::<(), reenact_crash::Error>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod clues;
mod context;
mod crash;
mod display;
mod error;
mod frame;
mod identity;
#[cfg(feature = "mapping")]
mod mapping;
mod message;
mod names;
mod paste;
mod read;
mod syntax;
#[cfg(feature = "triage")]
mod triage;

pub use clues::{Clues, Condition, Method, Page, Trigger};
pub use context::{Context, Crumb};
pub use crash::{Crash, Exception, Kind};
pub use error::Error;
pub use frame::Frame;
#[cfg(feature = "mapping")]
pub use mapping::{Mapping, Misfit};
pub use names::{PageKind, is_app_class, is_library_class};
#[cfg(feature = "read")]
pub use read::bytes::read;
pub use read::{parse, scan_log};
#[cfg(feature = "triage")]
pub use triage::{Bucket, Triage, Unreadable};
