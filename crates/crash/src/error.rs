/// Why input gave no crash, or no mapping.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read, is binary, or is past a limit.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The input has nothing but white space.
    #[error("the input is empty")]
    Empty,
    /// The text holds no crash.
    #[error(
        "no stack trace found: expected a Java or Kotlin exception with its `at …` frames, an ANR dump or a tombstone"
    )]
    NoTrace,
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::File(error.into())
    }
}
