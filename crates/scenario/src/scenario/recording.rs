//! A scenario from a bare `getevent` log, as in CrashDroid's Algorithm 1.

use std::time::Duration;

use reenact_getevent::write::{self, Style};
use reenact_getevent::{Display, Recognizer, Recording};
use reenact_replay::Script;

use crate::{Description, Mismatch, Scenario};

impl Scenario {
    /// A scenario of the app `package` from raw touches that began on its first screen.
    ///
    /// The description must tell one action for each gesture. Typed text is one touch for each
    /// character, after the touch that focused its field. Without a description, such touches stay
    /// touches. Without a `display`, the touchscreen's units are taken for pixels.
    ///
    /// # Errors
    ///
    /// The first sentence that differs from its gesture.
    pub fn from_recording(
        package: &str,
        recording: &Recording,
        display: Option<Display>,
        description: Option<Description>,
    ) -> Result<Self, Mismatch> {
        let recognizer = Recognizer::new(recording.devices());
        let gestures = display
            .into_iter()
            .fold(recognizer, Recognizer::with_display)
            .recognize(recording.events());
        let lifted = match &description {
            Some(description) => description.steps_from(&gestures)?,
            None => Description::of_gestures(&gestures).steps_from(&gestures)?,
        };
        let first = recording.events().iter().find_map(|event| event.time_us).unwrap_or_default();
        let (steps, ends): (Vec<_>, Vec<_>) = lifted.into_iter().unzip();
        let ends = ends.into_iter().map(|end| end.saturating_sub(Duration::from_micros(first)));

        let mut log = Vec::new();
        write::listing(&mut log, recording.devices(), Style::Hex)
            .and_then(|()| write::getevent(&mut log, recording.events(), Style::Hex))
            .expect("memory takes any write");
        let script = Script::new(package, steps).with_events(&String::from_utf8_lossy(&log), ends);
        match description {
            Some(description) => Self::new(script).with_description(description),
            None => Ok(Self::new(script)),
        }
    }
}
