//! Explore a build to learn an oracle, or to check it against one.
//!
//! A [`Patrol`] makes the runs. An [`Inspection`] judges them, and has a [`Finding`] for each
//! invariant that they break, and a [`Crashed`] for each crash.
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

mod crashed;
mod finding;
mod inspection;
mod wander;

use reenact_explore::{Config, Goal};
use reenact_replay::{Error, Observer, Place, Progress, Session};
use reenact_ui::Run;

pub use self::crashed::Crashed;
pub use self::finding::Finding;
pub use self::inspection::Inspection;
use self::wander::Wanderer;

/// Walks through an app, and keeps out of other apps.
///
/// It chooses at random, and prefers the steps that it has taken least: an oracle needs each thing
/// done many times, with different inputs.
#[derive(Clone, Debug)]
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

    /// Types the config's inputs and secrets, and keeps away from the widgets that it forbids.
    /// Its set-up steps and the secrets' values go to the [session](Config::equip).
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
            let Some(step) = self.wanderer.choose(session.screen(), &goal) else { break };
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
        if session.crashes().is_empty() && !observer.cancelled() {
            // The last step's crash may come late.
            session.linger()?;
        }
        Ok(run)
    }
}

impl Default for Patrol {
    fn default() -> Self {
        Self::new()
    }
}
