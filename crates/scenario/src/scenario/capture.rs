//! Replaying a scenario to learn what it runs.

use reenact_replay::{Observer, Replay, Script, Session};
use reenact_ui::{Action, Flag, Screen, Step};

use crate::{Description, Error, Scenario};

impl Scenario {
    /// Replays the script while tracing, and keeps the calls, the app's version and any crash.
    /// The session's secrets are hidden in the description and the title.
    ///
    /// A touch at pixels becomes one on the widget that it landed on, where that has a label. What
    /// is typed at the pixels of a password field becomes the secret `password`, and the raw events,
    /// which would give it away, are dropped.
    ///
    /// # Errors
    ///
    /// [`Untraceable`](reenact_replay::Error::Untraceable) for an app that is not debuggable,
    /// [`Error::Stopped`] if the replay does not get through, and [`Error::Mismatch`] if a touch
    /// lands on another widget than its sentence names.
    pub fn capture(self, session: &mut Session, observer: &dyn Observer) -> Result<Self, Error> {
        let (replay, profile) = session.profile(&self.script, observer)?;
        check_end(self.script.steps(), &replay, profile.steps().len())?;
        let mut script = by_widgets(self.script.clone(), &replay);
        script = match replay.crash() {
            Some(crash) if script.crash().is_some_and(|known| known.is_same(crash)) => script,
            Some(crash) => script.with_crash(crash.clone()),
            // One clean replay says little of a flaky crash.
            None if script.replays_needed() > 1 => script,
            None => script.without_crash(),
        };
        if script.set_up().is_empty() {
            script = script.with_set_up(session.set_up().to_vec());
        }
        let mut secrets = session.secrets().clone();
        for (before, after) in self.script.steps().iter().zip(script.clone().steps()) {
            if let (Action::Type { text, .. }, true) =
                (before.action(), before.action() != after.action())
            {
                secrets = secrets.with(text, text);
                script = script.with_events("", []);
            }
        }
        let app_version = session.device().app().version().map(str::to_owned);
        let captured = Self { title: self.title, app_version, profile, ..Self::new(script) };
        let captured = if self.description == Description::of_steps(self.script.steps()) {
            captured
        } else if self.description.link(self.script.steps()).is_ok() {
            // Only now do touches at pixels have labels to compare.
            captured.with_description(self.description)?
        } else {
            Self { description: self.description, ..captured }
        };
        Ok(captured.hiding(&secrets))
    }
}

fn check_end(steps: &[Step], replay: &Replay, done: usize) -> Result<(), Error> {
    let crashed = replay.crash().map(|it| (done, format!("the app had crashed: {}", it.title())));
    let failed = replay.failure().map(|(index, reason)| (index, reason.to_owned()));
    match failed.or(crashed).filter(|(index, _)| *index < steps.len()) {
        Some((index, reason)) => {
            let description = steps[index].description().to_owned();
            Err(Error::Stopped { number: index + 1, description, reason })
        }
        None => Ok(()),
    }
}

/// The script with widgets in place of pixels, so that it plays on any screen.
fn by_widgets(script: Script, replay: &Replay) -> Script {
    // A replay may scroll between two of the script's steps.
    let mut done = replay.run().transitions();
    script.map_steps(|_, step| {
        let screen = done.find(|(_, own, _)| own.is_same_move(&step));
        screen.and_then(|(screen, ..)| on_widget(&step, screen)).unwrap_or(step)
    })
}

fn on_widget(step: &Step, screen: &Screen) -> Option<Step> {
    let widget = step.target(screen).filter(|_| step.selector().is_none())?;
    let action = match step.action() {
        Action::Type { secret: None, .. } if widget.is(Flag::Password) => {
            Action::type_secret("password")
        }
        Action::Type { .. } => step.action().clone(),
        // Where on a seek bar or a canvas the finger lands is the point of it.
        _ if widget.label().is_empty() || widget.simple_class().ends_with("Bar") => return None,
        Action::Tap | Action::LongPress => step.action().clone(),
        _ => return None,
    };
    Some(screen.step(&widget.offer(action)?))
}
