//! Hard-wrapped lines.
//!
//! A broken frame mends itself: its pieces join into one that parses. A broken message does not,
//! so it is joined only where the text shows a width at which it was wrapped.

use std::borrow::Cow;

use crate::syntax::frame::{self, Location};
use crate::syntax::{header, native, prefix};

pub(super) fn join<'a>(lines: &[Line<'a>]) -> Vec<Cow<'a, str>> {
    let starts: Vec<bool> = lines.iter().map(|line| starts_item(line.text)).collect();
    let page = Page { lines, starts: &starts };
    let wrap = page.wrap();
    let mut joined = Vec::with_capacity(lines.len());
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let mut text = Cow::Borrowed(line.text);
        next += 1;
        while let Some((rest, count)) = page.continuation(&text, next, wrap) {
            text.to_mut().push_str(&rest);
            next += count;
        }
        joined.push(text);
    }
    joined
}

#[derive(Clone, Copy)]
enum Wrap {
    /// A terminal breaks anywhere. It counts a tab as one column, or up to the next stop.
    Characters { width: usize, tab: usize },
    /// Mail breaks at spaces, and inside a word only if that is longer than a line.
    Words { width: usize },
}

struct Page<'p, 'a> {
    lines: &'p [Line<'a>],
    /// Which lines begin something of their own.
    starts: &'p [bool],
}

impl Page<'_, '_> {
    fn wrap(&self) -> Option<Wrap> {
        let is_item = |at: &usize| self.starts[*at] || is_header(self.lines[*at].text);
        let items: Vec<usize> = (0..self.lines.len()).filter(is_item).collect();
        let continued: Vec<usize> =
            items.iter().copied().filter(|at| self.loose(at + 1).is_some()).collect();
        if continued.is_empty() {
            return None;
        }
        let is_broken = |at: &usize| self.rest_of_frame(self.lines[*at].text, at + 1).is_some();
        let broken: Vec<usize> = continued.iter().copied().filter(is_broken).collect();
        let widest = |tab| items.iter().map(|at| self.width(*at, tab)).max().unwrap_or(0);
        let by_characters = [1, 8].into_iter().find_map(|tab| {
            let width = widest(tab);
            let is_full = |at: &&usize| self.width(**at, tab) == width;
            let shown = if broken.is_empty() {
                let full: Vec<usize> = continued.iter().filter(is_full).copied().collect();
                let body = |at: usize| prefix::split(self.lines[at].text).1;
                let is_usual = USUAL_WIDTHS.contains(&width);
                full.iter().any(|at| {
                    is_usual || body(*at) != body(full[0]) || self.width(at + 1, tab) == width
                })
            } else {
                let is_mid_word = |at: &&usize| {
                    !ends_before_name(self.lines[**at].text, self.lines[**at + 1].text)
                };
                broken.iter().filter(is_full).filter(is_mid_word).count() * 5 >= broken.len() * 4
            };
            (shown && width >= 16).then_some(Wrap::Characters { width, tab })
        });
        by_characters.or((!broken.is_empty()).then(|| Wrap::Words { width: widest(1) }))
    }

    /// What to add to `text`, which ends with the line before `next`, and how many lines that is.
    fn continuation(&self, text: &str, next: usize, wrap: Option<Wrap>) -> Option<(String, usize)> {
        let following = self.loose(next)?;
        let is_finished =
            || text.len() < LONGEST_FRAME && is_whole_item(prefix::split(text).1.trim());
        if let Some(Wrap::Characters { width, tab }) = wrap
            && self.width(next - 1, tab) == width
            && !(ends_before_name(text, following) && self.rest_of_frame(text, next).is_some())
        {
            return (!is_finished()).then(|| (following.to_owned(), 1));
        }
        if let Some(rest) = self.rest_of_frame(text, next) {
            return Some(rest);
        }
        let following = following.trim_start();
        if is_label(text.trim_end(), following) {
            return Some((format!(" {following}"), 1));
        }
        let Some(Wrap::Words { width }) = wrap else { return None };
        let (before, word) =
            (self.width(next - 1, 1), following.split(' ').next()?.chars().count());
        let is_trace = before == width
            || self.starts[next - 1]
            || is_header(text)
            || text.len() > self.lines[next - 1].text.len();
        if before + 1 + word <= width || before > width || !is_trace || is_finished() {
            return None;
        }
        let last_word =
            text.chars().rev().take(width + 1).take_while(|c| !c.is_whitespace()).count();
        let is_split = before == width && last_word + word > width || text.ends_with([' ', '-']);
        Some((format!("{}{following}", if is_split { "" } else { " " }), 1))
    }

    /// The pieces that complete the frame in which `text` stops.
    fn rest_of_frame(&self, text: &str, next: usize) -> Option<(String, usize)> {
        let mut whole = unfinished_frame(text)?.to_owned();
        let mut rest = String::new();
        for count in 1..=16 {
            let piece = self.loose(next + count - 1)?.trim_start();
            let is_word_end = whole.is_empty() && !text.ends_with(' ')
                || whole.ends_with("(Native")
                || whole.ends_with("(Unknown");
            let piece = if is_word_end { format!(" {piece}") } else { piece.to_owned() };
            whole += &piece;
            rest += &piece;
            let name = whole.trim_start();
            match frame::at(name, 0) {
                Some(call) if call.is_closed() => return Some((rest, count)),
                Some(call) if call.location == Location::Open => {}
                _ if name.trim_end().chars().all(frame::is_name_char) => {}
                _ => return None,
            }
        }
        None
    }

    /// The line, if it may be a piece of the one before.
    fn loose(&self, at: usize) -> Option<&str> {
        self.lines.get(at).filter(|line| !self.starts[at] && !line.is_blank()).map(|line| line.text)
    }

    fn width(&self, at: usize, tab: usize) -> usize {
        let step = |column: usize, c| if c == '\t' { (column / tab + 1) * tab } else { column + 1 };
        self.lines[at].raw.chars().fold(0, step)
    }
}

const LONGEST_FRAME: usize = 1000;
/// At these widths one full line is evidence enough.
const USUAL_WIDTHS: [usize; 8] = [60, 70, 72, 76, 78, 80, 100, 120];

/// The start of a frame at the end of `text`, after its `at`.
fn unfinished_frame(text: &str) -> Option<&str> {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(LONGEST_FRAME))..];
    let is_unfinished = |rest: &&str| {
        rest.trim_end().chars().all(frame::is_name_char)
            || frame::at(rest, 0).is_some_and(|call| call.location == Location::Open)
    };
    let after_at = tail.rmatch_indices("at").find_map(|(at, _)| {
        let rest = frame::after_at(&tail[at..]).or((at + 2 == tail.len()).then_some(""))?;
        (!tail[..at].ends_with(frame::is_name_char)).then_some(rest)
    });
    after_at
        .filter(is_unfinished)
        .or(Some(tail.trim_start()).filter(|rest| rest.contains('(') && is_unfinished(rest)))
}

/// Whether the break took the space after an `at`, as only a wrap at words does.
fn ends_before_name(text: &str, following: &str) -> bool {
    text.strip_suffix("at").is_some_and(|before| !before.ends_with(frame::is_name_char))
        && following.starts_with(char::is_alphabetic)
}

fn starts_item(line: &str) -> bool {
    let text = line.trim_start();
    let is_frame = |rest: &str| {
        rest.split([' ', '('])
            .next()
            .is_some_and(|name| name.contains('.') || name.len() == rest.len())
    };
    let starts = [
        "Caused by",
        "Suppressed:",
        "... ",
        "```",
        "// ",
        "FATAL EXCEPTION",
        "--------- beginning",
    ];
    text.trim_end() == "at"
        || frame::after_at(text).is_some_and(is_frame)
        || starts.iter().any(|start| text.starts_with(start))
        || prefix::starts_with_stamp(text)
        || native::is_frame(text)
        || native::thread(text).is_some()
        || prefix::split(line).0.is_some()
}

fn is_header(line: &str) -> bool {
    header::at_start(line)
        .is_some_and(|header| header.class.contains('.') || header.is_unmistakable())
}

fn is_whole_item(text: &str) -> bool {
    text.starts_with("```")
        || text.ends_with("more") && frame::elided(text).is_some()
        || text.ends_with(')') && frame::in_line(text).is_some_and(|call| call.is_closed())
}

/// Whether the line stops before the class or the count that it announces.
fn is_label(text: &str, following: &str) -> bool {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(16))..];
    let is_elision = |dots: usize| {
        frame::elided(&tail[dots..]).is_none()
            && frame::elided(&format!("{} {following}", &tail[dots..])).is_some()
    };
    ["Caused by", "Caused by:", "Suppressed:", "Fatal Exception:"]
        .iter()
        .any(|label| text.ends_with(label))
        || text.ends_with("Caused") && following.starts_with("by")
        || text.ends_with("Process:") && crate::names::package_of(following).is_some()
        || tail.rfind("...").is_some_and(is_elision)
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// As it stood when it was wrapped.
    pub(super) raw: &'a str,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}
