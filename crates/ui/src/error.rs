use std::path::{Path, PathBuf};

/// Why a screen, a run, a recording or a manifest could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is missing, too large, not text, or of a newer version.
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
    /// The input is neither an APK nor a manifest, or it is damaged. Holds a sentence.
    #[error("{0}")]
    Manifest(String),
    /// The text names no [`Key`](crate::Key).
    #[error("unknown key {0:?}, expected a key code or one of {names}", names = crate::Key::names())]
    UnknownKey(String),
    /// The content of a named file or folder is wrong.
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

    pub(crate) fn in_file(self, path: &Path) -> Self {
        match self {
            Self::File(error) => error.in_file(path).into(),
            error => Self::invalid(path, error),
        }
    }
}
