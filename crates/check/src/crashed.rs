//! The fewest steps that raise a crash which a walk ran into.

use reenact_crash::Crash;
use reenact_replay::{Error, Minimiser, Observer, Script, Session, Tally};
use reenact_ui::Run;

use crate::finding::REPLAYS;

/// A crash that ended one walk or more.
#[derive(Clone, Debug)]
pub struct Crashed {
    crash: Crash,
    script: Script,
    pub(crate) runs: Vec<String>,
    /// The first of those walks, with the step that crashed.
    lead_up: Run,
    replays: Tally,
}

impl Crashed {
    pub(crate) fn new(crash: &Crash, name: &str, run: &Run, session: &Session) -> Self {
        let mut lead_up = run.clone();
        if let Some(step) = session.crashing_step() {
            lead_up.push(Some(step.clone()), session.screen().clone());
        }
        let steps = lead_up.transitions().map(|(_, step, _)| step.clone()).collect();
        Self {
            crash: crash.clone(),
            script: session.script(steps).with_crash(crash.clone()),
            runs: vec![name.to_owned()],
            lead_up,
            replays: Tally::default(),
        }
    }

    /// After an error it holds the best that is known.
    pub(crate) fn minimise(
        &mut self,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let mut minimiser = Minimiser::for_crash(&self.lead_up, &self.crash);
        let minimised = minimiser.run(session, observer);
        self.script = session.script(minimiser.steps().to_vec()).with_crash(self.crash.clone());
        minimised?;
        self.replays = session.verify(minimiser.steps(), &self.crash, REPLAYS, observer)?.tally();
        self.script = self.script.clone().with_replays(self.replays);
        Ok(())
    }

    /// As the device printed it.
    pub fn crash(&self) -> &Crash {
        &self.crash
    }

    /// The steps.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The names of the runs that it ended.
    pub fn runs(&self) -> &[String] {
        &self.runs
    }

    /// How many replays from a clean start raised it again.
    pub fn replays(&self) -> Tally {
        self.replays
    }
}
