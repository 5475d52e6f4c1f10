//! One stream between a client and a service, whichever transport carries it.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

type Sender = Box<dyn FnMut(&[u8]) -> io::Result<()> + Send>;

pub(super) struct Channel {
    incoming: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    sender: Sender,
}

impl Channel {
    pub(super) fn new(
        incoming: Receiver<Vec<u8>>,
        sender: impl FnMut(&[u8]) -> io::Result<()> + Send + 'static,
    ) -> Self {
        Self { incoming, unread: VecDeque::new(), sender: Box::new(sender) }
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        (self.sender)(bytes)
    }

    /// Waits this long, or until the client hangs up. Says whether the client is still there.
    pub(super) fn wait(&mut self, time: Duration) -> bool {
        let started = Instant::now();
        loop {
            match self.incoming.recv_timeout(time.saturating_sub(started.elapsed())) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(end) => return end == RecvTimeoutError::Timeout,
            }
        }
    }

    pub(super) fn bytes_of(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Read::take(self, count as u64).read_to_end(&mut bytes)?;
        if bytes.len() == count { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    pub(super) fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let Ok(bytes) = self.incoming.recv() else { return Ok(0) };
            self.unread.extend(bytes);
        }
        self.unread.read(buffer)
    }
}
