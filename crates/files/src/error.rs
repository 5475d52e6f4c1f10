use std::io;
use std::path::{Path, PathBuf};

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is past the limit for its kind.
    #[error("larger than the limit of {}", size(*limit))]
    TooLarge {
        /// The limit, in bytes.
        limit: u64,
    },
    /// Text was expected.
    #[error("this is binary data, not text")]
    Binary,
    /// The content is not of the expected format.
    #[error("not a valid {format}: {problem}")]
    Malformed {
        /// The format's name.
        format: &'static str,
        /// What is wrong, and where.
        problem: String,
    },
    /// A later release wrote the file.
    #[error(
        "this {format} has version {found}, but this release reads up to {supported}; upgrade reenact"
    )]
    Newer {
        /// The format's name.
        format: &'static str,
        /// The file's version.
        found: u64,
        /// The latest version that this release reads.
        supported: u32,
    },
    /// Any of the others, in a named file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What went wrong there.
        error: Box<Error>,
    },
}

impl Error {
    /// The same error, naming the file.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), error: Box::new(self) }
    }

    /// The error inside any [`InFile`](Self::InFile), to match on.
    pub fn without_file(&self) -> &Self {
        match self {
            Self::InFile { error, .. } => error.without_file(),
            error => error,
        }
    }
}

fn size(bytes: u64) -> String {
    match bytes {
        ..0x1_0000 => format!("{bytes} bytes"),
        0x1_0000..0x10_0000 => format!("{} KiB", bytes >> 10),
        _ if bytes.is_multiple_of(1 << 30) => format!("{} GiB", bytes >> 30),
        _ => format!("{} MiB", bytes >> 20),
    }
}
