use std::path::PathBuf;

/// Why an APK could not be read at all. Damage to a part is a [warning](crate::Apk::warnings).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// It is no APK, or it has no readable manifest.
    #[error("{0}")]
    NotAnApk(String),
    /// It would unpack to more than a limit allows.
    #[error("{entry} takes the {part} past the limit of {} MiB", limit >> 20)]
    TooLarge {
        /// The zip entry.
        entry: String,
        /// What the limit is on.
        part: &'static str,
        /// In bytes.
        limit: u64,
    },
    /// One of the above, in this file.
    #[error("{}: {error}", path.display())]
    InFile {
        /// The APK.
        path: PathBuf,
        /// What is wrong with it.
        error: Box<Error>,
    },
}

/// What is wrong with a part of an APK.
pub(crate) type Damage = &'static str;
