//! The lines of tombstones and thread dumps.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, hex_digit1, space0, space1};
use nom::combinator::opt;

use super::Parsed;
use crate::Frame;
use crate::frame::UNKNOWN_LIBRARY;

/// `#03 pc 0000162f  /system/lib/libc.so (abort+166) (BuildId: 59cb)`, with its number.
pub(crate) fn frame(text: &str) -> Option<(usize, Frame)> {
    let (rest, (number, offset)) = counter(text).ok()?;
    let (library, notes) = rest.find(" (").map_or((rest, ""), |end| rest.split_at(end));
    let is_symbol = |note: &&str| {
        !["BuildId", "offset ", "deleted", "???"].iter().any(|start| note.starts_with(start))
    };
    let symbol = brackets(notes).find(is_symbol).unwrap_or("");
    // Crashlytics adds `[file.cpp:12]`; the unwinder adds the distance into the function.
    let symbol = symbol
        .strip_suffix(']')
        .and_then(|symbol| symbol.rsplit_once(" ["))
        .map_or(symbol, |(name, _)| name);
    let symbol = match symbol.rsplit_once('+') {
        Some((name, distance)) if distance.trim().parse::<u64>().is_ok() => name.trim_end(),
        _ => symbol,
    };
    let library = Some(library.trim()).filter(|library| *library != UNKNOWN_LIBRARY);
    Some((
        number.parse().ok()?,
        Frame::native(symbol, library, u64::from_str_radix(offset, 16).ok()?),
    ))
}

pub(crate) fn is_frame(text: &str) -> bool {
    counter(text).is_ok()
}

fn counter(text: &str) -> Parsed<'_, (&str, &str)> {
    let label = opt((tag("native:"), space0));
    (label, char('#'), digit1, space1, tag("pc"), space1, opt(tag("0x")), hex_digit1, space0)
        .map(|(_, _, number, _, _, _, _, offset, _)| (number, offset))
        .parse(text)
}

/// What stands in each outermost pair of brackets.
fn brackets(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0_usize, 0);
    text.bytes().enumerate().filter_map(move |(index, byte)| {
        match (byte, depth) {
            (b'(', 0) => (depth, start) = (1, index + 1),
            (b'(', _) => depth += 1,
            (b')', 1..) => depth -= 1,
            _ => return None,
        }
        (depth == 0).then(|| &text[start..index])
    })
}

/// The signal in `signal 11 (SIGSEGV), …` or in Crashlytics' `Crashed: Thread: SIGSEGV 0x0`.
pub(crate) fn signal(text: &str) -> Option<&str> {
    let rest = match text.strip_prefix("Crashed:") {
        Some(rest) => &rest[rest.find("SIG")?..],
        None => {
            let start = (opt(tag("Fatal ")), tag("signal "), digit1, space0, char('('));
            let parsed: Parsed<'_, _> = { start }.parse(text);
            parsed.ok()?.0
        }
    };
    rest.split(|c: char| !c.is_ascii_alphanumeric()).next().filter(|name| name.starts_with("SIG"))
}

/// The line that opens a thread's stack in a dump.
pub(crate) struct Thread {
    pub(crate) is_main: bool,
    /// The kernel's id, where the dump has no Java threads.
    pub(crate) system_id: Option<u32>,
}

/// ART and Play Console write `"main" prio=5 tid=1`; Crashlytics writes `main (blocked):tid=1`.
pub(crate) fn thread(text: &str) -> Option<Thread> {
    let (name, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\" ")?,
        None => text.split_once(" (").filter(|(_, rest)| rest.contains("systid="))?,
    };
    let is_title = ["tid=", "Tid=", "prio="].iter().any(|key| rest.contains(key));
    is_title.then(|| Thread { is_main: name == "main", system_id: number_after(rest, "sysTid=") })
}

pub(crate) fn number_after(text: &str, key: &str) -> Option<u32> {
    text.split_once(key)?.1.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
