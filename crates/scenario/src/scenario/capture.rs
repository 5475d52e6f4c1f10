//! Replaying a scenario to learn what it runs.

use reenact_replay::{Observer, Replay, Script, Session};
use reenact_ui::{Action, Flag, Screen, Step};

use crate::{Description, Error, Scenario};

impl Scenario {
    /// Replays the script while tracing, and keeps the calls, the app's version and any crash.
    ///
    /// A touch at pixels becomes one on the widget that it landed on, where that has a label. What
    /// is typed at the pixels of a password field becomes the secret `password`, and the raw events,
    /// which would give it away, are dropped.
    ///
    /// # Errors
    ///
    /// [`Untraceable`](reenact_replay::Error::Untraceable) for an app that is not debuggable, and
    /// [`Error::Stopped`] if the replay does not get through.
    pub fn capture(self, session: &mut Session, observer: &dyn Observer) -> Result<Self, Error> {
        let (replay, profile) = session.profile(&self.script, observer)?;
        check_end(self.script.steps(), &replay, profile.steps().len())?;
        let mut script = by_widgets(self.script.clone(), &replay);
        if let Some(crash) = replay.crash()
            && !script.crash().is_some_and(|known| known.is_same(crash))
        {
            script = script.with_crash(crash.clone());
        }
        if script.set_up().is_empty() {
            script = script.with_set_up(session.set_up().to_vec());
        }
        let mut pairs = self.script.steps().iter().zip(script.steps());
        let has_new_secret = pairs.any(|(before, after)| before.action() != after.action());
        if has_new_secret {
            script = script.with_events("", []);
        }
        let mut captured = Self::new(script).with_profile(profile);
        captured.app_version = session.device().app().version().map(str::to_owned);
        if self.description != Description::of_steps(self.script.steps()) {
            // Unless there is something to hide, an edit that no longer fits is its author's business.
            captured = match captured.clone().with_description(self.description.clone()) {
                Err(_) if !has_new_secret => Self { description: self.description, ..captured },
                worded => worded.unwrap_or(captured),
            };
        }
        Ok(Self { title: self.title, ..captured })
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
        let is_it = |own: &Step| own.action() == step.action() && own.selector() == step.selector();
        let screen = done.find(|(_, own, _)| is_it(own));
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
