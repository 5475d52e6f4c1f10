//! Opening a file or a stream, whatever it is packed in.

use std::io::Read;

use super::{archive, stream};
use crate::{Crash, Error};

/// Like [`parse`](crate::parse), for text in any encoding, plain or in a zip or gzip file.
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
        _ => stream::crashes(&mut source),
    }
}
