//! One program point: its declaration, and its samples.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use super::lines::{Lines, brief, text};
use crate::Error;
use crate::engine::{Table, Value};

const MAX_VARIABLES: usize = 10_000;
/// About what it takes to keep a name or a text, beside two copies of its bytes.
const OVERHEAD: usize = 256;

#[derive(Debug)]
pub(super) struct Point {
    /// In the order of a sample.
    variables: Vec<Variable>,
    values: Values,
}

#[derive(Debug)]
struct Variable {
    name: Box<[u8]>,
    /// One that is passed over has no column.
    column: Option<(Scalar, usize)>,
}

/// A variable's name, its type once that is given, and whether it is a constant, which samples lack.
type Declaration = (Box<[u8]>, Option<Option<Scalar>>, bool);

#[derive(Clone, Copy, Debug)]
enum Scalar {
    Flag,
    Number,
    Text,
}

#[derive(Debug, Default)]
struct Values {
    table: Table,
    /// The table's key for each text as the trace spells it, so that it is decoded once.
    texts: FxHashMap<Box<[u8]>, f64>,
    /// About how much memory the point takes.
    bytes: usize,
}

impl Point {
    /// Reads the lines below `ppt`. They may take `room` bytes of memory.
    pub(super) fn declared(lines: &mut Lines<impl BufRead>, room: usize) -> Result<Self, Error> {
        let mut values = Values { bytes: 2 * (OVERHEAD + lines.line().len()), ..Values::default() };
        let mut declared: Vec<Declaration> = Vec::new();
        while values.bytes <= room && lines.advance()? && !lines.line().trim_ascii().is_empty() {
            let line = lines.line().trim_ascii();
            let Some(gap) = line.iter().position(|byte| b" \t".contains(byte)) else { continue };
            match (&line[..gap], line[gap..].trim_ascii(), declared.last_mut()) {
                (b"variable", name, _) => {
                    values.bytes += OVERHEAD + 2 * name.len();
                    declared.push((name.into(), None, false));
                }
                (b"rep-type", kind, Some(last)) => last.1 = Some(Scalar::named(kind)),
                (b"constant", _, Some(last)) => last.2 = true,
                _ => {}
            }
            if declared.len() > MAX_VARIABLES {
                return Err(lines.error("more than the limit of 10,000 variables at one point"));
            }
        }
        let (mut variables, is_whole) = (Vec::new(), values.bytes <= room);
        for (name, scalar, _) in declared.into_iter().filter(|it| !it.2 && is_whole) {
            let untyped = || lines.error(format!("the variable {} has no rep-type", brief(&name)));
            let add = |it: Scalar| (it, values.table.add_column(&text(&name), &it.example()));
            variables.push(Variable { column: scalar.ok_or_else(untyped)?.map(add), name });
        }
        Ok(Self { variables, values })
    }

    pub(super) fn bytes(&self) -> usize {
        self.values.bytes
    }

    pub(super) fn into_table(self) -> Table {
        self.values.table
    }

    /// Reads the lines below the point's name. It stops short once it takes over `room` bytes.
    pub(super) fn read_sample(
        &mut self,
        lines: &mut Lines<impl BufRead>,
        room: usize,
    ) -> Result<(), Error> {
        let table = &mut self.values.table;
        table.begin_row(table.len() as u32);
        self.values.bytes += 8 * (1 + table.variables().len());
        if self.variables.is_empty() && lines.advance()? && lines.line() == NONCE {
            lines.advance()?;
        }
        let mut done = 0;
        loop {
            let (count, bytes) = self.values.set_plain(&self.variables[done..], lines.ahead()?);
            lines.skip(bytes, 3 * count);
            done += count;
            let Some(variable) = self.variables.get(done).filter(|_| self.values.bytes <= room)
            else {
                return Ok(());
            };
            self.values.read(variable, lines, done == 0)?;
            done += 1;
        }
    }
}

impl Values {
    /// Reads one variable line by line: its name, its value and its "modified" mark.
    fn read(
        &mut self,
        variable: &Variable,
        lines: &mut Lines<impl BufRead>,
        is_first: bool,
    ) -> Result<(), Error> {
        let name = || brief(&variable.name);
        lines.advance()?;
        if is_first && lines.line() == NONCE {
            lines.advance()?;
            lines.advance()?;
        }
        if lines.line() != &*variable.name {
            return Err(lines.error(format!("expected the variable {}", name())));
        }
        if !lines.advance()? {
            return Err(lines.error(format!("{} has no value", name())));
        }
        if let Err(wanted) = self.set(variable, lines.line()) {
            return Err(lines.error(format!("expected {wanted} for {}", name())));
        }
        if !lines.advance()? || !matches!(lines.line(), [b'0'..=b'2']) {
            return Err(lines.error(format!("expected 0, 1 or 2 after the value of {}", name())));
        }
        Ok(())
    }

    /// Does what [`read`](Self::read) does without copying, for as long as `bytes` holds whole
    /// variables that are in order. Gives their number and their length.
    fn set_plain(&mut self, variables: &[Variable], bytes: &[u8]) -> (usize, usize) {
        let (mut count, mut rest) = (0, bytes);
        for variable in variables {
            let Some((value, after)) = framed(&variable.name, rest) else { break };
            if self.set(variable, value).is_err() {
                break;
            }
            (count, rest) = (count + 1, after);
        }
        (count, bytes.len() - rest.len())
    }

    /// The error says what was expected.
    #[inline]
    fn set(&mut self, variable: &Variable, value: &[u8]) -> Result<(), &'static str> {
        let Some((scalar, place)) = variable.column else { return Ok(()) };
        let (key, wanted) = match scalar {
            Scalar::Flag => (flag(value), "true or false"),
            Scalar::Number => (number(value), "a number"),
            Scalar::Text => (
                self.texts.get(value).copied().or_else(|| self.new_text(value)),
                "a text in quotes",
            ),
        };
        match key {
            Some(key) => self.table.set_key(place, key),
            None if matches!(value, b"nonsensical" | b"null") => {}
            None => return Err(wanted),
        }
        Ok(())
    }

    fn new_text(&mut self, quoted: &[u8]) -> Option<f64> {
        let inner = quoted.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        let key = self.table.key_of_text(&unescape(&text(inner))?);
        self.texts.insert(quoted.into(), key);
        self.bytes += OVERHEAD + 2 * quoted.len();
        Some(key)
    }
}

/// The line that opens a sample of a call, and is followed by the call's number.
const NONCE: &[u8] = b"this_invocation_nonce";

impl Scalar {
    fn named(rep_type: &[u8]) -> Option<Self> {
        match rep_type {
            b"boolean" => Some(Self::Flag),
            b"int" | b"double" => Some(Self::Number),
            b"java.lang.String" | b"string" => Some(Self::Text),
            _ => None,
        }
    }

    fn example(self) -> Value {
        match self {
            Self::Flag => false.into(),
            Self::Number => 0.0.into(),
            Self::Text => "".into(),
        }
    }
}

/// The value between a line with `name` and a line with a mark, and what follows those three.
#[inline]
fn framed<'a>(name: &[u8], bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let past_line_end = |bytes: &'a [u8]| match bytes {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    };
    let rest = past_line_end(bytes.strip_prefix(name)?)?;
    let (value, rest) = rest.split_at(line_length(rest)?);
    let [_, b'0'..=b'2', rest @ ..] = rest else { return None };
    Some((value.strip_suffix(b"\r").unwrap_or(value), past_line_end(rest)?))
}

/// Most values end within eight bytes, which are searched as one word, with no branch to miss.
#[inline]
fn line_length(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(*bytes.first_chunk()?) ^ (ONES * u64::from(b'\n'));
    match word.wrapping_sub(ONES) & !word & (ONES << 7) {
        0 => memchr::memchr(b'\n', bytes),
        zero_bytes => Some(zero_bytes.trailing_zeros() as usize / 8),
    }
}

#[inline]
fn flag(value: &[u8]) -> Option<f64> {
    // `true` and `false` come in any order, so both take the same branches.
    let is_true = value.len() == 4;
    let word = if is_true { b"true" } else { b"alse" };
    match value {
        [digit @ (b'0' | b'1')] => Some(f64::from(digit - b'0')),
        _ => (value.last_chunk() == Some(word) && (value[0] == b'f') | is_true && value.len() < 6)
            .then_some(f64::from(u8::from(is_true))),
    }
}

/// NaN for one that is not finite.
#[inline]
fn number(value: &[u8]) -> Option<f64> {
    let is_negative = *value.first()? == b'-';
    let digits = &value[usize::from(is_negative)..];
    let add =
        |sum: i64, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
    if (1..=15).contains(&digits.len())
        && let Some(whole) = digits.iter().try_fold(0, add)
    {
        return Some(if is_negative { -whole } else { whole } as f64);
    }
    let number: f64 = std::str::from_utf8(value).ok()?.parse().ok()?;
    // Adding zero turns -0 into 0.
    Some(if number.is_finite() { number + 0.0 } else { f64::NAN })
}

fn unescape(escaped: &str) -> Option<String> {
    let (mut text, mut chars) = (String::new(), escaped.chars());
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()) {
            None => c,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(escaped) => escaped?,
        });
    }
    Some(text)
}
