//! Traces that have lost their line ends.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::frame::{self, Location};
use crate::syntax::{header, native, prefix};

pub(super) fn split(lines: Vec<Cow<'_, str>>) -> Vec<Cow<'_, str>> {
    let is_frame = |line: &str| {
        let text = prefix::split(line).1;
        frame::in_line(text).is_some() || native::is_frame(text.trim_start())
    };
    let is_crowded = |line: &str| {
        let marks = || line.matches('(').count() + line.matches("at ").count();
        marks() > 1 && frames(line).len() > 1 || line.matches(" pc ").nth(1).is_some()
    };
    // A paragraph that was filled again has about one frame a line, with other things around it.
    let is_refilled = |line: &str, next: &str| {
        let has_more = line.contains("Caused by") || line.contains(" more");
        let leads_frames = || next.starts_with("at ") && is_frame(next) && !is_frame(line);
        line.contains('(') && (has_more || leads_frames()) && !frames(line).is_empty()
    };
    let nexts = lines.iter().skip(1).map(AsRef::as_ref).chain([""]);
    let is_run_on =
        lines.iter().zip(nexts).any(|(line, next)| is_crowded(line) || is_refilled(line, next));
    // Prose and messages may quote one frame, but then the trace has lines of its own too.
    if !is_run_on && lines.iter().any(|line| is_frame(line)) {
        return lines;
    }
    let mut result = Vec::with_capacity(lines.len());
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next() {
        let mut heads_frames = || {
            let is_indented = |line: &str| prefix::split(line).1.starts_with([' ', '\t']);
            header::at_start(prefix::split(&line).1)
                .is_some_and(|header| header.class.contains('.'))
                && lines.peek().is_some_and(|next| is_frame(next) && is_indented(next))
        };
        let mut cuts = cuts(&line);
        if cuts.is_empty() || heads_frames() {
            result.push(line);
            continue;
        }
        cuts.extend([0, line.len()]);
        cuts.sort_unstable();
        let pieces = cuts
            .windows(2)
            .map(|ends| &line[ends[0]..ends[1]])
            .filter(|piece| !piece.trim().is_empty());
        // One space stands for the line end; the rest is indent.
        result.extend(
            pieces.map(|piece| Cow::Owned(piece.strip_prefix(' ').unwrap_or(piece).to_owned())),
        );
    }
    result
}

fn cuts(line: &str) -> Vec<usize> {
    let frames = frames(line);
    let backtrace: Vec<usize> = line
        .match_indices('#')
        .map(|(at, _)| at)
        .filter(|at| native::is_frame(&line[*at..]))
        .collect();
    if frames.is_empty()
        && backtrace.len() < 2
        && !(backtrace.len() == 1 && line.contains("backtrace:"))
    {
        return Vec::new();
    }
    let mut cuts = repeated_prefixes(line);
    if cuts.len() > 2 && cuts.len() >= frames.len() + backtrace.len() {
        return cuts;
    }
    let own_prefix = line.len() - prefix::split(line).1.trim_start().len();
    let mut words = vec![
        "Caused by",
        "Suppressed:",
        "FATAL EXCEPTION",
        "Process: ",
        "STACK_TRACE=",
        "Fatal Exception:",
        "```",
        "# Application:",
        "# Version:",
        "//package",
        "//version",
        "package: ",
        "process: ",
        "processUptime: ",
        "osVersion: ",
        "installer: ",
    ];
    if !backtrace.is_empty() || line.contains("\"main\" ") {
        words.extend([
            "*** *** ***",
            " pid: ",
            "signal ",
            "Abort message:",
            "backtrace:",
            "stack:",
            "memory near",
            "----- ",
            "Cmd line:",
            "\"main\" ",
            "Subject:",
        ]);
    }
    let keywords = words.iter().flat_map(|word| line.match_indices(word)).map(|(at, _)| at);
    let elided = line
        .match_indices(['.', '…'])
        .map(|(at, _)| at)
        .filter(|at| frame::elided(&line[*at..]).is_some());
    let starts =
        frames.iter().map(|frame| frame.start).chain(keywords).chain(elided).chain(backtrace);
    cuts.extend(starts.filter(|at| *at > own_prefix).map(|at| line[..at].trim_end().len()));
    cuts.extend(frames.iter().map(|frame| frame.end).filter(|end| *end < line.len()));
    cuts
}

/// Where the lines of a log began.
fn repeated_prefixes(line: &str) -> Vec<usize> {
    let stamp = line
        .match_indices(|c: char| c.is_ascii_digit())
        .map(|(at, _)| &line[at..])
        .find(|rest| prefix::starts_with_stamp(rest));
    let own = line[..line.len() - prefix::split(line).1.len()].trim();
    let start = match stamp {
        Some(stamp) if own.is_empty() || prefix::starts_with_stamp(own) => &stamp[..5],
        _ if own.is_empty() => return Vec::new(),
        _ => own,
    };
    let is_start = |at: &usize| {
        let ahead = &line[*at..line.floor_char_boundary(at + 300)];
        if start == "//" { ahead.starts_with("// ") } else { prefix::split(ahead).0.is_some() }
    };
    line.match_indices(start).map(|(at, _)| at).filter(is_start).collect()
}

/// Every frame in the line, from its `at` if it has one.
fn frames(line: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(start) = line[from..].find(frame::is_name_char).map(|at| from + at) {
        from =
            line[start..].find(|c| !frame::is_name_char(c)).map_or(line.len(), |end| start + end);
        let before = line[..start].trim_end();
        let has_at = before.ends_with("at") && before.len() < start;
        let Some(call) = frame::at(line, start) else { continue };
        let rest = line[call.span.end..].trim_start();
        let is_frame = match call.location {
            Location::Given(_) => call.is_unmistakable() || has_at && !found.is_empty(),
            Location::Open => has_at && !found.is_empty() && line.len() - start < 400,
            Location::Absent => {
                let goes_on = ["at ", "Caused by", "..."].iter().any(|word| rest.starts_with(word));
                has_at
                    && call.class.contains('.')
                    && (goes_on || call.method.ends_with("at") || rest.is_empty())
                    && (!found.is_empty() || crate::names::is_library_class(call.class))
            }
        };
        if is_frame {
            let end = if call.is_closed() { call.span.end } else { line.len() };
            found.push(if has_at { before.len() - 2 } else { start }..end);
            from = call.span.end;
        }
    }
    found
}
