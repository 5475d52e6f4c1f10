//! Recognising a trace, and reading up to its first record.

use std::time::Duration;

use nom::Parser;
use nom::bytes::streaming::{tag, take};
use nom::combinator::{cond, peek};
use nom::number::streaming::{le_u16, le_u64};
use nom::sequence::preceded;

use super::input::{Input, Parsed};
use super::names::Names;
use super::{Stop, text};
use crate::format::{HEADER_LEN, MAGIC};
use crate::{Error, Format, store};

pub(super) struct Header {
    pub(super) format: Format,
    pub(super) began: Duration,
    /// In versions 1 to 3.
    pub(super) record_len: usize,
}

pub(super) fn read(input: &mut Input, names: &mut Names) -> Result<Header, Error> {
    let fatal = |stop, input: &Input, expected| match stop {
        Stop::Failed(error) => error.into(),
        Stop::CutShort => input.malformed("more; the trace is cut short before its first record"),
        Stop::Damaged => input.malformed(expected),
        Stop::Limit(expected) => input.malformed(expected),
    };
    let start = input.peek(HEADER_LEN)?;
    if start.starts_with(b"*version\n") {
        text::read_section(input, names).map_err(|stop| fatal(stop, input, "a line of text"))?;
    } else if !start.starts_with(MAGIC) {
        return Err(identify(start));
    }
    let code = input
        .parse(|bytes| peek(preceded(tag(MAGIC), le_u16)).parse(bytes))
        .map_err(|stop| fatal(stop, input, "the magic number SLOW"))?;
    let format = Format::from_code(code).ok_or(Error::Version(code))?;
    input
        .parse(|bytes| header(format, bytes))
        .map_err(|stop| fatal(stop, input, "a header with a possible length and record size"))
}

fn header(format: Format, bytes: &[u8]) -> Parsed<'_, Header> {
    let (fields, _) = take(MAGIC.len() + 2)(bytes)?;
    let (len, began, record_len) = if format.has_packets() {
        (HEADER_LEN, Duration::from_nanos(le_u64(fields)?.1), 0)
    } else {
        let (rest, (len, began_us, stated)) =
            (le_u16, le_u64, cond(format.version() == 3, le_u16)).parse(fields)?;
        let record_len = stated.map_or(format.record_len(), usize::from);
        let too_short = stated.is_some() && record_len < Format::V2.record_len();
        if too_short || usize::from(len) < bytes.len() - rest.len() {
            return Err(nom::Err::Error(()));
        }
        (len.into(), Duration::from_micros(began_us), record_len)
    };
    Ok((take(len)(bytes)?.0, Header { format, began, record_len }))
}

/// Says what a file is that is no method trace. Android Studio names several formats `.trace`.
fn identify(start: &[u8]) -> Error {
    const RECORD: &str = "record one with `am profile start` or Debug.startMethodTracing";
    const COPY: &str = "copy the trace again with `adb pull`, which leaves its bytes alone";
    let has = |prefixes: &[&[u8]]| prefixes.iter().any(|prefix| start.starts_with(prefix));
    let (found, advice) = match start {
        [] => return Error::Empty,
        _ if has(&[b"SIMPLEPERF", b"PERFILE2"]) => ("a simpleperf recording", RECORD),
        _ if has(&[b"# tracer:", b"TRACE:", b"capturing trace"]) => {
            ("a systrace recording", RECORD)
        }
        _ if has(&[b"*version\r", b"\xef\xbb\xbf*version", b"\xef\xbb\xbfSLOW", b"\xff\xfe"]) => {
            ("a file that was converted as text", COPY)
        }
        _ if has(&[b"\x1f\x8b", b"PK\x03\x04"]) => ("a compressed file", "unpack it first"),
        _ if has(&[store::MAGIC]) => ("a stored profile", "give the trace that it was made from"),
        // Perfetto has no magic number, but begins with the protobuf tag of a packet.
        [b'\n', ..] if start.iter().any(|byte| !byte.is_ascii() || *byte < b'\t') => {
            ("a Perfetto trace", RECORD)
        }
        _ => ("an unknown kind of file", "a method trace begins with `*version` or `SLOW`"),
    };
    Error::OtherFormat { found, advice }
}
