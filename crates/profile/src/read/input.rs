//! A window that slides over the trace.

use std::io::{self, Read};

use nom::IResult;

use super::Stop;
use crate::Error;

/// Holds any one declaration, whose length has 16 bits, and fits in the processor's cache.
const WINDOW: usize = 128 * 1024;

/// The result of a streaming `nom` parser.
pub(super) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

pub(super) struct Input<'a> {
    source: &'a mut dyn Read,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    offset: u64,
}

impl<'a> Input<'a> {
    pub(super) fn new(source: &'a mut dyn Read) -> Self {
        Self { source, buffer: vec![0; WINDOW].into(), start: 0, end: 0, offset: 0 }
    }

    /// The unread bytes at hand: at least `wanted`, unless the trace ends or the window is full.
    pub(super) fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            while self.end < wanted.min(WINDOW) {
                match self.source.read(&mut self.buffer[self.end..]) {
                    Ok(0) => break,
                    Ok(read) => self.end += read,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.start += len;
        self.offset += len as u64;
    }

    /// Runs a streaming parser, again with more bytes for as long as it asks for them.
    pub(super) fn parse<T>(
        &mut self,
        mut parser: impl FnMut(&[u8]) -> Parsed<'_, T>,
    ) -> Result<T, Stop> {
        let mut wanted = 1;
        loop {
            let bytes = self.peek(wanted)?;
            if bytes.len() < wanted {
                return Err(if wanted > WINDOW { Stop::Damaged } else { Stop::CutShort });
            }
            match parser(bytes) {
                Ok((rest, value)) => {
                    let used = bytes.len() - rest.len();
                    self.consume(used);
                    return Ok(value);
                }
                Err(nom::Err::Incomplete(_)) => wanted = bytes.len() + 1,
                Err(_) => return Err(Stop::Damaged),
            }
        }
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    pub(super) fn malformed(&self, expected: &'static str) -> Error {
        Error::Malformed { offset: self.offset, expected }
    }
}
