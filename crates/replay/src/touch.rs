//! Raw input events, played on a phone with their own timing.
//!
//! A [`Player`] finds out which [`Route`]s the phone allows, and plays a
//! [`Program`] by the best one. However playing ends, no finger is left down.
//!
//! ```no_run
//! use reenact_device::adb::Server;
//! use reenact_getevent::{Program, Recording};
//! use reenact_replay::touch::Player;
//!
//! let program = Program::compile(&Recording::read(std::fs::File::open("touch.log")?)?)?;
//! let player = Player::probe(Server::from_env()?.shell(None)?)?;
//! player.play(&program, player.routes()[0], &())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod commands;
pub(crate) mod hardware;
mod raw;

use std::fmt;
use std::time::{Duration, Instant};

use reenact_device::Error::{Glitch, Lost, Refused};
use reenact_device::adb::{Process, Shell};
use reenact_getevent::{Capabilities, Program, RecordSize, Recording, write};
use serde::Serialize;

use self::hardware::Hardware;
use crate::{Error, Observer};

/// How long Android gets to open a new virtual device.
const SETTLE: Duration = Duration::from_millis(500);
/// How long a player on the phone may overrun, beyond twice the program's length.
const GRACE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(50);

/// A way to get events into a phone, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Route {
    /// Android's `uinput` tool, from Android 12. It needs no root.
    Uinput,
    /// Writes to `/dev/input`: up to Android 9, on emulators, and with root.
    Raw,
    /// One `input` command for each gesture.
    Input,
}

impl Route {
    /// What of a recording this route cannot keep.
    pub fn loss(self) -> Option<&'static str> {
        (self == Self::Input).then_some(
            "moves become straight lines at an even speed, pressure is lost, and short pauses \
             grow by the time that each command takes, so a double tap may become two taps",
        )
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Uinput => "uinput",
            Self::Raw => "raw",
            Self::Input => "input",
        })
    }
}

/// Plays programs on one phone.
#[derive(Debug)]
pub struct Player {
    shell: Shell,
    hardware: Hardware,
    routes: Vec<Route>,
}

impl Player {
    /// Reads the phone's input devices and tries each route, without sending an event.
    pub fn probe(shell: Shell) -> Result<Self, Error> {
        let hardware = Hardware::read(&shell)?;
        // Only opening a node asks SELinux, whatever its mode bits say.
        let opens = |path: &str| -> Result<bool, Error> {
            Ok(shell.run(&["dd", "if=/dev/null", &format!("of={path}")])?.status() == 0)
        };
        let mut routes = Vec::new();
        if shell.run(&["which", "uinput"])?.status() == 0 && opens("/dev/uinput")? {
            routes.push(Route::Uinput);
        }
        if let Some(node) = hardware.touchscreen().and_then(Capabilities::node)
            && opens(&raw::path(node))?
        {
            routes.push(Route::Raw);
        }
        routes.push(Route::Input);
        Ok(Self { shell, hardware, routes })
    }

    /// The routes that work, the best first. Never empty.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// Plays the program, fitted to the phone. What the route cannot play is refused beforehand.
    ///
    /// A program that does not describe its touchscreen is taken to come from this phone's.
    pub fn play(
        &self,
        program: &Program,
        route: Route,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        if !self.routes.contains(&route) {
            let open: Vec<_> = self.routes.iter().map(Route::to_string).collect();
            let serial = self.shell.serial();
            let why = format!(
                "adb:{serial} does not allow the route {route}, only {}",
                open.join(" or ")
            );
            return Err(Refused(why).into());
        }
        let program = self.described(program.clone().lifted())?;
        match route {
            Route::Uinput => {
                let mut commands = Vec::new();
                write::uinput_json(&mut commands, &program, SETTLE)?;
                // Hanging up ends the tool, and Android cancels the touches of a device that is gone.
                self.run_file("uinput", &commands, &program, observer, drop)
            }
            Route::Raw => self.write_raw(&self.fitted(program)?, observer),
            Route::Input => commands::play(&self.shell, &self.hardware, &program, observer),
        }
    }

    /// With the phone's own axis ranges, where the program has touches and no ranges.
    fn described(&self, program: Program) -> Result<Program, Error> {
        let unmeasured = |node| {
            program.devices().iter().any(|it| it.node() == node && it.position_axes().is_none())
        };
        let touch =
            program.events().iter().find(|it| raw::is_position(it.code) && unmeasured(it.node));
        let Some((touch, screen)) = touch.zip(self.hardware.touchscreen()) else {
            return Ok(program);
        };
        let node = touch.node.or(screen.node()).unwrap_or_default();
        let recording = Recording::new(program.devices().to_vec(), program.events().to_vec());
        let recording =
            recording.with_default_node(node).with_devices(&[screen.clone().with_node(node)]);
        Ok(Program::compile(&recording)?)
    }

    /// Event for event where the phone has the same devices, and retargeted otherwise.
    fn fitted(&self, program: Program) -> Result<Program, Error> {
        let has_twin = |recorded: &Capabilities| {
            let mut own = self.hardware.devices.iter().filter(|it| it.node() == recorded.node());
            let keys = program.events().iter().filter(|it| it.node == recorded.node());
            own.next().is_some_and(|own| {
                (own.protocol(), own.position_axes())
                    == (recorded.protocol(), recorded.position_axes())
                    && keys.filter(|it| raw::is_key(it.code)).all(|it| own.has(it.code))
            })
        };
        if program.devices().iter().all(has_twin) {
            return Ok(program);
        }
        Ok(program.retarget(&self.hardware.devices)?)
    }

    fn write_raw(&self, program: &Program, observer: &dyn Observer) -> Result<(), Error> {
        let abi = self.shell.run(&["getprop", "ro.product.cpu.abi"])?.text();
        let size = if abi.contains("64") { RecordSize::Bytes24 } else { RecordSize::Bytes16 };
        let stop = |mut process: Process| {
            // The script lifts the fingers as it ends. If this fails, the hang-up ends it too.
            let _ = process.write(b"\n").and_then(|()| process.finish());
        };
        self.run_file("sh", raw::script(program, size).as_bytes(), program, observer, stop)
    }

    /// Has `tool` play a file on the phone, so that the link's delays are not in the timing.
    fn run_file(
        &self,
        tool: &str,
        content: &[u8],
        program: &Program,
        observer: &dyn Observer,
        stop: impl FnOnce(Process),
    ) -> Result<(), Error> {
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }
        let file = format!("/data/local/tmp/reenact-play-{}", std::process::id());
        self.shell.push(content, &file)?;
        let run = || -> Result<(), Error> {
            let logged =
                || if tool == "uinput" { self.shell.last_uinput_error() } else { Ok(None) };
            let earlier = logged()?;
            let mut process = self.shell.spawn(&["exec", tool, &file])?;
            let (started, allowed) =
                (Instant::now(), program.duration().saturating_mul(2).saturating_add(GRACE));
            while process.read(POLL)?.is_some() {
                if observer.cancelled() || started.elapsed() > allowed {
                    stop(process);
                    let late = Lost(format!("`{tool}` did not finish playing")).into();
                    return Err(if observer.cancelled() { Error::Interrupted } else { late });
                }
            }
            let output = process.finish()?;
            let said: String = output.errors().trim().chars().take(300).collect();
            match output.status() {
                0 => match logged()?.filter(|error| earlier.as_ref() != Some(error)) {
                    Some(error) => Err(Glitch(format!("`{tool}` failed: {error}")).into()),
                    None => Ok(()),
                },
                status => {
                    Err(Glitch(format!("`{tool}` ended with status {status}: {said}")).into())
                }
            }
        };
        let played = run();
        let removed = self.shell.run(&["rm", "-f", &file]);
        played.and(removed.map(drop).map_err(Error::from))
    }
}
