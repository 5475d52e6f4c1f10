//! The default strategy: walk the cheapest known way to the most promising untried action.
//!
//! - `map` holds what is known: screens, moves that are known again across them, and edges.
//! - `context` and `forms` hold the conditions and the typed values under which a move can be tried.
//! - `value` says what trying a move is worth, and `route` what getting there costs.
//! - `plan` picks the best worth for its cost, and `cursor` follows one device through it.

mod context;
mod cursor;
mod forms;
mod learn;
mod map;
mod plan;
mod route;
mod survey;
mod value;

use rustc_hash::FxHashMap;

use self::context::Contexts;
use self::cursor::{BackHabit, Cursor};
use self::map::{Map, NodeId};
use crate::scorers::{Conventions, HandlerWords, PageWords, TriggerKind};
use crate::{AppGraph, Choice, Effect, Goal, Scorer, Strategy, Transition, Turn};

/// The default [`Strategy`]. It needs no model.
///
/// Each action that it has seen is worth its chance of raising the crash plus its chance of opening
/// something that matters. Scorers give the first guess; Q-values and the count of tries correct it.
/// On every turn it takes the first step toward the screen that offers the most worth for the cost
/// of getting there, by known edges, Back or a restart.
pub struct Planner {
    scorers: Vec<Box<dyn Scorer>>,
    map: Map,
    contexts: Contexts,
    cursors: FxHashMap<usize, Cursor>,
    back: BackHabit,
    /// Breaks ties, differently for each seed.
    salt: Option<u64>,
    launches: i32,
}

impl Planner {
    /// With the four built-in scorers.
    pub fn new() -> Self {
        Self {
            scorers: vec![
                Box::new(Conventions),
                Box::new(PageWords::default()),
                Box::new(HandlerWords::default()),
                Box::new(TriggerKind),
            ],
            map: Map::default(),
            contexts: Contexts::default(),
            cursors: FxHashMap::default(),
            back: BackHabit::default(),
            salt: None,
            launches: 0,
        }
    }

    /// Adds a scorer.
    #[must_use]
    pub fn with_scorer(mut self, scorer: impl Scorer + 'static) -> Self {
        self.scorers.push(Box::new(scorer));
        self
    }

    fn launched(&mut self, start: NodeId) -> Cursor {
        self.map.start = start;
        self.launches += 1;
        Cursor::default()
    }
}

impl Default for Planner {
    fn default() -> Self {
        Self::new()
    }
}

impl Strategy for Planner {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        if self.salt.is_none() {
            self.salt = Some(turn.random().to_bits());
            self.contexts = Contexts::new(turn.goal());
        }
        let here = self.map.node(turn.goal(), turn.sight, &mut self.scorers);
        let mut cursor = self.cursors.remove(&turn.device()).unwrap_or_default();
        if turn.is_fresh_start() && (cursor.stack.is_empty() || !turn.was_led) {
            cursor = self.launched(here);
        }
        cursor.arrive(&self.map, here, turn.screen());
        let choice = self.next_step(turn, &mut cursor);
        self.cursors.insert(turn.device(), cursor);
        choice
    }

    fn learn(&mut self, transition: &Transition<'_>) {
        if let Some(mut cursor) = self.cursors.remove(&transition.device()) {
            self.digest(transition, &mut cursor);
            self.cursors.insert(transition.device(), cursor);
        }
    }

    fn watch(&mut self, transition: &Transition<'_>) {
        let here = self.map.node(transition.goal(), transition.before, &mut self.scorers);
        let known = self.cursors.remove(&transition.device()).filter(|_| !transition.is_first);
        let mut cursor = known.unwrap_or_else(|| self.launched(here));
        cursor.arrive(&self.map, here, transition.before());
        if transition.effect() != Effect::Refused {
            cursor.take_as_own(&self.map, transition);
            self.digest(transition, &mut cursor);
        }
        self.cursors.insert(transition.device(), cursor);
    }

    fn recall(&mut self, goal: &Goal, graph: &AppGraph) {
        self.remember(goal, graph);
    }

    fn forget_device(&mut self, device: usize) {
        self.cursors.remove(&device);
    }

    fn scorers(&mut self) -> Option<&mut Vec<Box<dyn Scorer>>> {
        Some(&mut self.scorers)
    }
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Planner").finish_non_exhaustive()
    }
}
