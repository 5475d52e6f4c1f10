//! Walks through an app, for an oracle to learn from or to judge.

use fastrand::Rng;
use reenact_replay::{Error, Observer, Session};
use reenact_ui::Run;

use crate::strategies::Wanderer;
use crate::{Config, Goal, search};

/// Walks through an app, and keeps out of other apps.
///
/// Its strategy is the [`Wanderer`], which remembers from one walk to the next what it has done.
#[derive(Clone, Debug)]
pub struct Patrol {
    config: Config,
    steps: usize,
    wanderer: Wanderer,
    random: Rng,
}

impl Patrol {
    /// Walks of 60 steps, with seed 0.
    pub fn new() -> Self {
        Self {
            config: Config::new(),
            steps: 60,
            wanderer: Wanderer::new(),
            random: Rng::with_seed(0),
        }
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
        Self { wanderer: Wanderer::new(), random: Rng::with_seed(seed), ..self }
    }

    /// One walk from a clean start.
    ///
    /// It ends early if the observer cancels, or before the step that [crashes](Session::crashes)
    /// the app or leaves it for good.
    pub fn walk(&mut self, session: &mut Session, observer: &dyn Observer) -> Result<Run, Error> {
        let goal = Goal::coverage(session.device(), self.config.clone());
        search::walk(&goal, &mut self.wanderer, &mut self.random, self.steps, session, observer)
    }
}

impl Default for Patrol {
    fn default() -> Self {
        Self::new()
    }
}
