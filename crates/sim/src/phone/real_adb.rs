use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use super::host::read_framed;
use super::program::{PATIENCE, Program, free_port};
use super::{Running, lock};

/// A private server of the real `adb`, for tests. Dropping it ends the server.
///
/// It listens on a free loopback port, and does not look for USB devices, emulators or mDNS
/// services, so it never meets a real phone.
#[derive(Debug)]
pub struct RealAdb {
    server: Mutex<Program>,
    port: u16,
}

impl RealAdb {
    /// What keeps an adb server from looking for devices.
    pub const NO_DISCOVERY: [(&str, &str); 3] =
        [("ADB_MDNS", "0"), ("ADB_USB", "0"), ("ADB_EMU", "0")];

    /// Starts the `adb` on `PATH`. It keeps its key under `home`.
    pub fn start(home: &Path) -> io::Result<Self> {
        let port = free_port()?;
        let server = Program::start(
            Command::new("adb")
                .args(["-L", &format!("tcp:{port}"), "nodaemon", "server"])
                .envs(Self::NO_DISCOVERY)
                .envs(["HOME", "TMPDIR", "ANDROID_USER_HOME"].map(|name| (name, home))),
        )?;
        let adb = Self { server: Mutex::new(server), port };
        adb.wait_for_list(|_| true)?;
        Ok(adb)
    }

    /// The value for `ANDROID_ADB_SERVER_PORT`.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Connects the server to the phone, and gives the phone's serial.
    pub fn connect(&self, phone: &Running) -> io::Result<String> {
        let serial = format!("127.0.0.1:{}", phone.listen_as_device(0)?);
        self.ask(&format!("host:connect:{serial}"))?;
        let states = ["device", "unauthorized"].map(|state| format!("{serial}\t{state}"));
        self.wait_for_list(|list| states.iter().any(|line| list.contains(line)))?;
        Ok(serial)
    }

    fn wait_for_list(&self, is_done: impl Fn(&str) -> bool) -> io::Result<()> {
        lock(&self.server).wait_until(|| self.ask("host:devices").is_ok_and(|list| is_done(&list)))
    }

    fn ask(&self, service: &str) -> io::Result<String> {
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.write_all(format!("{:04x}{service}", service.len()).as_bytes())?;
        socket.read_exact(&mut [0; 4])?;
        read_framed(&mut socket)
    }
}
