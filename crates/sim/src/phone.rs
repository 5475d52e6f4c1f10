//! A stand-in phone: any [`Device`] behind the protocols that real phones speak.
//!
//! A [`Phone`] has a shell with Android's commands, a log, settings, a keyboard and a lock
//! screen. It turns `input tap` and `am start` into calls of the device inside, and answers
//! `uiautomator dump`, `dumpsys` and `logcat` in the shapes of the Android version that it plays.
//! A command that a phone would not know fails, and is [noted](Running::rejected).
//!
//! Once [started](Phone::start) it listens on loopback only, for a real adb server to
//! [connect to](Running::listen_as_device), or [in that server's place](Running::listen_as_server).
//! It speaks [WebDriver](Running::listen_as_appium) too. [`RealAdb`] and [`RealAppium`] put the
//! real servers in front of it for a test.
//! [`Fault`]s can be injected while it runs, and [`Phone::with_command`] adds commands.
//!
//! ```
//! use reenact_device::adb::{AdbDevice, Server};
//! use reenact_device::{Device, Options};
//! use reenact_sim::demo::{self, Demo};
//! use reenact_sim::phone::Phone;
//!
//! let phone = Phone::new(Demo::new()).start();
//! let port = phone.listen_as_server(0)?;
//! let shell = Server::at("127.0.0.1", port).shell(None)?;
//! let mut device = AdbDevice::open(shell, &Options::new().with_package(demo::PACKAGE))?;
//! assert_eq!(device.restart()?.screen().package(), Some(demo::PACKAGE));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adbd;
mod apk;
mod apps;
mod call;
mod channel;
mod dumpsys;
mod handset;
mod host;
mod http;
mod input;
mod logcat;
mod profiler;
mod program;
mod real_adb;
mod real_appium;
mod services;
mod sh;
mod system;
mod timing;
mod toybox;
mod webdriver;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reenact_device::Device;

pub use call::Call;
use handset::Handset;
pub use real_adb::RealAdb;
pub use real_appium::RealAppium;

type Handler = Box<dyn Fn(&mut Call<'_>) -> u8 + Send + Sync>;

/// A stand-in phone that has not been started.
#[must_use]
pub struct Phone {
    device: Box<dyn Device>,
    api_level: u32,
    commands: Vec<(Vec<String>, Handler)>,
}

/// A started [`Phone`]. Dropping it closes its ports.
pub struct Running {
    shared: Arc<Shared>,
    ports: Mutex<Vec<u16>>,
}

/// Something that goes wrong with real phones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Nobody has accepted "Allow USB debugging?". It counts when a server connects.
    Unauthorized,
    /// The cable is pulled.
    Unplugged,
    /// Commands are taken and never answered.
    Hang,
    /// Commands are answered with bytes of no protocol.
    Garbage,
    /// This many dumps in a row die.
    FailedDumps(u32),
    /// `uiautomator` cannot write its file.
    FullDisk,
    /// The lock screen is up, and a swipe opens it.
    Asleep,
    /// The lock screen is up, and wants a PIN.
    Locked,
    /// Another app's "isn't responding" dialog covers the screen.
    ErrorDialog,
    /// adb may not inject input, as on some makers' phones.
    NoInput,
    /// The app is not debuggable, so its methods may not be traced.
    ReleaseBuild,
    /// The screen never stops changing, as one with a running clock.
    Ticking,
    /// Recents holds apps that the system has frozen, and that answer no `dumpsys`.
    FrozenApps,
    /// The home screen stays for a few looks after a launch that is not waited for.
    SlowLaunch,
    /// Dumps end above the bottom of the display, as on phones with a cut-out.
    CutDumps,
}

struct Shared {
    handset: Mutex<Handset>,
    commands: Vec<(Vec<String>, Handler)>,
    stopped: AtomicBool,
    /// Every open connection, by its peer's port, so that the cable can be pulled.
    sockets: Mutex<BTreeMap<u16, TcpStream>>,
}

impl Phone {
    /// A phone with Android 15 and this device's app installed.
    pub fn new(device: impl Device + 'static) -> Self {
        Self { device: Box::new(device), api_level: 35, commands: Vec::new() }
    }

    /// Plays another version, from 24 (Android 7) to 36 (Android 16).
    pub fn with_api_level(self, level: u32) -> Self {
        Self { api_level: level.clamp(24, 36), ..self }
    }

    /// Answers each command that starts with these words, ahead of the built-in ones and of those
    /// added earlier. `handler` gives the exit status, and may run for as long as it likes.
    ///
    /// ```
    /// # use reenact_sim::{demo::Demo, phone::Phone};
    /// let phone = Phone::new(Demo::new()).with_command(&["am", "profile"], |call| {
    ///     let file = call.words().last().cloned().unwrap_or_default();
    ///     call.write_file(&file, b"SLOW".to_vec());
    ///     0
    /// });
    /// ```
    pub fn with_command(
        mut self,
        words: &[&str],
        handler: impl Fn(&mut Call<'_>) -> u8 + Send + Sync + 'static,
    ) -> Self {
        let words = words.iter().map(|&word| word.to_owned()).collect();
        self.commands.insert(0, (words, Box::new(handler)));
        self
    }

    /// Switches it on. It does not listen yet.
    pub fn start(self) -> Running {
        let shared = Shared {
            handset: Mutex::new(Handset::new(self.device, self.api_level)),
            commands: self.commands,
            stopped: AtomicBool::new(false),
            sockets: Mutex::default(),
        };
        Running { shared: Arc::new(shared), ports: Mutex::default() }
    }
}

impl Running {
    /// Speaks the device side of adb, for `adb connect 127.0.0.1:PORT`. Port 0 takes a free one.
    pub fn listen_as_device(&self, port: u16) -> io::Result<u16> {
        self.listen(port, adbd::serve)
    }

    /// Speaks as an adb server with this one phone on USB, so that no `adb` is needed.
    pub fn listen_as_server(&self, port: u16) -> io::Result<u16> {
        self.listen(port, host::serve)
    }

    /// Speaks WebDriver as Appium's UiAutomator2 driver does, for one session at a time.
    pub fn listen_as_appium(&self, port: u16) -> io::Result<u16> {
        self.listen(port, http::serve)
    }

    /// Whether a WebDriver session is open.
    pub fn has_session(&self) -> bool {
        self.shared.handset().session.is_some()
    }

    /// Makes this go wrong now.
    pub fn inject(&self, fault: Fault) {
        self.shared.handset().inject(fault);
        self.shared.pull_cable_if_due();
    }

    /// Makes this go wrong in the middle of a step, at the `count`th touch or key from now.
    pub fn inject_after(&self, count: u32, fault: Fault) {
        self.shared.handset().planned = Some((count, fault));
    }

    /// Ends every fault.
    pub fn mend(&self) {
        self.shared.handset().faults.clear();
    }

    /// Adds lines in logcat's `threadtime` format to the log, at the phone's present time.
    pub fn log(&self, lines: &str) {
        self.shared.handset().log_lines(lines);
    }

    /// How long a phone would have taken over all commands so far, by the waits in Android's source.
    /// The stand-in only moves its clock on.
    pub fn time_spent(&self) -> Duration {
        self.shared.handset().spent
    }

    /// Each script that a client has sent, in order: one for each round trip.
    pub fn scripts(&self) -> Vec<String> {
        self.shared.handset().scripts.clone()
    }

    /// Each command that it did not know or whose arguments were wrong.
    pub fn rejected(&self) -> Vec<String> {
        self.shared.handset().rejected.clone()
    }

    /// Its settings, night mode, radios and the app's permissions, to compare before and after.
    pub fn settings(&self) -> BTreeMap<String, String> {
        self.shared.handset().settings.clone()
    }

    /// The paths of its files.
    pub fn files(&self) -> Vec<String> {
        self.shared.handset().files.keys().cloned().collect()
    }

    fn listen(
        &self,
        port: u16,
        serve: fn(&Arc<Shared>, TcpStream) -> io::Result<()>,
    ) -> io::Result<u16> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let port = listener.local_addr()?.port();
        lock(&self.ports).push(port);
        let shared = Arc::clone(&self.shared);
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                if shared.stopped.load(Ordering::SeqCst) {
                    break;
                }
                let shared = Arc::clone(&shared);
                std::thread::spawn(move || -> io::Result<()> {
                    let peer = socket.peer_addr()?.port();
                    socket.set_nodelay(true)?;
                    lock(&shared.sockets).insert(peer, socket.try_clone()?);
                    let served = serve(&shared, socket);
                    lock(&shared.sockets).remove(&peer);
                    served
                });
            }
        });
        Ok(port)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::SeqCst);
        self.inject(Fault::Unplugged);
        for &port in lock(&self.ports).iter() {
            // Wakes the listener, which then sees that it is to stop.
            let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, port));
        }
    }
}

impl Shared {
    fn handset(&self) -> MutexGuard<'_, Handset> {
        lock(&self.handset)
    }

    fn has(&self, fault: Fault) -> bool {
        self.handset().faults.contains(&fault)
    }

    fn pull_cable_if_due(&self) {
        if self.has(Fault::Unplugged) {
            lock(&self.sockets).values().for_each(|socket| drop(socket.shutdown(Shutdown::Both)));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl std::fmt::Debug for Phone {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Phone").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Running {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Running").finish_non_exhaustive()
    }
}
