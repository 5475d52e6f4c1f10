//! The layouts of a method trace, as the reader and the writer share them. Integers are little-endian.
//!
//! Versions 1 to 3 have records of one size: a thread (8 bits in version 1, then 16), a 32-bit method
//! id whose low two bits are the action, and one or two 32-bit times in microseconds. A buffered file
//! begins with text that declares threads and methods. A streaming one declares them among the
//! records, behind thread 0 and an opcode, and ends with the text.
//!
//! Versions 4 and 5 are packets, each behind a type byte. Their records are LEB128 differences of
//! the method and action, and of one or two times in nanoseconds.
//!
//! An earlier ART wrote other packets under the same versions: methods have 32-bit indices, times are
//! microseconds, and a block's header holds its first record, from whose method the others differ.

use std::fmt;

pub(crate) const MAGIC: &[u8] = b"SLOW";
pub(crate) const HEADER_LEN: usize = 32;
const STREAMING: u16 = 0xf0;

pub(crate) mod action {
    pub(crate) const MASK: u64 = 3;
    pub(crate) const ENTER: u64 = 0;
    pub(crate) const EXIT: u64 = 1;
    pub(crate) const UNWIND: u64 = 2;
}

pub(crate) mod opcode {
    pub(crate) const METHOD: u8 = 1;
    pub(crate) const THREAD: u8 = 2;
    pub(crate) const SUMMARY: u8 = 3;
}

pub(crate) mod packet {
    pub(crate) const THREAD: u8 = 0;
    pub(crate) const METHOD: u8 = 1;
    pub(crate) const RECORDS: u8 = 2;
    pub(crate) const SUMMARY: u8 = 3;
}

/// A trace's version, and whether it was streamed to its file or buffered until the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format(u16);

impl Format {
    /// Early Dalvik: one clock, and at most 255 threads.
    pub const V1: Self = Self(1);
    /// One clock, buffered.
    pub const V2: Self = Self(2);
    /// Two clocks, buffered: what most devices write.
    pub const V3: Self = Self(3);
    /// Packets with one clock, buffered.
    pub const V4: Self = Self(4);
    /// Packets with two clocks, buffered.
    pub const V5: Self = Self(5);
    /// One clock, streamed.
    pub const V2_STREAMING: Self = Self(2 | STREAMING);
    /// Two clocks, streamed: what most devices write for `am profile start --streaming`.
    pub const V3_STREAMING: Self = Self(3 | STREAMING);
    /// Packets with one clock, streamed.
    pub const V4_STREAMING: Self = Self(4 | STREAMING);
    /// Packets with two clocks, streamed.
    pub const V5_STREAMING: Self = Self(5 | STREAMING);

    /// From 1 to 5.
    pub fn version(self) -> u16 {
        self.0 & !STREAMING
    }

    /// Whether the trace was written as the app ran, so that it outlives a crash.
    pub fn is_streaming(self) -> bool {
        self.0 & STREAMING != 0
    }

    pub(crate) fn from_code(code: u16) -> Option<Self> {
        matches!(code, 1..=5 | 0xf2..=0xf5).then_some(Self(code))
    }

    pub(crate) fn code(self) -> u16 {
        self.0
    }

    pub(crate) fn has_packets(self) -> bool {
        self.version() >= 4
    }

    pub(crate) fn has_two_clocks(self) -> bool {
        matches!(self.version(), 3 | 5)
    }

    /// In versions 1 to 3.
    pub(crate) fn record_len(self) -> usize {
        match self.version() {
            1 => 9,
            2 => 10,
            _ => 14,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.is_streaming() { "streaming" } else { "buffered" };
        write!(formatter, "version {}, {mode}", self.version())
    }
}

/// What a profile's times measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clock {
    /// Time since tracing began. Used wherever the trace has it.
    Wall,
    /// The CPU time of each thread, which says nothing about order between threads.
    ThreadCpu,
}
