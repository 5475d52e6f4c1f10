//! Quoted-printable, as in the source of a mail.

use quoted_printable::{ParseMode, decode};

use crate::syntax::frame;

/// The encoding's limit on a line.
const WIDTH: usize = 76;

pub(super) fn quoted_printable(text: &str) -> Option<String> {
    if !["=\n", "=\r", "=09at"].iter().any(|sign| text.contains(sign)) || !is_encoded(text) {
        return None;
    }
    let bytes = decode(text, ParseMode::Robust).ok()?;
    Some(reenact_files::decode_part(&bytes).replace("\r\n", "\n"))
}

/// A message may end in `=` too, so it takes a frame that is broken by one, or a text that keeps
/// every rule of the encoding.
fn is_encoded(text: &str) -> bool {
    let breaks_frame = |line: &str| {
        let start = line.trim_start_matches([' ', '\t', '>']);
        let name = line.strip_suffix('=').and_then(|line| line.rsplit_once("\tat "));
        let name = name
            .map(|(_, name)| name)
            .or(frame::after_at(start).and_then(|name| name.strip_suffix('=')));
        start.starts_with("=09at ")
            || name.is_some_and(|name| name.contains('.') && !name.contains([' ', '=']))
    };
    let is_full = |line: &str| line.len() > WIDTH - 4 && line.ends_with('=');
    text.lines().any(breaks_frame)
        || text.lines().any(is_full)
            && decode(text.lines().collect::<Vec<_>>().join("\r\n"), ParseMode::Strict).is_ok()
}
