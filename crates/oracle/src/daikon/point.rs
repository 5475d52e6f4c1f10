//! The samples of one program point.

use std::io::BufRead;

use super::declaration::{Declaration, unescaped};
use super::lines::{Lines, brief};
use super::literal::{Pool, Shape};
use crate::Error;

/// The line that opens a sample of a call, and is followed by the call's number.
const NONCE: &[u8] = b"this_invocation_nonce";

#[derive(Debug)]
pub(super) struct Point {
    pub(super) declaration: Declaration,
    /// The variables that are not constants, in the order of a sample.
    pub(super) series: Vec<Series>,
    pub(super) samples: usize,
    /// For an exit, the point where its procedure is entered.
    pub(super) entry: Option<usize>,
    /// For each sample of an exit, that of its entry.
    pub(super) entered: Vec<Option<u32>>,
}

#[derive(Debug)]
pub(super) struct Series {
    /// The variable's name, as the last sample spelt it.
    name: Name,
    shape: Option<Shape>,
    /// One for each sample.
    pub(super) keys: Vec<f64>,
}

impl Point {
    pub(super) fn new(declaration: Declaration) -> Self {
        let sampled = declaration.variables.iter().filter(|it| it.constant.is_none());
        let series = sampled
            .map(|it| Series {
                name: Name::new(it.name.as_bytes()),
                shape: it.shape,
                keys: Vec::new(),
            })
            .collect();
        Self { declaration, series, samples: 0, entry: None, entered: Vec::new() }
    }

    /// Reads the lines below the point's name, and gives the call's number. It stops short once the
    /// pool takes over `room` bytes.
    pub(super) fn read_sample(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        pool: &mut Pool,
        room: usize,
    ) -> Result<Option<i64>, Error> {
        if self.series.first().is_some_and(|first| first.keys.capacity() == self.samples) {
            // Short columns are copied seldom, and long ones leave little memory unused.
            let more =
                if self.samples < 1 << 13 { 3 * self.samples.max(1) } else { self.samples / 4 };
            self.series.iter_mut().for_each(|series| series.keys.reserve_exact(more));
        }
        self.samples += 1;
        let mut nonce = None;
        if lines.advance_if(NONCE)? && lines.advance()? {
            nonce = std::str::from_utf8(lines.line()).ok().and_then(|it| it.trim().parse().ok());
        }
        let mut done = 0;
        loop {
            let read_plain =
                if lines.ends_in_crlf() { read_plain::<true> } else { read_plain::<false> };
            let (count, bytes) = read_plain(&mut self.series[done..], lines.ahead()?, pool);
            lines.skip(bytes, 3 * count);
            done += count;
            let Some(series) = self.series.get_mut(done).filter(|_| pool.bytes <= room) else {
                return Ok(nonce);
            };
            series.read(lines, pool)?;
            done += 1;
        }
    }
}

impl Series {
    /// Reads line by line: the variable's name, its value and its "modified" mark.
    fn read(&mut self, lines: &mut Lines<impl BufRead>, pool: &mut Pool) -> Result<(), Error> {
        lines.advance()?;
        if lines.line() != &*self.name.bytes {
            if unescaped(lines.line()) != unescaped(&self.name.bytes) {
                return Err(
                    lines.error(format!("expected the variable {}", brief(&self.name.bytes)))
                );
            }
            self.name = Name::new(lines.line());
        }
        if !lines.advance()? {
            return Err(lines.error(format!("{} has no value", brief(&self.name.bytes))));
        }
        let spelt = lines.line().trim_ascii();
        let key = self.shape.map_or(Ok(f64::NAN), |shape| pool.key(shape, spelt));
        let key = key.map_err(|wanted| {
            lines.error(format!("expected {wanted} for {}", brief(&self.name.bytes)))
        })?;
        if !lines.advance()? || !matches!(lines.line().trim_ascii(), [b'0'..=b'2']) {
            let name = brief(&self.name.bytes);
            return Err(lines.error(format!("expected 0, 1 or 2 after the value of {name}")));
        }
        self.keys.push(key);
        Ok(())
    }
}

/// Does what [`Series::read`] does without copying, for as long as `bytes` holds whole variables
/// that are in order. Gives their number and their length.
fn read_plain<const CRLF: bool>(
    all: &mut [Series],
    bytes: &[u8],
    pool: &mut Pool,
) -> (usize, usize) {
    let (mut count, mut rest) = (0, bytes);
    for series in all {
        let Some((key, after)) = plain::<CRLF>(series, rest, pool) else { break };
        series.keys.push(key);
        (count, rest) = (count + 1, after);
    }
    (count, bytes.len() - rest.len())
}

/// The key between a line with the variable's name and a line with a mark, and what follows those.
#[inline(always)]
fn plain<'a, const CRLF: bool>(
    series: &Series,
    bytes: &'a [u8],
    pool: &mut Pool,
) -> Option<(f64, &'a [u8])> {
    const ONES: u128 = u128::from_le_bytes([1; 16]);
    let line_end: &[u8] = if CRLF { b"\r\n" } else { b"\n" };
    let rest = series.name.strip_from(bytes)?.strip_prefix(line_end)?;
    // Most values end within 16 bytes, which are searched as one number.
    let head = rest.first_chunk()?;
    let marked = u128::from_le_bytes(*head) ^ (ONES * u128::from(line_end[0]));
    let (key, len) = match marked.wrapping_sub(ONES) & !marked & (ONES << 7) {
        0 => {
            let len = memchr::memchr(line_end[0], rest)?;
            (pool.key(series.shape?, &rest[..len]).ok()?, len)
        }
        zero_bytes => {
            let len = zero_bytes.trailing_zeros() as usize / 8;
            (pool.short_key(series.shape?, head, len)?, len)
        }
    };
    let [b'0'..=b'2', rest @ ..] = rest[len..].strip_prefix(line_end)? else { return None };
    Some((key, rest.strip_prefix(line_end)?))
}

#[derive(Debug)]
struct Name {
    bytes: Box<[u8]>,
    /// Its first eight bytes as a number, and which bits of that it fills.
    head: (u64, u64),
}

impl Name {
    fn new(bytes: &[u8]) -> Self {
        let add =
            |(head, mask): (u64, u64), &byte: &u8| (head << 8 | u64::from(byte), mask << 8 | 0xff);
        Self { bytes: bytes.into(), head: bytes.iter().take(8).rev().fold((0, 0), add) }
    }

    #[inline(always)]
    fn strip_from<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (start, rest) = text.split_at_checked(self.bytes.len())?;
        let is_named = match start.len() {
            ..=8 => u64::from_le_bytes(*text.first_chunk()?) & self.head.1 == self.head.0,
            9..=16 => has_same_ends::<8>(start, &self.bytes),
            17..=32 => has_same_ends::<16>(start, &self.bytes),
            _ => start == &*self.bytes,
        };
        is_named.then_some(rest)
    }
}

/// Compares up to twice `N` bytes with no call.
#[inline(always)]
fn has_same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
    a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
}
