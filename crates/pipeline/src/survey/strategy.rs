//! The planner, and a wanderer for the code that only a mix of steps runs.

use std::collections::BTreeSet;

use reenact_explore::strategies::Wanderer;
use reenact_explore::{AppGraph, Choice, Goal, Planner, Strategy, Transition, Turn};

/// After this many steps that ran no new method, the other strategy takes over.
const PATIENCE: u32 = 60;

/// The planner tries each thing once, so it never sees what one setting does to another page.
pub(super) struct TakingTurns {
    planner: Planner,
    wanderer: Wanderer,
    fruitless_steps: u32,
    /// The devices whose step under way is the wanderer's.
    wandering: BTreeSet<usize>,
}

impl TakingTurns {
    pub(super) fn new(planner: Planner) -> Self {
        Self { planner, wanderer: Wanderer::new(), fruitless_steps: 0, wandering: BTreeSet::new() }
    }
}

impl Strategy for TakingTurns {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        // The planner must see each clean start, or it loses its place.
        if self.fruitless_steps / PATIENCE % 2 == 1
            && !turn.is_fresh_start()
            && let step @ Choice::Act(_) = self.wanderer.choose(turn)
        {
            self.wandering.insert(turn.device());
            return step;
        }
        self.planner.choose(turn)
    }

    fn learn(&mut self, transition: &Transition<'_>) {
        self.fruitless_steps =
            if transition.ran_new_method() { 0 } else { self.fruitless_steps + 1 };
        if self.wandering.remove(&transition.device()) {
            self.wanderer.learn(transition);
            self.planner.watch(transition);
        } else {
            self.planner.learn(transition);
        }
    }

    fn recall(&mut self, goal: &Goal, graph: &AppGraph) {
        self.planner.recall(goal, graph);
    }

    fn forget_device(&mut self, device: usize) {
        self.planner.forget_device(device);
    }
}
