//! Skips the parts of a large log that are nowhere near a trace.
//!
//! The log is cut into slices at line ends. A few vectorised searches tell whether a slice holds a
//! frame or a crash's first line; such a slice and its neighbours go on to the careful reader.

use std::io::Read;

use memchr::memmem::Finder;
use reenact_files::decode_part;

use super::collector::Collector;
use crate::Error;

/// Also the longest message that is sure to stay with its frames.
const SLICE: usize = 16 << 10;
const LONGEST_LINE: usize = 4 << 20;
const LONGEST_PASSAGE: usize = 1 << 20;

pub(super) fn passages(mut source: impl Read, collector: &mut Collector) -> Result<(), Error> {
    let signs = Signs::new();
    let (mut slice, mut previous, mut rest, mut passage) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut follows_sign = true;
    while next_slice(&mut source, &mut slice, &mut rest)? {
        let has_sign = signs.are_in(&slice);
        if has_sign || follows_sign {
            passage.append(&mut previous);
            passage.extend_from_slice(&slice);
        } else {
            std::mem::swap(&mut previous, &mut slice);
        }
        let is_gap = !has_sign && !follows_sign;
        if passage.len() > LONGEST_PASSAGE || is_gap && !passage.is_empty() {
            collector.passage(&decode_part(&passage));
            passage.clear();
            collector.check()?;
        }
        if is_gap {
            collector.gap()?;
        }
        follows_sign = has_sign;
    }
    collector.passage(&decode_part(&passage));
    Ok(())
}

/// Fills `slice` with whole lines, and leaves the start of the next one in `rest`.
fn next_slice(
    source: &mut impl Read,
    slice: &mut Vec<u8>,
    rest: &mut Vec<u8>,
) -> Result<bool, Error> {
    slice.clear();
    slice.append(rest);
    loop {
        let start = slice.len();
        slice.reserve(SLICE + 1);
        if source.take(SLICE as u64).read_to_end(slice)? < SLICE || slice.len() > LONGEST_LINE {
            return Ok(!slice.is_empty());
        }
        let fresh = &slice[start..];
        if let Some(end) = memchr::memrchr(b'\n', fresh).or_else(|| memchr::memrchr(b'\r', fresh)) {
            rest.extend(slice.drain(start + end + 1..));
            return Ok(true);
        }
    }
}

struct Signs {
    at: Finder<'static>,
    words: [Finder<'static>; 9],
}

impl Signs {
    fn new() -> Self {
        let words = [
            "FATAL EXCEPTION",
            "Caused by",
            ", PID: ",
            "Fatal signal",
            "0 pc ",
            "ANR in ",
            "Cmd line:",
            "\n------ ",
            "(SourceFile:",
        ];
        Self { at: Finder::new("at "), words: words.map(Finder::new) }
    }

    fn are_in(&self, text: &[u8]) -> bool {
        let starts_frame = |at: usize| {
            let name = text[at + 3..].iter().take(300);
            let length = name.take_while(|byte| !matches!(byte, b' ' | b'(' | b'\n')).count();
            let (name, rest) = text[at + 3..].split_at(length);
            (rest.starts_with(b"(") || rest.starts_with(b" ("))
                && name.contains(&b'.')
                && !name[0].is_ascii_digit()
        };
        self.at.find_iter(text).any(starts_frame)
            || self.words.iter().any(|word| word.find(text).is_some())
    }
}
