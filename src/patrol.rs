//! Explore a build to learn an oracle, or to check it against one.
//!
//! ```
//! use reenact::oracle::Learner;
//! use reenact::patrol::Patrol;
//! use reenact::replay::Session;
//! use reenact::sim::demo::Demo;
//!
//! let (mut patrol, mut session) = (Patrol::new().with_steps(15), Session::new(Demo::sound()));
//! let mut learner = Learner::new();
//! for _ in 0..5 {
//!     learner.add("a walk", &patrol.walk(&mut session, &())?);
//! }
//! let oracle = learner.oracle()?;
//! assert!(oracle.states().any(|state| state == "MainActivity"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use reenact_device::Capability;
use reenact_explore::{Config, Goal};
use reenact_oracle::{Oracle, Violation, Wanderer};
use reenact_replay::{Error, Minimiser, Observer, Place, Progress, Replay, Script, Session};
use reenact_ui::Run;

const REPLAYS: u32 = 3;

/// Walks through an app as a [`Wanderer`] chooses, and keeps out of other apps.
#[derive(Debug)]
pub struct Patrol {
    config: Config,
    steps: usize,
    wanderer: Wanderer,
}

impl Patrol {
    /// Walks of 60 steps, with seed 0.
    pub fn new() -> Self {
        Self { config: Config::new(), steps: 60, wanderer: Wanderer::new(0) }
    }

    /// Keeps away from the widgets that the config forbids. Its set-up steps go to the
    /// [session](Config::equip).
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Sets the most steps in a walk.
    #[must_use]
    pub fn with_steps(self, steps: usize) -> Self {
        Self { steps, ..self }
    }

    /// Starts afresh with this seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { wanderer: Wanderer::new(seed), ..self }
    }

    /// One walk from a clean start.
    ///
    /// It ends early if the observer cancels, or before the step that [crashes](Session::crashes)
    /// the app or leaves it for good.
    pub fn walk(&mut self, session: &mut Session, observer: &dyn Observer) -> Result<Run, Error> {
        let goal = Goal::coverage(session.device(), self.config.clone());
        let mut run = Run::new();
        session.restart()?;
        run.push(None, session.screen().clone());
        self.wanderer.begin(session.screen());
        for _ in 0..self.steps {
            if observer.cancelled() || !session.crashes().is_empty() {
                break;
            }
            let (may_rotate, screen) = (goal.supports(Capability::Rotate), session.screen());
            let Some(step) =
                self.wanderer.choose(screen, may_rotate, |widget| goal.forbids(widget))
            else {
                break;
            };
            match session.perform(&step) {
                Err(Error::Device(error)) if error.is_recoverable() => continue,
                done => done?,
            }
            if !session.crashes().is_empty() || session.place() == Place::Outside {
                self.wanderer.regret();
                break;
            }
            let screens = self.wanderer.arrive(session.screen());
            observer.progress(Progress::Searched { step: &step, cost: session.cost(), screens });
            run.push(Some(step), session.screen().clone());
        }
        Ok(run)
    }
}

impl Default for Patrol {
    fn default() -> Self {
        Self::new()
    }
}

/// A violation, with the fewest steps that were found to show it.
#[derive(Clone, Debug)]
pub struct Finding {
    violation: Violation,
    script: Script,
    hits: u32,
    tries: u32,
}

impl Finding {
    /// A violation of `run` with all the steps up to it, not yet replayed.
    pub fn new(violation: Violation, run: &Run, session: &Session) -> Self {
        let steps = run.transitions().take(violation.step()).map(|(_, step, _)| step.clone());
        Self { violation, script: session.script(steps.collect()), hits: 0, tries: 0 }
    }

    /// Cuts the steps to the fewest that break the same invariant, and replays those three times.
    ///
    /// `run` is the one that it was made from. After an error it holds the best that is known.
    pub fn minimise(
        &mut self,
        run: &Run,
        oracle: &Oracle,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let id = self.violation.invariant().id().to_owned();
        let broken = |replay: &Replay| {
            let judged = oracle.check(replay.run());
            judged.violations().iter().find(|found| found.invariant().id() == id).cloned()
        };
        let mut lead_up = Run::new();
        for (step, screen) in run.entries().iter().take(self.violation.step() + 1) {
            lead_up.push(step.clone(), screen.clone());
        }
        let violation = &mut self.violation;
        let mut minimiser = Minimiser::new(&lead_up, |replay| {
            broken(replay).map(|shorter| *violation = shorter).is_some()
        });
        let minimised = minimiser.run(session, observer);
        self.script = session.script(minimiser.steps().to_vec());
        drop(minimiser);
        minimised?;
        for _ in 0..REPLAYS {
            self.hits += u32::from(broken(&session.replay(&self.script, observer)?).is_some());
            self.tries += 1;
        }
        Ok(())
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
