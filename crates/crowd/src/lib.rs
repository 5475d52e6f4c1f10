//! Review tasks for people, and aggregation of their votes.
//!
//! Several workers answer each task, and some of them are careless. [`Answers`] holds who said
//! what, from an [`AnswersBuilder`] or from CSV as people save it. A [`Method`] turns them into a
//! [`Consensus`]: a label and a confidence for each task, and an accuracy for each worker.
//! [`Stopping`] says which tasks need another answer.
//!
//! ```
//! use reenact_crowd::{Answers, Method, Stopping};
//!
//! let csv = "Item;Annotator;Answer\n\
//!            a;w1;cat\na;w2;cat\na;w3;dog\n\
//!            b;w1;dog\nb;w2;dog\nb;w3;dog\n\
//!            c;w3;cat\n";
//! let answers = Answers::from_csv(csv.as_bytes())?;
//! let consensus = answers.aggregate(Method::default());
//! assert_eq!(consensus.get("a").and_then(|estimate| estimate.label), Some("cat"));
//! assert!(Stopping::default().open(&consensus).any(|estimate| estimate.task == "c"));
//! # Ok::<(), reenact_crowd::Error>(())
//! ```
//!
//! That much needs no feature. The rest follows Pastore, Mariani and Fraser, "CrowdOracles: Can
//! the Crowd Solve the Oracle Problem?", in which people confirm and fix generated assertions.
//!
//! | Feature | Module | Adds |
//! |---|---|---|
//! | `review` (default) | `review` | Tasks, an HTML page, Label Studio, grading, measures |
//! | `junit` | `junit` | Tasks from JUnit tests, and patches from decisions |

#![cfg_attr(docsrs, feature(doc_cfg))]

mod aggregate;
mod answers;
mod error;
#[cfg(feature = "review")]
mod fix;
#[cfg(feature = "junit")]
mod java;
#[cfg(feature = "junit")]
pub mod junit;
mod names;
#[cfg(feature = "review")]
pub mod review;
mod share;
mod simulate;
mod stopping;
mod table;

pub use aggregate::{Consensus, Estimate, Method, Worker};
pub use answers::{Answer, Answers, AnswersBuilder};
pub use error::{Error, Role, Warning};
pub use share::Share;
pub use simulate::SimulatedCrowd;
pub use stopping::Stopping;
pub use table::{Columns, read_labels};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
