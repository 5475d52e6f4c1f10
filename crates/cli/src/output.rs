//! Results go to standard output, for a program or for a person; the rest to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

pub(crate) struct Output {
    json: bool,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints the command's one result: `value` with `--json`, otherwise what `describe` writes.
    pub(crate) fn result(
        &self,
        value: &impl Serialize,
        describe: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        let written = if self.json {
            serde_json::to_writer_pretty(&mut out, value)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out))
        } else {
            let mut bytes = Vec::new();
            describe(&mut bytes)?;
            out.write_all(printable(&String::from_utf8_lossy(&bytes)).as_bytes())
        };
        match written.and_then(|()| out.flush()) {
            // A reader that has seen enough does not change the command's answer.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    pub(crate) fn note(&self, message: impl Display) {
        // With standard error gone there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    pub(crate) fn error(&self, message: impl Display) {
        self.note(format_args!("error: {message}"));
    }
}

/// Crash reports and screens are written by strangers, who must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
