//! People judge what a machine asserted, with the paper's four options.
//!
//! A [`Task`] is a test or a claim in plain words, with one or more [`Question`]s. A [`Batch`] of
//! them goes out as an HTML page, a spreadsheet or a Label Studio project. What comes back is read
//! into [`Responses`], and [`Grading`] turns those into [`Decisions`].
//!
//! ```
//! use reenact_crowd::review::{Batch, Choice, Grading, Responses, Task};
//!
//! let batch = Batch::new(vec![Task::claim("tip", "The tip is always 15%.")])?;
//! assert!(batch.page().contains("The tip is always 15%."));
//!
//! let mut responses = Responses::new();
//! responses.add("tip", "w1", Choice::Replace, "The tip is 15% or 20%.");
//! responses.add("tip", "w2", Choice::Replace, "the tip is 15%  or 20%");
//! let grades = Grading::new().grade(&batch, &responses)?;
//! let decision = &grades.decisions.as_slice()[0];
//! assert_eq!(decision.choice, Some(Choice::Replace));
//! assert_eq!(decision.fix.as_deref(), Some("The tip is 15% or 20%."));
//! # Ok::<(), reenact_crowd::Error>(())
//! ```

mod batch;
mod choice;
mod decisions;
mod export;
mod grading;
mod hand_out;
mod html;
mod key;
mod label_studio;
mod measures;
mod page;
mod price;
mod qualification;
mod responses;
pub(crate) mod task;
pub(crate) mod votes;

pub use batch::Batch;
pub use choice::{Choice, Kind};
pub use decisions::{Decision, Decisions, Skipped, Suggestion};
pub use grading::{Grades, Grading, WorkerGrade};
pub use key::Key;
pub use measures::{FixCounts, Measures, OptionCounts, Resampled, Resampling, Tally};
pub use price::{Cost, Price};
pub use qualification::Qualification;
pub use responses::Responses;
pub use task::{Picture, Question, Task};

/// The size of the largest file of tasks, responses or decisions that is read.
const MAX_BYTES: u64 = 256 << 20;
/// The most responses in a review, and the most rows in a key.
const MAX_RESPONSES: usize = 1_000_000;

pub(crate) use reenact_files::stable_hash as digest;
