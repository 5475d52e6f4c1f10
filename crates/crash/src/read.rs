//! From bytes to crashes.
//!
//! Input is opened (archives, encodings, JSON), a large one is sieved down to the passages that
//! may hold a trace, each passage is repaired, and a collector reads the lines.

mod archive;
pub(crate) mod bugsnag;
mod collector;
mod dump;
mod foreign;
mod found;
mod heading;
mod java;
pub(crate) mod json;
pub(crate) mod sentry;
mod sieve;

use std::io::Read;

use reenact_files::TextReader;

use self::collector::Collector;
use crate::{Crash, Error};

/// Input up to this size is read whole. Past it, it is sieved, and JSON counts as plain text.
pub(crate) const WHOLE: usize = 4 << 20;
/// The most text in one input, packed or plain.
const MAX_TEXT_BYTES: u64 = 4 << 30;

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
    let mut source = head.as_slice().chain(source).take(MAX_TEXT_BYTES + 1);
    sieve::passages(TextReader::new(&mut source)?, &mut collector)?;
    if source.limit() == 0 {
        return Err(reenact_files::Error::TooLarge { limit: MAX_TEXT_BYTES }.into());
    }
    collector.finish()
}

/// Gives the crashes of a Sentry or Bugsnag event, or else feeds the collector.
fn whole(text: &str, collector: &mut Collector) -> Result<Option<Vec<Crash>>, Error> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    let values = json::values(text)?;
    let mut crashes = sentry::crashes(&values)?;
    crashes.extend(bugsnag::crashes(&values));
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
