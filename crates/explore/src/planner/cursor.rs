//! Where one device is, how it got there, and what it is in the middle of.

use std::collections::VecDeque;

use reenact_ui::{Action, Flag, Screen};

use super::context::Context;
use super::map::{Map, MoveId, NodeId, Target};
use crate::Transition;

#[derive(Default)]
pub(super) struct Cursor {
    /// The way here, with loops taken out. The last is the current screen.
    pub(super) stack: Vec<NodeId>,
    pub(super) device: u8,
    pub(super) form: Option<Form>,
    /// The slot that is being done, and the context that it was chosen for.
    pub(super) doing: Option<(usize, Context)>,
    /// The move that it is on its way to, which other devices leave alone.
    pub(super) claim: Option<MoveId>,
}

/// A filling that is being typed, or is in its form.
pub(super) struct Form {
    pub(super) filling: usize,
    pub(super) activity: u64,
    pub(super) remaining: VecDeque<(u64, Action)>,
    /// The last text, if its field showed it. Once it is gone, so is the filling.
    pub(super) echo: Option<String>,
}

impl Cursor {
    pub(super) fn here(&self) -> NodeId {
        self.stack.last().copied().unwrap_or_default()
    }

    /// The filling that is completely typed.
    pub(super) fn filling(&self) -> Option<usize> {
        self.form.as_ref().filter(|form| form.remaining.is_empty()).map(|form| form.filling)
    }

    pub(super) fn context(&self) -> Context {
        Context { device: self.device, filling: self.filling().map(|filling| filling as u32) }
    }

    /// Makes it as if a lead's step had been planned. What a lead types is a form's first filling,
    /// once it has left no field empty.
    pub(super) fn take_as_own(&mut self, map: &Map, transition: &Transition<'_>) {
        let (sight, step, node) = (transition.before, transition.step(), &map.nodes[self.here()]);
        if let (Action::Type { .. }, Some(filling)) = (step.action(), node.fillings.clone().next())
        {
            let (activity, remaining) = (node.activity, VecDeque::new());
            let mut fields = transition.after().widgets().filter(|it| it.is(Flag::Editable));
            let is_full = fields.all(|field| !["", field.hint()].contains(&field.text()));
            self.form = is_full.then_some(Form { filling, activity, remaining, echo: None });
        }
        let slot =
            sight.offer_of(step).and_then(|it| map.slot_of(self.here(), sight.names[it].key));
        self.doing = slot.map(|slot| (slot, self.context()));
    }

    pub(super) fn arrive(&mut self, map: &Map, node: NodeId, screen: &Screen) {
        match self.stack.iter().position(|&earlier| earlier == node) {
            Some(place) => self.stack.truncate(place + 1),
            None => self.stack.push(node),
        }
        let kept = |form: &Form| {
            // A menu or a dialog hides the form without emptying it.
            let hidden =
                map.nodes[node].transient && !map.nodes[node].fillings.contains(&form.filling);
            form.activity == map.nodes[node].activity
                && (hidden || form.echo.as_deref().is_none_or(|text| has_in_field(screen, text)))
        };
        self.form = self.form.take().filter(kept);
    }
}

pub(super) fn has_in_field(screen: &Screen, text: &str) -> bool {
    screen.widgets().any(|widget| widget.is(Flag::Editable) && widget.text() == text)
}

/// What Back does in this app: undo the last change, or leave the page. It is learned by use.
#[derive(Default)]
pub(super) struct BackHabit {
    /// Above zero, undoing has been right more often.
    undoes: i32,
}

impl BackHabit {
    /// The place in `stack` that Back should return to from its end.
    pub(super) fn predict(&self, map: &Map, stack: &[NodeId]) -> Option<usize> {
        let (undo, leave) = guesses(map, stack);
        match map.nodes[*stack.last()?].odd_back {
            Some(Target::Node(node)) => stack[..stack.len() - 1].iter().position(|&n| n == node),
            Some(Target::Lost) => None,
            None if self.undoes > 0 => undo,
            None => leave.or(undo.filter(|_| self.undoes == 0)),
        }
    }

    pub(super) fn learn(&mut self, map: &mut Map, stack: &[NodeId], target: Target) {
        let (undo, leave) = guesses(map, stack);
        let was =
            |guess: Option<usize>| target == guess.map_or(Target::Lost, |g| Target::Node(stack[g]));
        self.undoes += i32::from(was(undo)) - i32::from(was(leave));
        if let Some(&here) = stack.last() {
            map.nodes[here].odd_back = None;
            if !was(self.predict(map, stack)) {
                map.nodes[here].odd_back = Some(target);
            }
        }
    }
}

/// The screen before, and the last screen of the page before.
fn guesses(map: &Map, stack: &[NodeId]) -> (Option<usize>, Option<usize>) {
    let Some((&here, earlier)) = stack.split_last() else { return (None, None) };
    let here = &map.nodes[here];
    let below = |&node: &NodeId| {
        let node = &map.nodes[node];
        !node.transient && (here.transient || node.page != here.page)
    };
    (earlier.len().checked_sub(1), earlier.iter().rposition(below))
}
