//! The packets of versions 4 and 5, as an earlier ART wrote them.

use nom::Parser;
use nom::combinator::cond;
use nom::multi::length_data;
use nom::number::streaming::{le_u8, le_u16, le_u32};

use super::calls::Calls;
use super::input::Input;
use super::packets::{self, Packet};
use super::{Stop, text};
use crate::format::packet;

/// Here the class's name starts where a later ART has the unused bits of a method's address.
pub(super) fn is_method(bytes: &[u8]) -> bool {
    matches!(bytes, [packet::METHOD, _, _, _, _, _, _, first, ..] if *first != 0)
}

pub(super) fn read(input: &mut Input, two_clocks: bool, calls: &mut Calls) -> Result<(), Stop> {
    loop {
        match input.peek(1)?.first() {
            Some(&packet::METHOD) => input.parse(|bytes| {
                let (rest, (_, index, fields)) =
                    (le_u8, le_u32, length_data(le_u16)).parse(bytes)?;
                calls.names.declare_method(u64::from(index) << 2, &String::from_utf8_lossy(fields));
                Ok((rest, ()))
            })?,
            Some(&packet::RECORDS) => block(input, two_clocks, calls)?,
            _ => {
                if let Packet::Summary =
                    input.parse(|bytes| packets::packet(bytes, &mut calls.names))?
                {
                    return text::read_section(input, &mut calls.names);
                }
            }
        }
    }
}

fn block(input: &mut Input, two_clocks: bool, calls: &mut Calls) -> Result<(), Stop> {
    let (_, thread, first, _, time_us, records) = input.parse(|bytes| {
        let records = length_data(le_u16).map(<[u8]>::to_vec);
        (le_u8, le_u32, le_u32, cond(two_clocks, le_u32), le_u32, records).parse(bytes)
    })?;
    calls.switch_to(thread);
    let (first, mut time_us, mut rest) = (u64::from(first), u64::from(time_us), &records[..]);
    calls.record(first, time_us * 1000)?;
    while !rest.is_empty() {
        let (after, offset, change) = packets::record(rest, two_clocks).ok_or(Stop::Damaged)?;
        (rest, time_us) = (after, time_us.saturating_add(change));
        calls.record(first.wrapping_add(offset), time_us.saturating_mul(1000))?;
    }
    Ok(())
}
