//! A method's line table.

use nom::number::complete::u8 as byte;

use crate::bytes::{Parsed, sleb128, uleb128};

const FIRST_SPECIAL: u8 = 0x0a;

/// Each address below `end` at which a line starts, with that line. Damage ends the table.
pub(super) fn parse(input: &[u8], end: u32) -> Vec<(u32, u32)> {
    let mut lines = Vec::new();
    // No table needs more, so many methods cannot be made to share an endless one.
    let input = &input[..input.len().min(2048 + 64 * end as usize)];
    let _ = run(input, end, &mut lines);
    lines
}

fn run<'a>(input: &'a [u8], end: u32, lines: &mut Vec<(u32, u32)>) -> Parsed<'a, ()> {
    let skip = |input, count| (0..count).try_fold(input, |input, _| Ok(uleb128(input)?.0));
    let (input, mut line) = uleb128(input)?;
    let (input, parameter_names) = uleb128(input)?;
    let mut input = skip(input, parameter_names)?;
    let mut address = 0u32;
    loop {
        let (rest, opcode) = byte(input)?;
        input = match opcode {
            0x00 => return Ok((rest, ())),
            0x01 => {
                let (rest, step) = uleb128(rest)?;
                address = address.saturating_add(step);
                rest
            }
            0x02 => {
                let (rest, step) = sleb128(rest)?;
                line = line.wrapping_add_signed(step);
                rest
            }
            // Local variables, the prologue and the source file.
            0x03 => skip(rest, 3)?,
            0x04 => skip(rest, 4)?,
            0x05 | 0x06 | 0x09 => skip(rest, 1)?,
            0x07 | 0x08 => rest,
            _ => {
                let steps = opcode - FIRST_SPECIAL;
                line = line.wrapping_add_signed(i32::from(steps % 15) - 4);
                address = address.saturating_add((steps / 15).into());
                // R8 shares one long table between methods of any length.
                if address >= end {
                    return Ok((rest, ()));
                }
                lines.push((address, line));
                rest
            }
        };
    }
}
