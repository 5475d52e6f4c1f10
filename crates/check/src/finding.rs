//! The fewest steps that break an invariant.

use reenact_oracle::{Oracle, Violation};
use reenact_replay::{Error, Minimiser, Observer, Replay, Script, Session};
use reenact_ui::Run;

pub(crate) const REPLAYS: u32 = 3;

/// A violation, with the fewest steps that were found to show it.
#[derive(Clone, Debug)]
pub struct Finding {
    violation: Violation,
    script: Script,
    /// The run that it was found in, up to the violation.
    lead_up: Run,
    hits: u32,
    tries: u32,
}

impl Finding {
    /// A violation of `run` with all the steps up to it, not yet replayed.
    pub fn new(violation: Violation, run: &Run, session: &Session) -> Self {
        let mut lead_up = Run::new();
        for (step, screen) in run.entries().iter().take(violation.step() + 1) {
            lead_up.push(step.clone(), screen.clone());
        }
        let steps = run.transitions().take(violation.step()).map(|(_, step, _)| step.clone());
        Self { violation, script: session.script(steps.collect()), lead_up, hits: 0, tries: 0 }
    }

    /// Cuts the steps to the fewest that break the same invariant, and replays those three times.
    ///
    /// After an error it holds the best that is known.
    pub fn minimise(
        &mut self,
        oracle: &Oracle,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let id = self.violation.invariant().id().to_owned();
        let broken = |replay: &Replay| {
            let judged = oracle.check(replay.run());
            judged.violations().iter().find(|found| found.invariant().id() == id).cloned()
        };
        let violation = &mut self.violation;
        let mut minimiser = Minimiser::new(&self.lead_up, |replay| {
            broken(replay).map(|shorter| *violation = shorter).is_some()
        });
        let minimised = minimiser.run(session, observer);
        self.script = session.script(minimiser.steps().to_vec());
        drop(minimiser);
        self.carry(oracle);
        minimised?;
        for _ in 0..REPLAYS {
            self.hits += u32::from(broken(&session.replay(&self.script, observer)?).is_some());
            self.tries += 1;
        }
        Ok(())
    }

    /// Puts the invariant into the script, so that a replay can tell whether it is still broken.
    pub(crate) fn carry(&mut self, oracle: &Oracle) {
        let invariant = self.violation.invariant();
        // With no oracle in it, the script is refused, and is never called fixed.
        let alone = oracle.only(invariant.id()).to_json().unwrap_or_default();
        self.script = self.script.clone().with_broken(invariant.words(), &alone);
    }

    /// As the script's steps show it.
    pub fn violation(&self) -> &Violation {
        &self.violation
    }

    /// The steps.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// How many replays from a clean start broke the invariant again.
    pub fn hits(&self) -> u32 {
        self.hits
    }

    /// How many replays there were.
    pub fn tries(&self) -> u32 {
        self.tries
    }
}
