//! Copying files, over adb's `sync:` service.
//!
//! A message is four letters and a little-endian `u32`, mostly the length of what follows.

use std::io::{Read, Write};
use std::time::SystemTime;

use super::Shell;
use super::wire::Wire;
use crate::Error;

const CHUNK_BYTES: usize = 64 << 10;
/// A regular file that everyone may read.
const MODE: u32 = 0o100_644;

impl Shell {
    /// Writes a file on the device. The time limit applies to each 64 KiB.
    ///
    /// Where the device will not take it, the error is [`Error::Refused`].
    pub fn push(&self, mut content: impl Read, path: &str) -> Result<(), Error> {
        let mut wire = self.service("sync:")?;
        send(&mut wire, b"SEND", format!("{path},{MODE}").as_bytes())?;
        loop {
            let mut chunk = Vec::with_capacity(CHUNK_BYTES);
            let read = content.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk);
            read.map_err(|error| {
                Error::Setup(format!("cannot read what goes to {path}: {error}"))
            })?;
            wire.allow(self.timeout);
            if chunk.is_empty() {
                break;
            }
            send(&mut wire, b"DATA", &chunk)?;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
        wire.send(&[*b"DONE", now.to_le_bytes()].concat())?;
        self.receive(&mut wire, path).map(drop)
    }

    /// Copies a file from the device into `sink`, and gives its length.
    ///
    /// Where it is missing or may not be read, the error is [`Error::Refused`].
    pub fn pull(&self, path: &str, mut sink: impl Write) -> Result<u64, Error> {
        let mut wire = self.service("sync:")?;
        send(&mut wire, b"RECV", path.as_bytes())?;
        let mut length = 0;
        while let Some(chunk) = self.receive(&mut wire, path)? {
            let written = sink.write_all(&chunk);
            written.map_err(|error| Error::Setup(format!("cannot keep {path}: {error}")))?;
            length += chunk.len() as u64;
        }
        Ok(length)
    }

    /// The next data, or `None` at the end.
    fn receive(&self, wire: &mut Wire, path: &str) -> Result<Option<Vec<u8>>, Error> {
        wire.allow(self.timeout);
        let header = wire.take(8)?;
        let length = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
        match &header[..4] {
            b"OKAY" | b"DONE" => Ok(None),
            b"DATA" if length <= CHUNK_BYTES => wire.take(length).map(Some),
            b"FAIL" if length <= CHUNK_BYTES => {
                let reason = String::from_utf8_lossy(&wire.take(length)?).into_owned();
                Err(Error::Refused(format!("cannot copy {path} on {}: {reason}", self.name())))
            }
            _ => Err(wire.garbled(&header)),
        }
    }
}

fn send(wire: &mut Wire, kind: &[u8; 4], data: &[u8]) -> Result<(), Error> {
    wire.send(&[kind, &(data.len() as u32).to_le_bytes()[..], data].concat())
}
