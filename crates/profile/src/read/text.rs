//! The text that opens a buffered trace and closes a streaming one.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::bytes::streaming::{take, take_until};
use nom::character::complete::{hex_digit1, one_of, u32 as decimal};
use nom::combinator::opt;
use nom::sequence::{delimited, terminated};

use super::Stop;
use super::input::Input;
use super::names::Names;
use crate::Clock;

/// What the text's `key=value` lines say.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) overflowed: bool,
    pub(super) clock: Option<Clock>,
    pub(super) records: Option<u64>,
    pub(super) elapsed_us: Option<u64>,
}

#[derive(Clone, Copy)]
enum Part {
    Settings,
    Threads,
    Methods,
    Unknown,
}

/// Reads through the line `*end`.
pub(super) fn read_section(input: &mut Input, names: &mut Names) -> Result<(), Stop> {
    const LIMIT: u64 = 512 << 20;
    let (start, mut part) = (input.offset(), Part::Settings);
    while input.offset() - start <= LIMIT {
        let ended = input.parse(|bytes| {
            let (rest, line) = terminated(take_until("\n"), take(1usize)).parse(bytes)?;
            let line = String::from_utf8_lossy(line);
            match (&*line, part) {
                ("*end" | "", _) => {}
                ("*version", _) => part = Part::Settings,
                ("*threads", _) => part = Part::Threads,
                ("*methods", _) => part = Part::Methods,
                (heading, _) if heading.starts_with('*') => part = Part::Unknown,
                (line, Part::Settings) => setting(line, &mut names.settings),
                (line, Part::Threads) => thread_line(line, names),
                (line, Part::Methods) => method_line(line, names),
                (_, Part::Unknown) => {}
            }
            Ok((rest, line == "*end"))
        })?;
        if ended {
            return Ok(());
        }
    }
    Err(Stop::Limit("at most 512 MiB of declarations"))
}

fn setting(line: &str, settings: &mut Settings) {
    match line.split_once('=') {
        Some(("data-file-overflow", value)) => settings.overflowed = value == "true",
        Some(("clock", "thread-cpu")) => settings.clock = Some(Clock::ThreadCpu),
        Some(("clock", _)) => settings.clock = Some(Clock::Wall),
        Some(("num-method-calls", value)) => settings.records = value.parse().ok(),
        Some(("elapsed-time-usec", value)) => settings.elapsed_us = value.parse().ok(),
        _ => {}
    }
}

fn thread_line(line: &str, names: &mut Names) {
    match terminated(decimal::<_, ()>, one_of("\t ")).parse(line) {
        Ok((name, id)) => names.declare_thread(id, name),
        Err(_) => names.skipped += 1,
    }
}

/// An id in hex, which has no `0x` if it is zero, and the fields of [`Names::declare_method`].
pub(super) fn method_line(line: &str, names: &mut Names) {
    let id = hex_digit1::<_, ()>.map_res(|digits| u64::from_str_radix(digits, 16));
    match delimited(opt(tag("0x")), id, tag("\t")).parse(line) {
        Ok((fields, id)) => names.declare_method(id, fields),
        Err(_) => names.skipped += 1,
    }
}
