//! One device, driven in steps.

#[cfg(feature = "mapping")]
use std::sync::Arc;
use std::time::Duration;

use reenact_crash::Crash;
#[cfg(feature = "mapping")]
use reenact_crash::Mapping;
use reenact_device::{Device, Input, Observation};
use reenact_ui::{Screen, Step};

use crate::secrets::secret_of;
use crate::{Error, Place, Script, Secrets};

/// How often a call that glitched is made again before the device counts as lost.
const GLITCHES: usize = 4;

/// A device, with the secrets, mapping and set-up steps that go with it.
///
/// The [cost](Self::cost) is counted here, where no strategy can bend it.
pub struct Session {
    pub(crate) device: Box<dyn Device>,
    #[cfg(feature = "mapping")]
    pub(crate) mapping: Option<Arc<Mapping>>,
    pub(crate) secrets: Secrets,
    pub(crate) set_up: Vec<Step>,
    pub(crate) patience: Duration,
    cost: u64,
    launched: bool,
    screen: Screen,
    shows_secret: bool,
    crashes: Vec<Crash>,
    crashing_step: Option<Step>,
}

impl Session {
    /// What a restart costs, where an action costs 1. The first launch is free.
    pub const RESTART_COST: u64 = 3;

    /// Takes the device. Nothing is done to it yet.
    pub fn new(device: impl Device + 'static) -> Self {
        Self {
            device: Box::new(device),
            #[cfg(feature = "mapping")]
            mapping: None,
            secrets: Secrets::new(),
            set_up: Vec::new(),
            patience: Duration::from_secs(2),
            cost: 0,
            launched: false,
            screen: Screen::default(),
            shows_secret: false,
            crashes: Vec::new(),
            crashing_step: None,
        }
    }

    /// Retraces each crash that the device prints.
    #[must_use]
    #[cfg(feature = "mapping")]
    pub fn with_mapping(self, mapping: Arc<Mapping>) -> Self {
        Self { mapping: Some(mapping), ..self }
    }

    /// Supplies the values that steps type by name.
    #[must_use]
    pub fn with_secrets(self, secrets: Secrets) -> Self {
        Self { secrets, ..self }
    }

    /// Plays these steps after every launch, to log in, say.
    #[must_use]
    pub fn with_set_up(self, set_up: Vec<Step>) -> Self {
        Self { set_up, ..self }
    }

    /// Sets how long to wait for a late widget or a late crash. The default is two seconds.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// The device.
    pub fn device(&self) -> &dyn Device {
        &*self.device
    }

    /// The steps that follow every launch.
    pub fn set_up(&self) -> &[Step] {
        &self.set_up
    }

    /// A script of these steps, for this session's app and set-up.
    pub fn script(&self, steps: Vec<Step>) -> Script {
        let app = self.device.app();
        let mut script = Script::new(app.package(), steps).with_set_up(self.set_up.clone());
        if let Some(level) = self.device.android_level() {
            script = script.with_android_level(level);
        }
        if let Some(locale) = self.device.locale() {
            script = script.with_locale(locale);
        }
        if let Some(launcher) = app.launcher() {
            script = script.with_launcher(launcher);
        }
        script
    }

    /// The secrets that steps may type.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Adds the secrets that a script types, [from the environment](Secrets::with_environment).
    #[must_use]
    pub fn with_secrets_of(self, script: &Script) -> Self {
        let secrets =
            self.secrets.clone().with_environment(script.set_up().iter().chain(script.steps()));
        self.with_secrets(secrets)
    }

    /// Actions and restarts so far.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The most that the next [restart](Self::restart) should cost, set-up included.
    pub fn restart_cost(&self) -> u64 {
        u64::from(self.launched) * Self::RESTART_COST + self.set_up.len() as u64
    }

    /// The screen last seen, with secrets hidden.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// Whose screen that is.
    pub fn place(&self) -> Place {
        Place::of(&self.screen, self.device.app())
    }

    /// The step that sends away a dialog which the system has drawn over the app, as it does over
    /// one built for an older Android. That is its OK where it only informs, and else its Cancel.
    pub fn dismissal(&self) -> Option<Step> {
        crate::place::dismissal(&self.screen, self.device.app())
    }

    /// The crashes since the last restart. After one, only a restart makes sense.
    pub fn crashes(&self) -> &[Crash] {
        &self.crashes
    }

    /// The step since the last restart on which the first of those came. A late crash has none.
    pub fn crashing_step(&self) -> Option<&Step> {
        self.crashing_step.as_ref()
    }

    /// Makes a clean start, and plays the set-up steps.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.launch(false)?;
        self.play_set_up(false)?;
        self.crashing_step = None;
        Ok(())
    }

    pub(crate) fn launch(&mut self, traced: bool) -> Result<(), Error> {
        self.crashes.clear();
        self.crashing_step = None;
        let started =
            self.insist(|device| if traced { device.restart_traced() } else { device.restart() });
        if let (true, Err(Error::Device(reenact_device::Error::Refused(why)))) = (traced, &started)
        {
            return Err(Error::Untraceable(why.clone()));
        }
        self.cost += u64::from(self.launched) * Self::RESTART_COST;
        self.launched = true;
        started
    }

    /// Does a step that is [located](Step::locate) on the current screen.
    ///
    /// What the device cannot do is [`Refused`](reenact_device::Error::Refused), and costs nothing.
    pub fn perform(&mut self, step: &Step) -> Result<(), Error> {
        use reenact_device::Error::{Glitch, Refused};
        let refused = || Refused(format!("{} cannot do this step", self.device.name()));
        let supported = |input: &Input| input.needs().is_none_or(|need| self.device.supports(need));
        let mut input = Input::for_step(step).filter(supported).ok_or_else(refused)?;
        if let (Input::Type { text, .. }, Some(name)) = (&mut input, secret_of(step)) {
            *text = self.secrets.take_up(name)?;
        }
        let answer = match input {
            Input::Wait(time) => self.device.linger(time),
            _ => self.device.perform(&input),
        };
        self.cost += u64::from(!matches!(answer, Err(Refused(_))));
        let was_running = self.crashes.is_empty();
        match answer {
            Ok(observation) => self.take(&observation),
            // The input may have landed, so it is not sent twice.
            Err(Glitch(_)) => self.observe()?,
            Err(error) => return Err(error.into()),
        }
        if was_running && !self.crashes.is_empty() {
            self.crashing_step = Some(step.clone());
        }
        Ok(())
    }

    /// Looks at the screen again.
    pub fn observe(&mut self) -> Result<(), Error> {
        self.insist(|device| device.observe())
    }

    /// Looks again once the app has crashed, or the patience has run out.
    pub fn linger(&mut self) -> Result<(), Error> {
        self.wait(self.patience)
    }

    /// Puts the device back as it was found.
    pub fn close(mut self) -> Result<(), Error> {
        Ok(self.device.close()?)
    }

    pub(crate) fn wait(&mut self, time: Duration) -> Result<(), Error> {
        self.insist(|device| device.linger(time))
    }

    /// A picture cannot be cleaned of a secret, and a report can do without one.
    pub(crate) fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if self.shows_secret {
            return Ok(None);
        }
        match self.device.screenshot() {
            Err(error) if error.is_recoverable() => Ok(None),
            picture => Ok(picture?),
        }
    }

    fn insist(
        &mut self,
        call: impl Fn(&mut dyn Device) -> Result<Observation, reenact_device::Error>,
    ) -> Result<(), Error> {
        use reenact_device::Error::{Glitch, Lost};
        let mut tries = 0;
        let observation = loop {
            tries += 1;
            match call(&mut *self.device) {
                Err(Glitch(_)) if tries < GLITCHES => {}
                Err(Glitch(why)) => {
                    return Err(Lost(format!("{why} ({tries} times running)")).into());
                }
                answer => break answer?,
            }
        };
        self.take(&observation);
        Ok(())
    }

    fn take(&mut self, observation: &Observation) {
        let hidden = self.secrets.hide_on(observation.screen());
        self.shows_secret = hidden.is_some();
        self.screen = hidden.unwrap_or_else(|| observation.screen().clone());
        if observation.log().is_empty() {
            return;
        }
        for crash in reenact_crash::scan_log(observation.log()) {
            #[cfg(feature = "mapping")]
            let crash = self.mapping.as_ref().map(|it| it.retrace(&crash)).unwrap_or(crash);
            self.crashes.push(self.secrets.hide_in(crash));
        }
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Session");
        fields
            .field("device", &self.device.name())
            .field("cost", &self.cost)
            .finish_non_exhaustive()
    }
}
