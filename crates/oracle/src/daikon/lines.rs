//! The numbered lines of a stream.

use std::io::BufRead;

use crate::Error;

const MAX_LINE: usize = 16 << 20;

pub(super) struct Lines<R> {
    source: R,
    line: Vec<u8>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, line: Vec::new(), number: 0 }
    }

    /// Moves to the next line, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool, Error> {
        self.line.clear();
        let mut limited = std::io::Read::take(&mut self.source, MAX_LINE as u64 + 1);
        if limited.read_until(b'\n', &mut self.line).map_err(reenact_files::Error::from)? == 0 {
            return Ok(false);
        }
        self.number += 1;
        if self.line.len() > MAX_LINE {
            return Err(self.error("longer than the limit of 16 MiB"));
        }
        self.line.pop_if(|last| *last == b'\n');
        self.line.pop_if(|last| *last == b'\r');
        Ok(true)
    }

    /// The current line, without its end.
    pub(super) fn line(&self) -> &[u8] {
        &self.line
    }

    /// Some of what follows the current line.
    pub(super) fn ahead(&mut self) -> Result<&[u8], Error> {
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
    let legacy = std::str::from_utf8(bytes).is_err().then(|| reenact_files::decode(bytes).ok());
    legacy.flatten().unwrap_or_else(|| String::from_utf8_lossy(bytes)).into_owned()
}

/// The start of a stranger's text, for a message.
pub(super) fn brief(bytes: &[u8]) -> String {
    text(&bytes[..bytes.len().min(80)])
}
