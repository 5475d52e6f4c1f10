use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reenact_device::{App, Capability, Device, Error, Input, Observation, Options};
use reenact_ui::Screen;

use crate::apk::Apk;
use crate::commands::{self, Command, Start};
use crate::phone::{Answer, Kit, Phone};
use crate::trace;

const MAX_FAULTS: usize = 50;
/// How long a first screen that offers nothing is taken for a splash.
const SPLASH_SECONDS: u32 = 5;
/// What is shown from the end of a JVM until the next restart.
const NO_APP: &str = r#"<hierarchy rotation="0"><node class="android.widget.FrameLayout"
    package="com.android.launcher3" enabled="true" bounds="[0,0][1080,1920]"/></hierarchy>"#;

/// An APK that runs in a confined JVM. Its name is `jvm:` and the Android level.
///
/// A restart gives the app new classes and empty storage in the same JVM. The JVM ends when the
/// device is dropped, and with this program, however that ends.
#[derive(Debug)]
pub struct JvmDevice {
    name: String,
    kit: Kit,
    phone: Option<Phone>,
    /// The launch by which opening tried the app, until anything else is done.
    first_launch: Option<Observation>,
    start: Start,
    /// Empty until the app is first traced.
    own_packages: BTreeSet<String>,
    is_due_for_renewal: bool,
    faults: Vec<String>,
}

impl JvmDevice {
    /// Starts the [APK](Options::with_apk) on this Android level, from 26 to 35, or else on the one
    /// nearest to [what the options ask for](Options::with_android_level), or to its target.
    ///
    /// An APK that cannot run here is an [`Error::Setup`] with the reason. A missing JDK, Maven or
    /// bubblewrap is an [`Error::Unavailable`] with the remedy.
    pub fn open(level: Option<u32>, options: &Options) -> Result<Self, Error> {
        let kit = Kit::prepare(Apk::read(level, options)?, options)?;
        let mut device = Self {
            name: format!("jvm:{}", kit.apk.level.number()),
            kit,
            phone: None,
            first_launch: None,
            start: Start::default(),
            own_packages: BTreeSet::new(),
            is_due_for_renewal: false,
            faults: Vec::new(),
        };
        let launch = device.restart().map_err(|error| match error {
            Error::Refused(reason) => device.kit.apk.refusal(&reason),
            other => Error::Unavailable(other.to_string()),
        })?;
        let is_gone = launch.screen().package() == Some("com.android.launcher3");
        if let Some(fault) = device.faults.last().filter(|_| is_gone && launch.log().is_empty()) {
            return Err(device.kit.apk.refusal(&format!("at its start, {fault}")));
        }
        device.first_launch = Some(launch);
        Ok(device)
    }

    /// Sets the date and time at which each later restart begins, and the seed of the app's random
    /// numbers. By default they are the same at every start, so that steps replay.
    pub fn set_start(&mut self, time: SystemTime, seed: u32) {
        let since_1970 = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        self.start.time = since_1970.as_millis() as u64;
        self.start.seed = seed;
        self.first_launch = None;
    }

    /// The jar that the APK's code was converted to. It is as little to be trusted as the APK.
    pub fn classes(&self) -> &Path {
        &self.kit.classes
    }

    /// From the next restart on, loads these class files in the place of the app's classes of the
    /// same names, such as `org.example.Bill$1`. They replace those of an earlier call.
    pub fn replace_classes<'a>(&mut self, classes: impl IntoIterator<Item = (&'a str, &'a [u8])>) {
        let encode = |(name, bytes): (&str, _)| (name.to_owned(), BASE64_STANDARD.encode(bytes));
        self.start.replaced = classes.into_iter().map(encode).collect();
        self.first_launch = None;
    }

    fn launch(&mut self, start: Start) -> Result<Observation, Error> {
        if std::mem::take(&mut self.is_due_for_renewal) || self.phone.is_none() {
            // The old one ends first, so that there are never two in memory.
            self.phone = None;
            let started = self.kit.start();
            self.phone =
                Some(started.map_err(|error| Error::Lost(format!("cannot start a JVM: {error}")))?);
        }
        let mut seen = self.observe_after(&commands::restart(start))?;
        for _ in 0..SPLASH_SECONDS {
            if self.is_splash(&seen) && seen.log().is_empty() {
                seen = self.linger(Duration::from_secs(1))?;
            }
        }
        match (&self.phone, self.faults.last()) {
            (None, Some(fault)) => Err(Error::Glitch(fault.clone())),
            _ => Ok(seen),
        }
    }

    /// Where the JVM ends, that is a fault, and the app is gone until the next restart.
    fn ask(&mut self, commands: &[Command]) -> Result<Answer, Error> {
        self.first_launch = None;
        let answer = match self.phone.as_mut().map(|phone| phone.ask(commands)) {
            Some(Ok(answer)) => answer,
            failure => {
                self.phone = None;
                let faults = failure.and_then(Result::err).into_iter().collect();
                Answer { xml: NO_APP.into(), faults, ..Answer::default() }
            }
        };
        self.is_due_for_renewal |= answer.worn;
        for fault in &answer.faults {
            if self.faults.len() < MAX_FAULTS && !self.faults.contains(fault) {
                self.faults.push(fault.clone());
            }
        }
        match answer.refused {
            Some(reason) => Err(Error::Refused(reason)),
            None => Ok(answer),
        }
    }

    fn observe_after(&mut self, commands: &[Command]) -> Result<Observation, Error> {
        let answer = self.ask(commands)?;
        let screen = Screen::parse(&answer.xml)
            .map_err(|error| Error::Glitch(format!("the screen cannot be read: {error}")))?;
        let screen = match answer.activity {
            Some(activity) => screen.with_activity(activity).with_fragments(answer.fragments),
            None => screen,
        };
        Ok(Observation::new(screen).with_log(answer.log))
    }

    fn is_splash(&self, seen: &Observation) -> bool {
        seen.screen().package() == Some(self.app().package())
            && !seen.screen().offers().iter().any(|offer| offer.action().needs_widget())
    }
}

impl Device for JvmDevice {
    fn name(&self) -> &str {
        &self.name
    }

    fn android_level(&self) -> Option<u32> {
        Some(self.kit.apk.level.number())
    }

    fn locale(&self) -> Option<&str> {
        self.kit.locale()
    }

    fn app(&self) -> &App {
        &self.kit.apk.app
    }

    fn supports(&self, capability: Capability) -> bool {
        capability != Capability::FreeTrace
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        if let Some(launch) = self.first_launch.take() {
            return Ok(launch);
        }
        self.launch(self.start.clone())
    }

    fn restart_traced(&mut self) -> Result<Observation, Error> {
        if self.own_packages.is_empty() {
            let found = trace::own_packages(&self.kit.classes, self.kit.apk.app.package());
            self.own_packages = found.map_err(untraceable)?;
        }
        self.launch(Start { traced: self.own_packages.clone(), ..self.start.clone() })
    }

    fn take_trace(&mut self, sink: &mut dyn Write) -> Result<(), Error> {
        self.ask(&[Command::TakeCalls])?.calls.write(sink).map_err(untraceable)
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        self.observe_after(&commands::perform(input)?)
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.observe_after(&[Command::Observe])
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        self.observe_after(&commands::wait(patience))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let png = self.ask(&[Command::Screenshot])?.png;
        Ok(BASE64_STANDARD.decode(png).ok().filter(|png| !png.is_empty()))
    }

    fn renew(&mut self) {
        self.is_due_for_renewal |= self.first_launch.is_none();
    }

    fn faults(&self) -> &[String] {
        &self.faults
    }

    fn close(&mut self) -> Result<(), Error> {
        self.phone = None;
        Ok(())
    }
}

fn untraceable(error: io::Error) -> Error {
    Error::Refused(format!("the app's calls cannot be traced: {error}"))
}
