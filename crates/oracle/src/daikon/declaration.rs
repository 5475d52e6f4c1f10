//! What a program point is said to hold, in either version of the format.

use std::io::BufRead;

use super::lines::{Lines, brief, text};
use super::literal::{OVERHEAD, Scalar, Shape};
use crate::Error;

const MAX_VARIABLES: usize = 10_000;

#[derive(Debug)]
pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) variables: Vec<Variable>,
    /// The point of its object or class, for which its samples count too.
    pub(super) parent: Option<String>,
    /// About how much memory it takes.
    pub(super) bytes: usize,
}

#[derive(Debug, Default)]
pub(super) struct Variable {
    pub(super) name: String,
    /// A variable of a type that is not known is passed over.
    pub(super) shape: Option<Shape>,
    is_typed: bool,
    /// Samples lack a constant.
    pub(super) constant: Option<Box<[u8]>>,
    /// Variables with different numbers are never compared. An array's size has the second.
    pub(super) comparability: [Option<i32>; 2],
    /// What the parent point calls it, where that differs.
    pub(super) alias: Option<String>,
}

/// A name as it is meant. Version 2 writes a space as `\_`, though not every tool does in samples.
pub(super) fn unescaped(name: &[u8]) -> String {
    let name = text(name.trim_ascii());
    if name.contains('\\') { name.replace("\\_", " ").replace("\\\\", "\\") } else { name }
}

impl Declaration {
    /// Reads the lines below `ppt`. It stops short once it takes over `room` bytes.
    pub(super) fn version_2(
        name: String,
        lines: &mut Lines<impl BufRead>,
        room: usize,
    ) -> Result<Self, Error> {
        let mut point = Self::named(name);
        let mut relation = Vec::new();
        while point.bytes <= room && lines.advance()? && !lines.line().trim_ascii().is_empty() {
            let line = lines.line().trim_ascii();
            let Some(gap) = line.iter().position(|byte| b" \t".contains(byte)) else { continue };
            let rest = line[gap..].trim_ascii();
            let words = || rest.split(|&byte| byte == b' ').collect::<Vec<_>>();
            match (&line[..gap], point.variables.last_mut()) {
                (b"variable", _) => point.add(unescaped(rest), lines)?,
                (b"rep-type", Some(last)) => last.set_type(rest),
                (b"constant", Some(last)) => last.constant = Some(rest.into()),
                (b"comparability", Some(last)) => last.comparability = comparability(rest),
                (b"parent", None) => {
                    if let [b"parent", parent, id] = words()[..] {
                        (point.parent, relation) = (Some(unescaped(parent)), id.to_vec());
                    }
                }
                (b"parent", Some(last)) => {
                    if let [_, id, alias] = words()[..]
                        && id == relation
                    {
                        last.alias = Some(unescaped(alias));
                    }
                }
                _ => continue,
            }
            point.bytes += 2 * rest.len();
        }
        match point.variables.iter().find(|it| !it.is_typed && point.bytes <= room) {
            Some(Variable { name, .. }) => {
                Err(lines.error(format!("the variable {} has no rep-type", brief(name.as_bytes()))))
            }
            None => Ok(point),
        }
    }

    /// Reads the lines below `DECLARE`: the point's name, and four for each variable.
    pub(super) fn version_1(lines: &mut Lines<impl BufRead>, room: usize) -> Result<Self, Error> {
        let next = |lines: &mut Lines<_>, wanted: &str| {
            let is_there = lines.advance()? && !lines.line().trim_ascii().is_empty();
            if is_there { Ok(()) } else { Err(lines.error(format!("expected {wanted}"))) }
        };
        next(lines, "the name of a program point after DECLARE")?;
        let mut point = Self::named(unescaped(lines.line()));
        while point.bytes <= room && lines.advance()? && !lines.line().trim_ascii().is_empty() {
            point.add(unescaped(lines.line()), lines)?;
            let Some(variable) = point.variables.last_mut() else { break };
            next(lines, "the variable's declared type")?;
            next(lines, "the variable's representation type")?;
            let mut parts = lines.line().splitn(2, |&byte| byte == b'=').map(<[u8]>::trim_ascii);
            variable.set_type(parts.next().unwrap_or_default());
            variable.constant = parts.next().map(Into::into);
            point.bytes += lines.line().len();
            next(lines, "the variable's comparability")?;
            variable.comparability = comparability(lines.line());
        }
        // This version has no parents; the names tell.
        let method = point.name.split(['(', ':']).next().unwrap_or_default();
        let has_object = point.variables.iter().any(|variable| variable.name == "this");
        point.parent = match (point.name.strip_suffix(":::OBJECT"), method.rsplit_once('.')) {
            (Some(class), _) => Some(format!("{class}:::CLASS")),
            _ if point.name.ends_with(":::CLASS") => None,
            (_, Some((class, _))) if has_object => Some(format!("{class}:::OBJECT")),
            (_, method) => method.map(|(class, _)| format!("{class}:::CLASS")),
        };
        Ok(point)
    }

    fn named(name: String) -> Self {
        Self { bytes: 2 * (OVERHEAD + name.len()), name, variables: Vec::new(), parent: None }
    }

    fn add(&mut self, name: String, lines: &Lines<impl BufRead>) -> Result<(), Error> {
        if self.variables.len() == MAX_VARIABLES {
            return Err(lines.error("more than the limit of 10,000 variables at one point"));
        }
        self.bytes += OVERHEAD + 2 * name.len();
        self.variables.push(Variable { name, ..Variable::default() });
        Ok(())
    }
}

impl Variable {
    fn set_type(&mut self, rep_type: &[u8]) {
        let element = rep_type.strip_suffix(b"[]");
        let scalar = match element.unwrap_or(rep_type) {
            b"boolean" => Some(Scalar::Flag),
            b"int" | b"double" => Some(Scalar::Number),
            b"hashcode" | b"address" | b"pointer" => Some(Scalar::Address),
            b"java.lang.String" | b"string" | b"String" => Some(Scalar::Text),
            _ => None,
        };
        self.shape = scalar.map(|scalar| Shape { scalar, is_array: element.is_some() });
        self.is_typed = true;
    }
}

/// `3`, or `3[5]` for an array. A negative number is comparable to all.
fn comparability(given: &[u8]) -> [Option<i32>; 2] {
    let mut numbers = given.split(|byte| b"[]".contains(byte));
    [(); 2].map(|()| {
        let number = std::str::from_utf8(numbers.next()?).ok()?.trim().parse().ok();
        number.filter(|&number| number >= 0)
    })
}
