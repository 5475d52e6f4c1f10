//! The records of versions 1 to 3.

use nom::Parser;
use nom::bytes::streaming::take;
use nom::multi::length_data;
use nom::number::streaming::{le_u8, le_u16, le_u32};
use nom::sequence::preceded;

use super::calls::Calls;
use super::header::Header;
use super::input::Input;
use super::{Stop, clock, text};
use crate::format::opcode;
use crate::{Clock, Format};

pub(super) fn read(input: &mut Input, header: &Header, calls: &mut Calls) -> Result<(), Stop> {
    let (len, streaming) = (header.record_len, header.format.is_streaming());
    let thread_len = if header.format == Format::V1 { 1 } else { 2 };
    // Of two times, the wall clock's is the second.
    let time_at = thread_len + if len >= Format::V3.record_len() { 8 } else { 4 };
    let shared_clock = calls.names.settings.clock != Some(Clock::ThreadCpu);
    let word = |record: &[u8], at: usize| {
        u32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]])
    };
    loop {
        let bytes = input.peek(len)?;
        let mut used = 0;
        for record in bytes.chunks_exact(len) {
            let thread = word(record, 0) & ((1 << (8 * thread_len)) - 1);
            if streaming && thread == 0 {
                break;
            }
            let switched = calls.switch_to(thread);
            let mut time_us = clock::after(calls.thread_time_ns() / 1000, word(record, time_at));
            if switched && shared_clock {
                let elapsed_us = calls.names.settings.elapsed_us;
                time_us = clock::catch_up(time_us, calls.latest_ns() / 1000, elapsed_us);
            }
            if let Err(stop) =
                calls.record(word(record, thread_len).into(), time_us.saturating_mul(1000))
            {
                input.consume(used);
                return Err(stop);
            }
            used += len;
        }
        if used > 0 {
            input.consume(used);
        } else if streaming && bytes.starts_with(&[0, 0]) {
            if declaration(input, calls)? == opcode::SUMMARY {
                input.parse(|bytes| le_u32(bytes))?;
                return text::read_section(input, &mut calls.names);
            }
        } else {
            let all_there = calls.names.settings.records.is_none_or(|all| calls.records() >= all);
            let complete = bytes.is_empty() && !streaming && all_there;
            // A full buffer counts the records that it had no room for.
            let overflowed = bytes.is_empty() && calls.names.settings.overflowed;
            return if complete || overflowed { Ok(()) } else { Err(Stop::CutShort) };
        }
    }
}

/// Reads what stands behind thread 0 and returns its opcode. Of the summary, it reads only that.
fn declaration(input: &mut Input, calls: &mut Calls) -> Result<u8, Stop> {
    input.parse(|bytes| {
        let (rest, code) = preceded(take(2usize), le_u8).parse(bytes)?;
        let rest = match code {
            opcode::METHOD => {
                let (rest, line) = length_data(le_u16).parse(rest)?;
                text::method_line(&String::from_utf8_lossy(line), &mut calls.names);
                rest
            }
            opcode::THREAD => {
                let (rest, (id, name)) = (le_u16, length_data(le_u16)).parse(rest)?;
                calls.names.declare_thread(id.into(), &String::from_utf8_lossy(name));
                rest
            }
            opcode::SUMMARY => rest,
            _ => return Err(nom::Err::Error(())),
        };
        Ok((rest, code))
    })
}
