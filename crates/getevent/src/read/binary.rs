//! The kernel's `struct input_event`: seconds, microseconds, type, code, value; little-endian.

use std::io::{BufRead, Read};

use crate::{Code, Error, Event, EventType};

/// The size of an `input_event`, which follows the word size of the process that reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordSize {
    /// A 32-bit process.
    Bytes16 = 16,
    /// A 64-bit process.
    Bytes24 = 24,
}

impl RecordSize {
    /// The bytes in each of the two time fields.
    pub(crate) fn word(self) -> usize {
        (self as usize - 8) / 2
    }

    /// The size at which the start of `sample` holds only events that a kernel could send.
    pub(super) fn detect(sample: &[u8]) -> Option<Self> {
        [Self::Bytes24, Self::Bytes16].into_iter().find(|&size| {
            let records = sample.chunks_exact(size as usize).take(32);
            let events: Option<Vec<_>> = records.map(|record| size.decode(record)).collect();
            events.is_some_and(|events| events.iter().any(|it| it.code != Code::SYN_REPORT))
        })
    }

    fn decode(self, record: &[u8]) -> Option<Event> {
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (time, rest) = record.split_at(2 * self.word());
        let (seconds, micros) = (number(&time[..self.word()]), number(&time[self.word()..]));
        let (event_type, code) = (number(&rest[..2]) as u16, number(&rest[2..4]) as u16);
        let code = Code::new(EventType(event_type), code);
        let plausible = seconds < 1 << 40 && micros < 1_000_000 && event_type <= 0x1f;
        plausible
            .then(|| Event::new(code, number(&rest[4..]) as i32).at(seconds * 1_000_000 + micros))
    }
}

pub(super) struct Records<R> {
    source: R,
    size: RecordSize,
    offset: u64,
    record: Vec<u8>,
}

impl<R: BufRead> Records<R> {
    pub(super) fn new(source: R, size: RecordSize) -> Self {
        Self { source, size, offset: 0, record: Vec::new() }
    }

    pub(super) fn next(&mut self) -> Result<Option<Event>, Error> {
        let (offset, size) = (self.offset, self.size as usize);
        self.record.clear();
        let length = self.source.by_ref().take(size as u64).read_to_end(&mut self.record)?;
        if length == 0 {
            return Ok(None);
        }
        self.offset += length as u64;
        match (length == size).then(|| self.size.decode(&self.record)).flatten() {
            None => Err(Error::BadRecord { offset, size }),
            event => Ok(event),
        }
    }
}
