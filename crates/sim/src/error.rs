use std::path::PathBuf;

/// Why a recording or a case could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, too large or not text.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The recording is broken.
    #[error(transparent)]
    Recording(#[from] reenact_ui::Error),
    /// The case is broken, or does not fit its recording.
    #[error("{}: not a valid case: {problem}", path.display())]
    Case {
        /// The case's file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}
