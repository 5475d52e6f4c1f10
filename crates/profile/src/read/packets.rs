//! The packets of versions 4 and 5.

use nom::Parser;
use nom::multi::length_data;
use nom::number::streaming::{le_u8, le_u16, le_u24, le_u32, le_u64};

use super::calls::Calls;
use super::header::Header;
use super::input::{Input, Parsed};
use super::names::Names;
use super::{Stop, early_packets, text};
use crate::format::packet;

/// Three numbers of 64 bits in LEB128.
const LONGEST_RECORD: usize = 30;

pub(super) enum Packet {
    Declaration,
    /// Whose `len` bytes follow.
    Records {
        thread: u32,
        len: usize,
    },
    /// Whose text follows.
    Summary,
}

pub(super) fn read(input: &mut Input, header: &mut Header, calls: &mut Calls) -> Result<(), Stop> {
    let format = header.format;
    loop {
        if calls.names.declared_methods == 0 && early_packets::is_method(input.peek(8)?) {
            // The header's time was in microseconds.
            header.began = header.began.saturating_mul(1000);
            return early_packets::read(input, format.has_two_clocks(), calls);
        }
        match input.parse(|bytes| packet(bytes, &mut calls.names))? {
            Packet::Declaration => {}
            Packet::Records { thread, len } => {
                calls.switch_to(thread);
                records(input, len, format.has_two_clocks(), calls)?;
            }
            Packet::Summary => return text::read_section(input, &mut calls.names),
        }
    }
}

pub(super) fn packet<'a>(bytes: &'a [u8], names: &mut Names) -> Parsed<'a, Packet> {
    let (rest, kind) = le_u8(bytes)?;
    match kind {
        packet::THREAD => {
            let (rest, (id, name)) = (le_u32, length_data(le_u16)).parse(rest)?;
            names.declare_thread(id, &String::from_utf8_lossy(name));
            Ok((rest, Packet::Declaration))
        }
        packet::METHOD => {
            let (rest, (id, fields)) = (le_u64, length_data(le_u16)).parse(rest)?;
            names.declare_method(id, &String::from_utf8_lossy(fields));
            Ok((rest, Packet::Declaration))
        }
        // The size is what counts: where ART splits a block, its count of records runs on.
        packet::RECORDS => (le_u32, le_u24, le_u32)
            .map(|(thread, _, len)| Packet::Records { thread, len: len as usize })
            .parse(rest),
        packet::SUMMARY => le_u16.map(|_| Packet::Summary).parse(rest),
        _ => Err(nom::Err::Error(())),
    }
}

fn records(
    input: &mut Input,
    mut left: usize,
    two_clocks: bool,
    calls: &mut Calls,
) -> Result<(), Stop> {
    let (mut word, mut time_ns) = (0u64, 0u64);
    while left > 0 {
        let wanted = left.min(LONGEST_RECORD);
        let at_hand = input.peek(wanted)?;
        let block = &at_hand[..left.min(at_hand.len())];
        let (mut rest, mut outcome) = (block, Ok(()));
        while outcome.is_ok()
            && let Some((after, word_change, time_change)) = record(rest, two_clocks)
        {
            rest = after;
            word = word.wrapping_add(word_change);
            time_ns = time_ns.wrapping_add(time_change);
            outcome = calls.record(word, time_ns);
        }
        let used = block.len() - rest.len();
        if used == 0 {
            return Err(if block.len() < wanted { Stop::CutShort } else { Stop::Damaged });
        }
        input.consume(used);
        outcome?;
        left -= used;
    }
    Ok(())
}

/// The rest of the bytes, and the changes of the method word and of the first clock.
#[inline(always)]
pub(super) fn record(bytes: &[u8], two_clocks: bool) -> Option<(&[u8], u64, u64)> {
    let (rest, word) = leb128(bytes)?;
    let unused = 64u32.saturating_sub(7 * (bytes.len() - rest.len()) as u32);
    let signed_word = ((word << unused) as i64 >> unused) as u64;
    let (rest, time) = leb128(rest)?;
    Some((if two_clocks { leb128(rest)?.0 } else { rest }, signed_word, time))
}

#[inline(always)]
fn leb128(bytes: &[u8]) -> Option<(&[u8], u64)> {
    // Lengths vary from record to record, so a loop's end would be mispredicted.
    if let Some(first) = bytes.first_chunk() {
        let word = u64::from_le_bytes(*first);
        let last_bytes = !word & 0x8080_8080_8080_8080;
        if last_bytes != 0 {
            let bits = word & (last_bytes ^ (last_bytes - 1));
            let bits = bits & 0x007f_007f_007f_007f | (bits & 0x7f00_7f00_7f00_7f00) >> 1;
            let bits = bits & 0x0000_3fff_0000_3fff | (bits & 0x3fff_0000_3fff_0000) >> 2;
            let value = bits & 0x0fff_ffff | (bits >> 32) << 28;
            return Some((&bytes[last_bytes.trailing_zeros() as usize / 8 + 1..], value));
        }
    }
    let len = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)? + 1;
    let value =
        bytes[..len].iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f));
    Some((&bytes[len..], value))
}
