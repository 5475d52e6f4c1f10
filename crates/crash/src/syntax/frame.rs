//! Java frames.

use std::ops::Range;

use nom::Parser;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, space0, space1};
use nom::combinator::opt;

use super::Parsed;
use crate::Frame;

/// A frame, borrowed from its line.
#[derive(Clone, Debug)]
pub(crate) struct Call<'a> {
    pub(crate) class: &'a str,
    pub(crate) method: &'a str,
    pub(crate) location: Location<'a>,
    /// From the class to the closing bracket.
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Location<'a> {
    /// Play Console leaves it out; so does a cut.
    Absent,
    /// The bracket opens and the line ends.
    Open,
    Given(&'a str),
}

impl Call<'_> {
    pub(crate) fn to_frame(&self) -> Frame {
        let Location::Given(location) = self.location else {
            return Frame::java(self.class, self.method, None, None);
        };
        let (file, line) = match location.rsplit_once(':') {
            Some((file, line)) if line.trim().parse::<i64>().is_ok() => {
                (file, line.trim().parse().ok())
            }
            _ => (location, None),
        };
        Frame::java(self.class, self.method, Some(file.trim()), line)
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.location, Location::Given(_))
    }

    /// Whether the location alone shows that this is a frame, and not a call quoted in prose.
    pub(crate) fn is_unmistakable(&self) -> bool {
        let Location::Given(location) = self.location else { return false };
        let has_line =
            location.rsplit_once(':').is_some_and(|(_, line)| line.parse::<i64>().is_ok());
        has_line
            || [".java", ".kt", "ethod", "Source", "SourceFile", "PG"]
                .iter()
                .any(|end| location.ends_with(end))
    }
}

/// The frame that a line consists of, after any decoration.
pub(crate) fn in_line(line: &str) -> Option<Call<'_>> {
    let text = line.trim_start();
    let indent = line.len() - text.len();
    if let Some(rest) = after_at(text) {
        let call = at(line, line.len() - rest.len())?;
        let ends_here = line[call.span.end..].trim_matches([' ', '\t', '`', '"']).is_empty();
        return (call.is_closed() || ends_here).then_some(call);
    }
    let fills_line = |call: &Call<'_>| {
        let rest = line[call.span.end..].trim_start();
        call.is_unmistakable()
            && (rest.starts_with(['~', '[']) || !rest.contains(char::is_alphabetic))
    };
    if !text.contains('(') {
        return at(line, indent).filter(fills_line);
    }
    at(line, indent).filter(fills_line).or_else(|| {
        // A bullet, a line number or a logger's own prefix; but not the words of a sentence.
        let (before, rest) = line.split_once("at ")?;
        let word = before.split_whitespace().next_back()?;
        // `<OR>` marks a retraced frame's other readings.
        let is_decoration =
            word.len() == 1 || !word.ends_with(char::is_alphabetic) && word != "<OR>";
        let is_header = super::header::anywhere(before).is_some();
        at(line, line.len() - rest.trim_start().len())
            .filter(|call| is_decoration && !is_header && fills_line(call))
    })
}

/// Whether a line that is no frame seems to have been one: it has a frame's location near its end,
/// or it starts as a frame does.
pub(crate) fn is_damaged(text: &str) -> bool {
    const LOCATIONS: [&str; 7] =
        [".java:", ".kt:", ".java)", ".kt)", "(SourceFile", "(Native Method", "(Unknown Source"];
    if !text.contains(['(', ')']) || text.starts_with("<OR>") {
        return false;
    }
    let has_location = || LOCATIONS.iter().any(|location| text.contains(location));
    match after_at(text.trim_start_matches(|c: char| !c.is_alphanumeric())) {
        Some(rest) => {
            let is_name = |name: &str| name.matches('.').count() > 1 && !name.contains(' ');
            has_location() || rest.split_once('(').is_some_and(|(name, _)| is_name(name))
        }
        None => {
            let is_short = text.split_whitespace().nth(3).is_none();
            text.ends_with(')') && is_short && text.matches('.').count() > 2 && has_location()
        }
    }
}

/// What follows a leading `at`.
pub(crate) fn after_at(text: &str) -> Option<&str> {
    let parsed: Parsed<'_, _> = (tag("at"), space1).parse(text);
    parsed.ok().map(|(rest, _)| rest)
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '$' | '_' | '<' | '>' | '-' | '/' | '?' | '@')
}

/// The frame whose name starts at `start`.
pub(crate) fn at(line: &str, start: usize) -> Option<Call<'_>> {
    let (rest, name) = qualified_name(&line[start..]).ok()?;
    // The JVM puts a loader and a module before the class.
    let name = match name.rsplit_once('/') {
        Some((_, class))
            if class.starts_with(char::is_alphabetic) && class.matches('.').count() > 1 =>
        {
            class
        }
        _ => name,
    };
    let (class, method) = name.rsplit_once('.')?;
    let (location, rest) = location(rest);
    let method = match method {
        // A web page took `<init>` for a tag.
        "" if location != Location::Absent => "<init>",
        method => method,
    };
    let starts_as_name =
        |name: &str| name.starts_with(|c: char| !c.is_ascii_digit() && c != '/' && c != '.');
    if !starts_as_name(class) || !starts_as_name(method) || is_foreign(location) {
        return None;
    }
    Some(Call { class, method, location, span: start..line.len() - rest.len() })
}

/// Crashlytics once wrote the line after the name too: `a.B.c + 12(B.java:12)`.
fn qualified_name(text: &str) -> Parsed<'_, &str> {
    let offset = opt((space1, char('+'), space0, digit1));
    (take_while1(is_name_char), offset).map(|(name, _)| name).parse(text)
}

fn location(text: &str) -> (Location<'_>, &str) {
    let spaced = text.trim_start_matches([' ', '\t']);
    let Some(inside) = spaced.strip_prefix('(') else {
        // App Center has no brackets.
        let word = spaced.trim_end();
        let is_file =
            (word.contains(".java:") || word.contains(".kt:")) && !word.contains([' ', '(']);
        return if is_file { (Location::Given(word), "") } else { (Location::Absent, text) };
    };
    // Play services put brackets inside theirs.
    let mut depth = 0;
    for (index, byte) in inside.bytes().enumerate().take(LONGEST_LOCATION) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 0 => return (Location::Given(&inside[..index]), &inside[index + 1..]),
            b')' => depth -= 1,
            _ => {}
        }
    }
    (Location::Open, "")
}

const LONGEST_LOCATION: usize = 300;

fn is_foreign(location: Location<'_>) -> bool {
    let Location::Given(location) = location else { return false };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_column = location.rsplitn(3, ':').take(2).filter(|part| is_number(part)).count() == 2;
    let file = location.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    has_column
        || matches!(file, "<anonymous>" | "native")
        || matches!(
            extension,
            "js" | "jsx" | "ts" | "tsx" | "bundle" | "dart" | "swift" | "cs" | "py"
        )
}

/// The count in `... 12 more` and its like.
pub(crate) fn elided(text: &str) -> Option<usize> {
    let dots = nom::branch::alt((tag("..."), tag("…")));
    let parsed: Parsed<'_, _> = (dots, space0, digit1, space0).parse(text);
    let (rest, (_, _, count, _)) = parsed.ok()?;
    (rest.starts_with("more") || rest.starts_with("common frames")).then(|| count.parse().ok())?
}
