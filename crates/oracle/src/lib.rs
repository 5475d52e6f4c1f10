//! Invariants over runs of an app: learn them from good runs, and flag the run that breaks one.
//!
//! A [`Learner`] takes [`Run`](reenact_ui::Run)s of a build that works, and gives an [`Oracle`]: a
//! list of [`Invariant`]s such as "total = amount + tip" or "after tapping delete, the count goes
//! down by 1". [`Oracle::check`] gives another run a [`Verdict`] with its [`Violation`]s. What was
//! never seen is not a failure.
//!
//! An oracle also keeps the training runs as *precedents*. A run that breaks no invariant still
//! fails where the same step on the same screen gives another result than it always did.
//!
//! ```
//! use reenact_oracle::{Learner, Verdict};
//! use reenact_ui::{Rect, Run, Screen, View};
//!
//! let run = |price: u32, total: u32| {
//!     let label = |id: &str, amount: u32| {
//!         let view = View::new("android.widget.TextView", Rect::new(0, 0, 200, 50));
//!         view.resource_id(id).text(format!("${amount}.00"))
//!     };
//!     let page = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
//!     let page = page.children([label("price", price), label("total", total)]);
//!     let mut run = Run::new();
//!     run.push(None, Screen::new([page]).with_activity("org.example.Checkout"));
//!     run
//! };
//! let mut learner = Learner::new();
//! for price in 1..20 {
//!     learner.add("good", &run(price, price + 5));
//! }
//! let oracle = learner.oracle()?;
//!
//! assert_eq!(oracle.check(&run(900, 905)).verdict(), Verdict::Pass);
//! let judged = oracle.check(&run(30, 30));
//! assert_eq!(judged.violations()[0].invariant().words(), "On Checkout, total = price + 5.");
//! assert_eq!(judged.violations()[0].expected(), "35.00");
//! # Ok::<(), reenact_oracle::Error>(())
//! ```
//!
//! The [`engine`] that finds the laws works on any table, and [`daikon`] exchanges tables with
//! Daikon.

mod changing;
mod check;
pub mod daikon;
mod departures;
pub mod engine;
mod error;
mod excuses;
mod facts;
mod invariant;
mod judgement;
mod keys;
mod learn;
mod memo;
mod memory;
mod model;
mod oracle;
mod precedents;
mod reading;
mod relabel;
mod scene;
mod source;
mod states;
mod tables;
mod trail;
mod wording;
mod worth;

pub use error::Error;
pub use invariant::{Invariant, Status};
pub use judgement::{Judgement, Verdict, Violation};
pub use learn::{Learner, Method};
pub use oracle::Oracle;
pub use scene::{Marked, Scene};
pub use source::Source;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
