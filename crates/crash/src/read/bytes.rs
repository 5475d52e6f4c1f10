//! Opening a file or a stream, whatever it is packed in.

use std::io::Read;

use reenact_files::TextReader;

use super::collector::Collector;
use super::{WHOLE, archive, parse, sieve};
use crate::{Crash, Error};

/// The most text in one input, packed or plain.
pub(super) const MAX_TEXT_BYTES: u64 = 4 << 30;

/// Like [`parse`], for text in any encoding, plain or in a zip or gzip file.
///
/// Text is read as a stream, in bounded memory. The limits are:
///
/// | What | Limit |
/// |---|---|
/// | Text, plain or unpacked | 4 GiB |
/// | A zip file | 512 MiB |
/// | What an archive unpacks to, past 256 MiB | 200 times its size |
/// | JSON | 4 MiB and 128 levels; past either it is read as text |
/// | The crashes of one input | 16 MiB, without repeats |
/// | One crash | 32,768 frames; past that it counts as [cut off](Crash::is_cut_off) |
pub fn read(mut source: impl Read) -> Result<Vec<Crash>, Error> {
    let mut magic = Vec::new();
    source.by_ref().take(4).read_to_end(&mut magic)?;
    let mut source = magic.as_slice().chain(source);
    match magic[..] {
        [b'P', b'K', 3 | 5, 4 | 6] => archive::zip(source),
        [0x1f, 0x8b, ..] => archive::gzip(source),
        _ => text(&mut source),
    }
}

pub(super) fn text(source: &mut dyn Read) -> Result<Vec<Crash>, Error> {
    let mut head = Vec::new();
    source.take(WHOLE as u64 + 1).read_to_end(&mut head)?;
    if head.len() <= WHOLE {
        return parse(&reenact_files::decode(&head)?);
    }
    let mut collector = Collector::default();
    let mut source = head.as_slice().chain(source).take(MAX_TEXT_BYTES + 1);
    sieve::passages(TextReader::new(&mut source)?, &mut collector)?;
    if source.limit() == 0 {
        return Err(reenact_files::Error::TooLarge { limit: MAX_TEXT_BYTES }.into());
    }
    collector.finish()
}
