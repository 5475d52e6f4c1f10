//! Choosing where to go, and the next step on the way there.

use std::cell::Cell;

use reenact_crash::Condition;
use reenact_ui::{Action, Key, Step};

use super::Planner;
use super::context::{Belief, Context, flip, switches};
use super::cursor::{Cursor, Form};
use super::map::{Act, Map, key_press};
use super::route::{FirstStep, Way, Ways};
use super::survey::uninvited;
use super::value::{Appraiser, Stakes};
use crate::strategies::take_up;
use crate::{Choice, Turn};

/// A walk pays off over this many moves at its end, not only the first.
const BATCH: usize = 4;
/// Below this worth for each unit of cost, nothing is left to try.
const HOPELESS: f64 = 1e-6;
/// The unlikely contexts are weighed on this many of the nearest screens, and on the crash's page.
const NEARBY: usize = 256;
/// Past this many screens, a plan at least this good is taken rather than looking on for a better.
const HORIZON: usize = 1024;
const GOOD_ENOUGH: f64 = 0.01;

/// The worth of a restart, where the trace shows the app starting.
const LAUNCH: f64 = 3.0;
/// What is left of a filling's worth each time that typing it leads to no new try.
const FUTILE: f64 = 0.3;

#[derive(Clone, Copy)]
struct Plan {
    /// Worth for each unit of cost.
    rate: f64,
    way: Way,
    context: Context,
    /// What to do at the end of the way.
    then: FirstStep,
}

/// The best few worths on one screen.
#[derive(Default)]
struct Batch {
    worths: [f64; BATCH],
    best_slot: usize,
}

impl Batch {
    fn add(&mut self, slot: usize, worth: f64) {
        if worth > self.worths[BATCH - 1] {
            let place = self.worths.iter().position(|&known| worth > known).unwrap_or_default();
            self.worths.copy_within(place..BATCH - 1, place + 1);
            self.worths[place] = worth;
            if place == 0 {
                self.best_slot = slot;
            }
        }
    }

    /// The best rate from doing the first few, after spending `cost` to get `bonus`.
    fn rate(&self, cost: f64, bonus: f64) -> f64 {
        let (mut worth, mut best) = (bonus, if bonus > 0.0 { bonus / cost } else { 0.0 });
        for (moves, next) in (1..).zip(self.worths) {
            worth += next;
            best = best.max(worth / (cost + f64::from(moves)));
        }
        best
    }
}

impl Planner {
    pub(super) fn next_step(&mut self, turn: &Turn<'_>, cursor: &mut Cursor) -> Choice {
        if let Some(step) = self.go_on_typing(turn, cursor) {
            return Choice::Act(step);
        }
        cursor.claim = None;
        let Some(Plan { way, context, then, .. }) = self.plan(turn, cursor) else {
            return Choice::Rest;
        };
        if let FirstStep::Slot(slot) = then {
            cursor.claim = Some(self.map.nodes[way.node].slots[slot].id);
        }
        let next = if way.first == FirstStep::None { then } else { way.first };
        let switches = switches(cursor.device, context.device);
        if switches != 0 && next != FirstStep::Restart {
            return Choice::Act(flip(1 << switches.trailing_zeros(), cursor.device));
        }
        let here = cursor.here();
        let slots = &self.map.nodes[here].slots;
        let slot = match next {
            FirstStep::Slot(slot) => Some(slot),
            FirstStep::Back => {
                slots.iter().position(|s| matches!(self.map.moves[s.id].act, Act::Back))
            }
            FirstStep::Fill(filling) => return self.start_typing(filling, turn, cursor),
            FirstStep::Restart | FirstStep::None => return Choice::Restart,
        };
        // On the way, a move is a try of the context that the device is in, no more.
        cursor.doing =
            slot.map(|slot| (slot, if way.node == here { context } else { cursor.context() }));
        let Some(made) = slot.map(|slot| &self.map.moves[slots[slot].id]) else {
            return Choice::Act(key_press(Key::BACK));
        };
        if matches!(made.act, Act::Field) {
            cursor.form = None;
        }
        let offer = turn.sight.names.iter().position(|name| name.key == made.key);
        Choice::Act(match (&made.act, offer) {
            (Act::Flip(bit), _) => flip(*bit, cursor.device),
            (Act::Step(step), _) => step.clone(),
            (Act::Uninvited, _) => {
                let found = uninvited(turn.goal(), turn.screen())
                    .into_iter()
                    .find(|(key, _)| *key == made.key);
                found.map_or_else(|| key_press(Key::BACK), |(_, offer)| turn.screen().step(&offer))
            }
            (_, Some(offer)) => take_up(turn, offer),
            (_, None) => key_press(Key::BACK),
        })
    }

    fn start_typing(&mut self, filling: usize, turn: &Turn<'_>, cursor: &mut Cursor) -> Choice {
        let chosen = &mut self.map.fillings[filling];
        chosen.uses += 1;
        chosen.futile += 1;
        let activity = self.map.nodes[cursor.here()].activity;
        cursor.form =
            Some(Form { filling, activity, remaining: chosen.entries.clone().into(), echo: None });
        self.go_on_typing(turn, cursor).map_or(Choice::Restart, Choice::Act)
    }

    /// The next field of the filling under way. One that typing has pushed off the screen is left.
    fn go_on_typing(&self, turn: &Turn<'_>, cursor: &mut Cursor) -> Option<Step> {
        let here = cursor.here();
        let form = cursor.form.as_mut()?;
        let (offer, key, action): (usize, u64, Action) = loop {
            let (key, action) = form.remaining.pop_front()?;
            if let Some(offer) = turn.sight.names.iter().position(|name| name.key == key) {
                break (offer, key, action);
            }
        };
        cursor.doing = self.map.slot_of(here, key).map(|slot| (slot, cursor.context()));
        Some(turn.screen().step(&turn.offers()[offer].with_action(action)))
    }

    fn plan(&self, turn: &Turn<'_>, cursor: &Cursor) -> Option<Plan> {
        let (goal, map) = (turn.goal(), &self.map);
        let appraiser = Appraiser {
            map,
            has_page: goal.activity().is_some() || map.found_page,
            crashes_on_entry: goal.hints(Condition::Enter) || goal.triggers().is_empty(),
            salt: self.salt.unwrap_or_default(),
            claimed: self.cursors.values().filter_map(|other| other.claim).collect(),
        };
        let primary = self.contexts.primary();
        let restart_cost = turn.restart_cost as f64;
        let best = Cell::new(None::<Plan>);
        let best_rate = || best.get().map_or(HOPELESS, |plan| plan.rate);
        let consider = |rate: f64, way, context, then| {
            if rate > best_rate() {
                best.set(Some(Plan { rate, way, context, then }));
            }
        };
        let mut page_ahead = map.found_page;
        for (rank, way) in Ways::new(map, cursor, &self.back, restart_cost).enumerate() {
            if rank >= HORIZON && !page_ahead && best_rate() >= GOOD_ENOUGH {
                break;
            }
            let node = &map.nodes[way.node];
            page_ahead &= !node.on_page;
            let stakes = appraiser.stakes(node);
            let batch = |belief: Belief| {
                let mut batch = Batch::default();
                for (index, slot) in node.slots.iter().enumerate() {
                    batch.add(index, appraiser.worth(slot, stakes, belief));
                }
                batch
            };
            let cost = |context: Context| {
                let from = if way.first == FirstStep::Restart { 0 } else { cursor.device };
                way.cost + f64::from(switches(from, context.device).count_ones())
            };
            let beliefs =
                if rank < NEARBY || node.on_page && rank < 4 * NEARBY { usize::MAX } else { 1 };
            for &belief in self.contexts.0.iter().take(beliefs) {
                let batch = batch(belief);
                consider(
                    batch.rate(cost(belief.context), 0.0),
                    way,
                    belief.context,
                    FirstStep::Slot(batch.best_slot),
                );
            }
            let typed = cursor.filling().filter(|_| way.keeps_form);
            let passed = way.form.map_or(0..0, |form| map.nodes[form].fillings.clone());
            for filling in
                typed.into_iter().chain(passed.filter(|&f| Some(f) != typed).take(beliefs))
            {
                let (belief, known) = (filled(map, filling, primary), &map.fillings[filling]);
                let batch = batch(belief);
                let (cost, then) = (cost(belief.context), FirstStep::Slot(batch.best_slot));
                if Some(filling) == typed {
                    consider(batch.rate(cost, 0.0), way, belief.context, then);
                } else if let Some(filled) = way.filling(map, filling, cursor.here()) {
                    let typing = typing_worth(&appraiser, way, stakes, filling, belief);
                    let rate = batch.rate(cost + filled.cost - way.cost, typing);
                    consider(rate * FUTILE.powi(known.futile), filled, belief.context, then);
                }
            }
        }
        if goal.hints(Condition::Launch) {
            let way = Way::to(map, map.start, restart_cost, FirstStep::Restart);
            let rate = LAUNCH * 0.5_f64.powi(self.launches) / restart_cost;
            consider(rate, way, Context::default(), FirstStep::None);
        }
        best.get()
    }
}

fn filled(map: &Map, filling: usize, device: u8) -> Belief {
    let known = &map.fillings[filling];
    let context = Context { device, filling: Some(filling as u32) };
    Belief { context, hit: known.odds, open: known.open }
}

/// The worth of the typing itself: it may open suggestions, or crash a watcher of the text.
fn typing_worth(
    appraiser: &Appraiser<'_>,
    way: Way,
    stakes: Stakes,
    filling: usize,
    belief: Belief,
) -> f64 {
    let (map, known) = (appraiser.map, &appraiser.map.fillings[filling]);
    if known.uses > 0 {
        return 0.0;
    }
    let tested = if known.open > 0.0 {
        &known.entries[..]
    } else {
        &known.entries[known.entries.len() - 1..]
    };
    let slots = tested.iter().filter_map(|(key, _)| map.slot_of(way.node, *key));
    slots.map(|slot| appraiser.worth_of_any(&map.nodes[way.node].slots[slot], stakes, belief)).sum()
}
