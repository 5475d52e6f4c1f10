//! Hearing which of the app's methods a step ran.

use reenact_replay::{Error, Progress, Session};

use super::{Stop, Worker};
use crate::Discovery;

impl Worker<'_, '_> {
    /// A clean start, traced for as long as that works.
    pub(super) fn launch(&mut self) -> Result<(), Stop> {
        let cost = self.session.restart_cost();
        self.is_traced = self.crew.lock().tracing;
        if self.is_traced {
            match self.spend(cost, Session::restart_traced) {
                Err(Stop::Failed(Error::Untraceable(why))) => self.give_up_tracing(&why),
                launched => return launched,
            }
        }
        self.spend(cost, Session::restart)
    }

    pub(super) fn note_calls(&mut self) -> Result<(), Stop> {
        if !self.is_traced {
            return Ok(());
        }
        let calls = match self.session.take_calls() {
            Ok(calls) => calls,
            Err(Error::Untraceable(why)) => {
                self.give_up_tracing(&why);
                return Ok(());
            }
            Err(Error::Device(error)) if error.is_recoverable() => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        let goal = self.crew.goal;
        self.ran =
            goal.methods().iter().filter(|it| calls.methods().contains(it)).cloned().collect();
        if goal.crash().is_none() {
            let mut state = self.crew.lock();
            let mut methods = calls.methods().to_vec();
            methods.retain(|method| state.methods.insert(method.clone()));
            if !methods.is_empty() {
                state.discoveries.push(Discovery { run: self.run.clone(), methods });
            }
        }
        Ok(())
    }

    fn give_up_tracing(&mut self, why: &str) {
        self.is_traced = false;
        if std::mem::take(&mut self.crew.lock().tracing) {
            let warning = format!("{why}. The search goes on without method traces");
            self.crew.observer.progress(Progress::Warning(&warning));
        }
    }
}
