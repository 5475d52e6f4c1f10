//! Undoes what chat windows, trackers, terminals and mail do to a trace.
//!
//! Each step looks for its own evidence and otherwise leaves the text alone, so the steps combine.

mod mail;
mod markup;
mod replace;
mod reporters;
mod run_on;
mod styles;
mod wrap;

use std::borrow::Cow;

use self::wrap::Line;

/// The lines as the device wrote them.
pub(crate) fn repair(text: &str) -> Vec<Cow<'_, str>> {
    match markup::strip(text) {
        Cow::Borrowed(text) => lines(text),
        Cow::Owned(text) => lines(&text).into_iter().map(|line| line.into_owned().into()).collect(),
    }
}

fn lines(text: &str) -> Vec<Cow<'_, str>> {
    let is_quoted = text.lines().filter(|line| line.starts_with('>')).nth(1).is_some();
    let mut lines: Vec<_> = text
        .lines()
        .map(|raw| Line { raw, text: without_backticks(unquote(raw, is_quoted)) })
        .collect();
    halve_blank_lines(&mut lines);
    reporters::rewrite(run_on::split(wrap::join(&lines)))
}

/// Removes Markdown's and mail's `>`. A lone `>(` is the end of a wrapped `<init>`.
fn unquote(mut line: &str, is_quoted: bool) -> &str {
    while let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') {
        let is_mark = rest.is_empty() || rest.starts_with([' ', '\t']);
        if !is_mark && (!is_quoted || rest.starts_with('(')) {
            break;
        }
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

/// Some editors make each line of a selection inline code.
fn without_backticks(line: &str) -> &str {
    let inside = line.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    inside.filter(|inside| !inside.contains('`') && !inside.is_empty()).unwrap_or(line)
}

/// Where nearly every line is followed by a blank one, each line end was doubled.
fn halve_blank_lines(lines: &mut Vec<Line<'_>>) {
    let after_text = || lines.windows(2).filter(|pair| !pair[0].is_blank());
    let spaced = after_text().filter(|pair| pair[1].is_blank()).count();
    if spaced > 2 * (after_text().count() - spaced) {
        let mut run = 0;
        lines.retain(|line| {
            run = if line.is_blank() { run + 1 } else { 0 };
            run % 2 == 0
        });
    }
}
