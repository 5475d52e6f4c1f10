//! ART and Dalvik method traces as call sequences.
//!
//! `am profile` and `Debug.startMethodTracing` record every method that an Android app enters and
//! leaves. A [`Reader`] streams such a trace, restores obfuscated names, and keeps the app's own
//! calls as a [`Profile`]: its distinct [`Method`]s, and each [`Call`] in order, with its caller.
//! A profile can be [aligned](Profile::align) with the steps that caused the calls,
//! [folded](Profile::write_folded) for a flame graph, and [saved](Profile::save). What was wrong
//! with a trace that could still be read is in its [`Warning`]s.
//!
//! A [`Writer`] makes traces in the same formats, for tests and simulated devices.
//!
//! ```
//! use std::time::Duration;
//! use reenact_profile::{Format, Reader, Writer};
//!
//! let ms = Duration::from_millis;
//! let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, Duration::ZERO)?;
//! writer.thread(1, "main")?;
//! let calls = [("org.app.Form", "submit"), ("android.view.View", "post"), ("org.app.Db", "save")];
//! for (at, (class, name)) in (10..).zip(calls) {
//!     let method = writer.method(class, name, "()V", "")?;
//!     writer.enter(1, method, ms(at))?;
//! }
//! let trace = writer.finish()?;
//!
//! let mut profile = Reader::new().with_namespace("org.app").read(&trace[..])?;
//! profile.align(&[ms(5)])?;
//! let save = profile.calls().last().unwrap();
//! assert_eq!(save.method().to_string(), "org.app.Db.save");
//! assert_eq!(save.caller().unwrap().method().name(), "submit");
//! assert_eq!(save.step(), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod format;
mod method;
mod order;
mod profile;
mod read;
mod splice;
mod store;
mod totals;
mod write;

pub use error::{Error, Warning};
pub use format::{Clock, Format};
pub use method::Method;
pub use order::order_slices;
pub use profile::{Call, Counts, Profile, Thread};
pub use read::Reader;
pub use totals::{Total, Weight};
pub use write::{MethodId, Writer};
