//! From a bug report to verified steps in a folder.
//!
//! - A [`BugReport`] is a trace with the written steps and breadcrumbs around it.
//! - A [`Pipeline`] searches for its crash. It takes hints from the report and from the app's code,
//!   and draws on a library of scenarios. A [`Survey`] fills such a library.
//! - A [`Folder`] keeps the script, the reports and a [`Summary`]. [`Scripts`] finds them again.
//! - A [`Batch`] does all that for many crashes.
//!
//! ```
//! use reenact_explore::Reproducer;
//! use reenact_pipeline::{BugReport, Folder, Pipeline};
//! use reenact_replay::Session;
//! use reenact_sim::demo::{self, Demo};
//!
//! # let out = tempfile::tempdir()?;
//! let report = BugReport::read(demo::crashes()[0].trace().as_bytes())?;
//! let reproducer = Reproducer::new(report.crashes[0].clone());
//! let mut pipeline = Pipeline::new(reproducer, vec![Session::new(Demo::new())]);
//! pipeline.set_report(report);
//! let summary = Folder::open(out.path())?.save(&pipeline.run(&())?)?;
//! assert_eq!(summary.replays.hits, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

mod batch;
mod bug_report;
mod error;
mod fit;
mod folder;
mod graphs;
mod pipeline;
mod scripts;
mod summary;
mod survey;

pub use batch::Batch;
pub use bug_report::BugReport;
pub use error::Error;
pub use fit::misfits;
pub use folder::Folder;
pub use graphs::Graphs;
pub use pipeline::Pipeline;
pub use scripts::Scripts;
pub use summary::Summary;
pub use survey::{Survey, Surveyed};
