//! One connection to the adb server.
//!
//! A request is four hex digits of length and then its text. The reply is `OKAY`, or `FAIL` and a
//! message framed likewise. Every read has a deadline.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::Error;
use crate::android::excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Address {
    Tcp { host: String, port: u16 },
    File(PathBuf),
    Abstract(String),
}

trait Socket: Read + Write + Send {
    fn set_timeout(&self, timeout: Duration) -> io::Result<()>;
}

macro_rules! socket {
    ($type:ty) => {
        impl Socket for $type {
            fn set_timeout(&self, timeout: Duration) -> io::Result<()> {
                self.set_read_timeout(Some(timeout))?;
                self.set_write_timeout(Some(timeout))
            }
        }
    };
}

socket!(TcpStream);
#[cfg(unix)]
socket!(std::os::unix::net::UnixStream);

pub(super) struct Wire {
    socket: Box<dyn Socket>,
    /// Read but not yet taken, so that a timeout loses nothing.
    inbox: Vec<u8>,
    /// Whom messages blame.
    peer: String,
    allowed: Duration,
    deadline: Instant,
}

impl Address {
    fn connect(&self, timeout: Duration) -> io::Result<Box<dyn Socket>> {
        match self {
            Self::Tcp { host, port } => {
                let mut failure = io::Error::from(ErrorKind::AddrNotAvailable);
                for address in (host.as_str(), *port).to_socket_addrs()? {
                    match TcpStream::connect_timeout(&address, timeout) {
                        Ok(socket) => {
                            return socket.set_nodelay(true).map(|()| Box::new(socket) as _);
                        }
                        Err(error) => failure = error,
                    }
                }
                Err(failure)
            }
            #[cfg(unix)]
            Self::File(path) => Ok(Box::new(std::os::unix::net::UnixStream::connect(path)?)),
            #[cfg(target_os = "linux")]
            Self::Abstract(name) => {
                use std::os::linux::net::SocketAddrExt;
                let address = std::os::unix::net::SocketAddr::from_abstract_name(name)?;
                Ok(Box::new(std::os::unix::net::UnixStream::connect_addr(&address)?))
            }
            #[cfg(not(target_os = "linux"))]
            _ => Err(ErrorKind::Unsupported.into()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tcp { host, port } => write!(f, "{host}:{port}"),
            Self::File(path) => write!(f, "localfilesystem:{}", path.display()),
            Self::Abstract(name) => write!(f, "localabstract:{name}"),
        }
    }
}

impl Wire {
    pub(super) fn connect(address: &Address, peer: String, allowed: Duration) -> io::Result<Self> {
        let socket = address.connect(allowed.max(Duration::from_millis(1)))?;
        Ok(Self { socket, inbox: Vec::new(), peer, allowed, deadline: Instant::now() + allowed })
    }

    /// Gives what follows this much time from now.
    pub(super) fn allow(&mut self, time: Duration) {
        self.allowed = time.min(Duration::from_secs(1 << 30));
        self.deadline = Instant::now() + self.allowed;
    }

    /// `Ok(Err(_))` is the server's own refusal.
    pub(super) fn request(&mut self, service: &str) -> Result<Result<(), String>, Error> {
        let too_long = |_| Error::Refused("adb takes commands of at most 64 KiB".to_owned());
        let length = u16::try_from(service.len()).map_err(too_long)?;
        self.send(format!("{length:04x}{service}").as_bytes())?;
        match &self.take(4)?[..] {
            b"OKAY" => Ok(Ok(())),
            b"FAIL" => Ok(Err(excerpt(&self.framed()?))),
            other => Err(self.garbled(other)),
        }
    }

    pub(super) fn framed(&mut self) -> Result<String, Error> {
        let digits = self.take(4)?;
        let length = str::from_utf8(&digits).ok().and_then(|it| u16::from_str_radix(it, 16).ok());
        let length = length.ok_or_else(|| self.garbled(&digits))?;
        Ok(String::from_utf8_lossy(&self.take(length.into())?).into_owned())
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let left = self.time_left().ok_or_else(|| self.silent())?;
        let sent = self.socket.set_timeout(left).and_then(|()| self.socket.write_all(bytes));
        sent.map_err(|error| if timed_out(&error) { self.silent() } else { self.gone() })
    }

    pub(super) fn take(&mut self, count: usize) -> Result<Vec<u8>, Error> {
        if self.peek(count)?.is_none() {
            return Err(self.silent());
        }
        Ok(self.inbox.drain(..count).collect())
    }

    /// Whatever comes until the connection closes or the time runs out, up to about `limit`.
    pub(super) fn rest(&mut self, limit: usize) -> Vec<u8> {
        let _ = self.peek(limit);
        std::mem::take(&mut self.inbox)
    }

    /// The next bytes, or `None` if the time ran out first.
    pub(super) fn peek(&mut self, count: usize) -> Result<Option<&[u8]>, Error> {
        let mut chunk = [0; 16 << 10];
        while self.inbox.len() < count {
            let Some(left) = self.time_left() else { return Ok(None) };
            // macOS refuses a timeout on a closed socket, which may still hold data.
            let _ = self.socket.set_timeout(left);
            match self.socket.read(&mut chunk) {
                Ok(0) => return Err(self.gone()),
                Ok(length) => self.inbox.extend_from_slice(&chunk[..length]),
                Err(error) if timed_out(&error) || error.kind() == ErrorKind::Interrupted => {}
                Err(_) => return Err(self.gone()),
            }
        }
        Ok(Some(&self.inbox[..count]))
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero())
    }

    pub(super) fn silent(&self) -> Error {
        Error::Lost(format!("{} did not answer within {:.0?}", self.peer, self.allowed))
    }

    pub(super) fn garbled(&self, bytes: &[u8]) -> Error {
        let bytes = bytes.escape_ascii();
        Error::Lost(format!("{} answered \"{bytes}\", which is not the adb protocol", self.peer))
    }

    fn gone(&self) -> Error {
        Error::Lost(format!("{} was disconnected in the middle of a command", self.peer))
    }
}

fn timed_out(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}
