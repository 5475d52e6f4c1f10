//! Playing steps from a clean start.

use std::time::Duration;

use reenact_crash::{Crash, Kind};
use reenact_device::Capability;
use reenact_profile::Profile;
use reenact_ui::{Action, Detail, Direction, Run, Step};

use crate::place::SYSTEM;
use crate::secrets::secret_of;
use crate::{Error, Observer, Place, Replay, Script, Session, Verdict};

/// A late widget is looked for this often within the session's patience.
const LOOKS: u32 = 3;
/// While the app shows that it is busy, it is looked for this often.
const BUSY_LOOKS: u32 = 45;
/// Between looks for a widget that a step waits for.
const GLANCE: Duration = Duration::from_millis(500);
const MOST_SCROLLS: usize = 30;
/// The system reports an app that does not respond only after five seconds or more.
const ANR_PATIENCE: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Exactly these steps, inside the app, so that the result is a fact about them.
    Strict,
    /// The same, with screenshots.
    Documented,
    /// Strict, but a tap that had no effect is taken as lost if the next widget is missing.
    Patient,
    /// As a person would: patient, and scrolling to what is out of view.
    Helpful,
    /// The same, with the calls that each step makes.
    Traced,
}

impl Manner {
    fn helps(self) -> bool {
        matches!(self, Self::Helpful | Self::Traced)
    }
}

/// A step that was not done, and why.
type Obstacle = Option<String>;

impl Session {
    /// Plays a script from a clean start, with its own set-up steps where it has any.
    ///
    /// It may run on another screen size, so a widget that is out of view is scrolled to, and a tap
    /// that had no effect is repeated if the next widget is missing.
    pub fn replay(&mut self, script: &Script, observer: &dyn Observer) -> Result<Replay, Error> {
        self.play_script(script, Manner::Helpful, observer)
    }

    pub(crate) fn play_script(
        &mut self,
        script: &Script,
        manner: Manner,
        observer: &dyn Observer,
    ) -> Result<Replay, Error> {
        let set_up =
            if script.set_up().is_empty() { &self.set_up } else { script.set_up() }.to_vec();
        let own = std::mem::replace(&mut self.set_up, set_up);
        let played = self.play(script.steps(), script.crash(), manner, observer);
        self.set_up = own;
        let mut replay = played?;
        let ended_in = replay.run.transitions().last().and_then(|(screen, ..)| screen.activity());
        if let (Verdict::NoCrash, Some(found), Some(wanted)) =
            (replay.verdict, ended_in, script.activity())
            && found != wanted
        {
            let reason = format!("it was done in {found}, but belongs in {wanted}");
            replay.failure = Some((script.steps().len().saturating_sub(1), reason));
            replay.verdict = Verdict::StepFailed;
        }
        Ok(replay)
    }

    pub(crate) fn play(
        &mut self,
        steps: &[Step],
        expected: Option<&Crash>,
        manner: Manner,
        observer: &dyn Observer,
    ) -> Result<Replay, Error> {
        for name in self.set_up.iter().chain(steps).filter_map(secret_of) {
            self.secrets.value(name)?;
        }
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }
        let mut player = Player::new(self, manner);
        let traced = manner == Manner::Traced;
        let restart = if traced { Session::restart_traced } else { Session::restart };
        let mut failure = match restart(player.session) {
            Err(error @ Error::SetUp { .. }) => Some((0, error.to_string())),
            restarted => restarted.map(|()| None)?,
        };
        for (index, step) in steps.iter().enumerate() {
            if failure.is_some() || player.crashed() {
                break;
            }
            if observer.cancelled() {
                return Err(Error::Interrupted);
            }
            player.collect_calls()?;
            failure = player.step(step)?.map(|reason| (index, reason));
        }
        if failure.is_none() && !player.crashed() {
            let slow = expected.is_some_and(|crash| crash.kind() == Kind::Anr);
            let patience = player.session.patience * if slow { ANR_PATIENCE } else { 1 };
            player.session.wait(patience)?;
        }
        player.collect_calls()?;
        Ok(player.finish(expected, failure))
    }

    pub(crate) fn play_set_up(&mut self, traced: bool) -> Result<(), Error> {
        let steps = self.set_up.clone();
        let may_be_done = !self.device().supports(Capability::ClearData);
        let mut player = Player::new(self, Manner::Helpful);
        for (index, step) in steps.iter().enumerate() {
            if player.crashed() {
                break;
            }
            if let Some(reason) = player.step(step)? {
                if may_be_done {
                    // With its data kept, the app may well be logged in already.
                    return if index == 0 { Ok(()) } else { player.session.launch(traced) };
                }
                let description = step.description().to_owned();
                return Err(Error::SetUp { number: index + 1, description, reason });
            }
        }
        Ok(())
    }
}

struct Player<'a> {
    session: &'a mut Session,
    manner: Manner,
    run: Run,
    screenshots: Vec<Option<Vec<u8>>>,
    /// The step last done. Its screen is recorded only once it has been acted on, and so is whole.
    last: Option<Step>,
    profile: Option<Box<Profile>>,
    /// How many of the next steps are passed over, since an optional one could not be done.
    to_skip: usize,
}

impl<'a> Player<'a> {
    fn new(session: &'a mut Session, manner: Manner) -> Self {
        Self {
            session,
            manner,
            run: Run::new(),
            screenshots: Vec::new(),
            last: None,
            profile: None,
            to_skip: 0,
        }
    }

    /// The first calls are the launch's, and each later lot is a step's.
    fn collect_calls(&mut self) -> Result<(), Error> {
        if self.manner == Manner::Traced {
            let calls = self.session.take_calls()?;
            match &mut self.profile {
                Some(profile) => profile.push_step(&calls),
                None => self.profile = Some(Box::new(calls)),
            }
        }
        Ok(())
    }

    fn crashed(&self) -> bool {
        !self.session.crashes().is_empty()
    }

    fn step(&mut self, step: &Step) -> Result<Obstacle, Error> {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return Ok(None);
        }
        // Whether the system shows its dialog depends on the Android version, and on the last run.
        let answers_system = step.other_app() == Some(SYSTEM);
        if self.manner.helps() {
            if answers_system && self.session.place() == Place::App {
                return Ok(None);
            }
            if let Some(dismissal) = self.session.dismissal().filter(|_| !answers_system) {
                self.session.perform(&dismissal)?;
            }
        }
        let mut located = self.look_for(step)?;
        let is_patient = self.manner == Manner::Patient || self.manner.helps();
        if located.is_none()
            && is_patient
            && step.else_skip().is_none()
            && self.repeat_lost_tap()?
        {
            located = self.look_for(step)?;
        }
        if located.is_none() && self.manner.helps() && step.may_be_out_of_view() {
            located = self.scroll_to(step)?;
        }
        match located {
            _ if self.crashed() => Ok(None),
            Some(located) => self.act(located),
            None if let Some(steps) = step.else_skip() => {
                self.to_skip = steps;
                Ok(None)
            }
            None if self.session.place() == Place::Outside => {
                let other = self.session.screen().package().unwrap_or("another app");
                Ok(Some(format!("{other} is on the screen instead of the app")))
            }
            None => Ok(Some(match step.selector() {
                Some(_) if !step.action().needs_widget() => "that did not happen".to_owned(),
                Some(selector) => format!("{selector} is not on the screen, or is disabled"),
                None => "its point is off the screen".to_owned(),
            })),
        }
    }

    fn locate(&self, step: &Step) -> Option<Step> {
        let outside = self.session.place() == Place::Outside;
        let leaves = matches!(step.action(), Action::Key { key } if *key == reenact_ui::Key::BACK);
        // A recorded script may pass through a file picker, but only by naming what it touches.
        let invited =
            (self.manner.helps() || step.other_app().is_some()) && step.selector().is_some();
        if outside && !leaves && !invited { None } else { step.locate(self.session.screen()) }
    }

    fn look_for(&mut self, step: &Step) -> Result<Option<Step>, Error> {
        if let (Action::Wait { millis }, Some(_)) = (step.action(), step.selector()) {
            for _ in 0..u128::from(*millis) / GLANCE.as_millis() {
                if self.crashed() || self.locate(step).is_some() {
                    break;
                }
                self.session.wait(GLANCE)?;
            }
        }
        for look in 0..BUSY_LOOKS {
            if look >= LOOKS && !self.session.screen().is_busy() {
                break;
            }
            match self.locate(step) {
                None if !self.crashed() => self.session.wait(self.session.patience / LOOKS)?,
                found => return Ok(found),
            }
        }
        Ok(self.locate(step))
    }

    fn repeat_lost_tap(&mut self) -> Result<bool, Error> {
        let tap =
            self.last.clone().filter(|s| matches!(s.action(), Action::Tap | Action::LongPress));
        let unchanged = |(_, before): &(_, reenact_ui::Screen)| {
            before.state(Detail::Text) == self.session.screen().state(Detail::Text)
        };
        match tap {
            Some(tap) if !self.crashed() && self.run.entries().last().is_some_and(unchanged) => {
                // It stands in for the lost one, which the run has already.
                self.session.perform(&tap).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Down to the end first, and then back up, since a taller screen may have scrolled past it.
    fn scroll_to(&mut self, step: &Step) -> Result<Option<Step>, Error> {
        for direction in [Direction::Down, Direction::Up] {
            for _ in 0..MOST_SCROLLS {
                let screen = self.session.screen().clone();
                let offer =
                    screen.offers().iter().find(|o| *o.action() == Action::Scroll { direction });
                let able = !self.crashed() && self.session.place() != Place::Outside;
                let Some(offer) = offer.filter(|_| able) else {
                    break;
                };
                if self.act(screen.step(offer))?.is_some() || *self.session.screen() == screen {
                    break;
                }
                if let Some(located) = self.locate(step) {
                    return Ok(Some(located));
                }
            }
        }
        Ok(None)
    }

    fn act(&mut self, step: Step) -> Result<Obstacle, Error> {
        let (screen, screenshot) = (self.session.screen().clone(), self.screenshot()?);
        match self.session.perform(&step) {
            Err(Error::Device(reenact_device::Error::Refused(reason))) => return Ok(Some(reason)),
            done => done?,
        }
        self.run.push(self.last.replace(step), screen);
        self.screenshots.push(screenshot);
        Ok(None)
    }

    fn screenshot(&mut self) -> Result<Option<Vec<u8>>, Error> {
        // What lies outside the app is its owner's business.
        let wanted = self.manner == Manner::Documented && self.session.place() != Place::Outside;
        if wanted { self.session.screenshot() } else { Ok(None) }
    }

    fn finish(mut self, expected: Option<&Crash>, failure: Option<(usize, String)>) -> Replay {
        self.run.push(self.last.take(), self.session.screen().clone());
        let crashes = self.session.crashes();
        let same = crashes.iter().find(|crash| expected.is_some_and(|given| given.is_same(crash)));
        let verdict = match (same, crashes.first(), &failure) {
            (Some(_), ..) => Verdict::SameCrash,
            (_, Some(_), _) => Verdict::OtherCrash,
            (.., Some(_)) => Verdict::StepFailed,
            _ => Verdict::NoCrash,
        };
        let crash = same.or(crashes.first()).cloned();
        let failure = failure.filter(|_| verdict == Verdict::StepFailed);
        let Self { run, screenshots, profile, .. } = self;
        Replay { verdict, run, screenshots, crash, failure, profile }
    }
}
