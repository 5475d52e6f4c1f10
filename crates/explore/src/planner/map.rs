//! What the planner knows of the app.

use std::ops::Range;

use reenact_ui::{Action, StateId, Step};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::forms::Filling;

pub(super) type NodeId = usize;
pub(super) type MoveId = usize;

#[derive(Default)]
pub(super) struct Map {
    pub(super) nodes: Vec<Node>,
    pub(super) moves: Vec<Move>,
    pub(super) families: Vec<Family>,
    pub(super) fillings: Vec<Filling>,
    pub(super) start: NodeId,
    /// Whether a screen of the crash's activity is known.
    pub(super) found_page: bool,
    /// How often a known edge was taken, and how often it then did nothing.
    pub(super) retaken: u32,
    pub(super) dropped: u32,

    /// By place, and for a place that proved too coarse, by its text too.
    pub(super) node_ids: FxHashMap<(u64, Option<StateId>), NodeId>,
    pub(super) refined: FxHashSet<u64>,
    pub(super) move_ids: FxHashMap<u64, MoveId>,
    pub(super) family_ids: FxHashMap<u64, usize>,
    pub(super) forms: FxHashMap<u64, Range<usize>>,
    /// The twins of which one has led to another activity.
    pub(super) exits: FxHashSet<u64>,
}

/// A screen.
pub(super) struct Node {
    pub(super) slots: Vec<Slot>,
    pub(super) activity: u64,
    /// Shared by the states of one page, between which Back does not move on a phone.
    pub(super) page: u64,
    /// A menu or a dialog, which is gone once something is chosen in it.
    pub(super) transient: bool,
    pub(super) on_page: bool,
    pub(super) is_prompt: bool,
    pub(super) has_switches: bool,
    pub(super) affinity: f64,
    pub(super) fillings: Range<usize>,
    /// Where Back led, if not where the way here suggests.
    pub(super) odd_back: Option<Target>,
}

/// An action that is known again on other screens.
pub(super) struct Move {
    pub(super) key: u64,
    /// Shared with the same widget in other activities.
    pub(super) twins: u64,
    pub(super) act: Act,
    pub(super) family: usize,
    pub(super) tries: Tries,
    /// How often it has shown where it leads.
    pub(super) seen: u16,
    /// Where it first led: the guess for a screen on which it has not been tried.
    pub(super) like: Option<NodeId>,
    pub(super) wrong_guesses: u16,
    /// It has never changed anything, which a lost tap would explain too.
    pub(super) idle: bool,
    /// It has opened something new.
    pub(super) fruitful: bool,
    /// It raised another crash, left the app or was refused.
    pub(super) spoiled: bool,
}

pub(super) enum Act {
    /// The offer with the move's key.
    Offer,
    /// The field with the move's key.
    Field,
    /// A tap or a swipe on a row that does not ask for one.
    Uninvited,
    Back,
    /// Turning the device or switching its theme, to whichever it is not in.
    Flip(u8),
    Step(Step),
}

/// Moves that run the same code, as the rows of a list do.
pub(super) struct Family {
    /// The Q-value of a member that has not been tried: how often one opens something new.
    pub(super) q: f64,
    pub(super) tries: Tries,
    pub(super) enters_page: bool,
    /// How far into the crash's stack a member has been seen to get, from 0 to 1.
    pub(super) depth: f64,
}

/// A move on one screen.
pub(super) struct Slot {
    pub(super) id: MoveId,
    /// The odds that it raises the crash, opens something, and leads toward the crash's page.
    pub(super) hit: f64,
    pub(super) open: f64,
    pub(super) toward: f64,
    pub(super) submits: bool,
    pub(super) toggles: bool,
    pub(super) strokes: bool,
    pub(super) tries: Tries,
    pub(super) edges: Vec<Edge>,
}

pub(super) struct Edge {
    pub(super) target: Target,
    pub(super) count: u32,
    /// What was in the form, where the move sends one.
    pub(super) filling: Option<usize>,
    /// The screen's text at the time, which may explain why the move leads two ways.
    pub(super) text: StateId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Node(NodeId),
    /// A crash or another app.
    Lost,
}

/// How often something was done in each context.
#[derive(Default)]
pub(super) struct Tries(Vec<(Context, u16)>);

impl Tries {
    pub(super) fn get(&self, context: Context) -> u16 {
        self.0.iter().find(|(known, _)| *known == context).map_or(0, |(_, count)| *count)
    }

    pub(super) fn add(&mut self, context: Context) {
        match self.0.iter_mut().find(|(known, _)| *known == context) {
            Some((_, count)) => *count = count.saturating_add(1),
            None => self.0.push((context, 1)),
        }
    }
}

impl Map {
    pub(super) fn slot_of(&self, node: NodeId, key: u64) -> Option<usize> {
        self.nodes[node].slots.iter().position(|slot| self.moves[slot.id].key == key)
    }

    pub(super) fn twin_left_page(&self, made: &Move) -> bool {
        self.exits.contains(&made.twins)
    }

    /// The share of taps that the device seems to lose.
    pub(super) fn drop_rate(&self) -> f64 {
        f64::from(self.dropped) / f64::from(self.retaken + 5)
    }
}

pub(super) fn key_press(key: reenact_ui::Key) -> Step {
    Step::new(Action::Key { key })
}
