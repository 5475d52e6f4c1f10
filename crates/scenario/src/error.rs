use crate::Mismatch;

/// Why a scenario could not be made, read or stored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// A profile could not be read or written.
    #[error(transparent)]
    Profile(#[from] reenact_profile::Error),
    /// A script could not be read or played, or the app cannot be traced.
    #[error(transparent)]
    Replay(#[from] reenact_replay::Error),
    /// The description does not say what was done.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// A replay did not get through the script.
    #[error("the replay stopped at step {number} ({description}): {reason}")]
    Stopped {
        /// Counted from 1.
        number: usize,
        /// The step's sentence.
        description: String,
        /// What was in the way.
        reason: String,
    },
    /// The library has no scenario of this name.
    #[error("the library has no scenario {0:?}")]
    Unknown(String),
}

impl Error {
    /// Whether a later release wrote the file, which must then be left alone.
    pub(crate) fn is_newer(&self) -> bool {
        let (Self::File(error)
        | Self::Profile(reenact_profile::Error::File(error))
        | Self::Replay(reenact_replay::Error::File(error))) = self
        else {
            return false;
        };
        matches!(error.without_file(), reenact_files::Error::Newer { .. })
    }
}
