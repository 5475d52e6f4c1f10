//! From bytes to crashes.
//!
//! Input is opened (archives, encodings, JSON), a large one is sieved down to the passages that
//! may hold a trace, each passage is repaired, and a collector reads the lines.

mod collector;
mod dump;
mod foreign;
mod found;
mod heading;
mod java;
mod json;
mod sentry;
mod sieve;

use std::io::{Cursor, Read};

use reenact_files::TextReader;

use self::collector::Collector;
use crate::{Crash, Error};

/// Input up to this size is read whole. Past it, it is sieved, and JSON counts as plain text.
const WHOLE: usize = 4 << 20;
/// An archive's index is at its end, so it has to be held in memory.
const LARGEST_ARCHIVE: u64 = 512 << 20;
/// The most text that one archive may unpack to.
const LARGEST_UNPACKED: u64 = 4 << 30;

/// The crashes in a text, fatal ones first and then in file order. Never an empty list.
pub fn parse(text: &str) -> Result<Vec<Crash>, Error> {
    let mut collector = Collector::default();
    if text.len() > WHOLE {
        sieve::passages(text.as_bytes(), &mut collector)?;
    } else if let Some(crashes) = whole(text, &mut collector)? {
        return Ok(crashes);
    }
    collector.finish()
}

/// Like [`parse`], for text in any encoding, plain or in a zip or gzip file.
///
/// Text of any length is read as a stream, in bounded memory.
pub fn read(mut source: impl Read) -> Result<Vec<Crash>, Error> {
    let mut magic = Vec::new();
    source.by_ref().take(4).read_to_end(&mut magic)?;
    let mut source = magic.as_slice().chain(source);
    match magic[..] {
        [b'P', b'K', 3 | 5, 4 | 6] => zip(reenact_files::read_limited(source, LARGEST_ARCHIVE)?),
        [0x1f, 0x8b, ..] => {
            let mut budget = LARGEST_UNPACKED;
            unpacked(flate2::read::MultiGzDecoder::new(source), &mut budget).map_err(|error| {
                match error {
                    Error::File(reenact_files::Error::Io(error)) => {
                        Error::malformed("gzip file", error)
                    }
                    error => error,
                }
            })
        }
        _ => text(&mut source),
    }
}

/// The fatal crashes in a device's own log, in order; possibly none.
///
/// The text is taken as it is, with none of the repairs that a paste needs.
pub fn scan_log(log: &str) -> Vec<Crash> {
    const SIGNS: [&str; 7] = [
        "FATAL EXCEPTION",
        "AndroidRuntime",
        "ACRA caught",
        "signal ",
        "*** ***",
        "ANR in ",
        "----- pid ",
    ];
    if !SIGNS.iter().any(|sign| memchr::memmem::find(log.as_bytes(), sign.as_bytes()).is_some()) {
        return Vec::new();
    }
    let mut collector = Collector::default();
    log.lines().for_each(|line| collector.line(line));
    collector.into_crashes().into_iter().filter(Crash::is_fatal).collect()
}

fn text(source: &mut dyn Read) -> Result<Vec<Crash>, Error> {
    let mut head = Vec::new();
    source.take(WHOLE as u64 + 1).read_to_end(&mut head)?;
    if head.len() <= WHOLE {
        return parse(&reenact_files::decode(&head)?);
    }
    let mut collector = Collector::default();
    sieve::passages(TextReader::new(head.as_slice().chain(source))?, &mut collector)?;
    collector.finish()
}

/// Gives the crashes of a Sentry event, or else feeds the collector.
fn whole(text: &str, collector: &mut Collector) -> Result<Option<Vec<Crash>>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    let values = json::values(text)?;
    let mut crashes = sentry::crashes(&values)?;
    if !crashes.is_empty() {
        crashes.sort_by_key(|crash| !crash.fatal);
        return Ok(Some(crashes));
    }
    if values.is_empty() || !json::is_whole(text) {
        collector.passage(text);
    } else {
        values.iter().for_each(|value| json::feed(value, collector));
    }
    Ok(None)
}

fn unpacked(source: impl Read, budget: &mut u64) -> Result<Vec<Crash>, Error> {
    let mut source = source.take(*budget);
    let crashes = text(&mut source);
    *budget = source.limit();
    if *budget == 0 {
        return Err(reenact_files::Error::TooLarge { limit: LARGEST_UNPACKED }.into());
    }
    crashes
}

/// A bug report's own text comes first, then its ANR dumps and tombstones, which repeat it in part.
fn zip(bytes: Vec<u8>) -> Result<Vec<Crash>, Error> {
    let damaged = |problem: &dyn std::fmt::Display| Error::malformed("zip file", problem);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| damaged(&error))?;
        entries.push((index, String::from_utf8_lossy(entry.name_raw()).into_owned()));
    }
    let is_report = |name: &str| {
        name.ends_with(".txt") && (name.starts_with("bugreport") || name.starts_with("dumpstate-"))
    };
    if entries.iter().any(|(_, name)| is_report(name)) {
        entries.retain(|(_, name)| {
            is_report(name)
                || name.contains("/anr/anr_")
                || name.contains("/anr/traces")
                || name.contains("/tombstones/")
        });
        entries.sort_by_key(|(_, name)| !is_report(name));
    }
    let (mut found, mut budget) = (found::Found::default(), LARGEST_UNPACKED);
    let mut reason = Error::NoTrace;
    for (index, name) in entries {
        let entry =
            archive.by_index(index).map_err(|error| damaged(&format_args!("{name}: {error}")))?;
        match unpacked(entry, &mut budget) {
            Ok(crashes) => found.add_file(crashes),
            Err(Error::File(reenact_files::Error::Io(error))) => {
                return Err(damaged(&format_args!("{name}: {error}")));
            }
            Err(Error::File(reenact_files::Error::Binary) | Error::Empty | Error::NoTrace) => {}
            Err(error @ (Error::File(_) | Error::TooMany { .. })) => return Err(error),
            Err(error) => reason = error,
        }
    }
    found.check()?;
    Some(found.into_crashes()).filter(|crashes| !crashes.is_empty()).ok_or(reason)
}
