use std::io::Write;
use std::time::Duration;

use reenact_ui::Screen;

use crate::{App, Error, Input};

/// Something that runs an Android app: a phone, an emulator, a farm's session or a simulation.
///
/// It does one thing at a time. Several devices are several threads.
pub trait Device: Send {
    /// What a person calls it, as in `adb:emulator-5554`. Never holds a credential.
    fn name(&self) -> &str;

    /// The app that it drives.
    fn app(&self) -> &App;

    /// Whether it can do something that not every device can.
    fn supports(&self, capability: Capability) -> bool {
        let _ = capability;
        false
    }

    /// Makes a clean start: stops the app, clears its data if the device
    /// [may](Capability::ClearData), returns to upright, light and online, and launches it.
    ///
    /// A crash at launch is in the observation. A crash from before is not.
    fn restart(&mut self) -> Result<Observation, Error>;

    /// Does the input, waits for the screen to settle, and observes.
    fn perform(&mut self, input: &Input) -> Result<Observation, Error>;

    /// Observes without acting.
    fn observe(&mut self) -> Result<Observation, Error>;

    /// Observes once the app has crashed or `patience` has passed, for a crash that comes late.
    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        let _ = patience;
        self.observe()
    }

    /// The display as PNG or JPEG, or `None` where the device has no picture to give.
    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        Ok(None)
    }

    /// A [restart](Self::restart) after which the app's method calls are traced, until the next.
    ///
    /// Where the device or the app does not allow that, the error is [`Error::Refused`].
    fn restart_traced(&mut self) -> Result<Observation, Error> {
        Err(Error::Refused(format!("{} cannot trace methods", self.name())))
    }

    /// Writes an ART method trace of what has run since the [traced restart](Self::restart_traced),
    /// or since the last call of this. Tracing goes on. With nothing to give, it writes nothing.
    fn take_trace(&mut self, sink: &mut dyn Write) -> Result<(), Error> {
        let _ = sink;
        Ok(())
    }

    /// Asks that the next [restart](Self::restart) keep nothing at all of earlier runs, even if
    /// that is slow. A device whose restarts are that clean already does nothing.
    fn renew(&mut self) {}

    /// The API level of its Android, where it has one and tells it.
    fn android_level(&self) -> Option<u32> {
        None
    }

    /// The language that it has taken [when asked](crate::Options::with_locale).
    fn locale(&self) -> Option<&str> {
        None
    }

    /// What has gone wrong so far through the device's fault and not the app's, in sentences.
    fn faults(&self) -> &[String] {
        &[]
    }

    /// The phone's shell, where the device is reached through adb.
    #[cfg(feature = "adb")]
    fn shell(&self) -> Option<&crate::adb::Shell> {
        None
    }

    /// Puts back what was changed and lets go of the device. Dropping does the same, silently.
    fn close(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

/// Something that only some devices can do, or may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capability {
    /// A restart clears the app's data. On a phone that takes its owner's consent.
    ClearData,
    /// [`Input::Rotate`].
    Rotate,
    /// [`Input::DarkMode`].
    DarkMode,
    /// [`Input::Background`].
    Background,
    /// [`Input::ProcessDeath`].
    ProcessDeath,
    /// [`Input::Offline`]. Never where that would cut the link to the device.
    Offline,
    /// [`Input::DenyPermissions`].
    DenyPermissions,
    /// [`Input::OpenLink`].
    OpenLink,
    /// [`Input::DoubleTap`].
    DoubleTap,
    /// [`Input::Pick`].
    Pick,
    /// [`Input::DontKeepActivities`].
    DontKeepActivities,
    /// [`Input::Relaunch`].
    Relaunch,
    /// [`Input::PutFile`].
    PutFile,
    /// It can [trace](Device::restart_traced) methods, if the app allows that.
    Trace,
    /// Tracing does not slow it at all.
    FreeTrace,
}

/// What a device shows after a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    screen: Screen,
    log: String,
}

impl Observation {
    /// The screen of an app that has not crashed.
    pub fn new(screen: Screen) -> Self {
        Self { screen, log: String::new() }
    }

    /// Sets the [log](Self::log).
    #[must_use]
    pub fn with_log(mut self, log: impl Into<String>) -> Self {
        self.log = log.into();
        self
    }

    /// The hierarchy with its activity and fragments. It may be another app's.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The logcat lines of each crash or ANR of the app's own processes since the last
    /// observation. A crash is given whole and once, with what marks it as fatal, such as its
    /// `FATAL EXCEPTION` line. Empty where there was none.
    pub fn log(&self) -> &str {
        &self.log
    }
}

impl<D: Device + ?Sized> Device for Box<D> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn app(&self) -> &App {
        (**self).app()
    }

    fn supports(&self, capability: Capability) -> bool {
        (**self).supports(capability)
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        (**self).restart()
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        (**self).perform(input)
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        (**self).observe()
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        (**self).linger(patience)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        (**self).screenshot()
    }

    fn restart_traced(&mut self) -> Result<Observation, Error> {
        (**self).restart_traced()
    }

    fn take_trace(&mut self, sink: &mut dyn Write) -> Result<(), Error> {
        (**self).take_trace(sink)
    }

    fn renew(&mut self) {
        (**self).renew();
    }

    fn android_level(&self) -> Option<u32> {
        (**self).android_level()
    }

    fn locale(&self) -> Option<&str> {
        (**self).locale()
    }

    fn faults(&self) -> &[String] {
        (**self).faults()
    }

    #[cfg(feature = "adb")]
    fn shell(&self) -> Option<&crate::adb::Shell> {
        (**self).shell()
    }

    fn close(&mut self) -> Result<(), Error> {
        (**self).close()
    }
}
