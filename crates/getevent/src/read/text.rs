//! Splitting text into lines, and telling events from descriptions, noise and damage.

use std::collections::BTreeSet;
use std::io::BufRead;

use super::description::Description;
use super::line::{self, EVENT, Expected, NODE_PREFIX};
use crate::{Error, Event};

/// No line of these formats comes near this length, and only this much of a line is kept.
const MAX_LINE: usize = 4096;
const MAX_UNKNOWN_LABELS: usize = 16;

#[derive(Default)]
pub(super) struct Lines {
    pub(super) description: Description,
    pub(super) unknown_labels: BTreeSet<String>,
    pub(super) declared_events: Option<u64>,
    /// The start of a line that continues in the next buffer.
    carried: Vec<u8>,
    ended_lines: u64,
    after_return: bool,
    has_events: bool,
    reran: Reran,
}

#[derive(Default)]
struct Reran {
    started: bool,
    delay_ns: Option<i64>,
    clock_ns: u64,
}

impl Lines {
    pub(super) fn next(&mut self, source: &mut impl BufRead) -> Result<Option<Event>, Error> {
        while super::has_more(source)? {
            let buffer = source.fill_buf()?;
            let Some(end) = memchr::memchr2(b'\n', b'\r', buffer) else {
                let length = buffer.len();
                self.carry(buffer);
                source.consume(length);
                continue;
            };
            let read = self.end_line(&buffer[..end]);
            self.after_return = buffer[end] == b'\r';
            self.ended_lines += u64::from(!self.after_return);
            source.consume(end + 1);
            if !matches!(read, Ok(None)) {
                return read;
            }
        }
        self.end_line(&[])
    }

    fn carry(&mut self, bytes: &[u8]) {
        let room = MAX_LINE - self.carried.len();
        self.carried.extend_from_slice(&bytes[..bytes.len().min(room)]);
    }

    fn end_line(&mut self, tail: &[u8]) -> Result<Option<Event>, Error> {
        if self.carried.is_empty() {
            return self.numbered(&tail[..tail.len().min(MAX_LINE)]);
        }
        self.carry(tail);
        let whole = std::mem::take(&mut self.carried);
        self.numbered(&whole)
    }

    fn numbered(&mut self, text: &[u8]) -> Result<Option<Event>, Error> {
        let text = text.trim_ascii();
        if text.is_empty() {
            return Ok(None);
        }
        // A carriage return counts as a line end only where no line feed comes with it.
        self.ended_lines += u64::from(self.after_return);
        let read = self.event(text).map(Some).or_else(|expected| self.other(text, expected));
        self.has_events |= matches!(read, Ok(Some(_)));
        read.map_err(|expected| Error::BadLine {
            line: self.ended_lines + 1,
            expected,
            text: String::from_utf8_lossy(text).chars().take(100).collect(),
        })
    }

    fn event(&mut self, text: &[u8]) -> Result<Event, Expected> {
        if let Some(rest) = text.strip_prefix(b"E:") {
            return line::evemu(rest);
        }
        if let Some(event) = self.reran.delay_ns.and_then(|_| line::reran(text)) {
            let delay_ns = self.reran.delay_ns.take().unwrap_or(0);
            self.reran.started = true;
            self.reran.clock_ns = self.reran.clock_ns.saturating_add_signed(delay_ns);
            return Ok(event.at(self.reran.clock_ns / 1000));
        }
        let (event, unknown) = line::getevent(text)?;
        if let Some(label) = unknown.filter(|_| self.unknown_labels.len() < MAX_UNKNOWN_LABELS) {
            self.unknown_labels.insert(String::from_utf8_lossy(label).into_owned());
        }
        Ok(event)
    }

    /// A line that is not an event as it stands.
    fn other(&mut self, text: &[u8], expected: Expected) -> Result<Option<Event>, Expected> {
        let may_be_reran = self.reran.started || !self.has_events;
        if let Some(number) = line::integer(text).filter(|_| may_be_reran)
            && !self.description.is_in_list()
        {
            return match self.reran.delay_ns.replace(number) {
                Some(_) if self.reran.started => Err("`device,type,code,value`"),
                Some(count) => {
                    self.declared_events = count.try_into().ok();
                    Ok(None)
                }
                None => Ok(None),
            };
        }
        let text = tidy(text);
        let text = text.trim().trim_start_matches(['>', ' ']);
        if text.is_empty() || text.starts_with('#') {
            return Ok(None);
        }
        if let Ok(event) = self.event(text.as_bytes()) {
            return Ok(Some(event));
        }
        if self.description.read(text)? {
            return Ok(None);
        }
        if expected != EVENT {
            return Err(expected);
        }
        // A prompt or a program's own prefix may stand before an event.
        let starts = text.match_indices('[').chain(text.match_indices(NODE_PREFIX));
        if let Some(event) = starts.take(4).find_map(|it| self.event(&text.as_bytes()[it.0..]).ok())
        {
            return Ok(Some(event));
        }
        let prompts = text.match_indices(['$', '#', '>', '%']).map(|(at, _)| &text[at + 1..]);
        let mut rests = prompts.take(4).chain(text.strip_prefix("^C"));
        if let Some(event) = rests.find_map(|it| self.event(it.trim_start().as_bytes()).ok()) {
            return Ok(Some(event));
        }
        match (is_noise(text), self.reran.started) {
            (false, true) if self.reran.delay_ns.take().is_some() => {
                Err("`device,type,code,value`")
            }
            (false, true) => Err("a delay in nanoseconds"),
            (false, false) if self.has_events => Err(EVENT),
            _ => Ok(None),
        }
    }
}

/// Without what terminals and web pages add: colours, odd spaces and byte order marks.
fn tidy(text: &[u8]) -> String {
    let text = reenact_files::decode_part(text);
    let mut in_escape = false;
    let visible = text.chars().filter(|&c| {
        let hidden = in_escape || matches!(c, '\x1b' | '\0' | '\x1a' | '\u{feff}' | '\u{200b}');
        in_escape = c == '\x1b' || (in_escape && !c.is_ascii_alphabetic());
        !hidden
    });
    visible.map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

/// Shell prompts, and what `getevent`, `adb` and Markdown put between events.
fn is_noise(text: &str) -> bool {
    const STARTS: [&str; 8] =
        ["could not ", "remove device", "^C", "```", "...", "* daemon", "adb ", "getevent"];
    STARTS.iter().any(|start| text.starts_with(start))
        || text.split(' ').take(4).any(|word| word.ends_with(['$', '#', '>', '%']))
        || text.contains(">adb")
}
