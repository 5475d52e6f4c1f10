//! Finding the adb server, starting it, and choosing among its devices.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Shell;
use super::wire::{Address, Wire};
use crate::Error;
use crate::android::is_loopback;

const DEFAULT_PORT: u16 = 5037;
const ANSWER_TIME: Duration = Duration::from_secs(10);
const START_TIME: Duration = Duration::from_secs(15);
/// How long a device gets to appear on a new server, or to finish connecting.
const ARRIVAL_TIME: Duration = Duration::from_secs(3);

/// The adb server, which owns the connections to phones.
#[derive(Clone, Debug)]
pub struct Server {
    pub(super) address: Address,
    default_serial: Option<String>,
    may_start: bool,
}

/// A device as `adb devices` lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    serial: String,
    state: String,
}

impl Listing {
    /// As in `emulator-5554`.
    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// `device` when it is ready; otherwise `offline`, `unauthorized` and so on.
    pub fn state(&self) -> &str {
        &self.state
    }
}

impl Server {
    /// The server that `adb` itself would use, started through `adb` if it is not running.
    ///
    /// Reads `ADB_SERVER_SOCKET`, `ANDROID_ADB_SERVER_ADDRESS`, `ANDROID_ADB_SERVER_PORT` and
    /// `ANDROID_SERIAL`. `adb` is looked for on `PATH`, then under `ANDROID_HOME` and
    /// `ANDROID_SDK_ROOT`.
    pub fn from_env() -> Result<Self, Error> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let default_serial = variable("ANDROID_SERIAL");
        Ok(Self { address: address_from(variable)?, default_serial, may_start: true })
    }

    /// A server that is already running at this address.
    pub fn at(host: impl Into<String>, port: u16) -> Self {
        let address = Address::Tcp { host: host.into(), port };
        Self { address, default_serial: None, may_start: false }
    }

    /// Every device that the server knows, ready or not.
    pub fn devices(&self) -> Result<Vec<Listing>, Error> {
        self.ensure_running()?;
        self.list()
    }

    /// The shell of the device with this serial, or of the only one.
    pub fn shell(&self, serial: Option<&str>) -> Result<Shell, Error> {
        let started = self.ensure_running()?;
        let serial = serial.or(self.default_serial.as_deref());
        let deadline = Instant::now() + ARRIVAL_TIME;
        let serial = loop {
            let listed = self.list()?;
            let arriving =
                |it: &Listing| matches!(it.state(), "connecting" | "authorizing" | "offline");
            let worth_waiting = started || listed.iter().any(arriving);
            match choose(&listed, serial) {
                Err(_) if worth_waiting && Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(100));
                }
                chosen => break chosen.map_err(Error::Unavailable)?,
            }
        };
        let features = self.ask(&format!("host-serial:{serial}:features"))?;
        if !features.split(',').any(|feature| feature.trim() == "shell_v2") {
            return Err(Error::Unavailable(format!(
                "adb:{serial} lacks the shell protocol of Android 7; use Android 7 or later"
            )));
        }
        Ok(Shell::new(self.address.clone(), serial))
    }

    fn list(&self) -> Result<Vec<Listing>, Error> {
        let list = self.ask("host:devices")?;
        let listing = |line: &str| {
            let (serial, state) = line.split_once('\t').or_else(|| line.split_once(' '))?;
            Some(Listing { serial: serial.to_owned(), state: state.trim().to_owned() })
        };
        let lines = list.lines().filter(|line| !line.trim().is_empty());
        lines.map(listing).collect::<Option<_>>().ok_or_else(|| {
            Error::Lost(format!(
                "{} answered with something that is not a list of devices",
                self.name()
            ))
        })
    }

    fn ask(&self, service: &str) -> Result<String, Error> {
        let mut wire = self.connect().map_err(|error| self.unreachable(&error))?;
        let refused = |reason| Error::Unavailable(format!("{} refused: {reason}", self.name()));
        wire.request(service)?.map_err(refused)?;
        wire.framed()
    }

    fn connect(&self) -> std::io::Result<Wire> {
        Wire::connect(&self.address, self.name(), ANSWER_TIME)
    }

    fn name(&self) -> String {
        format!("the adb server at {}", self.address)
    }

    fn unreachable(&self, error: &std::io::Error) -> Error {
        Error::Unavailable(format!("cannot reach {}: {error}", self.name()))
    }

    /// Says whether it had to be started.
    fn ensure_running(&self) -> Result<bool, Error> {
        let Err(error) = self.connect() else { return Ok(false) };
        let absent = matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound);
        let place = match &self.address {
            _ if !(absent && self.may_start) => None,
            Address::Tcp { host, port } => {
                is_loopback(host).then(|| ["-P".into(), port.to_string()])
            }
            local => Some(["-L".to_owned(), local.to_string()]),
        };
        start(&place.ok_or_else(|| self.unreachable(&error))?).map(|()| true)
    }
}

fn address_from(variable: impl Fn(&str) -> Option<String>) -> Result<Address, Error> {
    let tcp = |name: &str, host: Option<&str>, port: &str| {
        let host = host.filter(|host| !matches!(*host, "" | "localhost")).unwrap_or("127.0.0.1");
        let port = port.trim().parse().ok().filter(|&port| port != 0).ok_or_else(|| {
            Error::Setup(format!("{name} must give a port from 1 to 65535, not {port:?}"))
        })?;
        Ok(Address::Tcp { host: host.trim_matches(['[', ']']).to_owned(), port })
    };
    let Some(socket) = variable("ADB_SERVER_SOCKET") else {
        let port = variable("ANDROID_ADB_SERVER_PORT").unwrap_or(DEFAULT_PORT.to_string());
        let host = variable("ANDROID_ADB_SERVER_ADDRESS");
        return tcp("ANDROID_ADB_SERVER_PORT", host.as_deref(), &port);
    };
    match socket.split_once(':') {
        Some(("tcp", place)) => match place.rsplit_once(':') {
            Some((host, port)) => tcp("ADB_SERVER_SOCKET", Some(host), port),
            None => tcp("ADB_SERVER_SOCKET", None, place),
        },
        Some(("local" | "localfilesystem", path)) => Ok(Address::File(path.into())),
        Some(("localabstract", name)) => Ok(Address::Abstract(name.to_owned())),
        _ => Err(Error::Setup(format!("ADB_SERVER_SOCKET is {socket:?}, not like tcp:HOST:PORT"))),
    }
}

fn start(place: &[String]) -> Result<(), Error> {
    let roots = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].into_iter().filter_map(std::env::var_os);
    let in_kits = roots.map(|root| Path::new(&root).join("platform-tools").join("adb"));
    let spawn = |program: PathBuf| {
        let mut command = Command::new(program);
        // adb takes even 127.0.0.1 for another computer, where it will not start a server.
        command.env_remove("ADB_SERVER_SOCKET").env_remove("ANDROID_ADB_SERVER_ADDRESS");
        // The server outlives this program, and must not hold its pipes open.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.args(place).arg("start-server").spawn().ok()
    };
    let mut child = [PathBuf::from("adb")].into_iter().chain(in_kits).find_map(spawn).ok_or_else(|| {
        let problem = "adb is not installed: no adb server is running, and there is no `adb` on \
                       PATH or under ANDROID_HOME. Install Android's platform-tools";
        Error::Unavailable(problem.to_owned())
    })?;
    let deadline = Instant::now() + START_TIME;
    while Instant::now() < deadline {
        match child.try_wait() {
            Ok(None) => std::thread::sleep(Duration::from_millis(20)),
            Ok(Some(status)) if status.success() => return Ok(()),
            _ => break,
        }
    }
    let _ = child.kill().and_then(|()| child.wait());
    Err(Error::Unavailable(
        "the adb server did not start; run `adb start-server` to see why".into(),
    ))
}

fn choose(listed: &[Listing], serial: Option<&str>) -> Result<String, String> {
    let ready: Vec<_> = listed.iter().filter(|it| it.state == "device").collect();
    let names = |listings: &mut dyn Iterator<Item = &Listing>| {
        listings.map(|it| format!("adb:{}", it.serial)).collect::<Vec<_>>().join(", ")
    };
    let chosen = match (serial, &ready[..]) {
        (Some(serial), _) => listed.iter().find(|it| it.serial == serial).ok_or_else(|| {
            let others = if listed.is_empty() { "none".into() } else { names(&mut listed.iter()) };
            format!("no device adb:{serial} is connected; adb lists {others}")
        })?,
        (None, [only]) => only,
        (None, []) => listed.first().ok_or(
            "no device is connected to adb. Plug in a phone with USB debugging on, or start an \
             emulator",
        )?,
        (None, _) => {
            let names = names(&mut ready.iter().copied());
            return Err(format!("several devices are connected; choose with --device: {names}"));
        }
    };
    let Listing { serial, state } = chosen;
    let remedy = match state.as_str() {
        "device" => return Ok(serial.clone()),
        "unauthorized" | "authorizing" => "Unlock it and accept “Allow USB debugging?”",
        "offline" | "connecting" => "Plug it in again, or run `adb reconnect offline`",
        _ if state.starts_with("no permissions") => "Give your user access to it with a udev rule",
        _ => "Start Android on it",
    };
    let state = state.split([';', '(']).next().unwrap_or_default().trim();
    Err(format!("adb:{serial} is not ready: its state is “{state}”. {remedy}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_follows_adbs_variables() {
        let address = |variables: &[(&str, &str)]| {
            let find = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
            address_from(find).map_or_else(|error| error.to_string(), |it| it.to_string())
        };
        let (socket, port) = ("ADB_SERVER_SOCKET", "ANDROID_ADB_SERVER_PORT");
        assert_eq!(address(&[]), "127.0.0.1:5037");
        assert_eq!(address(&[(port, "7"), ("ANDROID_ADB_SERVER_ADDRESS", "lab")]), "lab:7");
        assert_eq!(address(&[(port, "7"), (socket, "tcp:8")]), "127.0.0.1:8");
        assert_eq!(address(&[(socket, "tcp:[::1]:8")]), "::1:8");
        assert_eq!(address(&[(socket, "localfilesystem:/a")]), "localfilesystem:/a");
        assert!(address(&[(port, "70000")]).starts_with("ANDROID_ADB_SERVER_PORT must"));
    }

    #[test]
    fn each_state_has_its_own_message() {
        let pick = |devices: &[(&str, &str)], serial| {
            let listing = |it: &(&str, &str)| Listing { serial: it.0.into(), state: it.1.into() };
            choose(&devices.iter().map(listing).collect::<Vec<_>>(), serial).unwrap_or_else(|e| e)
        };
        assert_eq!(pick(&[("a", "offline"), ("b", "device")], None), "b");
        assert!(pick(&[], None).starts_with("no device is connected"));
        assert!(pick(&[("a", "device"), ("b", "device")], None).ends_with("adb:a, adb:b"));
        assert!(pick(&[("a", "device")], Some("c")).starts_with("no device adb:c"));
        assert!(pick(&[("a", "unauthorized")], None).contains("Allow USB debugging"));
        assert!(pick(&[("a", "no permissions (user); see [url]")], None).contains("udev"));
        assert!(pick(&[("a", "recovery")], Some("a")).contains("“recovery”"));
    }
}
