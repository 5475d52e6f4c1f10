//! Restoring names in place.

use proguard::ProguardCache;

use super::{Mapping, Walk, are_alternatives};
use crate::syntax::frame::{self, Call};
use crate::syntax::header::{self, Label};
use crate::syntax::prefix;
use crate::{message, paste};

pub(super) fn retrace(mapping: &Mapping, text: &str) -> String {
    let as_given: Vec<&str> = text.split_inclusive('\n').collect();
    let repaired: Vec<String> =
        paste::repair(text).iter().map(|line| format!("{line}\n")).collect();
    let repaired: Vec<&str> = repaired.iter().map(String::as_str).collect();
    let whole_frames = |lines: &[&str]| {
        lines.iter().filter(|line| call_in(line).is_some_and(|call| call.is_closed())).count()
    };
    let lines = if whole_frames(&repaired) > whole_frames(&as_given) { repaired } else { as_given };
    let frames: Vec<_> =
        lines.iter().filter_map(|line| call_in(line)).map(|call| call.to_frame()).collect();
    if frames.is_empty() {
        let crashes = crate::parse(text).unwrap_or_default();
        let restored: Vec<_> = crashes.iter().map(|crash| mapping.retrace(crash)).collect();
        if restored != crashes {
            return restored.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        }
    }
    if mapping.is_restored(&frames) {
        return text.to_owned();
    }
    let tables = mapping.tables();
    let mut walk = Walk::new(None);
    let mut result = String::with_capacity(text.len());
    for (index, line) in lines.iter().enumerate() {
        if let Some(call) = call_in(line) {
            frame_lines(&tables, &mut walk, line, &call, &mut result);
            continue;
        }
        let heads_frames = lines[index + 1..]
            .iter()
            .take(2)
            .find(|next| !next.trim().is_empty())
            .is_some_and(|next| call_in(next).is_some());
        match exception_line(&tables, line, heads_frames) {
            Some((class, restored)) => {
                walk = Walk::new(Some(&class));
                result += &restored;
            }
            None => result += line,
        }
    }
    result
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
fn frame_lines(
    tables: &ProguardCache<'_>,
    walk: &mut Walk,
    line: &str,
    call: &Call<'_>,
    result: &mut String,
) {
    let given = call.to_frame();
    let restored = walk.restore(tables, &given);
    if restored == std::slice::from_ref(&given) {
        return result.push_str(line);
    }
    let (before, after) = (&line[..call.span.start], &line[call.span.end..]);
    let mut again = before.to_owned();
    if restored.len() > 1 && are_alternatives(tables, &given) {
        again.insert_str(
            before.trim_end().strip_suffix("at").map_or(before.len(), str::len),
            "<OR> ",
        );
    }
    for (index, frame) in restored.iter().enumerate() {
        let line_end = if index > 0 && !after.ends_with('\n') { "\n" } else { "" };
        result.extend([
            line_end,
            if index > 0 { &again } else { before },
            &frame.to_string(),
            after,
        ]);
    }
}

/// The exception's restored class, and the restored line.
fn exception_line(
    tables: &ProguardCache<'_>,
    line: &str,
    heads_frames: bool,
) -> Option<(String, String)> {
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
                || tables.remap_class(header.class).is_some()
        })
        .or_else(|| header::anywhere(text))?;
    let start = header.class.as_ptr().addr() - line.as_ptr().addr();
    let class = tables.remap_class(header.class).unwrap_or(header.class);
    let rest = message(tables, &line[start + header.class.len()..]);
    Some((class.to_owned(), format!("{}{class}{rest}", &line[..start])))
}

/// Restores the classes and methods that a message names.
///
/// `a` and `is` are classes in a large mapping, so a name without a package is restored only
/// where the runtime's own wording shows it to be one.
pub(super) fn message(tables: &ProguardCache<'_>, text: &str) -> String {
    const CAST: &str = " cannot be cast to ";
    let (mut result, mut done) = (String::new(), 0);
    for (start, token) in message::tokens(text) {
        let (before, after) = (&text[..start], &text[start + token.len()..]);
        let is_signature = text.starts_with("Attempt to ") || text.starts_with(": Attempt to ");
        let in_signature = is_signature
            && before.ends_with(['\'', '('])
            && !after.starts_with(" on ")
            && !after.starts_with(" in ");
        let is_class = token.contains('.') && !matches!(token, "e.g" | "i.e" | "a.m" | "p.m")
            || before.ends_with(CAST)
            || after.starts_with(CAST) && (before.is_empty() || before.ends_with(": "))
            || in_signature;
        let member = || {
            let (class, member) = token.rsplit_once('.')?;
            let is_call = after.starts_with('(');
            match tables.remap_method(class, member).filter(|_| is_call) {
                Some((class, method)) => Some(format!("{class}.{method}")),
                None if is_call || is_signature || class.contains('.') => {
                    Some(format!("{}.{member}", tables.remap_class(class)?))
                }
                None => None,
            }
        };
        let class =
            || tables.remap_class(token).filter(|_| !after.starts_with('(')).map(str::to_owned);
        let is_in_path = before.ends_with(['/', '@']) && !before.contains('{');
        if let Some(restored) = (is_class && !is_in_path).then(|| class().or_else(member)).flatten()
        {
            result.extend([&text[done..start], &restored]);
            done = start + token.len();
        }
    }
    result + &text[done..]
}
