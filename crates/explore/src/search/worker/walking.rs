//! One stretch from a clean start, which ends where a search would restart or go back.

use reenact_replay::{Error, Place};
use reenact_ui::Run;

use super::{Stop, Worker};

impl Worker<'_, '_> {
    /// The run holds only screens of the running app.
    pub(in crate::search) fn walk(mut self, turns: usize) -> Result<Run, Error> {
        if let Err(Stop::Failed(error)) = self.take_turns(turns) {
            return Err(error);
        }
        if self.is_in_app() {
            if !self.crew.observer.cancelled() {
                // The last step's crash may come late.
                self.session.linger()?;
            }
            return Ok(self.run);
        }
        let [before @ .., (Some(step), _)] = self.run.entries() else { return Ok(self.run) };
        let mut run = Run::new();
        for (step, screen) in before {
            run.push(step.clone(), screen.clone());
        }
        // The session knows the step of a crash that came at once, but not of one that came late.
        let is_late = !self.session.crashes().is_empty() && self.session.crashing_step().is_none();
        if let Some((_, screen)) = before.last().filter(|_| is_late) {
            run.push(Some(step.clone()), screen.clone());
        }
        Ok(run)
    }

    fn take_turns(&mut self, turns: usize) -> Result<(), Stop> {
        self.restart()?;
        for _ in 0..turns {
            if !self.is_in_app() {
                break;
            }
            self.take_turn()?;
        }
        Ok(())
    }

    fn is_in_app(&self) -> bool {
        self.session.crashes().is_empty() && self.session.place() != Place::Outside
    }
}
