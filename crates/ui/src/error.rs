use std::path::{Path, PathBuf};

/// Why a screen, a run or a recording could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is missing, too large or not text.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The text is not a UI hierarchy.
    #[error("not a UI hierarchy: {problem} (line {line})")]
    Xml {
        /// Counted from 1.
        line: usize,
        /// What was expected.
        problem: String,
    },
    /// A file of a run or a recording is wrong.
    #[error("{}: {problem}", path.display())]
    Invalid {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    pub(crate) fn invalid(path: &Path, problem: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), problem: problem.to_string() }
    }
}
