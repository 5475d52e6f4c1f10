//! Dalvik bytecode, reduced to what moves values and control.

use nom::Parser;
use nom::bytes::complete::take;
use nom::number::complete::{le_u16, le_u32};

use super::lines;
use crate::bytes::{parse_at, sleb128, uleb128};

pub(crate) type Register = u16;

/// A method's code. An *address* counts its 16-bit units.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    /// The parameters are in this register and those after it.
    pub(crate) first_parameter: Register,
    units: &'a [[u8; 2]],
    try_count: u16,
    after_units: &'a [u8],
    debug_info: &'a [u8],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub(crate) address: u32,
    pub(crate) op: Op,
}

/// Strings, classes, fields and methods are rows of the dex file's tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Move {
        to: Register,
        from: Register,
    },
    /// Takes what the instruction before gave.
    Result {
        to: Register,
    },
    Int {
        to: Register,
        value: i32,
    },
    String {
        to: Register,
        string: u32,
    },
    Class {
        to: Register,
        class: u16,
    },
    New {
        to: Register,
        class: u16,
    },
    NewArray {
        to: Register,
    },
    FilledArray {
        elements: Arguments,
    },
    Get {
        to: Register,
        field: u16,
    },
    Put {
        from: Register,
        field: u16,
    },
    ArrayGet {
        to: Register,
        array: Register,
        index: Register,
    },
    ArrayPut {
        from: Register,
        array: Register,
        index: Register,
    },
    /// Arithmetic, a conversion, or any other value that is not followed.
    Compute {
        to: Register,
        from: [Option<Register>; 2],
    },
    Call {
        method: u16,
        is_static: bool,
        is_virtual: bool,
        arguments: Arguments,
    },
    Return {
        from: Option<Register>,
    },
    Throw,
    Goto {
        target: u32,
    },
    /// With no `right`, the comparison is with zero.
    If {
        left: Register,
        right: Option<Register>,
        comparison: Comparison,
        target: u32,
    },
    Switch {
        on: Register,
        table: u32,
    },
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Order,
}

/// The registers of a call, by *slot*: the receiver has one, and a `long` or a `double` two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Arguments {
    Listed { count: u8, registers: [u8; 5] },
    Range { count: u8, first: Register },
}

impl Arguments {
    pub(crate) fn get(self, slot: usize) -> Option<Register> {
        match self {
            _ if slot >= self.len() => None,
            Self::Listed { registers, .. } => registers.get(slot).copied().map(Into::into),
            Self::Range { first, .. } => first.checked_add(slot as u16),
        }
    }

    pub(crate) fn len(self) -> usize {
        let (Self::Listed { count, .. } | Self::Range { count, .. }) = self;
        count.into()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Register> {
        (0..).map_while(move |slot| self.get(slot))
    }
}

impl Op {
    pub(crate) fn writes(self) -> Option<Register> {
        match self {
            Self::Move { to, .. }
            | Self::Result { to }
            | Self::Int { to, .. }
            | Self::String { to, .. }
            | Self::Class { to, .. }
            | Self::New { to, .. }
            | Self::NewArray { to }
            | Self::Get { to, .. }
            | Self::ArrayGet { to, .. }
            | Self::Compute { to, .. } => Some(to),
            _ => None,
        }
    }
}

impl<'a> Code<'a> {
    pub(super) fn parse(file: &'a [u8], offset: usize) -> Option<Self> {
        let header = (le_u16, le_u16, le_u16, le_u16, le_u32, le_u32);
        let (registers, parameters, _, try_count, debug_info, length) =
            parse_at(file, offset, header)?;
        let (units, after_units) =
            file[offset + 16..].split_at_checked((length as usize).checked_mul(2)?)?;
        Some(Self {
            first_parameter: registers.checked_sub(parameters)?,
            units: units.as_chunks().0,
            try_count,
            after_units,
            debug_info: file.get(debug_info as usize..).filter(|_| debug_info != 0).unwrap_or(&[]),
        })
    }

    pub(crate) fn len(self) -> usize {
        self.units.len()
    }

    /// Each address at which a line starts, with that line.
    pub(crate) fn lines(self) -> Vec<(u32, u32)> {
        lines::parse(self.debug_info, self.units.len() as u32)
    }

    pub(crate) fn instructions(self) -> impl Iterator<Item = Instruction> {
        let mut next = 0u32;
        std::iter::from_fn(move || {
            let address = next;
            next = address.checked_add(self.width(address)?)?;
            Some(Instruction { address, op: self.decode(address) })
        })
    }

    /// Each value of the switch at `address`, with the address that it leads to.
    pub(crate) fn cases(self, address: u32, table: u32) -> impl Iterator<Item = (i32, u32)> {
        let is_packed = self.unit(table) == 0x0100;
        let is_table = is_packed || self.unit(table) == 0x0200;
        let count = if is_table { u32::from(self.unit(table + 1)) } else { 0 };
        (0..count.min(self.units.len() as u32 / 2)).map(move |case| {
            let word = |number: u32| self.word(table + 2 + 2 * number);
            let (value, jump) = if is_packed {
                (word(0).wrapping_add(case), word(1 + case))
            } else {
                (word(case), word(count + case))
            };
            (value.cast_signed(), address.wrapping_add(jump))
        })
    }

    /// The address at which each `try` starts, with that of each of its first handlers.
    pub(crate) fn catches(self) -> Vec<(u32, u32)> {
        const MAX_HANDLERS: u32 = 8;
        let padding = self.units.len() % 2 * 2;
        let lists = padding + 8 * usize::from(self.try_count);
        let handlers = |number: usize, found: &mut Vec<_>| {
            let item = (le_u32, take(2usize), le_u16);
            let (start, _, list) = parse_at(self.after_units, padding + 8 * number, item)?;
            let input = self.after_units.get(lists + usize::from(list)..)?;
            let (mut input, count) = sleb128(input).ok()?;
            for _ in 0..count.unsigned_abs().min(MAX_HANDLERS) {
                let (rest, (_, handler)) = (uleb128, uleb128).parse(input).ok()?;
                input = rest;
                found.push((start, handler));
            }
            if count <= 0 {
                found.push((start, uleb128(input).ok()?.1));
            }
            Some(())
        };
        let mut found = Vec::new();
        for number in 0..usize::from(self.try_count).min(self.units.len()) {
            handlers(number, &mut found);
        }
        found
    }

    fn unit(self, address: u32) -> u16 {
        self.units.get(address as usize).copied().map_or(0, u16::from_le_bytes)
    }

    fn word(self, address: u32) -> u32 {
        u32::from(self.unit(address)) | u32::from(self.unit(address + 1)) << 16
    }

    /// `None` at the end of the code.
    fn width(self, address: u32) -> Option<u32> {
        let [opcode, high] = *self.units.get(address as usize)?;
        let count = || u32::from(self.unit(address + 1));
        Some(match opcode {
            // The tables of switches and of arrays lie among the instructions.
            0x00 if high == 1 => 4 + 2 * count(),
            0x00 if high == 2 => 2 + 4 * count(),
            0x00 if high == 3 => 4 + count().checked_mul(self.word(address + 2))?.div_ceil(2),
            0x18 => 5,
            0xfa | 0xfb => 4,
            0x03 | 0x06 | 0x09 | 0x14 | 0x17 | 0x1b | 0x24..=0x26 | 0x2a..=0x2c => 3,
            0x6e..=0x72 | 0x74..=0x78 | 0xfc | 0xfd => 3,
            0x02 | 0x05 | 0x08 | 0x13 | 0x15 | 0x16 | 0x19 | 0x1a | 0x1c | 0x1f | 0x20 => 2,
            0x22 | 0x23 | 0x29 | 0x2d..=0x3d | 0x44..=0x6d | 0x90..=0xaf | 0xd0..=0xe2 => 2,
            0xfe | 0xff => 2,
            _ => 1,
        })
    }

    fn decode(self, address: u32) -> Op {
        let (first, second) = (self.unit(address), self.unit(address + 1));
        let opcode = first as u8;
        // The operands, under the names that the format's reference gives them.
        let (aa, a, b) = (first >> 8, first >> 8 & 0xf, first >> 12);
        let (bb, cc) = (second & 0xff, second >> 8);
        let wide = || self.word(address + 1);
        let jump = |by: i32| address.wrapping_add_signed(by);
        let near = || jump(second.cast_signed().into());
        // Far enough inside `u32` for the table's own offsets to be added.
        let table = || jump(wide().cast_signed()).min(u32::MAX / 2);
        let listed = || {
            let [low, high] = self.unit(address + 2).to_le_bytes();
            let registers = [low & 0xf, low >> 4, high & 0xf, high >> 4, a as u8];
            Arguments::Listed { count: b.min(5) as u8, registers }
        };
        let range = || Arguments::Range { count: aa as u8, first: self.unit(address + 2) };
        let call = |kind: u8, arguments| {
            let is_virtual = matches!(kind, 0 | 4);
            Op::Call { method: second, is_static: kind == 3, is_virtual, arguments }
        };
        let branch = |left, right, kind: u8| {
            let comparison = match kind {
                0 => Comparison::Equal,
                1 => Comparison::Unequal,
                _ => Comparison::Order,
            };
            Op::If { left, right, comparison, target: near() }
        };
        match opcode {
            0x01 | 0x04 | 0x07 => Op::Move { to: a, from: b },
            0x02 | 0x05 | 0x08 => Op::Move { to: aa, from: second },
            0x03 | 0x06 | 0x09 => Op::Move { to: second, from: self.unit(address + 2) },
            0x0a..=0x0c => Op::Result { to: aa },
            0x0d | 0x16..=0x19 | 0xfe | 0xff => Op::Compute { to: aa, from: [None, None] },
            0x0e => Op::Return { from: None },
            0x0f..=0x11 => Op::Return { from: Some(aa) },
            0x12 => Op::Int { to: a, value: (first.cast_signed() >> 12).into() },
            0x13 => Op::Int { to: aa, value: second.cast_signed().into() },
            0x14 => Op::Int { to: aa, value: wide().cast_signed() },
            0x15 => Op::Int { to: aa, value: i32::from(second.cast_signed()) << 16 },
            0x1a => Op::String { to: aa, string: second.into() },
            0x1b => Op::String { to: aa, string: wide() },
            0x1c => Op::Class { to: aa, class: second },
            0x20 | 0x21 | 0x7b..=0x8f | 0xd0..=0xd7 => Op::Compute { to: a, from: [Some(b), None] },
            0x22 => Op::New { to: aa, class: second },
            0x23 => Op::NewArray { to: a },
            0x24 => Op::FilledArray { elements: listed() },
            0x25 => Op::FilledArray { elements: range() },
            0x27 => Op::Throw,
            0x28 => Op::Goto { target: jump((first.cast_signed() >> 8).into()) },
            0x29 => Op::Goto { target: near() },
            0x2a => Op::Goto { target: jump(wide().cast_signed()) },
            0x2b | 0x2c => Op::Switch { on: aa, table: table() },
            0x2d..=0x31 | 0x90..=0xaf => Op::Compute { to: aa, from: [Some(bb), Some(cc)] },
            0x32..=0x37 => branch(a, Some(b), opcode - 0x32),
            0x38..=0x3d => branch(aa, None, opcode - 0x38),
            0x44..=0x4a => Op::ArrayGet { to: aa, array: bb, index: cc },
            0x4b..=0x51 => Op::ArrayPut { from: aa, array: bb, index: cc },
            0x52..=0x58 => Op::Get { to: a, field: second },
            0x59..=0x5f => Op::Put { from: a, field: second },
            0x60..=0x66 => Op::Get { to: aa, field: second },
            0x67..=0x6d => Op::Put { from: aa, field: second },
            0x6e..=0x72 => call(opcode - 0x6e, listed()),
            0x74..=0x78 => call(opcode - 0x74, range()),
            0xb0..=0xcf => Op::Compute { to: a, from: [Some(a), Some(b)] },
            0xd8..=0xe2 => Op::Compute { to: aa, from: [Some(bb), None] },
            _ => Op::Other,
        }
    }
}
