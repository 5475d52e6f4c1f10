//! Which of the lines above a first frame is the exception.
//!
//! Titles and prose name exceptions too, and so do the later lines of a message.

use crate::Exception;
use crate::syntax::header::{self, Header, Label};

const MOST_LINES: usize = 400;
const LONGEST_MESSAGE: usize = 64 << 10;

/// The text since the last frame.
#[derive(Default)]
pub(super) struct Heading {
    lines: Vec<Entry>,
    stamp: String,
}

struct Entry {
    text: String,
    indent: usize,
    number: u64,
    /// After a blank line or a fence, or logged at another time than the line before.
    starts_paragraph: bool,
}

/// An exception, and where its line stood.
pub(super) struct Thrown {
    pub(super) exception: Exception,
    pub(super) label: Label,
    pub(super) indent: usize,
    pub(super) line: u64,
}

/// What the stream held before the heading.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    Nothing,
    /// `FATAL EXCEPTION` or the like: the exception comes next.
    Announcement,
    /// Another trace: what looks like an obfuscated class may be a thread's name.
    Trace,
}

impl Heading {
    pub(super) fn push(
        &mut self,
        text: &str,
        indent: usize,
        number: u64,
        stamp: &str,
        keep_start: bool,
    ) {
        if self.lines.len() >= MOST_LINES {
            if keep_start {
                return;
            }
            self.lines.drain(1..MOST_LINES / 2);
        }
        let starts_paragraph = self.lines.last().is_none_or(Entry::is_break) || stamp != self.stamp;
        stamp.clone_into(&mut self.stamp);
        let text = text[..text.floor_char_boundary(LONGEST_MESSAGE / 4)].to_owned();
        self.lines.push(Entry { text, indent, number, starts_paragraph });
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn has_text(&self) -> bool {
        !self.lines.iter().all(Entry::is_break)
    }

    /// Whether the frames below belong to another thread, whose name this is.
    pub(super) fn is_title(&self) -> bool {
        let mut text = self.lines.iter().filter(|line| !line.is_break());
        self.has_text()
            && (self.lines[0].is_break()
                || text.any(|line| line.text.ends_with(':') || line.text.starts_with("Thread")))
    }

    /// Whether a paragraph of its own starts with an exception.
    pub(super) fn starts_afresh(&self) -> bool {
        self.lines.windows(2).any(|pair| pair[0].is_break() && pair[1].anchored().is_some())
    }

    /// Adds the lines to the exception's message. With no frames below them, a blank line ends it.
    pub(super) fn continue_message(&mut self, exception: &mut Exception, has_frames: bool) {
        *exception = with_message(
            &exception.class,
            exception.message().unwrap_or(""),
            &self.lines,
            has_frames,
        );
        self.clear();
    }

    pub(super) fn exception(&self, after: After, has_frames: bool) -> Option<Thrown> {
        let (mut at, mut header) = self.choose(after)?;
        // A title repeats the exception; so does `Log.e(tag, error.toString(), error)`.
        for (later, line) in self.lines.iter().enumerate().skip(at + 1) {
            let Some(other) = line.anchored() else { continue };
            let is_repeat =
                other.class == header.class && other.message.starts_with(header.message);
            if is_repeat && !self.lines[at].text.ends_with(':')
                || !self.lines[at].text.contains(':')
            {
                (at, header) = (later, other);
            }
        }
        let exception =
            with_message(header.class, header.message, &self.lines[at + 1..], has_frames);
        Some(Thrown {
            exception,
            label: header.label,
            indent: self.lines[at].indent,
            line: self.lines[at].number,
        })
    }

    fn choose(&self, after: After) -> Option<(usize, Header<'_>)> {
        let end = self.lines.iter().rposition(|line| !line.is_break())? + 1;
        let first = |range: std::ops::Range<usize>, read: fn(&Entry) -> Option<Header<'_>>| {
            range.into_iter().find_map(|at| Some((at, read(&self.lines[at])?)))
        };
        let paragraphs = |from: usize| {
            let mut stop = end;
            let starts =
                (from..end).rev().filter(move |at| *at == from || self.lines[*at].starts_paragraph);
            starts.map(move |start| start..std::mem::replace(&mut stop, start))
        };
        let fence = self.lines[..end].iter().rposition(Entry::is_fence).unwrap_or(0);
        let last = paragraphs(fence).next()?;
        let obfuscated =
            |(_, header): &(usize, Header<'_>)| after != After::Trace || !header.message.is_empty();
        let announced = || first(0..end, |line| line.anchored().or(line.qualified()));
        (after == After::Announcement)
            .then(announced)
            .flatten()
            .or_else(|| paragraphs(fence).find_map(|paragraph| first(paragraph, Entry::anchored)))
            .or_else(|| first(last.clone(), |line| header::anywhere(&line.text)))
            .or_else(|| first(last.clone(), Entry::qualified).filter(obfuscated))
            .or_else(|| first(end - 1..end, Entry::short).filter(obfuscated))
            .or_else(|| {
                paragraphs(0).find_map(|paragraph| {
                    first(paragraph, |line| line.anchored().or(header::anywhere(&line.text)))
                })
            })
    }
}

/// Whether the line could be, or come before, an exception's.
pub(super) fn may_start(text: &str) -> bool {
    text.contains("Exception")
        || text.contains("Error")
        || text.contains("Throwable")
        || header::at_start(text)
            .is_some_and(|header| header.class.contains('.') || header.class.len() <= 4)
}

fn with_message(class: &str, first: &str, rest: &[Entry], has_frames: bool) -> Exception {
    let mut message = first.to_owned();
    for line in rest
        .iter()
        .take_while(|line| has_frames || !line.is_break())
        .filter(|line| !line.is_fence())
    {
        if message.len() < LONGEST_MESSAGE {
            message.push('\n');
            message += &line.text;
        }
    }
    Exception::new(class, &message)
}

impl Entry {
    fn is_fence(&self) -> bool {
        (self.text.starts_with("```") || self.text.starts_with("~~~")) && !self.text.contains('.')
    }

    fn is_break(&self) -> bool {
        self.text.is_empty() || self.is_fence()
    }

    fn anchored(&self) -> Option<Header<'_>> {
        header::at_start(&self.text)
            .filter(|header| header.is_unmistakable() || header.label != Label::None)
    }

    /// `a.b.c: message`
    fn qualified(&self) -> Option<Header<'_>> {
        let is_file =
            |class: &str| [".txt", ".log", ".java", ".kt"].iter().any(|end| class.ends_with(end));
        header::at_start(&self.text)
            .filter(|header| header.class.contains('.') && !is_file(header.class))
    }

    /// `lwg: message`
    fn short(&self) -> Option<Header<'_>> {
        let is_word = |class: &str| {
            ["main", "log", "logs", "note", "here", "at", "text", "java"].contains(&class)
        };
        header::at_start(&self.text).filter(|Header { class, .. }| {
            class.len() <= 4
                && (class.starts_with(char::is_lowercase) || class.len() <= 2)
                && !is_word(class)
        })
    }
}
