//! From a trace's bytes to a profile, in one pass.

mod calls;
mod clock;
mod early_packets;
mod header;
mod input;
mod names;
mod packets;
mod records;
mod text;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Method, Profile, Warning};
use calls::Calls;
use input::Input;

/// Reads method traces of versions 1 to 5, buffered or streaming.
///
/// A trace may have any size: memory goes to its declarations and to the calls that are kept, 32
/// bytes each. Without a [`namespace`](Self::with_namespace) or a [`filter`](Self::with_filter), all are kept.
#[derive(Default)]
#[must_use]
pub struct Reader<'a> {
    namespaces: Vec<String>,
    filter: Option<Box<Filter<'a>>>,
    retrace: Option<Box<Retrace<'a>>>,
}

type Filter<'a> = dyn Fn(&Method) -> bool + Send + Sync + 'a;
type Retrace<'a> = dyn Fn(&Method, &str) -> Option<Method> + Send + Sync + 'a;

impl<'a> Reader<'a> {
    /// A reader that keeps every call, under the name that the trace gives it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the calls [within](Method::is_in) this package or class. Call it again to add more.
    pub fn with_namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespaces.push(namespace.into());
        self
    }

    /// Keeps only the calls of methods that `keep` accepts, of those in the namespaces.
    pub fn with_filter(mut self, keep: impl Fn(&Method) -> bool + Send + Sync + 'a) -> Self {
        self.filter = Some(Box::new(keep));
        self
    }

    /// Restores obfuscated names, before any are filtered.
    ///
    /// `original` gets each declared method and its signature, such as `(La/b;I)V`. It returns `None`
    /// to leave the name as it is.
    pub fn with_retrace(
        mut self,
        original: impl Fn(&Method, &str) -> Option<Method> + Send + Sync + 'a,
    ) -> Self {
        self.retrace = Some(Box::new(original));
        self
    }

    /// Reads the trace in a file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Profile, Error> {
        let path = path.as_ref();
        let attempt = || self.read(File::open(path)?);
        attempt().map_err(|error| error.in_file(path))
    }

    /// Reads a trace, which needs no buffering.
    ///
    /// # Errors
    ///
    /// If it is no method trace, or is broken before its first record. Later damage costs only the
    /// rest, and leaves a [`Warning`].
    pub fn read(&self, mut trace: impl Read) -> Result<Profile, Error> {
        self.read_input(&mut Input::new(&mut trace))
    }

    fn read_input(&self, input: &mut Input) -> Result<Profile, Error> {
        let mut calls = Calls::new(self);
        let mut header = header::read(input, &mut calls.names)?;
        let stop = if header.format.has_packets() {
            packets::read(input, &mut header, &mut calls)
        } else {
            records::read(input, &header, &mut calls)
        };
        let warning = match stop {
            Ok(()) => None,
            Err(Stop::CutShort) => Some(Warning::CutShort(input.offset())),
            Err(Stop::Damaged) => Some(Warning::Damaged(input.offset())),
            Err(Stop::Limit(expected)) => return Err(input.malformed(expected)),
            Err(Stop::Failed(error)) => return Err(error.into()),
        };
        Ok(calls.finish(&header, warning))
    }

    /// The name under which the method's calls are kept, if they are.
    fn kept_name(&self, method: Method, signature: &str) -> Option<Method> {
        let original = self.retrace.as_ref().and_then(|retrace| retrace(&method, signature));
        Some(original.unwrap_or(method)).filter(|method| self.keeps(method))
    }

    fn keeps(&self, method: &Method) -> bool {
        (self.namespaces.is_empty() || self.namespaces.iter().any(|space| method.is_in(space)))
            && self.filter.as_ref().is_none_or(|keep| keep(method))
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Reader")
            .field("namespaces", &self.namespaces)
            .finish_non_exhaustive()
    }
}

/// Why reading ended before the trace's proper end.
enum Stop {
    CutShort,
    Damaged,
    /// With what was expected.
    Limit(&'static str),
    Failed(std::io::Error),
}

impl From<std::io::Error> for Stop {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error)
    }
}
