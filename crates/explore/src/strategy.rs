//! The part of a search that decides.

use reenact_profile::Method;
use reenact_ui::{Offer, Screen, Step};

use crate::graph::ScreenId;
use crate::snapshot::Snapshot;
use crate::{AppGraph, Goal, Scorer};

/// Picks the steps of a [`Search`](crate::Search).
///
/// The search launches the app, restarts it after a crash and returns from other apps, so a turn is
/// always on a screen that may be acted on. With several devices, turns interleave.
pub trait Strategy: Send {
    /// Picks what to do on this turn's screen.
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice;

    /// Hears what came of the step that it picked.
    fn learn(&mut self, transition: &Transition<'_>) {
        let _ = transition;
    }

    /// Hears of a step of a [`Lead`](crate::Lead), which it did not pick.
    fn watch(&mut self, transition: &Transition<'_>) {
        let _ = transition;
    }

    /// Hears, before its first turn, what earlier searches learned. That may be out of date.
    fn recall(&mut self, goal: &Goal, graph: &AppGraph) {
        let _ = (goal, graph);
    }

    /// Hears that a device is lost, so that what it was to do can go to another.
    fn forget_device(&mut self, device: usize) {
        let _ = device;
    }

    /// Its scorers, for an experiment to add to or take from. `None` if it uses none.
    fn scorers(&mut self) -> Option<&mut Vec<Box<dyn Scorer>>> {
        None
    }
}

/// What a [`Strategy`] wants done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Choice {
    /// This step. One on a widget that is missing or forbidden is [refused](Effect::Refused).
    Act(Step),
    /// A clean start.
    Restart,
    /// Nothing is left for this device. The search ends when that holds for all.
    Rest,
}

/// One device's screen, waiting for a [`Choice`].
pub struct Turn<'a> {
    pub(crate) goal: &'a Goal,
    pub(crate) graph: &'a AppGraph,
    /// The graph's id for the snapshot.
    pub(crate) here: ScreenId,
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) device: usize,
    pub(crate) fresh_start: bool,
    /// A lead has been followed since the clean start.
    pub(crate) was_led: bool,
    pub(crate) restart_cost: u64,
    pub(crate) random: &'a mut fastrand::Rng,
}

impl<'a> Turn<'a> {
    /// What the search is looking for.
    pub fn goal(&self) -> &'a Goal {
        self.goal
    }

    /// What the device shows.
    pub fn screen(&self) -> &'a Screen {
        &self.snapshot.screen
    }

    /// The screen's offers, without those on widgets never to touch.
    pub fn offers(&self) -> &'a [Offer] {
        &self.snapshot.offers
    }

    /// Which of the search's devices this is, from 0.
    pub fn device(&self) -> usize {
        self.device
    }

    /// Whether this is the device's first turn since a clean start.
    pub fn is_fresh_start(&self) -> bool {
        self.fresh_start
    }

    /// A number from 0 up to 1, out of the search's seed.
    pub fn random(&mut self) -> f64 {
        self.random.f64()
    }

    /// One of `count` indexes, out of the search's seed. `None` if there are none.
    pub fn pick(&mut self, count: usize) -> Option<usize> {
        // `usize` would give other numbers on a 32-bit machine.
        (count > 0).then(|| self.random.u64(..count as u64) as usize)
    }
}

/// A step that was done, and what came of it.
pub struct Transition<'a> {
    pub(crate) goal: &'a Goal,
    /// It holds this step already.
    pub(crate) graph: &'a AppGraph,
    pub(crate) device: usize,
    pub(crate) before: &'a Snapshot,
    pub(crate) step: &'a Step,
    pub(crate) after: &'a Snapshot,
    pub(crate) effect: Effect,
    pub(crate) ran: &'a [Method],
    /// It is the first step since a clean start.
    pub(crate) is_first: bool,
}

impl<'a> Transition<'a> {
    /// What the search is looking for.
    pub fn goal(&self) -> &'a Goal {
        self.goal
    }

    /// Which of the search's devices did it.
    pub fn device(&self) -> usize {
        self.device
    }

    /// The screen that it was done on.
    pub fn before(&self) -> &'a Screen {
        &self.before.screen
    }

    /// The step.
    pub fn step(&self) -> &'a Step {
        self.step
    }

    /// The screen that followed.
    pub fn after(&self) -> &'a Screen {
        &self.after.screen
    }

    /// How it ended.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// Those of the [crash's methods](Goal::methods) that it ran, outermost first. There are none
    /// unless the search is [tracing methods](crate::Search::with_method_traces).
    pub fn ran(&self) -> &'a [Method] {
        self.ran
    }

    /// How much of the crash's stack it ran, from 0 to 1. Without the entry point it has most
    /// likely run a helper that many steps share.
    pub(crate) fn depth(&self) -> f64 {
        let stack = self.goal.methods();
        let share = self.ran.len() as f64 / stack.len().max(1) as f64;
        if self.ran.first() == stack.first() { share } else { share / 4.0 }
    }
}

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The app is on the screen, changed or not.
    Stayed,
    /// Another app is on the screen.
    Left,
    /// The app crashed.
    Crashed,
    /// The step was not done: the device cannot, or the search may not.
    Refused,
}

impl std::fmt::Debug for Turn<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Turn").field("device", &self.device).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Transition<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Transition")
            .field("step", &self.step)
            .field("effect", &self.effect)
            .finish_non_exhaustive()
    }
}
