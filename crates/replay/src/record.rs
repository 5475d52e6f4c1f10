//! A script from a person's use of a phone.
//!
//! [`record`] starts the app, and follows the kernel's events, the screen and the keyboard until
//! it is told to stop or the app crashes. Each gesture is lifted to a step on the widget that it
//! landed on. Typing is read from the field, so it works with any keyboard. A password becomes a
//! [secret](crate::Secrets), and the touches that typed it are left out of the raw events.
//!
//! ```no_run
//! use std::time::{Duration, Instant};
//!
//! use reenact_device::Options;
//! use reenact_device::adb::{AdbDevice, Server};
//! use reenact_replay::record::{Listener, record};
//!
//! struct Until(Instant);
//! impl Listener for Until {
//!     fn is_done(&self) -> bool {
//!         Instant::now() > self.0
//!     }
//! }
//!
//! let options = Options::new().with_package("org.example").with_keyboard(true);
//! let mut device = AdbDevice::open(Server::from_env()?.shell(None)?, &options)?;
//! let recorded = record(&mut device, &Until(Instant::now() + Duration::from_secs(60)))?;
//! let folder = recorded.save("recording")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod events;
mod keyboard;
mod lift;
mod moment;
mod privacy;
mod typing;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use reenact_ui::{Run, Step};

use crate::{Error, Script};

pub use capture::record;

/// Hears how a recording is going, and ends it.
pub trait Listener {
    /// Asked between looks at the screen. What was done until then is kept.
    fn is_done(&self) -> bool;

    /// The screen has been read since the last gesture, so the next will find its widget.
    fn ready(&self, steps: &[Step]) {
        let _ = steps;
    }
}

/// What a person did.
#[derive(Debug)]
pub struct Recorded {
    script: Script,
    run: Run,
    doubts: Vec<String>,
    cut_short: Option<Error>,
}

impl Recorded {
    /// The steps, with the raw events and the crash that ended them, if one did.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The app's screens between the steps.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// A sentence for each place where the steps may not be what was done.
    pub fn doubts(&self) -> &[String] {
        &self.doubts
    }

    /// The failure that ended the recording, if one did.
    pub fn cut_short(&self) -> Option<&Error> {
        self.cut_short.as_ref()
    }

    /// Writes `script.json` and `run` into the first of `folder`, `folder/2`, `folder/3` and so on
    /// that holds neither, and says which that was.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let folder = folder.as_ref();
        let (mut place, mut number) = (folder.to_owned(), 1u64);
        loop {
            // Making the run's folder is the claim, which only one process can win.
            let claim = match place.join("script.json").symlink_metadata() {
                Ok(_) => Err(ErrorKind::AlreadyExists.into()),
                Err(_) if number > 1 && place.is_file() => Err(ErrorKind::AlreadyExists.into()),
                Err(_) => {
                    fs::create_dir_all(&place).map_err(|error| in_file(error, &place))?;
                    fs::create_dir(place.join("run"))
                }
            };
            match claim {
                Ok(()) => break,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(in_file(error, &place)),
            }
            place = folder.join(number.to_string());
        }
        self.script.save(place.join("script.json"))?;
        self.run
            .save(place.join("run"))
            .map_err(|error| in_file(std::io::Error::other(error), &place))?;
        Ok(place)
    }
}

fn in_file(error: std::io::Error, path: &Path) -> Error {
    reenact_files::Error::from(error).in_file(path).into()
}
