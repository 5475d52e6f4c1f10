//! Escapes, tags, colours and odd characters.

use std::borrow::Cow;

use super::replace::replace;
use super::{mail, styles};
use crate::syntax::frame;

pub(super) fn strip(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    // Text that went through two systems is escaped twice.
    for step in [
        mail::quoted_printable,
        string_escapes,
        string_escapes,
        tags,
        entities,
        entities,
        markdown_escapes,
        colours,
        characters,
        styles::links,
        styles::emphasis,
    ] {
        if let Some(changed) = step(&text) {
            text = Cow::Owned(changed);
        }
    }
    text
}

/// A trace inside a JSON or source string. A message that merely holds a `\n` stays as it is.
fn string_escapes(text: &str) -> Option<String> {
    let hides_frames = |line: &str| {
        line.split("\\n")
            .skip(1)
            .any(|piece| piece.contains("at ") && piece.contains('(') || piece.contains(" pc "))
            || line.split("\\n").skip(1).any(|piece| {
                piece.contains(".java:") || piece.contains(".kt:") || piece.contains("(SourceFile")
            })
            || line
                .trim_start_matches([' ', '"'])
                .strip_prefix("\\t")
                .is_some_and(|rest| frame::after_at(rest).is_some())
    };
    if !text.contains('\\') || !text.lines().any(hides_frames) {
        return None;
    }
    let unescape = |line: &str| {
        let plain = replace(line, '\\', string_escape).filter(|_| hides_frames(line));
        plain.unwrap_or_else(|| line.to_owned())
    };
    Some(text.split_inclusive('\n').map(unescape).collect())
}

fn string_escape(text: &str) -> Option<(usize, char)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    Some(match text[1..].chars().next()? {
        'n' => (2, '\n'),
        'r' => (2, '\r'),
        't' => (2, '\t'),
        'u' => {
            let meaning = char::decode_utf16([unit(0)?, unit(6).unwrap_or(0)]).next()?.ok()?;
            (6 * meaning.len_utf16(), meaning)
        }
        same @ ('"' | '\'' | '\\' | '/') => (2, same),
        _ => return None,
    })
}

/// HTML around the frames. Tags inside a message, such as a server's error page, are not that.
fn tags(text: &str) -> Option<String> {
    let touches_frame = |(at, _): (usize, &str)| {
        tag(&text[at..]).is_some_and(|(length, _)| {
            let after = text[at + length..].trim_start();
            text[..at].trim_end_matches([' ', '\r', '\n']).ends_with(')')
                || text[..at].ends_with(" more")
                || frame::after_at(after).is_some()
                    && !text[at + length..].starts_with(['\r', '\n'])
        })
    };
    let is_in_frame = |line: &str| {
        let name = frame::after_at(line.trim_start()).and_then(|rest| rest.split('(').next());
        name.is_some_and(|name| name.match_indices("</").any(|(at, _)| tag(&name[at..]).is_some()))
    };
    let has_tags = text.match_indices('<').any(touches_frame)
        || text.contains("</") && text.lines().any(is_in_frame);
    has_tags.then(|| replace(text, '<', tag))?
}

fn tag(text: &str) -> Option<(usize, &'static str)> {
    let length = text.bytes().take(300).position(|byte| byte == b'>')? + 1;
    let name = text[1..length - 1].trim_start_matches('/').split([' ', '/']).next()?;
    let ends_line = text[length..].starts_with(['\r', '\n']);
    let is_closing = text.starts_with("</");
    match name.to_ascii_lowercase().as_str() {
        "br" if !ends_line => Some((length, "\n")),
        "p" | "div" | "li" | "tr" | "pre" | "summary" if is_closing && !ends_line => {
            Some((length, "\n"))
        }
        "br" | "p" | "div" | "li" | "tr" | "pre" | "summary" | "code" | "span" | "a" | "b"
        | "i" | "em" | "strong" | "font" | "tt" | "td" | "ul" | "details" | "blockquote"
        | "html" | "body" => Some((length, "")),
        _ => None,
    }
}

fn entities(text: &str) -> Option<String> {
    match html_escape::decode_html_entities(text) {
        Cow::Owned(decoded) => Some(decoded),
        Cow::Borrowed(_) => None,
    }
}

/// `Editor\$1` and `\<init\>`, where a frame shows that the backslashes are Markdown's.
fn markdown_escapes(text: &str) -> Option<String> {
    let is_escaped_frame = |line: &str| {
        let name = frame::after_at(line.trim_start_matches([' ', '\t', '>']))
            .and_then(|rest| rest.split(' ').next());
        name.is_some_and(|name| name.contains('\\'))
    };
    let escape =
        |text: &str| Some((2, text[1..].chars().next().filter(|c| "$_<>()[]*.-#".contains(*c))?));
    (text.contains('\\') && text.lines().any(is_escaped_frame))
        .then(|| replace(text, '\\', escape))?
}

/// A terminal's control sequences, also as a pager or a lossy copy shows them.
fn colours(text: &str) -> Option<String> {
    let mut plain = None;
    for escape in ["\x1b", "^[", "␛", "\u{fffd}", "\\e", "\\033", "\\x1b", "\\u001b"] {
        let sequence = |text: &str| {
            let code = text.strip_prefix(escape)?;
            let rest =
                code.strip_prefix('[').or(code.strip_prefix('(').filter(|_| escape == "\x1b"))?;
            let last =
                rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';' || c == '?');
            let is_end =
                |c: char| c == 'm' || c == 'K' || escape == "\x1b" && c.is_ascii_alphabetic();
            last.starts_with(is_end).then_some((text.len() - last.len() + 1, ""))
        };
        plain =
            replace(plain.as_deref().unwrap_or(text), escape.chars().next()?, sequence).or(plain);
    }
    plain
}

/// Line ends of every kind become `\n`, odd spaces plain ones, and invisible marks nothing.
fn characters(text: &str) -> Option<String> {
    if text.is_ascii() && !text.contains('\r') && !text.contains('\0') {
        return None;
    }
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if matches!(chars.peek(), Some('\r' | '\n')) => {}
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => plain.push('\n'),
            '\0'
            | '\u{ad}'
            | '\u{200b}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{feff}' => {}
            c if !c.is_ascii() && c.is_whitespace() => plain.push(' '),
            c => plain.push(c),
        }
    }
    Some(plain)
}
