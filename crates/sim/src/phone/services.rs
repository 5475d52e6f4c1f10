//! adb's services `shell`, `exec` and `sync`.

use std::io::{self, Read};
use std::sync::mpsc::channel;
use std::time::Duration;

use super::channel::Channel;
use super::{Fault, Shared, sh};

const CHUNK_BYTES: usize = 64 << 10;

/// A command's three streams: in packets under the shell protocol, or else as plain bytes.
pub(super) struct Terminal {
    channel: Channel,
    packets: bool,
    input_closed: bool,
    pub(super) hung_up: bool,
}

pub(super) fn knows(shared: &Shared, service: &str) -> bool {
    let name = service.split([':', ',']).next();
    let known = matches!(name, Some("shell" | "exec" | "sync")) && service.contains(':');
    if !known {
        shared.handset().rejected.push(service.to_owned());
    }
    known
}

pub(super) fn serve(shared: &Shared, service: &str, mut channel: Channel) {
    let (name, script) = service.split_once(':').unwrap_or_default();
    if name == "sync" {
        // An error means that the client has gone.
        let _ = sync(shared, &mut channel);
        return;
    }
    shared.handset().scripts.push(script.to_owned());
    let packets = name.split(',').any(|option| option == "v2");
    let mut terminal = Terminal::new(channel, packets);
    terminal.suffer(shared);
    let status = sh::run(shared, &mut terminal, script);
    if packets {
        terminal.write(3, &[status]);
    }
}

/// Runs a script for the phone's own use, and gives its status and all that it wrote.
pub(super) fn capture(shared: &Shared, script: &str) -> (u8, String) {
    shared.handset().scripts.push(script.to_owned());
    let ((_, no_input), (written, output)) = (channel(), channel());
    let send = move |bytes: &[u8]| written.send(bytes.to_vec()).map_err(io::Error::other);
    let status = sh::run(shared, &mut Terminal::new(Channel::new(no_input, send), false), script);
    (status, String::from_utf8_lossy(&output.try_iter().flatten().collect::<Vec<_>>()).into_owned())
}

impl Terminal {
    fn new(channel: Channel, packets: bool) -> Self {
        Self { channel, packets, input_closed: false, hung_up: false }
    }

    /// Lets a fault of the link take effect.
    pub(super) fn suffer(&mut self, shared: &Shared) {
        // Behind WebDriver it is the server's answer that suffers.
        if shared.handset().session.is_some() {
            return;
        }
        while shared.has(Fault::Hang) && self.wait(Duration::from_millis(50)) {}
        if shared.has(Fault::Garbage) && !self.hung_up {
            let _ = self.channel.send(b"HTTP/1.1 502 Bad Gateway\r\n\r\n");
            self.hung_up = true;
        }
        shared.pull_cable_if_due();
        self.hung_up |= shared.has(Fault::Unplugged);
    }

    /// `kind` is 1 for standard output, 2 for standard error and 3 for the exit status.
    pub(super) fn write(&mut self, kind: u8, bytes: &[u8]) {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            let header = [&[kind][..], &(chunk.len() as u32).to_le_bytes()].concat();
            let packet = [if self.packets { &header[..] } else { &[] }, chunk].concat();
            self.hung_up = self.hung_up || self.channel.send(&packet).is_err();
        }
    }

    /// The next piece of standard input, or `None` at its end.
    pub(super) fn read(&mut self) -> Option<Vec<u8>> {
        let piece = if self.input_closed { None } else { self.next_input().ok().flatten() };
        self.input_closed = piece.is_none();
        piece
    }

    fn next_input(&mut self) -> io::Result<Option<Vec<u8>>> {
        if !self.packets {
            let mut chunk = [0; 4096];
            let length = self.channel.read(&mut chunk)?;
            return Ok((length > 0).then(|| chunk[..length].to_vec()));
        }
        loop {
            let (kind, length) = (self.channel.bytes_of(1)?[0], self.channel.number()?);
            let data = self.channel.bytes_of(length as usize)?;
            match kind {
                0 => return Ok(Some(data)),
                4 => return Ok(None),
                _ => {}
            }
        }
    }

    pub(super) fn wait(&mut self, time: Duration) -> bool {
        self.hung_up = self.hung_up || !self.channel.wait(time);
        !self.hung_up
    }
}

fn sync(shared: &Shared, channel: &mut Channel) -> io::Result<()> {
    let message =
        |kind: &[u8; 4], data: &[u8]| [kind, &(data.len() as u32).to_le_bytes()[..], data].concat();
    loop {
        let (request, length) = (channel.bytes_of(4)?, channel.number()?);
        let path = String::from_utf8_lossy(&channel.bytes_of(length as usize)?).into_owned();
        let file = shared.handset().files.get(&path).cloned();
        match (&request[..], file) {
            (b"STAT", file) => {
                let folder = ["/data/local/tmp", "/sdcard"].contains(&path.trim_end_matches('/'));
                let missing = [if folder { 0o40_771 } else { 0 }, 0, 0];
                let stat = file.map_or(missing, |file| [0o100_644, file.len() as u32, 1]);
                channel.send(&[b"STAT", stat.map(u32::to_le_bytes).as_flattened()].concat())?;
            }
            (b"RECV", Some(file)) => {
                file.chunks(CHUNK_BYTES).try_for_each(|it| channel.send(&message(b"DATA", it)))?;
                channel.send(&message(b"DONE", &[]))?;
            }
            (b"RECV", None) => {
                return channel.send(&message(b"FAIL", b"open failed: No such file or directory"));
            }
            (b"SEND", _) => {
                let mut content = Vec::new();
                while let (b"DATA", length) = (&channel.bytes_of(4)?[..], channel.number()?) {
                    content.extend(channel.bytes_of(length as usize)?);
                }
                let path = path.rsplit_once(',').map_or(&*path, |(path, _mode)| path);
                if !shared.handset().write_file(path, content) {
                    return channel
                        .send(&message(b"FAIL", b"couldn't create file: Permission denied"));
                }
                channel.send(&message(b"OKAY", &[]))?;
            }
            _ => return Ok(()),
        }
    }
}
