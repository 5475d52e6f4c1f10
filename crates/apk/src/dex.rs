//! One dex file: its tables of names, and its classes.
//!
//! Nothing is decoded before it is asked for, and no count in the file sets aside memory.

mod instructions;
mod lines;

use std::borrow::Cow;

use nom::Parser;
use nom::bytes::complete::{tag, take, take_till};
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32, u8 as byte};
use nom::sequence::preceded;

pub(crate) use self::instructions::{Arguments, Code, Comparison, Instruction, Op, Register};
use crate::bytes::{Budget, Parsed, parse_at, uleb128};
use crate::error::Damage;

const LITTLE_ENDIAN: u32 = 0x1234_5678;
/// The JVM's limit on a name.
const MAX_NAME_BYTES: usize = 65_535;
const MAX_LITERAL_BYTES: usize = 256;
const STATIC: u32 = 0x8;

pub(crate) struct Dex {
    bytes: Vec<u8>,
    strings: Table,
    types: Table,
    prototypes: Table,
    fields: Table,
    methods: Table,
    classes: Table,
}

/// Rows of one size, all inside the file.
#[derive(Clone, Copy)]
struct Table {
    start: usize,
    count: u32,
    row_bytes: usize,
}

/// A field or a method as code names it. Each part is a row of another table.
pub(crate) struct Member {
    pub(crate) class: u16,
    /// A field's type, or a method's prototype.
    pub(crate) shape: u16,
    pub(crate) name: u32,
}

pub(crate) struct ClassDefinition {
    pub(crate) class: u32,
    pub(crate) parent: u32,
    pub(crate) interfaces: Vec<u16>,
    /// Each with its value, if it is a static `int` or `String` that has one.
    pub(crate) fields: Vec<(u32, Option<Constant>)>,
    pub(crate) methods: Vec<MethodDefinition>,
}

#[derive(Clone, Copy)]
pub(crate) enum Constant {
    Int(i32),
    String(u32),
}

pub(crate) struct MethodDefinition {
    pub(crate) method: u32,
    pub(crate) is_static: bool,
    /// The offset of its code, or 0.
    pub(crate) code: u32,
}

impl Dex {
    pub(crate) fn parse(bytes: Vec<u8>) -> Result<Self, Damage> {
        let start = (tag(&b"dex\n"[..]), take(28usize));
        let (length, _, order) = parse_at(&bytes, 0, preceded(start, (le_u32, le_u32, le_u32)))
            .ok_or("it is not a dex file")?;
        if order != LITTLE_ENDIAN {
            return Err("it is not a little-endian dex file");
        }
        if length as usize > bytes.len() {
            return Err("it is shorter than its header says");
        }
        let table = |number: usize, row_bytes: usize| {
            let (count, start) = parse_at(&bytes, 56 + 8 * number, (le_u32, le_u32))
                .ok_or("its header is cut short")?;
            let end = u64::from(start) + u64::from(count) * row_bytes as u64;
            if end > bytes.len() as u64 {
                return Err("its header gives a table more rows than the file holds");
            }
            // Code has 16 bits for the number of anything but a string.
            if number > 0 && count > 1 << 16 {
                return Err("its header gives a table more than 65,536 rows");
            }
            Ok(Table { start: start as usize, count, row_bytes })
        };
        Ok(Self {
            strings: table(0, 4)?,
            types: table(1, 4)?,
            prototypes: table(2, 12)?,
            fields: table(3, 8)?,
            methods: table(4, 8)?,
            classes: table(5, 32)?,
            bytes,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn string(&self, number: u32) -> Option<Cow<'_, str>> {
        self.string_up_to(number, MAX_NAME_BYTES)
    }

    /// A string that is short enough to be a label, a key or the name of a class.
    pub(crate) fn short_string(&self, number: u32) -> Option<Cow<'_, str>> {
        self.string_up_to(number, MAX_LITERAL_BYTES)
    }

    /// Each type's descriptor, as in `Lorg/example/Bill;`.
    pub(crate) fn types(&self) -> impl Iterator<Item = Option<Cow<'_, str>>> {
        (0..self.types.count).map(|number| self.descriptor(number))
    }

    /// Each prototype's return type and parameter types.
    pub(crate) fn prototypes(&self) -> impl Iterator<Item = Option<(u32, Vec<u16>)>> {
        (0..self.prototypes.count).map(|number| self.prototype(number))
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Member> {
        (0..self.fields.count).filter_map(|number| self.row(self.fields, number, member))
    }

    pub(crate) fn methods(&self) -> impl Iterator<Item = Member> {
        (0..self.methods.count).filter_map(|number| self.row(self.methods, number, member))
    }

    /// A method's signature, as in `(ILjava/lang/String;)V`.
    pub(crate) fn signature(&self, method: u32) -> Option<String> {
        let prototype = self.row(self.methods, method, member)?.shape;
        let (returns, parameters) = self.prototype(prototype.into())?;
        let parameters = parameters.into_iter().map(|it| self.descriptor(it.into()));
        let parameters: String = parameters.collect::<Option<_>>()?;
        Some(format!("({parameters}){}", self.descriptor(returns)?))
    }

    /// `None` stands for a class that is damaged.
    pub(crate) fn classes(&self, budget: &Budget) -> impl Iterator<Item = Option<ClassDefinition>> {
        (0..self.classes.count).map(|number| self.class(number, budget))
    }

    pub(crate) fn code(&self, offset: u32) -> Option<Code<'_>> {
        Code::parse(&self.bytes, offset as usize)
    }

    /// The descriptor of a method's class, and its name.
    pub(crate) fn method_name(&self, method: u32) -> Option<(Cow<'_, str>, Cow<'_, str>)> {
        let member = self.row(self.methods, method, member)?;
        self.descriptor(member.class.into()).zip(self.string(member.name))
    }

    fn string_up_to(&self, number: u32, limit: usize) -> Option<Cow<'_, str>> {
        let start = self.row(self.strings, number, le_u32)? as usize;
        let rest = self.bytes.get(start..)?;
        let ended = (uleb128, take_till(|byte| byte == 0), byte);
        parse_at(&rest[..rest.len().min(limit)], 0, ended).map(|(_, text, _)| modified_utf8(text))
    }

    fn descriptor(&self, number: u32) -> Option<Cow<'_, str>> {
        self.string(self.row(self.types, number, le_u32)?)
    }

    fn prototype(&self, number: u32) -> Option<(u32, Vec<u16>)> {
        let (_, returns, list) = self.row(self.prototypes, number, (le_u32, le_u32, le_u32))?;
        Some((returns, self.type_list(list)?))
    }

    fn class(&self, number: u32, budget: &Budget) -> Option<ClassDefinition> {
        let row = (le_u32, le_u32, le_u32, le_u32, take(8usize), le_u32, le_u32);
        let (class, _, parent, interfaces, _, members, values) =
            self.row(self.classes, number, row)?;
        let interfaces = self.type_list(interfaces)?;
        let mut definition =
            ClassDefinition { class, parent, interfaces, fields: Vec::new(), methods: Vec::new() };
        if members != 0 {
            let input = self.bytes.get(members as usize..)?;
            class_members(input, &mut definition, budget).ok()?;
        }
        if values != 0 {
            // Without its constants a class is still of use.
            let _ = static_values(self.bytes.get(values as usize..)?, &mut definition.fields);
        }
        Some(definition)
    }

    /// The JVM allows 255 parameters, and no class has as many interfaces.
    fn type_list(&self, offset: u32) -> Option<Vec<u16>> {
        if offset == 0 {
            return Some(Vec::new());
        }
        let length = le_u32.map_opt(|count| (count <= 255).then_some(count.saturating_mul(2)));
        let list = parse_at(&self.bytes, offset as usize, length_data(length))?;
        Some(list.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
    }

    fn row<'a, T>(
        &'a self,
        table: Table,
        number: u32,
        parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    ) -> Option<T> {
        if number >= table.count {
            return None;
        }
        parse_at(&self.bytes, table.start + number as usize * table.row_bytes, parser)
    }
}

fn member(input: &[u8]) -> Parsed<'_, Member> {
    (le_u16, le_u16, le_u32).map(|(class, shape, name)| Member { class, shape, name }).parse(input)
}

/// Four lists, in each of which a member's number is the difference from the one before.
fn class_members<'a>(
    input: &'a [u8],
    class: &mut ClassDefinition,
    budget: &Budget,
) -> Parsed<'a, ()> {
    let (mut input, counts) = (uleb128, uleb128, uleb128, uleb128).parse(input)?;
    let counts: [u32; 4] = counts.into();
    for (list, count) in counts.into_iter().enumerate() {
        let mut number = 0u32;
        for _ in 0..count {
            let (rest, (step, flags)) = (uleb128, uleb128).parse(input)?;
            input = rest;
            number = number.saturating_add(step);
            if !budget.spend(8) {
                return Err(nom::Err::Error(()));
            }
            if list < 2 {
                class.fields.push((number, None));
                continue;
            }
            let (rest, code) = uleb128(input)?;
            input = rest;
            let is_static = flags & STATIC != 0;
            class.methods.push(MethodDefinition { method: number, is_static, code });
        }
    }
    Ok((input, ()))
}

/// The values of the first static fields, in their order.
fn static_values<'a>(input: &'a [u8], fields: &mut [(u32, Option<Constant>)]) -> Parsed<'a, ()> {
    let (mut input, count) = uleb128(input)?;
    for (_, constant) in fields.iter_mut().take(count as usize) {
        let (rest, head) = byte(input)?;
        let length = match head & 0x1f {
            // An array or an annotation, which no compiler puts here.
            0x1c | 0x1d => break,
            // Null or a boolean.
            0x1e | 0x1f => 0,
            _ => usize::from(head >> 5) + 1,
        };
        let (rest, bytes) = take(length).parse(rest)?;
        input = rest;
        let value = bytes.iter().rfold(0u32, |value, &byte| value << 8 | u32::from(byte));
        let unused = 32 - 8 * length.clamp(1, 4);
        *constant = match head & 0x1f {
            0x04 => Some(Constant::Int((value << unused).cast_signed() >> unused)),
            0x17 => Some(Constant::String(value)),
            _ => None,
        };
    }
    Ok((input, ()))
}

/// Java's UTF-8 writes a zero in two bytes, and each half of a surrogate pair in three.
fn modified_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let characters = bytes.chunk_by(|_, next| next & 0xc0 == 0x80);
    let units = characters.map(|character| {
        let mask = [0x7f, 0x1f, 0x0f][character.len().min(3) - 1];
        let first = u16::from(character[0] & mask);
        character[1..].iter().fold(first, |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    });
    String::from_utf16_lossy(&units.collect::<Vec<_>>()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surrogate_pairs_and_zeros_are_decoded() {
        assert_eq!(modified_utf8(b"a\xc0\x80\xed\xa0\xbd\xed\xb8\x80\xc3\xa9"), "a\0😀é");
    }
}
