//! Quoted-printable, as in the source of a mail.

use crate::syntax::frame;

/// The encoding's limit on a line.
const WIDTH: usize = 76;

pub(super) fn quoted_printable(text: &str) -> Option<String> {
    if !["=\n", "=\r", "=09at"].iter().any(|sign| text.contains(sign)) || !is_encoded(text) {
        return None;
    }
    let mut pieces = text.split('=');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (byte, rest) = escape(piece).unwrap_or((Some(b'='), piece));
        bytes.extend(byte.into_iter().chain(rest.bytes()));
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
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
            && text.lines().all(|line| line.len() <= WIDTH)
            && text.split('=').skip(1).all(|piece| escape(piece).is_some())
}

/// What follows an `=`: a byte, or none for a soft line break; and the rest.
fn escape(text: &str) -> Option<(Option<u8>, &str)> {
    if let Some(rest) = text.trim_start_matches('\r').strip_prefix('\n') {
        return Some((None, rest));
    }
    let (hex, rest) = text.split_at_checked(2)?;
    let is_hex = hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    u8::from_str_radix(hex, 16).ok().filter(|_| is_hex).map(|byte| (Some(byte), rest))
}
