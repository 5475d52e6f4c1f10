//! The steps to one try, and following them.

use std::collections::VecDeque;

use reenact_ui::{Action, Key, Step};

use super::conditions::Conditions;
use super::forms::{Filling, Typed};
use super::notes::{Hop, Notes, Target};
use crate::graph::ScreenId;
use crate::snapshot::ActionId;
use crate::strategies::take_up;
use crate::{Choice, Turn};

pub(super) struct Plan {
    pub(super) target: Target,
    legs: VecDeque<Leg>,
    /// The hop that was just taken, to be checked on the next turn.
    under_way: Option<(ScreenId, Hop, ScreenId)>,
}

enum Leg {
    /// Switch the device to the target's conditions.
    Prepare,
    Fill(Filling),
    Walk(ScreenId, Hop, ScreenId),
    Try,
}

impl Plan {
    /// `form` is the screen, on the way or at its end, on which to type the target's filling.
    pub(super) fn new(
        notes: &Notes,
        hops: &[(ScreenId, Hop, ScreenId)],
        form: Option<ScreenId>,
        target: Target,
    ) -> Self {
        let filling = target.context.filling.map(|id| notes.forms.get(id).filling.clone());
        let mut legs: Vec<_> =
            hops.iter().map(|&(from, hop, to)| Leg::Walk(from, hop, to)).collect();
        // From the end, so that the places of earlier legs hold.
        if let Some(filling) = filling {
            let place = hops.iter().rposition(|(from, ..)| Some(*from) == form);
            let place = place.filter(|_| form != Some(target.screen)).unwrap_or(hops.len());
            let types = |leg: &Leg| {
                matches!(leg, Leg::Walk(_, Hop::Action(action), _)
                if filling.iter().any(|(field, _)| field == action))
            };
            let replaced = usize::from(legs.get(place).is_some_and(types));
            legs.splice(place..place + replaced, [Leg::Fill(filling)]);
        }
        for (index, (_, hop, to)) in hops.iter().enumerate().rev() {
            let Hop::Action(action) = hop else { continue };
            let Some(gate) = notes.gates.get(&(*action, *to)) else { continue };
            let has_form =
                |(from, ..): &(ScreenId, _, _)| notes.screen(*from).candidate(gate[0].0).is_some();
            if let Some(place) = hops[..=index].iter().rposition(has_form) {
                legs.insert(place, Leg::Fill(gate.clone()));
            }
        }
        let restarts = matches!(hops.first(), Some((_, Hop::Restart, _)));
        legs.insert(usize::from(restarts), Leg::Prepare);
        legs.push(Leg::Try);
        Self { target, legs: legs.into(), under_way: None }
    }

    /// A clean start alone, after which the way to the target is looked for anew.
    pub(super) fn restart(target: Target) -> Self {
        let legs = [Leg::Walk(target.screen, Hop::Restart, target.screen)].into();
        Self { target, legs, under_way: None }
    }

    pub(super) fn is_done(&self) -> bool {
        self.legs.is_empty()
    }

    /// Notes whether the hop under way has led where it should. `None` is a crash or another app.
    pub(super) fn check_hop(&mut self, arrival: Option<ScreenId>, notes: &mut Notes) -> bool {
        let Some(hop @ (.., expected)) = self.under_way.take() else { return true };
        let is_on_course = arrival == Some(expected);
        let wrong_turns = notes.wrong_turns.entry(hop).or_default();
        *wrong_turns = wrong_turns.saturating_add_signed(if is_on_course { -1 } else { 1 });
        is_on_course
    }

    /// `None` where the screen does not allow the next step.
    pub(super) fn next(
        &mut self,
        conditions: Conditions,
        typed: &Typed,
        notes: &Notes,
        turn: &Turn<'_>,
    ) -> Option<Choice> {
        loop {
            match self.legs.pop_front()? {
                Leg::Prepare => {
                    if let Some(action) = conditions.switches(self.target.context.conditions).next()
                    {
                        self.legs.push_front(Leg::Prepare);
                        return (!notes.refused.contains(&action))
                            .then(|| Choice::Act(Step::new(action)));
                    }
                }
                Leg::Fill(filling) => {
                    // A field that typing has pushed off the screen is left as it is.
                    let mut missing: Filling =
                        typed.missing(&filling).into_iter().cloned().collect();
                    missing.retain(|(field, _)| turn.snapshot.position(*field).is_some());
                    let Some(((field, typing), rest)) = missing.split_first() else { continue };
                    let offer = &turn.offers()[turn.snapshot.position(*field)?];
                    let is_the_try =
                        rest.is_empty() && *field == self.target.action && self.legs.len() == 1;
                    if is_the_try {
                        self.legs.clear();
                    } else {
                        self.legs.push_front(Leg::Fill(rest.to_vec()));
                    }
                    return Some(Choice::Act(
                        turn.screen().step(&offer.with_action(typing.clone())),
                    ));
                }
                Leg::Walk(from, hop, to) => {
                    self.under_way = Some((from, hop, to));
                    return match hop {
                        Hop::Restart => Some(Choice::Restart),
                        Hop::Back => Some(Choice::Act(Step::new(Action::Key { key: Key::BACK }))),
                        Hop::Action(action) => {
                            step(action, conditions, notes, turn).map(Choice::Act)
                        }
                    };
                }
                Leg::Try => {
                    return step(self.target.action, conditions, notes, turn).map(Choice::Act);
                }
            }
        }
    }
}

/// The step for an action, if the current screen has it.
fn step(action: ActionId, conditions: Conditions, notes: &Notes, turn: &Turn<'_>) -> Option<Step> {
    let candidate = notes.screen(turn.here).candidate(action)?;
    let Some(event) = &candidate.event else {
        return Some(take_up(turn, turn.snapshot.position(action)?));
    };
    Some(match event.action() {
        Action::Rotate { .. } => Step::new(conditions.flip(Conditions::LANDSCAPE)),
        Action::DarkMode { .. } => Step::new(conditions.flip(Conditions::DARK)),
        _ => (**event).clone(),
    })
}
