use std::io;

use crate::Code;

/// Why input could not be read, or a program could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A stored program is not valid.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// One line is damaged. Reading goes on after it.
    #[error("line {line}: expected {expected}, but the line is {text:?}")]
    BadLine {
        /// Its number, from 1.
        line: u64,
        /// What should have been there.
        expected: &'static str,
        /// Its start.
        text: String,
    },
    /// One binary record is damaged or cut short. Reading goes on after it.
    #[error("byte {offset}: expected an input_event record of {size} bytes")]
    BadRecord {
        /// Where it starts.
        offset: u64,
        /// The size of this file's records.
        size: usize,
    },
    /// The input is something else.
    #[error(
        "no input events found; expected a getevent log (lines like \
         `[ 450.464433] /dev/input/event0: 0003 0035 00000204`), an evemu recording, \
         a RERAN script or binary input_event records"
    )]
    NoEvents,
    /// The input is too long to hold in memory.
    #[error("more than the limit of {limit} events; split the log")]
    TooManyEvents {
        /// The limit.
        limit: usize,
    },
    /// The events come from more devices than any phone has.
    #[error("more than the limit of {limit} devices")]
    TooManyDevices {
        /// The limit.
        limit: usize,
    },
    /// A text is no [`Warp`](crate::Warp).
    #[error("expected a longest pause such as 500ms or 2s, or a factor such as 4x")]
    BadWarp,
    /// A program needs times.
    #[error("the log has no times, so its pace is unknown; record it with `getevent -t`")]
    NoTimes,
    /// Positions mean nothing without the ranges of their axes.
    #[error("the recorded touchscreen's axis ranges are unknown; `getevent -p` lists them")]
    NoRanges,
    /// No target device takes touches.
    #[error("the target has no touchscreen; expected position axes as `getevent -p` lists them")]
    NoTouchscreen,
    /// The target tracks fewer fingers than the input uses.
    #[error("{needed} fingers are down at once, but the target tracks {available}")]
    TooManyFingers {
        /// How many are down.
        needed: usize,
        /// How many the target tracks.
        available: usize,
    },
    /// No target device has a key that the input presses.
    #[error("no device of the target has the key {0}")]
    MissingKey(Code),
    /// The format holds one device.
    #[error("an evemu recording holds one device, but the events come from {0}")]
    SeveralDevices(usize),
}

impl Error {
    /// Whether only one line or record is lost, so that reading can go on.
    pub fn is_recoverable(&self) -> bool {
        matches!(self, Self::BadLine { .. } | Self::BadRecord { .. })
    }
}
