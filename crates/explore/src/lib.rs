//! Search the UI of an Android app for the steps that raise a crash.
//!
//! A [`Reproducer`] does the whole job: it searches, minimises and verifies. The parts can be
//! taken alone or swapped:
//!
//! - A [`Goal`] is the crash, its clues, the app, and the user's [`Config`].
//! - [`Hints`] are what is believed about the crash beforehand. The trace is their first source.
//! - A [`Strategy`] picks the next step. [`Planner`] is the default, and [`strategies`] has the
//!   paper's and three baselines.
//! - A [`Scorer`] tells a strategy which of a screen's offers look promising.
//! - A [`Search`] runs a strategy on one or more devices. It counts the cost, keeps out of other
//!   apps, and learns an [`AppGraph`] that the next search can start from.
//! - A [`Patrol`] runs the same loop with no crash in mind, and gives one walk at a time.
//!
//! ```
//! use reenact_explore::Reproducer;
//! use reenact_replay::{Conclusion, Session};
//! use reenact_sim::demo::{self, Demo};
//!
//! let crash = reenact_crash::parse(demo::crashes()[0].trace())?.remove(0);
//! let outcome = Reproducer::new(crash).run(&mut [Session::new(Demo::new())], &())?;
//! assert_eq!(outcome.conclusion(), Conclusion::Reproduced);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The search knows a device through its trait alone, and one seed gives one result on one
//! deterministic device.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod config;
mod error;
mod goal;
mod graph;
mod guard;
mod hints;
mod lead;
mod lexicon;
#[cfg(feature = "llm")]
pub mod llm;
mod passage;
mod patrol;
mod planner;
mod reproduce;
mod role;
mod scorer;
pub mod scorers;
mod search;
mod snapshot;
pub mod strategies;
mod strategy;
#[cfg(test)]
mod testing;
mod values;

pub use config::Config;
pub use error::Error;
pub use goal::Goal;
pub use graph::AppGraph;
pub use hints::{ActionHint, Hints};
pub use lead::Lead;
pub use patrol::Patrol;
pub use planner::{Planner, Weights};
pub use reproduce::Reproducer;
pub use scorer::{Aim, Scorer};
pub use search::{Budget, Discovery, Ending, Search};
pub use strategy::{Choice, Effect, Strategy, Transition, Turn};
