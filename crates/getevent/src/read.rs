//! Events out of any form of log, one at a time.

mod binary;
mod description;
mod line;
mod text;

use std::fmt;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

pub use binary::RecordSize;
use reenact_files::TextReader;

use self::text::Lines;
use crate::{Capabilities, Error, Event};

/// How much of the start tells binary records from text.
const SAMPLE: u64 = 4080;

/// An iterator over the events of a log, in constant memory.
///
/// A damaged line is one [recoverable](Error::is_recoverable) error, and reading goes on. Only
/// the first 4 KiB of a line are read, and 256 devices may be described.
///
/// ```
/// let log = "0001 009e 00000001\n0001 009e 000\n0000 0000 00000000\n";
/// let read: Vec<_> = reenact_getevent::Reader::new(log.as_bytes())?.collect();
/// assert_eq!(read[0].as_ref().unwrap().code.label(), Some("KEY_BACK"));
/// assert!(read[1].as_ref().unwrap_err().to_string().starts_with("line 2:"));
/// assert!(read[2].is_ok());
/// # Ok::<(), reenact_getevent::Error>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    lines: Lines,
    failed: bool,
}

/// A stream with its sampled start put back.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

enum Source<R> {
    Text(TextReader<Rewound<R>>),
    Live(BufReader<R>),
    Binary(binary::Records<BufReader<Rewound<R>>>),
}

impl<R: Read> Reader<R> {
    /// Reads the first 4 KiB to tell the form and the encoding.
    pub fn new(mut source: R) -> Result<Self, Error> {
        let mut sample = Vec::new();
        source.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
        let size = RecordSize::detect(&sample);
        let source = Cursor::new(sample).chain(source);
        Ok(Self::of(match size {
            Some(size) => Source::Binary(binary::Records::new(BufReader::new(source), size)),
            None => Source::Text(TextReader::new(source).map_err(|error| match error {
                reenact_files::Error::Binary => Error::NoEvents,
                other => other.into(),
            })?),
        }))
    }

    /// Reads UTF-8 from a running `getevent`, and gives each event as soon as its line ends.
    pub fn live(source: R) -> Self {
        Self::of(Source::Live(BufReader::new(source)))
    }

    /// Reads records of a known size, such as those of a device node, as soon as each arrives.
    pub fn binary(source: R, size: RecordSize) -> Self {
        let source = BufReader::new(Cursor::new(Vec::new()).chain(source));
        Self::of(Source::Binary(binary::Records::new(source, size)))
    }

    fn of(source: Source<R>) -> Self {
        Self { source, lines: Lines::default(), failed: false }
    }

    /// The devices that the input has named or described so far.
    pub fn devices(&self) -> &[Capabilities] {
        self.lines.description.devices()
    }

    /// The first few labels that were read as [`Code::UNKNOWN_NUMBER`](crate::Code::UNKNOWN_NUMBER).
    pub fn unknown_labels(&self) -> impl Iterator<Item = &str> {
        self.lines.unknown_labels.iter().map(String::as_str)
    }

    /// How many events the first line of a RERAN script claims.
    pub fn declared_events(&self) -> Option<u64> {
        self.lines.declared_events
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let devices = self.lines.description.devices();
        f.debug_struct("Reader").field("devices", &devices).finish_non_exhaustive()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Event, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let next = match &mut self.source {
            Source::Text(source) => self.lines.next(source),
            Source::Live(source) => self.lines.next(source),
            Source::Binary(records) => records.next(),
        };
        self.failed = next.as_ref().is_err_and(|error| !error.is_recoverable());
        next.transpose()
    }
}

/// Waits for input through signals, and says whether there is any.
fn has_more(source: &mut impl BufRead) -> io::Result<bool> {
    loop {
        match source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            filled => return filled.map(|bytes| !bytes.is_empty()),
        }
    }
}
