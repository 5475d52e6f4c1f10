//! What logcat, Android Studio and Monkey put before a line.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, digit1, one_of, space0, space1};
use nom::combinator::{opt, recognize};

use super::Parsed;
use crate::names;

/// Who wrote a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Prefix<'a> {
    pub(crate) stamp: &'a str,
    pub(crate) pid: Option<u32>,
    pub(crate) tid: Option<u32>,
    pub(crate) tag: &'a str,
    pub(crate) package: Option<&'a str>,
    /// `E` or worse.
    pub(crate) is_error: bool,
}

/// The prefix, if there is one, and the rest of the line with its indent.
pub(crate) fn split(line: &str) -> (Option<Prefix<'_>>, &str) {
    let text = line.trim_start();
    if let Some(rest) = text.strip_prefix("//") {
        return (None, rest);
    }
    if let Some(prefix) = long_format(text) {
        return (Some(prefix), "");
    }
    let (stamped, stamp) = stamp(text).map_or((None, ""), |(rest, stamp)| (Some(rest), stamp));
    match (columns(stamped.unwrap_or(text), stamped.is_some()), stamped) {
        (Some((prefix, rest)), _) => (Some(Prefix { stamp, ..prefix }), rest),
        (None, rest) => match unknown_layout(text) {
            Some((prefix, rest)) => (Some(prefix), rest),
            None => (None, rest.unwrap_or(line)),
        },
    }
}

/// Whatever a log viewer puts before the runtime's tag, or is left of a prefix that was cut.
fn unknown_layout(text: &str) -> Option<(Prefix<'_>, &str)> {
    const TAG: &str = "AndroidRuntime";
    let at = text[..text.floor_char_boundary(120)].find(TAG)?;
    let before = &text[..at];
    let is_prose = before.contains("Exception")
        || before
            .split(' ')
            .filter(|it| it.starts_with(char::is_lowercase) && !it.contains('.'))
            .count()
            > 1;
    let (prefix, rest) =
        tagged(Prefix { is_error: true, ..Prefix::default() }, &text[at..], false)?;
    let package = before.split([' ', '/', '[', ']']).find_map(names::package_of);
    (prefix.tag == TAG && !is_prose).then_some((Prefix { package, ..prefix }, rest))
}

pub(crate) fn starts_with_stamp(text: &str) -> bool {
    (date, one_of(" T"), digits(2), char(':')).parse(text).is_ok()
}

fn digits<'a>(count: usize) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    take_while_m_n(count, count, |c: char| c.is_ascii_digit())
}

fn date(text: &str) -> Parsed<'_, &str> {
    recognize((opt((digits(4), one_of("-/"))), digits(2), one_of("-/"), digits(2))).parse(text)
}

/// A date and time, a time, or seconds since the epoch or since boot.
fn stamp(text: &str) -> Parsed<'_, &str> {
    let fraction = || (one_of(".,"), digit1);
    let zone =
        alt((tag("Z"), recognize((space0, one_of("+-"), digits(2), opt(char(':')), digits(2)))));
    let time = (digits(2), char(':'), digits(2), char(':'), digits(2), opt(fraction()), opt(zone));
    let clock = recognize((opt((date, alt((tag("T"), space1)))), time));
    let seconds = recognize((digit1, char('.'), digits(3), opt(digit1), space1));
    recognize((alt((clock, seconds)), opt(char(':')))).parse(text)
}

/// `[ 06-27 10:34:49.305  123: 456 E/Tag ]`, which heads the lines below it.
fn long_format(text: &str) -> Option<Prefix<'_>> {
    let inside = text.strip_prefix("[ ")?.trim_end().strip_suffix(']')?;
    let (rest, stamp) = stamp(inside.trim_start()).ok()?;
    let (ids, tag) = rest.split_once('/')?;
    let (ids, level) = ids.rsplit_once(' ')?;
    let mut ids = ids.rsplit(':').map(|id| id.trim().parse().ok());
    let (tid, pid) = (ids.next()?, ids.next()?);
    Some(Prefix { stamp, pid, tid, tag: tag.trim(), package: None, is_error: is_error(level)? })
}

fn is_error(level: &str) -> Option<bool> {
    match level {
        "E" | "F" | "A" | "ERROR" | "ASSERT" => Some(true),
        "V" | "D" | "I" | "W" | "VERBOSE" | "DEBUG" | "INFO" | "WARN" => Some(false),
        _ => None,
    }
}

/// Reads columns up to the level. Ids, a package and Studio's tag come before it, in any layout.
fn columns(text: &str, is_stamped: bool) -> Option<(Prefix<'_>, &str)> {
    let mut prefix = Prefix::default();
    let (mut rest, mut words, mut is_studio) = (text, 0, false);
    for _ in 0..7 {
        let column = rest.trim_start_matches([' ', '\t']);
        let is_padded = rest.len() - column.len() >= 2 || rest.starts_with('\t');
        let (word, after) = column.split_at(column.find([' ', '\t']).unwrap_or(column.len()));
        let head = word.split(['/', '(']).next()?;
        if let Some(is_error) = is_error(head) {
            prefix.is_error = is_error;
            let is_column = is_studio || is_padded && (after.is_empty() || after.starts_with("  "));
            return match column[head.len()..].chars().next() {
                Some('/') if words == 0 || is_stamped => {
                    tagged(prefix, &column[head.len() + 1..], true)
                }
                Some('(') if words == 0 => bracketed(prefix, &column[head.len() + 1..]),
                Some('/' | '(') => None,
                _ if is_column => Some((prefix, after.strip_prefix("  ").unwrap_or(after))),
                _ if is_stamped || words == 0 && head.len() == 1 => {
                    tagged(prefix, after.trim_start(), prefix.pid.is_some())
                }
                _ => None,
            };
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let (ids, process) = word.split_once('/').unwrap_or((word, ""));
            prefix.package = names::package_of(process);
            match ids.split_once('-') {
                Some((pid, tid)) => {
                    (prefix.pid, prefix.tid, is_studio) =
                        (pid.parse().ok(), tid.parse().ok(), process.is_empty())
                }
                // With a uid in front, the last two numbers are the ones.
                None if prefix.tid.is_some() => {
                    (prefix.pid, prefix.tid) = (prefix.tid, ids.parse().ok())
                }
                None if prefix.pid.is_some() => prefix.tid = ids.parse().ok(),
                None => prefix.pid = Some(ids.trim_end_matches(':').parse().ok()?),
            }
        } else if word.is_empty() || word == "at" || word.ends_with(':') && !is_studio {
            return bare_tag(prefix, word, after).filter(|_| words == 0);
        } else if after.trim_start().get(1..2) == Some("/") && (word.contains('.') || word == "?")
            || !prefix.tag.is_empty() && names::package_of(word).is_some()
        {
            prefix.package = names::package_of(word);
        } else {
            prefix.tag = if words == 0 { word } else { prefix.tag };
            words += 1;
        }
        rest = after;
    }
    None
}

/// Some viewers drop the level. Only the tags of crashes can then be told from prose.
fn bare_tag<'a>(prefix: Prefix<'a>, word: &'a str, rest: &'a str) -> Option<(Prefix<'a>, &'a str)> {
    let tag =
        word.strip_suffix(':').filter(|tag| matches!(*tag, "AndroidRuntime" | "System.err"))?;
    Some((Prefix { tag, is_error: tag == "AndroidRuntime", ..prefix }, rest))
}

/// `Tag( 123): ` or `Tag: `. Old Studio has a small colon of its own.
fn tagged<'a>(
    mut prefix: Prefix<'a>,
    text: &'a str,
    may_have_spaces: bool,
) -> Option<(Prefix<'a>, &'a str)> {
    let mut colons = text.match_indices([':', '﹕']).take_while(|(at, _)| *at < 128);
    let first = colons.next()?;
    let ends_tag = |(at, colon): &(usize, &str)| {
        !text[at + colon.len()..].starts_with(|c: char| !c.is_whitespace())
    };
    let (end, colon) = std::iter::once(first).chain(colons).find(ends_tag).unwrap_or(first);
    prefix.tag = text[..end].trim_end();
    if let Some((tag, pid)) = prefix.tag.strip_suffix(')').and_then(|tag| tag.rsplit_once('(')) {
        (prefix.tag, prefix.pid) = (tag.trim_end(), pid.trim().parse().ok());
    }
    let rest = &text[end + colon.len()..];
    (may_have_spaces || !prefix.tag.contains(' '))
        .then_some((prefix, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// The formats `process`, `E( 123) text  (Tag)`, and `thread`, `E( 123: 456) text`.
fn bracketed<'a>(mut prefix: Prefix<'a>, text: &'a str) -> Option<(Prefix<'a>, &'a str)> {
    let (ids, mut rest) = text.split_once(')')?;
    let (pid, tid) = ids.split_once(':').unwrap_or((ids, ""));
    (prefix.pid, prefix.tid) = (Some(pid.trim().parse().ok()?), tid.trim().parse().ok());
    if let Some((text, tag)) = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once("  (")) {
        (rest, prefix.tag) = (text, tag);
    }
    Some((prefix, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_process_the_tag_and_the_text() {
        for (line, pid, package) in [
            ("E/Tag( 123): a: b", Some(123), None),
            ("E/Tag: a: b", None, None),
            ("E Tag   : a: b", None, None),
            ("E(  123) a: b  (Tag)", Some(123), None),
            ("06-27 10:34:49.305 E/Tag     (  123): a: b", Some(123), None),
            ("06-27 10:34:49.305: ERROR/Tag(123): a: b", Some(123), None),
            ("06-27 10:34:49.305   123   456 E Tag: a: b", Some(123), None),
            ("2024-06-27 10:34:49.305123 +0200 10087   123   456 E Tag: a: b", Some(123), None),
            ("06-27 10:34:49.305 u0_a87   123   456 E Tag: a: b", Some(123), None),
            ("   1719477289.305   123   456 E Tag: a: b", Some(123), None),
            ("06-27 10:34:49.305  123-456/a.b:sync E/Tag﹕ a: b", Some(123), Some("a.b")),
            ("2024-06-27 10:34:49.305 123-456/? E/Tag: a: b", Some(123), None),
            ("a.b E/Tag: a: b", None, Some("a.b")),
            ("2024-06-27 10:34:49.305  123-456  Tag    a.b    E  a: b", Some(123), Some("a.b")),
            ("2024-06-27 10:34:49.305 123-456 Tag a.b E a: b", Some(123), Some("a.b")),
            ("10:34:49.305 Tag      com...le.app     E  a: b", None, None),
            ("     Tag  E  a: b", None, None),
        ] {
            let (prefix, text) = split(line);
            let prefix = prefix.unwrap_or_else(|| panic!("no prefix in {line:?}"));
            let found = (prefix.pid, prefix.tag, prefix.package, prefix.is_error, text.trim());
            assert_eq!(found, (pid, "Tag", package, true, "a: b"), "{line}");
        }
    }

    #[test]
    fn prose_and_frames_have_no_prefix() {
        for line in
            ["A problem occurred: again", "Plan A is this: tap", "\tat A.b(A.java:1)", "see I/O: x"]
        {
            assert_eq!(split(line), (None, line));
        }
    }
}
