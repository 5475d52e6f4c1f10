//! Picks the steps of runs that are good to learn from.

use reenact_device::Capability;
use reenact_ui::{Action, Detail, Flag, Key, Offer, Orientation, PageType, StateId, Step, Widget};
use rustc_hash::FxHashMap;

use crate::values::{is_search, varied};
use crate::{Choice, Effect, Strategy, Transition, Turn};

/// How much of the appeal of a screen passes to the step that leads there.
const PULL: f64 = 0.8;
/// A page with an empty form shows little, and leads nowhere.
const FORM_PULL: f64 = 6.0;
/// Counted against a step that crashes the app or leaves it.
const REGRET: f64 = 1000.0;

/// An action on a kind of widget in a state. The rows of a list are one kind.
type Move = (StateId, Action, String);

/// Chooses steps at random, preferring those that it has taken least and the ways to them.
///
/// A search for a crash does each thing once. An oracle needs each thing done many times, with
/// different inputs, so this keeps coming back. It is the strategy of a [`Patrol`](crate::Patrol).
#[derive(Clone, Debug, Default)]
pub struct Wanderer {
    tried: FxHashMap<Move, Tried>,
    /// For each state, the appeal of its best action when it last showed.
    appeal: FxHashMap<StateId, f64>,
    /// Back would leave the app here.
    start: Option<StateId>,
    /// What each device is doing.
    doing: FxHashMap<usize, Move>,
}

#[derive(Clone, Debug, Default)]
struct Tried {
    times: f64,
    led_to: Option<StateId>,
}

impl Wanderer {
    /// The strategy, knowing nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// What can be done on the turn's screen, each with its offers. Back and turning have none.
    fn options<'a>(&self, turn: &Turn<'a>, state: StateId) -> Vec<(Move, Vec<&'a Offer>)> {
        let (screen, goal) = (turn.screen(), turn.goal());
        let mut options = Vec::<(Move, Vec<&Offer>)>::new();
        let mut places = FxHashMap::default();
        let is_page = screen.page_type() == PageType::General;
        for offer in turn.offers() {
            let Some(widget) = screen.widget(offer.widget()) else { continue };
            let only_focuses = widget.is(Flag::Editable) && *offer.action() == Action::Tap;
            let is_locked = widget.is(Flag::Password) && goal.input_for(widget).is_none();
            if is_locked || only_focuses || goal.forbids(widget) {
                continue;
            }
            let is_data = is_page && widget.row().is_some();
            let kind = if is_data { widget.id().to_owned() } else { widget.name() };
            let key = (state, offer.action().clone(), kind);
            let place = *places.entry(key).or_insert_with_key(|key| {
                options.push((key.clone(), Vec::new()));
                options.len() - 1
            });
            options[place].1.push(offer);
        }
        let mut add = |action| options.push(((state, action, String::new()), Vec::new()));
        if self.start != Some(state) {
            add(Action::Key { key: Key::BACK });
        }
        if is_page && goal.supports(Capability::Rotate) {
            let upright = screen.rotation().is_multiple_of(2);
            let orientation = if upright { Orientation::Landscape } else { Orientation::Portrait };
            add(Action::Rotate { orientation });
        }
        options
    }

    fn appeal_of(&self, key: &Move) -> f64 {
        let Some(tried) = self.tried.get(key) else { return 1.0 };
        let onward = tried.led_to.filter(|&next| next != key.0);
        let onward = onward.and_then(|next| self.appeal.get(&next)).copied().unwrap_or(0.0);
        // The offset keeps one rare step from drawing every walk to itself.
        let own = 10.0 / (10.0 + tried.times);
        let is_everywhere = matches!(key.1, Action::Rotate { .. } | Action::Key { .. });
        own.max(PULL * onward) * if is_everywhere { 0.5 } else { 1.0 }
    }
}

impl Strategy for Wanderer {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        let screen = turn.screen();
        let state = screen.state(Detail::Layout);
        if turn.is_fresh_start() {
            self.start = Some(state);
        }
        let mut options = self.options(turn, state);
        let mut appeals: Vec<f64> = options.iter().map(|(key, _)| self.appeal_of(key)).collect();
        let Some(best) = appeals.iter().copied().reduce(f64::max) else { return Choice::Rest };
        self.appeal.insert(state, best);
        for (appeal, (_, offers)) in appeals.iter_mut().zip(&options) {
            let widget = offers.first().and_then(|offer| screen.widget(offer.widget()));
            *appeal *= if widget.is_some_and(is_unfilled) { FORM_PULL } else { 1.0 };
        }
        let mut lot = turn.random() * appeals.iter().sum::<f64>();
        let drawn = appeals.iter().position(|appeal| {
            lot -= appeal;
            lot <= 0.0
        });
        let (key, offers) = options.swap_remove(drawn.unwrap_or(0));
        let action = key.1.clone();
        self.tried.entry(key.clone()).or_default().times += 1.0;
        self.doing.insert(turn.device(), key);
        if offers.is_empty() {
            return Choice::Act(Step::new(action));
        }
        let offer = offers[turn.random.u32(..offers.len() as u32) as usize];
        Choice::Act(match (action, screen.widget(offer.widget())) {
            (Action::Type { .. }, Some(field)) => {
                screen.step(&offer.with_action(varied(turn.goal, field, turn.random)))
            }
            _ => screen.step(offer),
        })
    }

    fn learn(&mut self, transition: &Transition<'_>) {
        let Some(key) = self.doing.remove(&transition.device()) else { return };
        let tried = self.tried.entry(key).or_default();
        match transition.effect() {
            Effect::Stayed => tried.led_to = Some(transition.after().state(Detail::Layout)),
            Effect::Left | Effect::Crashed => tried.times += REGRET,
            Effect::Refused => {}
        }
    }
}

fn is_unfilled(field: Widget<'_>) -> bool {
    field.is(Flag::Editable) && ["", field.hint()].contains(&field.text()) && !is_search(field)
}
