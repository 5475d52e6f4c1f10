//! The numbers that dex files and resource files are made of.

use nom::number::complete::u8 as byte;
use nom::{IResult, Parser};

pub(crate) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// Runs a parser at an offset that the file gave, and that may lie outside it.
pub(crate) fn parse_at<'a, T>(
    bytes: &'a [u8],
    offset: usize,
    mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> Option<T> {
    parser.parse(bytes.get(offset..)?).ok().map(|(_, value)| value)
}

pub(crate) fn uleb128(input: &[u8]) -> Parsed<'_, u32> {
    leb128(input).map(|(rest, (value, _))| (rest, value))
}

pub(crate) fn sleb128(input: &[u8]) -> Parsed<'_, i32> {
    let (rest, (value, bits)) = leb128(input)?;
    let unused = 32 - bits.min(32);
    Ok((rest, (value << unused).cast_signed() >> unused))
}

/// The value, and how many bits it was written with.
fn leb128(mut input: &[u8]) -> Parsed<'_, (u32, u32)> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let (rest, part) = byte(input)?;
        input = rest;
        value |= u32::from(part & 0x7f) << shift;
        if part & 0x80 == 0 {
            return Ok((input, (value, shift + 7)));
        }
    }
    Err(nom::Err::Error(()))
}

/// An allowance of bytes or steps. Offsets let a small file name the same large item many times,
/// so work is counted where it is done.
#[derive(Debug)]
pub(crate) struct Budget(std::cell::Cell<usize>);

impl Budget {
    pub(crate) fn new(amount: usize) -> Self {
        Self(amount.into())
    }

    /// Whether there was that much left.
    pub(crate) fn spend(&self, amount: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(amount));
        !self.is_spent()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub(crate) fn reset(&self, amount: usize) {
        self.0.set(amount);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leb128_follows_the_examples_of_the_dex_format() {
        for (bytes, unsigned, signed) in
            [(&[0][..], 0, 0), (&[1], 1, 1), (&[0x7f], 127, -1), (&[0x80, 0x7f], 16256, -128)]
        {
            assert_eq!(parse_at(bytes, 0, (uleb128,)), Some((unsigned,)));
            assert_eq!(parse_at(bytes, 0, (sleb128,)), Some((signed,)));
        }
        assert_eq!(parse_at(&[0x80; 6], 0, uleb128), None);
    }
}
