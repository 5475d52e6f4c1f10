//! Restoring names in place.

use super::index::Index;
use super::messages;
use super::stack::{self, Walk, are_alternatives};
use crate::paste;
use crate::read::WHOLE;
use crate::syntax::frame::{self, Call};
use crate::syntax::header::{self, Label};
use crate::syntax::prefix;

pub(super) fn retrace(index: &Index, text: &str) -> String {
    // A paste is small. A whole log has no damage to repair, and would take much memory.
    let repaired: Option<String> = (text.len() <= WHOLE)
        .then(|| paste::repair(text).iter().flat_map(|line| [line.as_ref(), "\n"]).collect());
    let whole_frames = |text: &str| calls(text).filter(Call::is_closed).count();
    let best = repaired.as_deref().filter(|it| whole_frames(it) > whole_frames(text));
    let best = best.unwrap_or(text);
    if calls(best).next().is_none() {
        let crashes = crate::parse(text).unwrap_or_default();
        let restored: Vec<_> = crashes.iter().map(|crash| stack::retrace(index, crash)).collect();
        if restored != crashes {
            return restored.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        }
    }
    if stack::is_restored(index, calls(best).map(|call| call.class)) {
        return text.to_owned();
    }
    let mut walk = Walk::new(None);
    let mut result = String::with_capacity(text.len());
    let mut lines = best.split_inclusive('\n');
    while let Some(line) = lines.next() {
        if let Some(call) = call_in(line) {
            frame_lines(index, &mut walk, line, &call, &mut result);
            continue;
        }
        let heads_frames = lines
            .clone()
            .take(2)
            .find(|next| !next.trim().is_empty())
            .is_some_and(|next| call_in(next).is_some());
        match exception_line(index, line, heads_frames) {
            Some((class, restored)) => {
                walk = Walk::new(Some(&class));
                result += &restored;
            }
            None => result += line,
        }
    }
    result
}

fn calls(text: &str) -> impl Iterator<Item = Call<'_>> {
    text.split_inclusive('\n').filter_map(call_in)
}

/// The frame in a line, with its span counted from the line's start.
fn call_in(line: &str) -> Option<Call<'_>> {
    let text = prefix::split(line.trim_end()).1;
    let start =
        text.as_ptr().addr().checked_sub(line.as_ptr().addr()).filter(|_| !text.is_empty())?;
    frame::in_line(text)
        .map(|call| Call { span: start + call.span.start..start + call.span.end, ..call })
}

/// Writes the line once for each frame that it stands for. `<OR>` marks alternatives, as R8 does.
fn frame_lines(index: &Index, walk: &mut Walk, line: &str, call: &Call<'_>, result: &mut String) {
    let given = call.to_frame();
    let restored = walk.restore(index, &given);
    if restored == std::slice::from_ref(&given) {
        return result.push_str(line);
    }
    let (before, after) = (&line[..call.span.start], &line[call.span.end..]);
    let mut again = before.to_owned();
    if restored.len() > 1 && are_alternatives(index, &given) {
        again.insert_str(
            before.trim_end().strip_suffix("at").map_or(before.len(), str::len),
            "<OR> ",
        );
    }
    for (number, frame) in restored.iter().enumerate() {
        let line_end = if number > 0 && !after.ends_with('\n') { "\n" } else { "" };
        result.extend([
            line_end,
            if number > 0 { &again } else { before },
            &frame.to_string(),
            after,
        ]);
    }
}

/// The exception's restored class, and the restored line.
fn exception_line(index: &Index, line: &str, heads_frames: bool) -> Option<(String, String)> {
    let text = prefix::split(line.trim_end()).1;
    let header = header::at_start(text)
        .filter(|header| {
            header.is_unmistakable()
                || header.label != Label::None
                || heads_frames
                || header.class.contains('.')
        })
        .filter(|header| {
            header.is_unmistakable()
                || header.label != Label::None
                || index.remap_class(header.class).is_some()
        })
        .or_else(|| header::anywhere(text))?;
    let start = header.class.as_ptr().addr() - line.as_ptr().addr();
    let class = index.remap_class(header.class).unwrap_or(header.class);
    let rest = messages::restore(index, &line[start + header.class.len()..]);
    Some((class.to_owned(), format!("{}{class}{rest}", &line[..start])))
}
