//! Links and emphasis, which chat windows and people add to frames and exception lines.

use super::replace::replace;
use crate::syntax::{frame, header, prefix};

const LONGEST_LINK: usize = 500;

/// A link becomes its label. In a message, only one that was made from its own label does.
pub(super) fn links(text: &str) -> Option<String> {
    change_lines(text.contains("://").then_some(text)?, |line| {
        let in_frame = frame::after_at(content(line)).is_some() && line.contains('(');
        let label = |(length, label, url): (usize, &str, &str)| {
            let (_, address) = url.split_once("://").filter(|_| url.starts_with("http"))?;
            let address = address.trim_end_matches('/');
            let is_automatic = label.eq_ignore_ascii_case(address);
            (is_automatic || in_frame && !url.contains(' ')).then(|| (length, label.to_owned()))
        };
        let angled = replace(line, '<', |text| {
            let (length, written, url) = slack_link(text)?;
            // With no label, Slack's link stands for its address; mail's follows it.
            let address = url.split_once("://")?.1.trim_end_matches('/');
            let is_bare = written.is_empty() && in_frame;
            let is_repeat = line[..line.len() - text.len()].ends_with(address);
            label((length, if is_bare && !is_repeat { address } else { written }, url))
        });
        let line = angled.as_deref().unwrap_or(line);
        replace(line, '[', |text| label(square_link(text)?)).or(angled)
    })
}

/// The length, label and address of `<url|label>` or `<url>`.
fn slack_link(text: &str) -> Option<(usize, &str, &str)> {
    let end = find(text, b'>')?;
    let (url, label) = text[1..end].split_once('|').unwrap_or((&text[1..end], ""));
    Some((end + 1, label, url))
}

/// The same of Markdown's `[label](url)` and Jira's `[label|url]`.
fn square_link(text: &str) -> Option<(usize, &str, &str)> {
    let end = find(text, b']')?;
    match text[end + 1..].strip_prefix('(') {
        Some(rest) => {
            find(rest, b')').map(|close| (end + close + 3, &text[1..end], &rest[..close]))
        }
        None => text[1..end].split_once('|').map(|(label, url)| (end + 1, label, url)),
    }
}

fn find(text: &str, end: u8) -> Option<usize> {
    text.bytes().take(LONGEST_LINK).position(|byte| byte == end)
}

/// Bold, italics and code marks, in a frame or around an exception's name or line.
pub(super) fn emphasis(text: &str) -> Option<String> {
    change_lines(text, |line| {
        let body = line.trim_end();
        if !body.contains(['*', '`']) && !body.ends_with('_') {
            return None;
        }
        let start = content(body);
        let (before, end) = (&body[..body.len() - start.len()], &line[body.len()..]);
        let plain = plain_frame(start).or_else(|| plain_header(start))?;
        (plain != start).then(|| format!("{before}{plain}{end}"))
    })
}

fn plain_frame(text: &str) -> Option<String> {
    let mut plain = text.replace(['*', '`'], "");
    // Names hold underscores too, so only those around the whole frame are marks.
    let mark = plain[plain.trim_end_matches('_').len()..].to_owned();
    plain.truncate(plain.len() - mark.len());
    let plain = plain.replacen(&mark, "", 1);
    frame::in_line(&plain).is_some_and(|call| call.is_unmistakable()).then_some(plain)
}

fn plain_header(text: &str) -> Option<String> {
    let at = text.find(['*', '`', '_'])?;
    let mark = &text[at..text.len() - text[at..].trim_start_matches(['*', '`', '_']).len()];
    let closing: String = mark.chars().rev().collect();
    let rest = &text[at + mark.len()..];
    let close = if mark.starts_with('_') { rest.rfind(&closing) } else { rest.find(&closing) }?;
    let plain = [&text[..at], &rest[..close], &rest[close + mark.len()..]].concat();
    let class = header::at_start(&plain).filter(|header| header.is_unmistakable())?.class;
    // Marks that open inside the message are the message's own.
    let start = plain.find(class)?;
    let is_mark = at <= start || at < start + class.len() && !mark.starts_with('_');
    is_mark.then_some(plain)
}

/// The line without its quote marks, log prefix and indent.
fn content(line: &str) -> &str {
    let line = line.trim_start_matches([' ', '\t', '>']);
    Some(prefix::split(line).1).filter(|text| line.ends_with(text)).unwrap_or(line).trim_start()
}

fn change_lines(text: &str, change: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (mut result, mut done, mut at) = (String::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if let Some(changed) = change(line) {
            result.extend([&text[done..at], &changed]);
            done = at + line.len();
        }
        at += line.len();
    }
    (done > 0).then(|| result + &text[done..])
}
