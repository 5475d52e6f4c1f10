//! What the planner believes of each screen and action, and what it has tried.

use reenact_ui::{Action, Step};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Conditions;
use super::forms::{Filling, FillingId, Forms};
use crate::graph::ScreenId;
use crate::snapshot::{ActionId, ActionIds, FamilyId};

#[derive(Default)]
pub(super) struct Notes {
    /// In the order of the graph's screens.
    pub(super) screens: Vec<ScreenNotes>,
    pub(super) actions: FxHashMap<ActionId, ActionNotes>,
    pub(super) families: FxHashMap<FamilyId, FamilyNotes>,
    pub(super) forms: Forms,
    /// The first screen after a clean start.
    pub(super) start: ScreenId,
    pub(super) found_page: bool,
    /// Breaks ties, differently for each seed.
    pub(super) salt: Option<u64>,

    /// Steps on all devices, and the tries among them since one last opened something new.
    pub(super) steps: u32,
    pub(super) fruitless_tries: f64,
    /// How many families and actions were known before the last step.
    pub(super) known_families: usize,
    pub(super) known_actions: usize,
    /// Taps that had led somewhere before, and those of them that then did nothing.
    pub(super) repeated_taps: u32,
    pub(super) lost_taps: u32,
    /// Above zero, Back has undone the last change more often than it has left the page.
    pub(super) back_undoes: i32,

    /// The [positions](Candidate::position) that have been tried, under whatever label.
    pub(super) tried_positions: FxHashSet<u64>,
    /// The twins of which one has done nothing.
    pub(super) idle_twins: FxHashSet<ActionId>,
    /// How often each waypoint has been passed.
    pub(super) passes: FxHashMap<Waypoint, i32>,
    /// What had been typed when an action led to a screen.
    pub(super) gates: FxHashMap<(ActionId, ScreenId), Filling>,
    /// How often a hop did not lead where it was expected to.
    pub(super) wrong_turns: FxHashMap<(ScreenId, Hop, ScreenId), u8>,
    /// How many plans in a row failed to get to a screen with a filling.
    pub(super) setbacks: FxHashMap<(ScreenId, Option<FillingId>), u8>,
    /// The actions that the device cannot do, whatever it says.
    pub(super) refused: Vec<Action>,
}

pub(super) struct ScreenNotes {
    pub(super) candidates: Vec<Candidate>,
    pub(super) activity: u64,
    /// Shared by the states of one page, between which Back does not move on a phone.
    pub(super) page: u64,
    /// A menu or a dialog, which is gone once something is chosen in it.
    pub(super) is_transient: bool,
    pub(super) is_crash_page: bool,
    pub(super) is_prompt: bool,
    pub(super) fillings: Vec<FillingId>,
    /// Where Back led, if not where the trail suggests. The inner `None` is out of the app.
    pub(super) odd_back: Option<Option<ScreenId>>,
}

/// An action on one screen.
pub(super) struct Candidate {
    pub(super) ids: ActionIds,
    /// The step, where the screen has no offer for it.
    pub(super) event: Option<Box<Step>>,
    pub(super) kind: Kind,
    /// Its place among the controls, on screens that differ in nothing but their labels.
    pub(super) position: Option<u64>,
    /// The odds that it raises the crash, opens something, and leads toward the crash's page.
    pub(super) hit: f64,
    pub(super) open: f64,
    pub(super) toward: f64,
    /// How surely it is a hinted link to that page, from 0 to 1.
    pub(super) link: f64,
    /// The waypoints that it fits, with how well.
    pub(super) waypoints: Vec<(Waypoint, f64)>,
    pub(super) tries: Tries,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Field,
    Submit,
    Toggle,
    Scroll,
    Back,
    /// Turning the device, switching its theme, or launching again. None is a way to a screen.
    Device,
    Other,
}

/// An action, on whichever screen.
#[derive(Default)]
pub(super) struct ActionNotes {
    pub(super) tries: Tries,
    /// When it was last done, as a count of [`Notes::steps`].
    pub(super) done_at: u32,
    /// It has shown what it does, in this search or an earlier one.
    pub(super) is_known: bool,
    /// Where it first led: the guess for a screen on which it has not been tried.
    pub(super) guess: Option<ScreenId>,
    pub(super) wrong_guesses: u8,
    pub(super) has_moved: bool,
    pub(super) has_opened: bool,
    /// It raised another crash, left the app or was refused.
    pub(super) is_spoiled: bool,
    pub(super) tries_as_waypoint: u8,
}

pub(super) struct FamilyNotes {
    /// The Q-value of a member that has not been tried: how often one opens something new.
    pub(super) q: f64,
    /// How many members have been tried.
    pub(super) tried: u32,
    pub(super) enters_page: bool,
    /// How far into the crash's stack a member has been seen to get, from 0 to 1.
    pub(super) depth: f64,
}

/// What an action is tried under. The same action in another context is another try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Context {
    pub(super) conditions: Conditions,
    pub(super) filling: Option<FillingId>,
}

/// How often something was done in each context.
#[derive(Default)]
pub(super) struct Tries(Vec<(Context, u16)>);

/// What is to be tried, where, and under what.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) screen: ScreenId,
    pub(super) action: ActionId,
    pub(super) context: Context,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Hop {
    Action(ActionId),
    Back,
    Restart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Waypoint {
    pub(super) way: usize,
    pub(super) place: usize,
}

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

impl Default for FamilyNotes {
    fn default() -> Self {
        Self { q: 1.0, tried: 0, enters_page: false, depth: 0.0 }
    }
}

impl Notes {
    pub(super) fn screen(&self, id: ScreenId) -> &ScreenNotes {
        &self.screens[id.index()]
    }

    pub(super) fn note_setback(&mut self, target: Target) {
        let setbacks = self.setbacks.entry((target.screen, target.context.filling)).or_default();
        *setbacks = setbacks.saturating_add(1);
    }

    /// The share of taps that the device seems to lose.
    pub(super) fn loss_rate(&self) -> f64 {
        f64::from(self.lost_taps) / f64::from(self.repeated_taps + 5)
    }
}

impl ScreenNotes {
    pub(super) fn candidate(&self, action: ActionId) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.ids.action == action)
    }
}
