//! The faults of a real phone, added to any device.

use std::time::Duration;

use reenact_device::{App, Capability, Device, Error, Input, Observation};
use reenact_ui::{Screen, View};

/// A device that is slow, drops taps, is read in mid-transition, or gets lost.
///
/// It starts with none of these faults. One seed gives one sequence of them.
#[derive(Debug)]
pub struct Unreliable<D> {
    device: D,
    random: fastrand::Rng,
    latency: Duration,
    dropped_taps: f64,
    early_reads: f64,
    calls_left: Option<u64>,
    last_screen: Screen,
}

impl<D: Device> Unreliable<D> {
    /// Wraps `device`.
    pub fn new(device: D, seed: u64) -> Self {
        Self {
            device,
            random: fastrand::Rng::with_seed(seed),
            latency: Duration::ZERO,
            dropped_taps: 0.0,
            early_reads: 0.0,
            calls_left: None,
            last_screen: Screen::default(),
        }
    }

    /// Makes every call take this much longer.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        Self { latency, ..self }
    }

    /// Loses this share of taps and long presses, from 0 to 1.
    #[must_use]
    pub fn with_dropped_taps(self, share: f64) -> Self {
        Self { dropped_taps: share, ..self }
    }

    /// After this share of inputs, shows the screen from before, or a window with nothing drawn
    /// in it yet. The next look is right.
    #[must_use]
    pub fn with_early_reads(self, share: f64) -> Self {
        Self { early_reads: share, ..self }
    }

    /// Is lost after this many calls.
    #[must_use]
    pub fn with_loss_after(self, calls: u64) -> Self {
        Self { calls_left: Some(calls), ..self }
    }

    fn call<T>(&mut self, work: impl FnOnce(&mut D) -> Result<T, Error>) -> Result<T, Error> {
        if let Some(left) = &mut self.calls_left {
            let lost = || Error::Lost(format!("{} was disconnected", self.device.name()));
            *left = left.checked_sub(1).ok_or_else(lost)?;
        }
        std::thread::sleep(self.latency);
        work(&mut self.device)
    }

    fn remember(&mut self, observation: Observation) -> Observation {
        self.last_screen = observation.screen().clone();
        observation
    }
}

fn undrawn(screen: &Screen) -> Screen {
    let window = View::new("android.widget.FrameLayout", screen.bounds());
    Screen::new([window.package(screen.package().unwrap_or_default())])
        .with_activity(screen.activity().unwrap_or_default())
}

impl<D: Device> Device for Unreliable<D> {
    fn name(&self) -> &str {
        self.device.name()
    }

    fn android_level(&self) -> Option<u32> {
        self.device.android_level()
    }

    fn app(&self) -> &App {
        self.device.app()
    }

    fn supports(&self, capability: Capability) -> bool {
        self.device.supports(capability)
    }

    fn restart(&mut self) -> Result<Observation, Error> {
        self.call(D::restart).map(|observation| self.remember(observation))
    }

    fn perform(&mut self, input: &Input) -> Result<Observation, Error> {
        if matches!(input, Input::Tap(_) | Input::LongPress(_))
            && self.random.f64() < self.dropped_taps
        {
            return self.observe();
        }
        let before = self.last_screen.clone();
        let observation = self.call(|device| device.perform(input))?;
        let observation = self.remember(observation);
        if *observation.screen() == before || self.random.f64() >= self.early_reads {
            return Ok(observation);
        }
        let early = if self.random.bool() { before } else { undrawn(observation.screen()) };
        Ok(Observation::new(early).with_log(observation.log()))
    }

    fn observe(&mut self) -> Result<Observation, Error> {
        self.call(D::observe).map(|observation| self.remember(observation))
    }

    fn linger(&mut self, patience: Duration) -> Result<Observation, Error> {
        self.call(|device| device.linger(patience)).map(|observation| self.remember(observation))
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        self.call(D::screenshot)
    }

    fn restart_traced(&mut self) -> Result<Observation, Error> {
        self.call(D::restart_traced).map(|observation| self.remember(observation))
    }

    fn take_trace(&mut self, sink: &mut dyn std::io::Write) -> Result<(), Error> {
        self.call(|device| device.take_trace(sink))
    }

    fn close(&mut self) -> Result<(), Error> {
        self.device.close()
    }
}
