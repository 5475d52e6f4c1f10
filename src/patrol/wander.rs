//! Picks the steps of runs that are good to learn from.

use std::collections::HashMap;

use reenact_device::Capability;
use reenact_explore::Goal;
use reenact_ui::{
    Action, Detail, Flag, Key, Offer, Orientation, PageType, Screen, StateId, Step, Widget, words,
};

/// How much of the appeal of a screen passes to the step that leads there.
const PULL: f64 = 0.8;
/// A page with an empty form shows little, and leads nowhere.
const FORM_PULL: f64 = 6.0;
/// Counted against a step that ends the walk.
const REGRET: f64 = 1000.0;
const NUMERIC: [&str; 14] = [
    "amount", "price", "number", "count", "quantity", "cost", "total", "percent", "age", "weight",
    "height", "value", "people", "sum",
];
const SEARCH: [&str; 3] = ["search", "query", "filter"];
const WORDS: [&str; 12] = [
    "Apple", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heron", "Inlet", "Juniper",
    "Kiwi", "Lotus",
];

/// An action on a kind of widget in a state. The rows of a list are one kind.
type Choice = (StateId, Action, String);

/// Chooses steps at random, preferring those that it has taken least and the ways to them.
///
/// A search for a crash does each thing once. An oracle needs each thing done many times, with
/// different inputs, so this keeps coming back.
#[derive(Clone, Debug)]
pub(super) struct Wanderer {
    rng: fastrand::Rng,
    tried: HashMap<Choice, Tried>,
    /// For each state, the appeal of its best choice when it last showed.
    appeal: HashMap<StateId, f64>,
    start: Option<StateId>,
    last: Option<Choice>,
}

#[derive(Clone, Debug, Default)]
struct Tried {
    times: f64,
    led_to: Option<StateId>,
}

impl Wanderer {
    /// One seed gives one sequence of steps.
    pub(super) fn new(seed: u64) -> Self {
        let (tried, appeal) = (HashMap::new(), HashMap::new());
        Self { rng: fastrand::Rng::with_seed(seed), tried, appeal, start: None, last: None }
    }

    /// Starts a run on this screen, where it will not press Back.
    pub(super) fn begin(&mut self, screen: &Screen) {
        self.start = Some(screen.state(Detail::Layout));
    }

    /// A step on a widget that the goal allows, or Back, or a rotation.
    pub(super) fn choose(&mut self, screen: &Screen, goal: &Goal) -> Option<Step> {
        let state = screen.state(Detail::Layout);
        let mut choices = Vec::<(Choice, Vec<&Offer>)>::new();
        let mut places = HashMap::new();
        let is_page = screen.page_type() == PageType::General;
        for offer in screen.offers() {
            let widget = screen.widget(offer.widget())?;
            let only_focuses = widget.is(Flag::Editable) && *offer.action() == Action::Tap;
            let is_locked = widget.is(Flag::Password) && goal.input_for(widget).is_none();
            if goal.forbids(widget) || is_locked || only_focuses {
                continue;
            }
            let is_data = is_page && widget.row().is_some();
            let kind = if is_data { widget.id().to_owned() } else { widget.name() };
            let choice = (state, offer.action().clone(), kind);
            let place = *places.entry(choice).or_insert_with_key(|choice| {
                choices.push((choice.clone(), Vec::new()));
                choices.len() - 1
            });
            choices[place].1.push(offer);
        }
        let upright = screen.rotation().is_multiple_of(2);
        let orientation = if upright { Orientation::Landscape } else { Orientation::Portrait };
        let others = [
            (Action::Key { key: Key::BACK }, self.start != Some(state)),
            (Action::Rotate { orientation }, is_page && goal.supports(Capability::Rotate)),
        ];
        let others = others.into_iter().filter(|(_, possible)| *possible);
        choices.extend(others.map(|(action, _)| ((state, action, String::new()), Vec::new())));

        let mut appeals: Vec<f64> = choices.iter().map(|(one, _)| self.appeal_of(one)).collect();
        self.appeal.insert(state, appeals.iter().copied().reduce(f64::max)?);
        for (appeal, (_, offers)) in appeals.iter_mut().zip(&choices) {
            let widget = offers.first().and_then(|offer| screen.widget(offer.widget()));
            *appeal *= if widget.is_some_and(is_unfilled) { FORM_PULL } else { 1.0 };
        }
        let mut lot = self.rng.f64() * appeals.iter().sum::<f64>();
        let drawn = appeals.iter().position(|appeal| {
            lot -= appeal;
            lot <= 0.0
        });
        let (choice, offers) = choices.swap_remove(drawn.unwrap_or(0));
        self.tried.entry(choice.clone()).or_default().times += 1.0;
        let (_, action, _) = self.last.insert(choice).clone();
        if offers.is_empty() {
            return Some(Step::new(action));
        }
        let offer = offers[self.rng.u32(..offers.len() as u32) as usize];
        Some(match action {
            Action::Type { .. } => {
                let field = screen.widget(offer.widget())?;
                let given = goal.input_for(field).cloned();
                let typing = given.unwrap_or_else(|| Action::type_text(self.text_for(field)));
                screen.step(&offer.with_action(typing))
            }
            _ => screen.step(offer),
        })
    }

    /// Notes where the last choice led, and counts the states seen.
    pub(super) fn arrive(&mut self, screen: &Screen) -> usize {
        if let Some(last) = self.last.take() {
            self.tried.entry(last).or_default().led_to = Some(screen.state(Detail::Layout));
        }
        self.appeal.len()
    }

    /// Notes that the last choice ended the run, so that it is seldom made again.
    pub(super) fn regret(&mut self) {
        if let Some(last) = self.last.take() {
            self.tried.entry(last).or_default().times += REGRET;
        }
    }

    fn appeal_of(&self, choice: &Choice) -> f64 {
        let Some(tried) = self.tried.get(choice) else { return 1.0 };
        let onward = tried.led_to.filter(|&next| next != choice.0);
        let onward = onward.and_then(|next| self.appeal.get(&next)).copied().unwrap_or(0.0);
        // The offset keeps one rare step from drawing every walk to itself.
        let own = 10.0 / (10.0 + tried.times);
        let is_everywhere = matches!(choice.1, Action::Rotate { .. } | Action::Key { .. });
        own.max(PULL * onward) * if is_everywhere { 0.5 } else { 1.0 }
    }

    /// Something that the field should accept, and different each time.
    fn text_for(&mut self, field: Widget<'_>) -> String {
        let name = [words(&field.name()), words(field.id())].concat();
        let has = |any: &[&str]| name.iter().any(|word| any.contains(&word.as_str()));
        let mut word = || WORDS[self.rng.u32(..WORDS.len() as u32) as usize];
        let (first, second) = (word(), word());
        if has(&["email", "mail"]) {
            format!("{}@example.org", first.to_lowercase())
        } else if has(&SEARCH) {
            first[1..2].to_owned()
        } else if has(&["amount", "price", "cost", "total", "sum"]) {
            format!("{}.{:02}", self.rng.u32(1..300), self.rng.u32(..100))
        } else if has(&NUMERIC) || field.text().parse::<f64>().is_ok() {
            self.rng.u32(1..13).to_string()
        } else {
            format!("{first} {}", second.to_lowercase())
        }
    }
}

fn is_unfilled(field: Widget<'_>) -> bool {
    let searches = || words(&field.name()).iter().any(|word| SEARCH.contains(&word.as_str()));
    field.is(Flag::Editable) && ["", field.hint()].contains(&field.text()) && !searches()
}
