//! Turn an Android stack trace into short, verified steps that reproduce the crash.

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
#[cfg(feature = "lcs")]
pub use reenact_lcs as lcs;
#[cfg(feature = "oracle")]
pub use reenact_oracle as oracle;
#[cfg(feature = "profile")]
pub use reenact_profile as profile;
#[cfg(feature = "replay")]
pub use reenact_replay as replay;
#[cfg(feature = "report")]
pub use reenact_report as report;
#[cfg(feature = "sim")]
pub use reenact_sim as sim;
#[cfg(feature = "ui")]
pub use reenact_ui as ui;

#[cfg(feature = "pipeline")]
mod batch;
#[cfg(feature = "device")]
pub mod connect;
#[cfg(feature = "pipeline")]
mod error;
#[cfg(feature = "pipeline")]
mod fit;
#[cfg(feature = "pipeline")]
mod folder;
#[cfg(feature = "pipeline")]
mod library;
#[cfg(all(feature = "oracle", feature = "pipeline"))]
pub mod patrol;
#[cfg(all(feature = "oracle", feature = "crowd"))]
pub mod review;
#[cfg(feature = "pipeline")]
mod summary;

#[cfg(feature = "pipeline")]
pub use self::{
    batch::Batch, error::Error, fit::misfits, folder::Folder, library::Library, summary::Summary,
};
