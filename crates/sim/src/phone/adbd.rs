//! The device side of adb's transport, which carries many streams over one connection.
//!
//! A message is six little-endian `u32`s (command, two arguments, length, checksum, the command
//! inverted) and its data. Each `WRTE` waits for an `OKAY`.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use super::channel::Channel;
use super::{Fault, Shared, lock, services};

const VERSION: u32 = 0x0100_0000;
const MAX_DATA: usize = 256 << 10;

#[derive(Clone)]
struct Link(Arc<Mutex<TcpStream>>);

/// Where a stream's data and acknowledgements go. Dropping it hangs up.
struct Stream {
    data: Sender<Vec<u8>>,
    acknowledged: Sender<()>,
}

pub(super) fn serve(shared: &Arc<Shared>, mut socket: TcpStream) -> io::Result<()> {
    let link = Link(Arc::new(Mutex::new(socket.try_clone()?)));
    let mut streams: HashMap<u32, Stream> = HashMap::new();
    let mut last_id = 0;
    while !shared.has(Fault::Unplugged) {
        let mut header = [0; 24];
        socket.read_exact(&mut header)?;
        let (words, _) = header.as_chunks::<4>();
        let [theirs, ours, length] = [1, 2, 3].map(|place| u32::from_le_bytes(words[place]));
        if length as usize > MAX_DATA || words[0].map(|byte| !byte) != words[5] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut data = vec![0; length as usize];
        socket.read_exact(&mut data)?;
        match &words[0] {
            // A phone answers each signature that it does not know with a new token. Offered the
            // public key (3), it asks its owner, and says nothing.
            b"AUTH" if theirs == 3 => {}
            b"CNXN" | b"AUTH" if shared.has(Fault::Unauthorized) => {
                link.send(b"AUTH", 1, 0, &[7; 20])?
            }
            b"CNXN" => {
                let banner = "device::ro.product.name=standin;ro.product.model=Stand-in;\
                              ro.product.device=standin;features=shell_v2";
                link.send(b"CNXN", VERSION, MAX_DATA as u32, banner.as_bytes())?;
            }
            b"OPEN" => {
                let service = String::from_utf8_lossy(&data).trim_end_matches('\0').to_owned();
                if services::knows(shared, &service) {
                    last_id += 1;
                    link.send(b"OKAY", last_id, theirs, &[])?;
                    streams.insert(last_id, open(shared, &link, [last_id, theirs], service));
                } else {
                    link.send(b"CLSE", 0, theirs, &[])?;
                }
            }
            b"WRTE" => {
                let taken = streams.get(&ours).is_some_and(|it| it.data.send(data).is_ok());
                if taken {
                    link.send(b"OKAY", ours, theirs, &[])?;
                }
            }
            b"OKAY" => drop(streams.get(&ours).map(|stream| stream.acknowledged.send(()))),
            b"CLSE" => drop(streams.remove(&ours)),
            _ => {}
        }
    }
    Ok(())
}

fn open(shared: &Arc<Shared>, link: &Link, [ours, theirs]: [u32; 2], service: String) -> Stream {
    let ((data, incoming), (acknowledged, acknowledgements)) = (channel(), channel());
    let (shared, link, writer) = (Arc::clone(shared), link.clone(), link.clone());
    let channel = Channel::new(incoming, move |bytes| {
        bytes.chunks(MAX_DATA).try_for_each(|chunk| {
            writer.send(b"WRTE", ours, theirs, chunk)?;
            acknowledgements.recv().map_err(|_| io::ErrorKind::BrokenPipe.into())
        })
    });
    std::thread::spawn(move || {
        services::serve(&shared, &service, channel);
        link.send(b"CLSE", ours, theirs, &[])
    });
    Stream { data, acknowledged }
}

impl Link {
    fn send(&self, command: &[u8; 4], first: u32, second: u32, data: &[u8]) -> io::Result<()> {
        let command = u32::from_le_bytes(*command);
        let checksum = data.iter().map(|&byte| u32::from(byte)).sum();
        let header = [command, first, second, data.len() as u32, checksum, !command];
        lock(&self.0).write_all(&[header.map(u32::to_le_bytes).as_flattened(), data].concat())
    }
}
