//! Shortening the pauses between gestures.

use std::collections::BTreeSet;
use std::str::FromStr;
use std::time::Duration;

use super::{Program, time};
use crate::gesture::micros;
use crate::{Code, Error, Recognizer, Thresholds};

/// How far past the double-tap timeout a pause stays, to allow for a player's timing error.
const MARGIN_US: u64 = 50_000;

/// How to shorten pauses. None becomes so short that two taps would join into a double tap.
///
/// It parses from a longest pause, `500ms` or `2s`, or from a factor, `4x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    longest_us: u64,
    speed: f64,
    thresholds: Thresholds,
}

impl Warp {
    /// Cuts each pause to `longest`.
    pub fn cap(longest: Duration) -> Self {
        Self { longest_us: micros(longest), speed: 1.0, thresholds: Thresholds::default() }
    }

    /// Divides each pause by `factor`. Factors below 1 change nothing.
    pub fn speed(factor: f64) -> Self {
        Self { speed: factor.max(1.0), ..Self::cap(Duration::MAX) }
    }

    /// For a device with another double-tap timeout.
    #[must_use]
    pub fn with_thresholds(self, thresholds: Thresholds) -> Self {
        Self { thresholds, ..self }
    }

    fn shorten(&self, pause_us: u64) -> u64 {
        let wanted = ((pause_us as f64 / self.speed) as u64).min(self.longest_us);
        wanted.max(self.thresholds.double_tap_us + MARGIN_US).min(pause_us)
    }
}

impl FromStr for Warp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |unit| text.trim().strip_suffix(unit)?.trim_end().parse::<f64>().ok();
        let seconds = number("ms").map(|ms| ms / 1000.0).or(number("s"));
        let longest = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let factor = number("x").filter(|&factor| factor >= 1.0);
        longest.map(Self::cap).or(factor.map(Self::speed)).ok_or(Error::BadWarp)
    }
}

impl Program {
    /// With shorter pauses. Time runs unchanged while a finger or key is down or a mouse moves.
    #[must_use]
    pub fn warp(&self, warp: Warp) -> Self {
        let mut events = self.events.clone();
        let mut pending = events.iter_mut().peekable();
        let (mut idle_since, mut saved) = (0, 0);
        for (start, end) in self.busy_spans() {
            let pause = start.saturating_sub(idle_since);
            let kept = warp.shorten(pause);
            // Events within a pause, such as a sensor's, keep their place in it.
            while let Some(event) = pending.next_if(|event| time(event) < start) {
                let into = u128::from(time(event) - idle_since) * u128::from(kept);
                *event = event.at(idle_since - saved + (into / u128::from(pause)) as u64);
            }
            saved += pause - kept;
            idle_since = idle_since.max(end);
            while let Some(event) = pending.next_if(|event| time(event) <= idle_since) {
                *event = event.at(time(event) - saved);
            }
        }
        Self { devices: self.devices.clone(), events }
    }

    /// In the order of their starts. The last event is one, so that every pause has an end.
    fn busy_spans(&self) -> Vec<(u64, u64)> {
        let gestures = Recognizer::new(&self.devices).recognize(&self.events);
        let mut spans: Vec<_> =
            gestures.iter().map(|it| (it.start_us, it.start_us + it.duration_us)).collect();
        // A mouse's speed decides how far its pointer goes. Motion sensors also have a third axis.
        let sensors: BTreeSet<_> =
            self.events.iter().filter(|it| it.code == Code::REL_Z).map(|it| it.node).collect();
        let moves = self.events.iter().filter(|event| {
            matches!(event.code, Code::REL_X | Code::REL_Y) && !sensors.contains(&event.node)
        });
        spans.extend(moves.chain(self.events.last()).map(|event| (time(event), time(event))));
        spans.sort_unstable();
        spans
    }
}
