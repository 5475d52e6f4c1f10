/// Why steps could not be played at all. A step that fails is a [`Verdict`](crate::Verdict).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A script could not be read or written.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The device failed.
    #[error(transparent)]
    Device(#[from] reenact_device::Error),
    /// Raw input events could not be read, or do not fit the phone.
    #[cfg(feature = "adb")]
    #[error(transparent)]
    Events(#[from] reenact_getevent::Error),
    /// A step types a secret that was not supplied.
    #[error("the secret {name:?} is needed: set {}", crate::Secrets::variable(name))]
    MissingSecret {
        /// As the step has it.
        name: String,
    },
    /// A set-up step could not be done.
    #[error("the set-up stopped at step {number} ({description}): {reason}")]
    SetUp {
        /// Counted from 1.
        number: usize,
        /// The step's sentence.
        description: String,
        /// What was in the way.
        reason: String,
    },
    /// The app's methods cannot be traced, for this reason.
    #[error("{0}")]
    Untraceable(String),
    /// The [`Observer`](crate::Observer) asked to stop.
    #[error("interrupted")]
    Interrupted,
}
