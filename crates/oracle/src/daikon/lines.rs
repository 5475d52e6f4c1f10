//! The numbered lines of a stream.

use std::io::BufRead;

use crate::Error;

const MAX_LINE: usize = 16 << 20;

pub(super) struct Lines<R> {
    source: R,
    line: Vec<u8>,
    number: usize,
    /// Whether the line was read ahead, and is still to come.
    is_held: bool,
    ends_in_crlf: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, line: Vec::new(), number: 0, is_held: false, ends_in_crlf: false }
    }

    /// Moves to the next line, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.is_held) {
            return Ok(true);
        }
        self.line.clear();
        while self.line.last() != Some(&b'\n') && self.line.len() <= MAX_LINE {
            let ahead = self.source.fill_buf().map_err(reenact_files::Error::from)?;
            let end = memchr::memchr(b'\n', ahead).map_or(ahead.len(), |end| end + 1);
            if end == 0 {
                break;
            }
            self.line.extend_from_slice(&ahead[..end]);
            self.source.consume(end);
        }
        if self.line.is_empty() {
            return Ok(false);
        }
        self.number += 1;
        if self.line.len() > MAX_LINE {
            return Err(self.error("longer than the limit of 16 MiB"));
        }
        self.line.pop_if(|last| *last == b'\n');
        self.ends_in_crlf = self.line.pop_if(|last| *last == b'\r').is_some();
        Ok(true)
    }

    /// Moves to the next line only if it is `wanted`.
    pub(super) fn advance_if(&mut self, wanted: &[u8]) -> Result<bool, Error> {
        if self.ahead()?.first() != wanted.first() || !self.advance()? {
            return Ok(false);
        }
        self.is_held = self.line.trim_ascii() != wanted;
        Ok(!self.is_held)
    }

    /// The current line, without its end.
    pub(super) fn line(&self) -> &[u8] {
        &self.line
    }

    pub(super) fn ends_in_crlf(&self) -> bool {
        self.ends_in_crlf
    }

    /// Some of what follows the current line.
    pub(super) fn ahead(&mut self) -> Result<&[u8], Error> {
        if self.is_held {
            return Ok(&[]);
        }
        Ok(self.source.fill_buf().map_err(reenact_files::Error::from)?)
    }

    /// Passes over whole lines of what is [`ahead`](Self::ahead).
    pub(super) fn skip(&mut self, bytes: usize, lines: usize) {
        self.source.consume(bytes);
        self.number += lines;
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Trace { line: self.number.max(1), problem: problem.into() }
    }
}

/// A name or a value in whatever encoding the stream let through.
pub(super) fn text(bytes: &[u8]) -> String {
    reenact_files::decode_part(bytes).into_owned()
}

/// The start of a stranger's text, for a message.
pub(super) fn brief(bytes: &[u8]) -> String {
    text(&bytes[..bytes.len().min(80)])
}
