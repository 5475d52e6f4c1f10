//! Following known steps, in the strategy's place.

use reenact_replay::{Error, Place, Progress};
use reenact_ui::{Action, Direction, Step};

use super::{Stop, Worker};
use crate::{Effect, Lead};

/// A lead from a taller screen may name a row that is out of view here.
const MOST_SCROLLS: usize = 10;

impl Worker<'_, '_> {
    pub(super) fn next_lead(&mut self) -> Option<Lead> {
        self.crew.lock().leads.pop_front()
    }

    pub(super) fn follow(&mut self, lead: Lead) -> Result<(), Stop> {
        if self.run.entries().len() > 1 {
            self.restart()?;
        }
        self.false_starts = 0;
        self.crew.observer.progress(Progress::Following(&lead.name, lead.steps.len()));
        self.lead = Some(lead.clone());
        let mut steps = (1..).zip(&lead.steps);
        while let Some((number, step)) = steps.next() {
            if let Some(dependants) = step.else_skip()
                && step.locate(&self.snapshot.screen).is_none()
            {
                steps.by_ref().take(dependants).for_each(drop);
                continue;
            }
            if let Some(why) = self.try_step(step)? {
                let warning = format!("{} stopped at step {number}: {why}", lead.name);
                self.crew.observer.progress(Progress::Warning(&warning));
                break;
            }
        }
        self.wait_for_crash()
    }

    /// Says why the step could not be done, unless that is a crash.
    fn try_step(&mut self, step: &Step) -> Result<Option<String>, Stop> {
        if step.locate(&self.snapshot.screen).is_none() {
            self.wait_for_crash()?;
            self.scroll_to(step)?;
        }
        if !self.session.crashes().is_empty() {
            return Ok(None);
        }
        if self.session.place() == Place::Outside {
            return Ok(Some("it leads into another app".to_owned()));
        }
        if let Action::Type { secret: Some(name), .. } = step.action()
            && !self.session.secrets().has(name)
        {
            return Ok(Some(Error::MissingSecret { name: name.clone() }.to_string()));
        }
        let refused = self.watched(step)? == Effect::Refused;
        Ok(refused.then(|| format!("it cannot or may not be done ({})", step.description())))
    }

    fn scroll_to(&mut self, step: &Step) -> Result<(), Stop> {
        for _ in 0..MOST_SCROLLS {
            let screen = self.snapshot.screen.clone();
            let down = Action::Scroll { direction: Direction::Down };
            let offer = screen.offers().iter().find(|offer| *offer.action() == down);
            let able = self.session.crashes().is_empty() && self.session.place() == Place::App;
            let Some(offer) = offer.filter(|_| able && step.locate(&screen).is_none()) else {
                break;
            };
            self.watched(&screen.step(offer))?;
            if self.snapshot.screen == screen {
                break;
            }
        }
        Ok(())
    }

    fn watched(&mut self, step: &Step) -> Result<Effect, Stop> {
        self.attempt(step, |strategy, transition| strategy.watch(transition))
    }

    /// Also gives a slow screen time to come.
    fn wait_for_crash(&mut self) -> Result<(), Stop> {
        if self.session.crashes().is_empty() {
            self.session.linger()?;
            if self.session.crashes().is_empty() {
                self.snapshot =
                    self.crew.lock().guard.snapshot(self.crew.goal, self.session.screen());
            }
        }
        Ok(())
    }
}
