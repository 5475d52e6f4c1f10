//! From bytes to crashes.
//!
//! Input is opened (archives, encodings, JSON), a large one is sieved down to the passages that
//! may hold a trace, each passage is repaired, and a collector reads the lines.

#[cfg(feature = "read")]
mod archive;
pub(crate) mod bugsnag;
#[cfg(feature = "read")]
pub(crate) mod bytes;
mod collector;
mod dump;
mod foreign;
mod found;
mod heading;
mod java;
pub(crate) mod json;
pub(crate) mod sentry;
mod shared;
mod sieve;
#[cfg(feature = "read")]
mod stream;
mod text;
mod writer;

pub(crate) use self::text::WHOLE;
pub use self::text::{parse, scan_log};
