use std::cell::RefCell;
use std::rc::Rc;
use std::sync::MutexGuard;
use std::time::Duration;

use reenact_device::Input;
use reenact_ui::Screen;

use super::handset::Handset;
use super::services::Terminal;
use super::{Shared, toybox};

/// One run of a command in the phone's shell, as a [handler](super::Phone::with_command) sees it.
pub struct Call<'a> {
    shared: &'a Shared,
    terminal: &'a mut Terminal,
    streams: &'a Streams,
    words: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Streams {
    pub(super) input: Sink,
    pub(super) output: Sink,
    pub(super) errors: Sink,
}

/// Where a stream goes, or comes from.
#[derive(Clone)]
pub(super) enum Sink {
    Terminal(u8),
    Buffer(Rc<RefCell<Vec<u8>>>),
    Null,
}

/// How a built-in command fails.
pub(super) enum Failure {
    /// A phone would not know it, or not with these arguments.
    Unknown,
    /// It exits with this status and this message.
    Exit(u8, String),
}

/// A built-in command's standard output, or its failure.
pub(super) type Answer = Result<String, Failure>;

impl<'a> Call<'a> {
    pub(super) fn new(
        shared: &'a Shared,
        terminal: &'a mut Terminal,
        streams: &'a Streams,
        words: Vec<String>,
    ) -> Self {
        Self { shared, terminal, streams, words }
    }

    /// The command's name and then its arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Writes to standard output, which the client gets at once.
    pub fn print(&mut self, bytes: impl AsRef<[u8]>) {
        self.streams.output.write(self.terminal, bytes.as_ref());
    }

    /// Writes to standard error.
    pub fn print_error(&mut self, bytes: impl AsRef<[u8]>) {
        self.streams.errors.write(self.terminal, bytes.as_ref());
    }

    /// Waits for the next piece of standard input. `None` at its end.
    pub fn read(&mut self) -> Option<Vec<u8>> {
        match &self.streams.input {
            Sink::Terminal(_) => self.terminal.read(),
            other => Some(other.take()).filter(|bytes| !bytes.is_empty()),
        }
    }

    /// Waits this long, or until the client hangs up. Says whether the client is still there.
    pub fn wait(&mut self, time: Duration) -> bool {
        self.terminal.wait(time)
    }

    /// Runs a built-in command with this call's streams, and gives its exit status.
    pub fn run_built_in(&mut self, words: &[impl AsRef<str>]) -> u8 {
        let words = words.iter().map(|word| word.as_ref().to_owned()).collect();
        toybox::run(&mut Call::new(self.shared, self.terminal, self.streams, words))
    }

    /// Does this to the app, as a finger on the phone would.
    pub fn perform(&mut self, input: &Input) {
        self.handset().perform(input);
    }

    /// What the phone shows.
    pub fn screen(&self) -> Screen {
        self.handset().screen()
    }

    /// The Android version that the phone plays.
    pub fn api_level(&self) -> u32 {
        self.unsettled().api_level
    }

    /// A file on the phone.
    pub fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.unsettled().files.get(path).cloned()
    }

    /// Makes or replaces a file on the phone, wherever it is.
    pub fn write_file(&mut self, path: &str, content: Vec<u8>) {
        self.unsettled().files.insert(path.to_owned(), content);
    }

    /// The phone, once a tap that was waiting for text has taken effect.
    pub(super) fn handset(&self) -> MutexGuard<'a, Handset> {
        let mut handset = self.unsettled();
        handset.finish_touch();
        handset
    }

    pub(super) fn unsettled(&self) -> MutexGuard<'a, Handset> {
        self.shared.handset()
    }
}

impl Streams {
    pub(super) fn of_terminal() -> Self {
        Self { input: Sink::Terminal(0), output: Sink::Terminal(1), errors: Sink::Terminal(2) }
    }
}

impl Sink {
    pub(super) fn buffer() -> Self {
        Self::holding(Vec::new())
    }

    pub(super) fn holding(bytes: Vec<u8>) -> Self {
        Self::Buffer(Rc::new(RefCell::new(bytes)))
    }

    pub(super) fn write(&self, terminal: &mut Terminal, bytes: &[u8]) {
        match self {
            Self::Terminal(kind) => terminal.write(*kind, bytes),
            Self::Buffer(buffer) => buffer.borrow_mut().extend(bytes),
            Self::Null => {}
        }
    }

    pub(super) fn take(&self) -> Vec<u8> {
        if let Self::Buffer(buffer) = self { buffer.take() } else { Vec::new() }
    }
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Call").finish_non_exhaustive()
    }
}
