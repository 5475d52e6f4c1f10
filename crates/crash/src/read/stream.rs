//! Reading plain text of any length.

use std::io::Read;

use reenact_files::TextReader;

use super::collector::Collector;
use super::sieve;
use super::text::{WHOLE, parse};
use crate::{Crash, Error};

/// The most text in one input, packed or plain.
pub(super) const MAX_TEXT_BYTES: u64 = 4 << 30;

pub(super) fn crashes(source: &mut dyn Read) -> Result<Vec<Crash>, Error> {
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
