//! What the planner keeps of each device.

use super::conditions::Conditions;
use super::forms::Typed;
use super::notes::Notes;
use super::plan::Plan;
use super::waypoints::Progress;
use crate::graph::ScreenId;
use crate::snapshot::Snapshot;
use crate::{Choice, Turn};

/// What holds on one device since its last clean start.
#[derive(Default)]
pub(super) struct DeviceState {
    /// The way here, with loops taken out. The last is the current screen.
    pub(super) trail: Vec<ScreenId>,
    pub(super) conditions: Conditions,
    pub(super) typed: Typed,
    /// When a switch was last flipped or a form sent, as a count of [`Notes::steps`].
    pub(super) changed_at: u32,
    /// The last step sent a hinted value from a dialog.
    pub(super) has_sent_value: bool,
    pub(super) progress: Progress,
    pub(super) plan: Option<Plan>,
}

impl DeviceState {
    pub(super) fn arrive(&mut self, notes: &Notes, screen: ScreenId, snapshot: &Snapshot) {
        match self.trail.iter().position(|&earlier| earlier == screen) {
            Some(place) => self.trail.truncate(place + 1),
            None => self.trail.push(screen),
        }
        let here = notes.screen(screen);
        let has_left =
            self.typed.screen.is_some_and(|it| notes.screen(it).activity != here.activity);
        if has_left || self.typed.is_gone_from(snapshot, here.is_transient) {
            self.typed = Typed::default();
        }
    }

    /// The next step of its plan. A plan that has gone wrong is dropped, with a setback.
    pub(super) fn follow_plan(&mut self, notes: &mut Notes, turn: &Turn<'_>) -> Option<Choice> {
        let mut plan = self.plan.take().filter(|plan| !plan.is_done())?;
        let is_on_course = plan.check_hop(Some(turn.here), notes);
        let choice =
            if is_on_course { plan.next(self.conditions, &self.typed, notes, turn) } else { None };
        if choice.is_some() {
            self.plan = Some(plan);
        } else {
            plan.check_hop(None, notes);
            notes.note_setback(plan.target);
        }
        choice
    }
}
