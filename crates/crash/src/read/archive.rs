//! Bug reports and rotated logs, in zip and gzip files.

use std::cell::Cell;
use std::io::{self, Cursor, Read};

use reenact_files::Error::{Binary, Io, TooLarge};

use super::found::Found;
use super::stream::{self, MAX_TEXT_BYTES};
use crate::{Crash, Error};

/// A zip file's index is at its end, so it has to be held in memory.
const MAX_ZIP_BYTES: u64 = 512 << 20;
/// Logs pack to a tenth or a thirtieth. Deflate's best, on one byte repeated, is a thousandth.
const MAX_RATIO: u64 = 200;
/// So much is read whatever the ratio.
const SMALL: u64 = 256 << 20;

fn check_size(packed: u64, unpacked: u64) -> Result<(), Error> {
    if unpacked > SMALL.max(packed.saturating_mul(MAX_RATIO)) {
        return Err(Error::Expands { ratio: MAX_RATIO });
    }
    if unpacked > MAX_TEXT_BYTES {
        return Err(TooLarge { limit: MAX_TEXT_BYTES }.into());
    }
    Ok(())
}

pub(super) fn gzip(source: impl Read) -> Result<Vec<Crash>, Error> {
    let (packed, unpacked) = (Cell::new(0), Cell::new(0));
    let check = || check_size(packed.get(), unpacked.get());
    // Members that hold nothing unpack to nothing, however many follow.
    let source = Counted { source: source.take(MAX_TEXT_BYTES), count: &packed, check: &check };
    let source = flate2::read::MultiGzDecoder::new(source);
    let crashes = stream::crashes(&mut Counted { source, count: &unpacked, check: &check });
    check()?;
    crashes.map_err(|error| match error {
        Error::File(Io(error)) => Error::malformed("gzip file", error),
        error => error,
    })
}

/// Counts what is read, and fails once the check does.
struct Counted<'a, R> {
    source: R,
    count: &'a Cell<u64>,
    check: &'a dyn Fn() -> Result<(), Error>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.check)().map_err(io::Error::other)?;
        self.source.read(buffer).inspect(|&read| self.count.update(|count| count + read as u64))
    }
}

/// A bug report's own text comes first, then its ANR dumps and tombstones, which repeat it in part.
pub(super) fn zip(source: impl Read) -> Result<Vec<Crash>, Error> {
    let bytes = reenact_files::read_limited(source, MAX_ZIP_BYTES)?;
    let packed = bytes.len() as u64;
    let damaged = |problem: &dyn std::fmt::Display| Error::malformed("zip file", problem);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
        entries.push((index, String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.size()));
    }
    let is_report = |name: &str| {
        name.ends_with(".txt") && (name.starts_with("bugreport") || name.starts_with("dumpstate-"))
    };
    if entries.iter().any(|(_, name, _)| is_report(name)) {
        entries.retain(|(_, name, _)| {
            is_report(name)
                || ["/anr/anr_", "/anr/traces", "/tombstones/"].iter().any(|it| name.contains(it))
        });
        entries.sort_by_key(|(_, name, _)| !is_report(name));
    }
    check_size(packed, entries.iter().fold(0, |sum, (.., size)| size.saturating_add(sum)))?;

    let (mut found, mut reason) = (Found::default(), Error::NoTrace);
    for (index, name, size) in entries {
        let in_entry =
            |problem: &dyn std::fmt::Display| damaged(&format_args!("{name}: {problem}"));
        let mut entry = archive.by_index(index).map_err(|error| in_entry(&error))?.take(size + 1);
        let crashes = stream::crashes(&mut entry);
        if entry.limit() == 0 {
            return Err(in_entry(&"it is longer than the archive says"));
        }
        match crashes {
            Ok(crashes) => found.add_file(crashes),
            Err(Error::File(Io(error))) => return Err(in_entry(&error)),
            Err(Error::File(Binary) | Error::Empty | Error::NoTrace) => {}
            Err(error @ Error::TooMany { .. }) => return Err(error),
            Err(error) => reason = error,
        }
        found.check()?;
    }
    Some(found.into_crashes()).filter(|crashes| !crashes.is_empty()).ok_or(reason)
}
