//! Android crash text to frames, retracing, and "is this the same crash?".

mod clues;
mod crash;
mod error;
mod frame;
mod identity;
mod mapping;
mod names;
mod read;

pub use clues::{Clues, Condition, Method, Page, PageKind, Trigger};
pub use crash::{Crash, Exception, Kind};
pub use error::Error;
pub use frame::Frame;
pub use mapping::Mapping;
pub use read::{parse, read, scan_log};
