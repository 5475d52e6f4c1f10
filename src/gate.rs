//! The regression gate: replay stored scripts on a new build, and say which bugs are gone.
//!
//! [`Scripts`] finds them in a folder. A [`Gate`] plays each on one of its devices, and gives a
//! [`Checked`] for each.

pub use reenact_check::{Checked, FailedStep, Gate, Status, to_junit};
pub use reenact_pipeline::Scripts;
