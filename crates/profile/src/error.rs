//! What stops a trace from being read, and what does not.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a trace or a stored profile could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed, or a stored profile is damaged or too new.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// The trace has no bytes.
    #[error(
        "the trace is empty; an app that dies while tracing leaves nothing, \
         unless tracing began with `am profile start --streaming`"
    )]
    Empty,
    /// The file is something else.
    #[error("this is {found}, not an ART or Dalvik method trace; {advice}")]
    #[non_exhaustive]
    OtherFormat {
        /// What it is, such as "a Perfetto trace".
        found: &'static str,
        /// How to get a method trace.
        advice: &'static str,
    },
    /// The trace is of an unknown version.
    #[error("this method trace has version {0:#x}, but only versions 1 to 5 are known")]
    Version(u16),
    /// The trace is broken before its first record, or passes a limit.
    #[error("at byte {offset}: expected {expected}")]
    #[non_exhaustive]
    Malformed {
        /// Where in the trace.
        offset: u64,
        /// What should be there.
        expected: &'static str,
    },
    /// Steps were to be aligned with a trace that has only [`Clock::ThreadCpu`](crate::Clock).
    #[error("the trace has only thread-CPU times, which cannot be aligned with steps")]
    NoWallClock,
    /// The step with this index starts before the one before it.
    #[error("the step at index {0} starts before the step before it")]
    StepOutOfOrder(usize),
    /// Any of the others, in a named file.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    InFile {
        /// The file.
        path: PathBuf,
        /// What went wrong there.
        error: Box<Error>,
    },
}

impl Error {
    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::InFile { path: path.to_owned(), error: Box::new(self) }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::File(error.into())
    }
}

/// A reason why a profile may lack calls or names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The device's buffer filled up, and later calls were not recorded.
    Overflow,
    /// The file ends early, as when the app crashed. It was read up to this byte.
    CutShort(u64),
    /// The file stops making sense at this byte, and was read up to there.
    Damaged(u64),
    /// This many methods were called but never declared, so they have no name.
    UndeclaredMethods(u64),
    /// This many declarations or records were not understood, and were passed over.
    Skipped(u64),
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => formatter.write_str(
                "the trace buffer overflowed on the device, so later calls are missing; \
                 trace with `am profile start --streaming`",
            ),
            Self::CutShort(offset) => {
                write!(
                    formatter,
                    "the trace is cut short at byte {offset}; later calls are missing"
                )
            }
            Self::Damaged(offset) => {
                write!(formatter, "the trace is damaged at byte {offset}; the rest was not read")
            }
            Self::UndeclaredMethods(count) => {
                write!(formatter, "methods that were called but never named: {count}")
            }
            Self::Skipped(count) => {
                write!(formatter, "declarations or records that were not understood: {count}")
            }
        }
    }
}
