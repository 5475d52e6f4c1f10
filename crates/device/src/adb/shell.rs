//! Commands on a device, over version 2 of adb's shell protocol.
//!
//! A packet is one byte of kind, a little-endian `u32` length, and the data.

use std::borrow::Cow;
use std::time::Duration;

use super::wire::{Address, Wire};
use crate::Error;
use crate::android::excerpt;

const STDIN: u8 = 0;
const STDOUT: u8 = 1;
const STDERR: u8 = 2;
const EXIT: u8 = 3;
const CLOSE_STDIN: u8 = 4;
const HEADER_BYTES: usize = 5;
const MAX_PACKET_BYTES: usize = 4 << 20;
const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Runs commands on one device and copies files. Clones may work at once, on several threads.
#[derive(Clone, Debug)]
pub struct Shell {
    pub(super) address: Address,
    serial: String,
    pub(super) timeout: Duration,
}

/// What a finished command wrote. Each stream may have 64 MiB.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    status: u8,
}

/// A running command. Dropping it sends the command `SIGHUP`.
pub struct Process {
    wire: Wire,
    timeout: Duration,
    stderr: Vec<u8>,
    status: Option<u8>,
}

/// The word as `sh` must be given it to take it for one word of plain text.
///
/// ```
/// assert_eq!(reenact_device::adb::quote("it's $(x)"), r"'it'\''s $(x)'");
/// ```
pub fn quote(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,+@%".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

pub(super) fn command(words: &[&str]) -> String {
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

impl Shell {
    pub(super) fn new(address: Address, serial: String) -> Self {
        Self { address, serial, timeout: Duration::from_secs(30) }
    }

    /// The device's serial, as `adb devices` lists it.
    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// The same shell with another time limit for each command. At first it is 30 seconds.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(Duration::from_secs(1 << 30)), ..self.clone() }
    }

    /// Runs a program with its arguments, each of which arrives as it is.
    ///
    /// A command that fails is no error: see [`Output::status`].
    pub fn run(&self, words: &[&str]) -> Result<Output, Error> {
        self.run_script(&command(words))
    }

    /// Runs a script for `sh`. [Quote](quote) whatever is put into it.
    pub fn run_script(&self, script: &str) -> Result<Output, Error> {
        self.spawn_script(script)?.collect()
    }

    /// Starts a program, to read its output as it comes or to feed it input.
    pub fn spawn(&self, words: &[&str]) -> Result<Process, Error> {
        self.spawn_script(&command(words))
    }

    /// Starts a script for `sh`, likewise.
    pub fn spawn_script(&self, script: &str) -> Result<Process, Error> {
        if script.is_empty() || script.contains('\0') {
            return Err(Error::Refused("a command cannot be empty or hold a NUL".to_owned()));
        }
        let wire = self.service(&format!("shell,v2,raw:{script}"))?;
        Ok(Process { wire, timeout: self.timeout, stderr: Vec::new(), status: None })
    }

    pub(super) fn name(&self) -> String {
        format!("adb:{}", self.serial)
    }

    pub(super) fn service(&self, service: &str) -> Result<Wire, Error> {
        let lost = |reason| Error::Lost(format!("{} was disconnected: {reason}", self.name()));
        let mut wire = Wire::connect(&self.address, self.name(), self.timeout)
            .map_err(|error| lost(format!("cannot reach the adb server: {error}")))?;
        wire.request(&format!("host:transport:{}", self.serial))?.map_err(lost)?;
        wire.request(service)?.map_err(lost)?;
        Ok(wire)
    }
}

impl Output {
    /// Standard output, unchanged.
    pub fn bytes(&self) -> &[u8] {
        &self.stdout
    }

    /// Standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// Standard error as text.
    pub fn errors(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }

    /// The exit status: 127 for an unknown command, 128 + N after signal N.
    pub fn status(&self) -> u8 {
        self.status
    }

    /// The start of both streams, for a message.
    pub(super) fn said(&self) -> String {
        excerpt(&format!("{} {}", self.errors(), self.text()))
    }
}

impl Process {
    /// The next piece of standard output: empty if none came within `patience`, and `None` once
    /// the command has ended.
    pub fn read(&mut self, patience: Duration) -> Result<Option<Vec<u8>>, Error> {
        self.wire.allow(patience.max(Duration::from_millis(1)));
        let piece = self.next_piece()?;
        Ok(self.status.is_none().then(|| piece.unwrap_or_default()))
    }

    /// Feeds its standard input.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        // Older devices take packets of at most 4 KiB.
        bytes.chunks(4096 - HEADER_BYTES).try_for_each(|chunk| self.send(STDIN, chunk))
    }

    /// Ends its input, waits for it within the shell's time limit, and gives what is unread.
    pub fn finish(mut self) -> Result<Output, Error> {
        // A command that has already ended has closed the connection.
        let _ = self.send(CLOSE_STDIN, &[]);
        self.collect()
    }

    fn collect(mut self) -> Result<Output, Error> {
        let mut stdout = Vec::new();
        loop {
            let piece = self.next_piece()?;
            if let Some(status) = self.status {
                return Ok(Output { stdout, stderr: self.stderr, status });
            }
            stdout.extend(piece.ok_or_else(|| self.wire.silent())?);
            if stdout.len() > MAX_OUTPUT_BYTES {
                return Err(Error::Lost("a command wrote more than 64 MiB".to_owned()));
            }
        }
    }

    fn send(&mut self, kind: u8, data: &[u8]) -> Result<(), Error> {
        self.wire.allow(self.timeout);
        self.wire.send(&[&[kind][..], &(data.len() as u32).to_le_bytes(), data].concat())
    }

    /// `None` when the command has ended or the time has run out.
    fn next_piece(&mut self) -> Result<Option<Vec<u8>>, Error> {
        while self.status.is_none() {
            let Some(&[kind, a, b, c, d]) = self.wire.peek(HEADER_BYTES)? else { break };
            let length = u32::from_le_bytes([a, b, c, d]) as usize;
            let fits = if kind == EXIT { length == 1 } else { length <= MAX_PACKET_BYTES };
            if !(STDOUT..=EXIT).contains(&kind) || !fits {
                return Err(self.wire.garbled(&[kind, a, b, c, d]));
            }
            if self.wire.peek(HEADER_BYTES + length)?.is_none() {
                break;
            }
            let data = self.wire.take(HEADER_BYTES + length)?.split_off(HEADER_BYTES);
            match kind {
                STDOUT => return Ok(Some(data)),
                EXIT => self.status = data.first().copied(),
                STDERR if self.stderr.len() < MAX_OUTPUT_BYTES => self.stderr.extend(data),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl std::fmt::Debug for Process {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Process").field("status", &self.status).finish_non_exhaustive()
    }
}
