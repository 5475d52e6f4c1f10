//! The little of an adb server that a client needs, with the phone as its only device.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::channel;

use super::channel::Channel;
use super::{Fault, Shared, services};

const SERIAL: &str = "standin";

pub(super) fn serve(shared: &Arc<Shared>, mut socket: TcpStream) -> io::Result<()> {
    let present = !shared.has(Fault::Unplugged);
    let state = if shared.has(Fault::Unauthorized) { "unauthorized" } else { "device" };
    let request = read_framed(&mut socket)?;
    let (status, answer) = match request.as_str() {
        "host:version" => ("OKAY", "0029".to_owned()),
        "host:devices" if present => ("OKAY", format!("{SERIAL}\t{state}\n")),
        "host:devices" => ("OKAY", String::new()),
        _ if !present => ("FAIL", format!("device '{SERIAL}' not found")),
        _ if state != "device" => ("FAIL", "device unauthorized.".to_owned()),
        _ if request == format!("host-serial:{SERIAL}:features") => ("OKAY", "shell_v2".to_owned()),
        _ if request == format!("host:transport:{SERIAL}") => return forward(shared, socket),
        _ => ("FAIL", "unknown host service".to_owned()),
    };
    socket.write_all(format!("{status}{:04x}{answer}", answer.len()).as_bytes())
}

fn forward(shared: &Shared, mut socket: TcpStream) -> io::Result<()> {
    socket.write_all(b"OKAY")?;
    let service = read_framed(&mut socket)?;
    if !services::knows(shared, &service) {
        return socket.write_all(b"FAIL0006closed");
    }
    socket.write_all(b"OKAY")?;
    let (data, incoming) = channel();
    let (mut reader, mut writer) = (socket.try_clone()?, socket.try_clone()?);
    std::thread::spawn(move || {
        let mut chunk = [0; 16 << 10];
        while let Ok(length @ 1..) = reader.read(&mut chunk) {
            // What comes after the service has ended is read too, or closing would reset.
            let _ = data.send(chunk[..length].to_vec());
        }
    });
    services::serve(shared, &service, Channel::new(incoming, move |bytes| writer.write_all(bytes)));
    socket.shutdown(Shutdown::Write)
}

pub(super) fn read_framed(socket: &mut TcpStream) -> io::Result<String> {
    let mut digits = [0; 4];
    socket.read_exact(&mut digits)?;
    let length = usize::from_str_radix(&String::from_utf8_lossy(&digits), 16);
    let mut text = vec![0; length.map_err(io::Error::other)?];
    socket.read_exact(&mut text)?;
    String::from_utf8(text).map_err(io::Error::other)
}
