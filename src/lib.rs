//! Turn an Android stack trace into short, verified steps that reproduce the crash.
//!
//! This crate re-exports the others, each behind a feature of its name. They meet in this order:
//!
//! 1. `crash::parse` reads a trace, and a `BugReport` the steps and breadcrumbs around it.
//! 2. `connect::open` gives a device, and a `replay::Session` drives it in steps.
//! 3. An `explore::Reproducer` searches, minimises and verifies.
//! 4. A `Pipeline` adds hints from the report and from an `apk::Apk`, and a library of scenarios,
//!    which it draws on and adds to. A `Survey` fills one.
//! 5. A `Folder` keeps the script and the reports. A `Batch` does all that for many crashes.
//! 6. A `gate::Gate` replays the scripts on a new build, and says which bugs are gone.
//! 7. A `patrol::Patrol` makes the walks that an `oracle::Oracle` learns from and judges.
//!
//! ```
//! use reenact::explore::Reproducer;
//! use reenact::replay::{Conclusion, Session};
//!
//! # let text = reenact::sim::demo::crashes()[0].trace();
//! # let out = tempfile::tempdir()?;
//! let crash = reenact::crash::parse(text)?.remove(0);
//! let session = Session::new(reenact::connect::open("sim:demo")?);
//! let outcome = Reproducer::new(crash).run(&mut [session], &())?;
//! assert_eq!(outcome.conclusion(), Conclusion::Reproduced);
//! reenact::Folder::open(out.path())?.save(&outcome)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every feature is on by default. For one part alone, depend on its own crate, such as
//! `reenact-lcs` or `reenact-getevent`.

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "apk")]
pub use reenact_apk as apk;
#[cfg(feature = "crash")]
pub use reenact_crash as crash;
#[cfg(feature = "crowd")]
pub use reenact_crowd as crowd;
#[cfg(feature = "device")]
pub use reenact_device as device;
#[cfg(feature = "eval")]
pub use reenact_eval as eval;
#[cfg(feature = "explore")]
pub use reenact_explore as explore;
pub use reenact_files as files;
#[cfg(feature = "getevent")]
pub use reenact_getevent as getevent;
#[cfg(feature = "jvm")]
pub use reenact_jvm as jvm;
#[cfg(feature = "lcs")]
pub use reenact_lcs as lcs;
#[cfg(feature = "oracle")]
pub use reenact_oracle as oracle;
#[cfg(feature = "pipeline")]
pub use reenact_pipeline::{
    Batch, BugReport, Error, Folder, Graphs, Pipeline, Summary, Survey, Surveyed, misfits,
};
#[cfg(feature = "profile")]
pub use reenact_profile as profile;
#[cfg(feature = "replay")]
pub use reenact_replay as replay;
#[cfg(feature = "report")]
pub use reenact_report as report;
#[cfg(all(feature = "oracle", feature = "crowd"))]
pub use reenact_review as review;
#[cfg(feature = "scenario")]
pub use reenact_scenario as scenario;
#[cfg(feature = "sim")]
pub use reenact_sim as sim;
#[cfg(feature = "ui")]
pub use reenact_ui as ui;

#[cfg(feature = "device")]
pub mod connect;
#[cfg(all(feature = "oracle", feature = "pipeline"))]
pub mod gate;
#[cfg(all(feature = "apk", feature = "adb"))]
pub mod installed;
#[cfg(all(feature = "oracle", feature = "pipeline"))]
pub mod patrol;
