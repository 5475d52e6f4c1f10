//! Compiled resources: the table, binary XML, and the chunks and string pools of both.

mod table;
mod xml;

use nom::Parser;
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32, u8 as byte};

pub(crate) use self::table::Table;
pub(crate) use self::xml::{Attribute, Document, Element};
use crate::bytes::{Parsed, parse_at};

const STRING_POOL: u16 = 0x0001;
/// A longer string is no label, name or key, and is cut.
const MAX_STRING_UNITS: usize = 512;

/// The number of a resource, as in `R.id.save`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ResourceId(pub(crate) u32);

impl ResourceId {
    /// `android.R.id.home`, the arrow in an action bar.
    pub(crate) const HOME: Self = Self(0x0102_002c);
    /// `android.R.id.list`.
    pub(crate) const LIST: Self = Self(0x0102_000a);

    /// The resource that a constant in code may stand for.
    pub(crate) fn of(constant: i32) -> Option<Self> {
        let id = constant.cast_unsigned();
        (id >> 24 != 0 && id >> 24 != 0xff && id >> 16 & 0xff != 0).then_some(Self(id))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Reference(ResourceId),
    Text(String),
    Number(u32),
}

impl Value {
    fn new(kind: u8, data: u32, strings: &Pool<'_>) -> Option<Self> {
        match kind {
            0x01 | 0x07 if data != 0 => Some(Self::Reference(ResourceId(data))),
            0x03 => strings.get(data).map(Self::Text),
            0x10..=0x12 => Some(Self::Number(data)),
            _ => None,
        }
    }
}

/// A typed value's kind and data.
fn typed_value(input: &[u8]) -> Parsed<'_, (u8, u32)> {
    (le_u16, byte, byte, le_u32).map(|(_, _, kind, data)| (kind, data)).parse(input)
}

#[derive(Clone, Copy)]
struct Chunk<'a> {
    kind: u16,
    /// Where it starts in its file.
    start: usize,
    header_length: usize,
    /// With the header.
    bytes: &'a [u8],
}

impl<'a> Chunk<'a> {
    fn at(file: &'a [u8], start: usize) -> Option<Self> {
        let (kind, header_length, length) = parse_at(file, start, (le_u16, le_u16, le_u32))?;
        let bytes = file[start..].get(..length as usize)?;
        let header_length = usize::from(header_length);
        (8..=bytes.len()).contains(&header_length).then_some(Self {
            kind,
            start,
            header_length,
            bytes,
        })
    }

    /// The chunks after its header, up to the first that is damaged.
    fn children(self) -> impl Iterator<Item = Self> {
        let after = move |chunk: &Self| Self::at(self.bytes, chunk.start + chunk.bytes.len());
        std::iter::successors(Self::at(self.bytes, self.header_length), after)
            .map(move |child| Self { start: self.start + child.start, ..child })
    }

    /// Whether its children fill it.
    fn is_whole(self) -> bool {
        self.children().map(|child| child.bytes.len()).sum::<usize>() == self.body().len()
    }

    fn body(self) -> &'a [u8] {
        &self.bytes[self.header_length..]
    }
}

#[derive(Clone, Copy, Default)]
struct Pool<'a> {
    offsets: &'a [u8],
    strings: &'a [u8],
    is_utf8: bool,
}

impl<'a> Pool<'a> {
    fn new(chunk: Chunk<'a>) -> Option<Self> {
        let (count, _, flags, start) = parse_at(chunk.bytes, 8, (le_u32, le_u32, le_u32, le_u32))?;
        (chunk.kind == STRING_POOL).then_some(Self {
            offsets: chunk.body().get(..(count as usize).checked_mul(4)?)?,
            strings: chunk.bytes.get(start as usize..)?,
            is_utf8: flags & 0x100 != 0,
        })
    }

    fn get(&self, number: u32) -> Option<String> {
        let offset = parse_at(self.offsets, (number as usize).checked_mul(4)?, le_u32)? as usize;
        if self.is_utf8 {
            // The length comes in characters and then in bytes.
            let (_, bytes) = parse_at(self.strings, offset, (length8, length_data(length8)))?;
            return Some(
                String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_STRING_UNITS)]).into(),
            );
        }
        let bytes = parse_at(self.strings, offset, length_data(length16.map(|units| units * 2)))?;
        let units = bytes.as_chunks().0.iter().take(MAX_STRING_UNITS).copied();
        Some(String::from_utf16_lossy(&units.map(u16::from_le_bytes).collect::<Vec<_>>()))
    }
}

/// The top bit says that a second part follows.
fn length8(input: &[u8]) -> Parsed<'_, u32> {
    match byte(input)? {
        (rest, short @ ..0x80) => Ok((rest, short.into())),
        (rest, high) => byte.map(|low| u32::from(high & 0x7f) << 8 | u32::from(low)).parse(rest),
    }
}

fn length16(input: &[u8]) -> Parsed<'_, u32> {
    match le_u16(input)? {
        (rest, short @ ..0x8000) => Ok((rest, short.into())),
        (rest, high) => {
            le_u16.map(|low| u32::from(high & 0x7fff) << 16 | u32::from(low)).parse(rest)
        }
    }
}
