//! Sorts interleaved lines by who wrote them, and gathers the crashes.

use super::dump::Dump;
use super::shared::Shared;
use super::writer::Writer;
use super::{foreign, java};
use crate::syntax::field::App;
use crate::syntax::prefix;
use crate::{Crash, Error, paste};

/// How many writers may be in the middle of a trace at once.
const MOST_STREAMS: usize = 64;

#[derive(Default)]
pub(super) struct Collector {
    /// The least recently used first.
    streams: Vec<Stream>,
    /// A line without a prefix continues the last one that had one.
    writer: Writer,
    shared: Shared,
    foreign: Option<&'static str>,
}

struct Stream {
    writer: Writer,
    java: java::Reader,
    dump: Option<Dump>,
}

impl Collector {
    /// Reads text that may have been pasted.
    pub(super) fn passage(&mut self, text: &str) {
        let lines = paste::repair(text);
        lines.iter().for_each(|line| self.line(line));
        if self.shared.found.is_empty() && !self.streams.iter().any(|stream| stream.java.is_open())
        {
            self.foreign = self
                .foreign
                .or_else(|| lines.iter().find_map(|line| foreign::runtime_of_line(line)));
        }
    }

    pub(super) fn app(&mut self) -> &mut App {
        &mut self.shared.app
    }

    pub(super) fn line(&mut self, line: &str) {
        self.shared.line += 1;
        let (prefix, text) = prefix::split(line.trim_end());
        match prefix {
            Some(prefix) => self.writer.set(prefix),
            None if self.shared.dumps.section(text) => return self.end_streams(),
            None if text.starts_with("--------- ") => return,
            // The rest of a bug report is full of other apps' fields.
            None if !self.shared.dumps.in_report() && !text.contains(", PID") => {
                _ = self.shared.app.read_line(text.trim_start())
            }
            None => {}
        }
        let mut stream = self.take_stream(text);
        if self.shared.dumps.read(
            &mut stream.dump,
            text.trim_start(),
            &self.writer,
            &mut self.shared.found,
            self.shared.line,
        ) {
            stream.java.interrupt(&self.writer, &mut self.shared);
        } else {
            stream.java.read(text, &self.writer, &mut self.shared);
        }
        if stream.dump.is_some() || !stream.java.is_idle() {
            if !stream.writer.is(&self.writer) || stream.writer.package.is_none() {
                stream.writer.clone_from(&self.writer);
            }
            self.streams.push(stream);
        }
        if self.streams.len() > MOST_STREAMS {
            self.streams.remove(0).end(&mut self.shared);
        }
    }

    fn take_stream(&mut self, text: &str) -> Stream {
        let own = self.streams.iter().rposition(|stream| stream.writer.is(&self.writer));
        // A selection often starts after the first line's prefix, or inside it.
        let begun = || {
            let last = self.streams.len().checked_sub(1)?;
            let Stream { writer, java, .. } = &self.streams[last];
            let is_unnamed = writer.pid.is_none()
                && (writer.tag.is_empty() || self.writer.tag.ends_with(&writer.tag));
            (is_unnamed && java.is_continued_by(text)).then_some(last)
        };
        match own.or_else(begun) {
            Some(index) => self.streams.remove(index),
            None => Stream { writer: Writer::default(), java: java::Reader::default(), dump: None },
        }
    }

    /// Says that text was skipped, so that nothing after it continues anything before it.
    pub(super) fn gap(&mut self) -> Result<(), Error> {
        self.end_streams();
        self.check()
    }

    /// Fails once there is no room for more crashes.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.shared.found.check()
    }

    fn end_streams(&mut self) {
        self.streams.drain(..).for_each(|stream| stream.end(&mut self.shared));
        self.writer = Writer::default();
    }

    pub(super) fn finish(mut self) -> Result<Vec<Crash>, Error> {
        self.gap()?;
        let (lack, mut runtime) = (self.shared.lack.take(), self.foreign);
        let mut crashes = self.into_crashes();
        // Crashlytics and Sentry dress other runtimes' errors as Java's.
        crashes.retain(|crash| {
            foreign::runtime_of_crash(crash).inspect(|found| runtime = Some(found)).is_none()
        });
        match runtime {
            _ if !crashes.is_empty() => Ok(crashes),
            Some(runtime) => Err(Error::Foreign { runtime }),
            None => Err(lack.unwrap_or(Error::NoTrace)),
        }
    }

    pub(super) fn into_crashes(mut self) -> Vec<Crash> {
        self.end_streams();
        self.shared.found.name_app(&self.shared.app);
        self.shared.found.into_crashes()
    }
}

impl Stream {
    fn end(mut self, shared: &mut Shared) {
        self.java.end(&self.writer, shared);
        if let Some(dump) = self.dump {
            dump.end(&mut shared.found);
        }
    }
}
