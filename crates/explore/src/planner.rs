//! The default strategy: walk the cheapest known way to the most promising untried action.
//!
//! The screens and the steps between them are the search's [`AppGraph`]. On top of it:
//!
//! - `survey` and `events` give each action of a new screen its odds, from scorers and hints.
//! - `waypoints` follows the ways that hints describe.
//! - `notes` holds those odds and what has been tried, and `learn` keeps it up to date.
//! - `worth` says what a try is worth now, and `routes` what it costs to get there.
//! - `choice` picks the best worth for its cost, and `plan` carries that out step by step.

mod choice;
mod conditions;
mod device;
mod events;
mod forms;
mod learn;
mod links;
mod notes;
mod plan;
mod routes;
mod survey;
#[cfg(test)]
mod tests;
mod trail;
mod waypoints;
mod weights;
mod worth;

use rustc_hash::FxHashMap;

use self::device::DeviceState;
use self::notes::Notes;
use self::survey::Surveyor;
pub use self::weights::Weights;
use crate::scorers::{Conventions, HandlerWords, PageWords, TriggerKind};
use crate::{AppGraph, Choice, Goal, Scorer, Strategy, Transition, Turn};

/// The default [`Strategy`]. It needs no model.
///
/// Each action that it has seen is worth its odds of raising the crash plus its odds of opening
/// something that matters. [Hints](crate::Hints) and scorers give the first guess, and what has
/// been tried corrects it. It goes to the action with the most worth for the cost of getting there.
///
/// The longer it finds nothing, the less it trusts the first guess. It rests only when it has tried
/// every action on every screen that it can reach.
pub struct Planner {
    weights: Weights,
    surveyor: Surveyor,
    notes: Notes,
    devices: FxHashMap<usize, DeviceState>,
}

impl Planner {
    /// With the four built-in scorers.
    pub fn new() -> Self {
        let scorers: Vec<Box<dyn Scorer>> = vec![
            Box::new(Conventions),
            Box::new(PageWords),
            Box::new(HandlerWords),
            Box::new(TriggerKind),
        ];
        Self {
            weights: Weights::default(),
            surveyor: Surveyor::new(scorers),
            notes: Notes::default(),
            devices: FxHashMap::default(),
        }
    }

    /// Adds a scorer.
    #[must_use]
    pub fn with_scorer(mut self, scorer: impl Scorer + 'static) -> Self {
        self.surveyor.scorers.push(Box::new(scorer));
        self
    }

    /// Sets the weights, for an experiment.
    #[must_use]
    pub fn with_weights(self, weights: Weights) -> Self {
        Self { weights, ..self }
    }

    fn survey_new_screens(&mut self, goal: &Goal, graph: &AppGraph) {
        for screen in graph.screens_after(self.notes.screens.len()) {
            self.surveyor.add(goal, &self.weights, screen, &mut self.notes);
        }
    }
}

impl Default for Planner {
    fn default() -> Self {
        Self::new()
    }
}

impl Strategy for Planner {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        self.notes.salt.get_or_insert_with(|| turn.random().to_bits());
        self.survey_new_screens(turn.goal(), turn.graph);
        let mut device = self.devices.remove(&turn.device()).unwrap_or_default();
        if turn.is_fresh_start() && (device.trail.is_empty() || !turn.was_led) {
            self.notes.start = turn.here;
            device = DeviceState { plan: device.plan, ..DeviceState::default() };
        }
        self.notes.known_families = self.notes.families.len();
        self.notes.known_actions = self.notes.actions.len();
        device.arrive(&self.notes, turn.here, turn.snapshot);
        // A plan that cannot go on is a setback for its target, so this loop ends.
        let choice = loop {
            if let Some(choice) = device.follow_plan(&mut self.notes, turn) {
                break choice;
            }
            device.plan = self.best_plan(turn, &device);
            if device.plan.is_none() {
                break Choice::Rest;
            }
        };
        self.devices.insert(turn.device(), device);
        choice
    }

    fn learn(&mut self, transition: &Transition<'_>) {
        self.survey_new_screens(transition.goal(), transition.graph);
        let device = self.devices.entry(transition.device()).or_default();
        learn::from_step(transition, device, &mut self.notes, &self.weights);
    }

    fn watch(&mut self, transition: &Transition<'_>) {
        if transition.is_first {
            self.devices.remove(&transition.device());
            self.notes.start = transition.graph.find(transition.before).unwrap_or_default();
        }
        self.learn(transition);
    }

    fn recall(&mut self, goal: &Goal, graph: &AppGraph) {
        self.notes = Notes::default();
        self.survey_new_screens(goal, graph);
        learn::from_graph(graph, &mut self.notes);
    }

    fn forget_device(&mut self, device: usize) {
        self.devices.remove(&device);
    }

    fn scorers(&mut self) -> Option<&mut Vec<Box<dyn Scorer>>> {
        Some(&mut self.surveyor.scorers)
    }
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Planner").field("weights", &self.weights).finish_non_exhaustive()
    }
}
