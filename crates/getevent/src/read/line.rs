//! The grammar of one event line, in each text form.

use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{i64 as signed, u16 as short, u64 as unsigned};
use nom::combinator::opt;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::{Code, Event, EventType, labels};

/// What the line should have held where it went wrong.
pub(super) type Expected = &'static str;
type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

pub(super) const NODE_PREFIX: &str = "/dev/input/event";
pub(super) const EVENT: Expected = "an event";

/// `[time] device: type code value`, with the code's label if that is not a known one.
pub(super) fn getevent(line: &[u8]) -> Result<(Event, Option<&[u8]>), Expected> {
    let (rest, time_us) = opt(time).parse(line).map_err(|_| EVENT)?;
    let (rest, node) = opt(node).parse(rest).map_err(|_| EVENT)?;

    let (rest, text) = word(rest);
    let event_type = hex_short(text).or_else(|| labels::TYPES.number(text));
    let event_type = EventType(event_type.ok_or(match (time_us, node) {
        (None, None) if !text.starts_with(b"EV_") => EVENT,
        _ => "an event type (four hex digits or a label)",
    })?);

    let (rest, text) = word(rest);
    let (code, unknown) = match code(event_type, text) {
        Some(code) => (code, None),
        None if is_vendor_label(event_type, text) => {
            (Code::new(event_type, Code::UNKNOWN_NUMBER), Some(text))
        }
        None => return Err("an event code (four hex digits or a label of its type)"),
    };

    let (rest, text) = word(rest);
    let value = hex::<8>(text).or_else(|| labels::values(code).number(text).map(u32::from));
    let value = value.ok_or("a value (eight hex digits or a label)")? as i32;
    // `-r` adds the rate, and a terminal echoes the Ctrl-C that ends the recording.
    let rest = rest.trim_ascii_start();
    if !(rest.is_empty() || rest.starts_with(b"rate") || rest.starts_with(b"^C")) {
        return Err("nothing after the value");
    }
    Ok((Event { time_us, node, code, value }, unknown))
}

/// What follows `E:`: `sec.usec type code value`, where only the value is decimal.
pub(super) fn evemu(line: &[u8]) -> Result<Event, Expected> {
    let attempt = || {
        let (rest, time_us) = preceded(blank, seconds).parse(line).ok()?;
        let (rest, event_type) = word(rest);
        let (rest, code) = word(rest);
        let (rest, value) = delimited(blank, signed, blank).parse(rest).ok()?;
        let code = Code::new(EventType(hex_short(event_type)?), hex_short(code)?);
        matches!(rest, [] | [b'#', ..]).then_some(Event::new(code, wrapped(value)?).at(time_us))
    };
    attempt().ok_or("`E: seconds.microseconds type code value`")
}

/// `device,type,code,value` in decimal.
pub(super) fn reran(line: &[u8]) -> Option<Event> {
    let field = || terminated(short, (blank, tag(","), blank));
    let (rest, (node, event_type, code, value)) =
        (field(), field(), field(), signed).parse(line).ok()?;
    let event = Event::new(Code::new(EventType(event_type), code), wrapped(value)?);
    rest.is_empty().then_some(event.on(Some(node)))
}

/// A line that is one decimal number.
pub(super) fn integer(line: &[u8]) -> Option<i64> {
    signed::<_, ()>(line).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, number)| number)
}

pub(super) fn code(event_type: EventType, text: &[u8]) -> Option<Code> {
    match hex_short(text) {
        Some(number) => Some(Code::new(event_type, number)),
        None => labels::code(text).filter(|code| code.event_type() == event_type),
    }
}

pub(super) fn hex_short(text: &[u8]) -> Option<u16> {
    hex::<4>(text).map(|number| number as u16)
}

/// A label such as `ABS_MT_PALM`, which starts as those of its type do.
fn is_vendor_label(event_type: EventType, text: &[u8]) -> bool {
    let family = labels::TYPES.name(event_type.0).map(|name| &name.as_bytes()["EV_".len()..]);
    let is_button = event_type == EventType::KEY && text.starts_with(b"BTN_");
    is_button || family.and_then(|it| text.strip_prefix(it)).is_some_and(|it| it.starts_with(b"_"))
}

/// `[   450.464433]`, or the older `450-464433:`, whose microseconds are not padded.
fn time(input: &[u8]) -> Parsed<'_, u64> {
    if input.first() == Some(&b'[') {
        return delimited((tag("["), blank), seconds, (blank, tag("]"), blank)).parse(input);
    }
    (unsigned, delimited(tag("-"), unsigned, (tag(":"), blank)))
        .map_opt(|(seconds, micros)| microseconds(seconds, micros))
        .parse(input)
}

fn seconds(input: &[u8]) -> Parsed<'_, u64> {
    let fraction = take_while1(|byte: u8| byte.is_ascii_digit()).map(|digits: &[u8]| {
        (0..6).fold(0, |sum, at| sum * 10 + digits.get(at).map_or(0, |it| u64::from(it - b'0')))
    });
    (unsigned, preceded(tag("."), fraction))
        .map_opt(|(seconds, micros)| microseconds(seconds, micros))
        .parse(input)
}

fn microseconds(seconds: u64, micros: u64) -> Option<u64> {
    (seconds < 1 << 40 && micros < 1_000_000).then(|| seconds * 1_000_000 + micros)
}

fn node(input: &[u8]) -> Parsed<'_, u16> {
    let rest = input.strip_prefix(NODE_PREFIX.as_bytes()).ok_or(nom::Err::Error(()))?;
    terminated(short, tag(":")).parse(rest)
}

fn blank(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while(|byte| byte == b' ' || byte == b'\t').parse(input)
}

/// What follows the next word, and that word.
fn word(input: &[u8]) -> (&[u8], &[u8]) {
    let input = input.trim_ascii_start();
    let length = input.iter().position(|&byte| byte <= b' ' || byte == b'^');
    let (word, rest) = input.split_at(length.unwrap_or(input.len()));
    (rest, word)
}

/// Exactly `DIGITS` digits, so that a line that was cut short is never read as a smaller number.
fn hex<const DIGITS: usize>(text: &[u8]) -> Option<u32> {
    const VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([0xff; 256], 0);
        while byte < values.len() {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                values[byte] = digit as u8;
            }
            byte += 1;
        }
        values
    };
    let digits = <[u8; DIGITS]>::try_from(text).ok()?.map(|byte| VALUES[usize::from(byte)]);
    let valid = digits.iter().fold(0, |all, digit| all | digit) < 16;
    valid.then(|| digits.iter().fold(0, |sum, &digit| sum << 4 | u32::from(digit)))
}

/// A 32-bit value that was printed signed or unsigned.
fn wrapped(value: i64) -> Option<i32> {
    i32::try_from(value).ok().or_else(|| u32::try_from(value).ok().map(u32::cast_signed))
}
