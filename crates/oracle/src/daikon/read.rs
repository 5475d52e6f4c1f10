use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::Error;
use crate::engine::{Table, Value};

/// The most bytes that a trace may have.
pub const MAX_BYTES: u64 = 2 << 30;

/// The scalar variables of each program point in a trace, which must begin with its declarations.
///
/// Arrays and hash codes are passed over. `nonsensical` and `null` are missing values.
pub fn read(trace: &[u8]) -> Result<Vec<(String, Table)>, Error> {
    if trace.len() as u64 > MAX_BYTES {
        return Err(reenact_files::Error::TooLarge { limit: MAX_BYTES }.into());
    }
    let text = reenact_files::decode(trace)?;
    let mut lines = Lines { rest: &text, number: 0 };
    let (mut points, mut places) = (Vec::<Point<'_>>::new(), FxHashMap::default());
    while let Some(line) = lines.next() {
        let word = line.split(' ').next().unwrap_or_default();
        if let Some(&place) = places.get(line) {
            let point: &mut Point<'_> = &mut points[place];
            point.read_sample(&mut lines)?;
        } else if let Some(name) = line.strip_prefix("ppt ").map(str::trim) {
            let point = Point::declared(name, &mut lines)?;
            if *places.entry(name).or_insert(points.len()) == points.len() {
                points.push(point);
            }
        } else if line == "DECLARE" {
            return Err(lines.error("version 1 declarations are not read; expected version 2.0"));
        } else if !is_aside(word) {
            let line: String = line.chars().take(80).collect();
            return Err(lines.error(format!("expected a declared program point, found {line:?}")));
        }
    }
    if points.iter().all(|point| point.table.is_empty()) {
        return Err(lines.error("the trace has no samples"));
    }
    let name = |name: &str| name.replace("\\_", " ").replace("\\\\", "\\");
    Ok(points.into_iter().map(|point| (name(point.name), point.table)).collect())
}

fn is_aside(word: &str) -> bool {
    let headers = ["", "decl-version", "var-comparability", "input-language"];
    headers.contains(&word) || word.starts_with('#') || word.starts_with("//")
}

struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    fn next(&mut self) -> Option<&'a str> {
        if self.rest.is_empty() {
            return None;
        }
        // Lines are a few bytes long, too short for a vectorised search to pay.
        let end = self.rest.bytes().position(|byte| byte == b'\n').unwrap_or(self.rest.len());
        let line = &self.rest[..end];
        (self.rest, self.number) = (self.rest.get(end + 1..).unwrap_or_default(), self.number + 1);
        Some(line.strip_suffix('\r').unwrap_or(line))
    }

    /// Passes over the next line if it is this one.
    fn skip(&mut self, line: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(line) else { return false };
        let rest = rest.strip_prefix('\n').or_else(|| rest.strip_prefix("\r\n"));
        rest.map(|rest| (self.rest, self.number) = (rest, self.number + 1)).is_some()
    }

    fn error(&self, problem: impl Into<String>) -> Error {
        Error::Trace { line: self.number.max(1), problem: problem.into() }
    }
}

struct Point<'a> {
    name: &'a str,
    /// In the order of a sample. One that is passed over has no column.
    variables: Vec<(&'a str, Option<(Scalar, usize)>)>,
    table: Table,
}

#[derive(Clone, Copy)]
enum Scalar {
    Flag,
    Number,
    Text,
}

impl<'a> Point<'a> {
    fn declared(name: &'a str, lines: &mut Lines<'a>) -> Result<Self, Error> {
        let mut point = Self { name, variables: Vec::new(), table: Table::new() };
        // Each with its type, unless it is a constant, which samples leave out.
        let mut declared: Vec<(&str, Option<&str>, bool)> = Vec::new();
        while let Some(line) = lines.next().map(str::trim).filter(|line| !line.is_empty()) {
            match (line.split_once([' ', '\t']), declared.last_mut()) {
                (Some(("variable", name)), _) => declared.push((name.trim(), None, false)),
                (Some(("rep-type", kind)), Some(last)) => last.1 = Some(kind.trim()),
                (Some(("constant", _)), Some(last)) => last.2 = true,
                _ => {}
            }
        }
        for (name, kind, _) in declared.into_iter().filter(|(_, _, constant)| !constant) {
            let scalar = match kind {
                Some("boolean") => Some((Scalar::Flag, Value::from(false))),
                Some("int" | "double") => Some((Scalar::Number, Value::from(0.0))),
                Some("java.lang.String" | "string") => Some((Scalar::Text, Value::from(""))),
                Some(_) => None,
                None => return Err(lines.error(format!("the variable {name} has no rep-type"))),
            };
            let column = scalar.map(|(scalar, like)| (scalar, point.table.add_column(name, &like)));
            point.variables.push((name, column));
        }
        Ok(point)
    }

    fn read_sample(&mut self, lines: &mut Lines<'_>) -> Result<(), Error> {
        if lines.skip("this_invocation_nonce") {
            lines.next();
        }
        self.table.begin_row(self.table.len() as u32);
        for &(name, column) in &self.variables {
            if !lines.skip(name) {
                lines.next();
                return Err(lines.error(format!("expected the variable {name}")));
            }
            let value = lines.next().ok_or_else(|| lines.error(format!("{name} has no value")))?;
            let wrong = |wanted| lines.error(format!("expected {wanted} for {name}"));
            match (column, value) {
                (None, _) | (_, "nonsensical" | "null") => {}
                (Some((Scalar::Flag, place)), "true" | "1") => {
                    self.table.set_at(place, &true.into())
                }
                (Some((Scalar::Flag, place)), "false" | "0") => {
                    self.table.set_at(place, &false.into())
                }
                (Some((Scalar::Flag, _)), _) => return Err(wrong("true or false")),
                (Some((Scalar::Number, place)), _) => {
                    let whole = value.parse::<i64>().map(|whole| whole as f64);
                    let number = whole.or_else(|_| value.parse()).map_err(|_| wrong("a number"))?;
                    self.table.set_at(place, &number.into());
                }
                (Some((Scalar::Text, place)), _) => {
                    let text = unquote(value).ok_or_else(|| wrong("a text in quotes"))?;
                    self.table.set_text(place, &text);
                }
            }
            if !lines.skip("1") && !matches!(lines.next(), Some("0" | "1" | "2")) {
                return Err(lines.error(format!("expected 0, 1 or 2 after the value of {name}")));
            }
        }
        Ok(())
    }
}

fn unquote(value: &str) -> Option<Cow<'_, str>> {
    let inner = value.strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains('\\') {
        return Some(inner.into());
    }
    let (mut text, mut chars) = (String::new(), inner.chars());
    while let Some(c) = chars.next() {
        text.push(match (c == '\\').then(|| chars.next()) {
            None => c,
            Some(Some('n')) => '\n',
            Some(Some('r')) => '\r',
            Some(Some('t')) => '\t',
            Some(escaped) => escaped?,
        });
    }
    Some(text.into())
}
