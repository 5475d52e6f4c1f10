/// Why a device did not do what it was asked. Each holds a sentence with the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It could not be opened: there is none, or it is busy, locked or not authorised.
    #[error("{0}")]
    Unavailable(String),
    /// It stopped answering, or answered nonsense. Further calls are of no use.
    #[error("{0}")]
    Lost(String),
    /// What it was given is wrong: an APK, a package name, a file of capabilities.
    #[error("{0}")]
    Setup(String),
    /// It cannot do this input, such as text that it has no way to type. Nothing was done.
    #[error("{0}")]
    Refused(String),
    /// This call failed, but the next may work: the screen could not be read, say.
    /// The input may have been done.
    #[error("{0}")]
    Glitch(String),
}

impl Error {
    /// Whether the device is worth another call.
    pub fn is_recoverable(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Glitch(_))
    }
}
