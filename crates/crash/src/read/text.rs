//! Reading text that is in memory.

use super::collector::Collector;
use super::{bugsnag, json, sentry, sieve};
use crate::{Crash, Error};

/// Input up to this size is read whole. Past it, it is sieved, and JSON counts as plain text.
pub(crate) const WHOLE: usize = 4 << 20;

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
