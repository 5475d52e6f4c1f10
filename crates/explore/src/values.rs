//! What to type into a field.

use fastrand::Rng;
use reenact_ui::{Action, Flag, Screen, Widget, words};

use crate::Goal;
use crate::guard::has_phrase;
use crate::hints::{LEAST_FIT, Subject};
use crate::lexicon::{Term, widget_terms};

/// A value that a field should accept, and how to get others like it.
#[derive(Clone, Copy)]
enum Value {
    Fixed(&'static str),
    Words(&'static str),
    Count(&'static str),
    Amount,
    Email,
    Letter,
}

/// By concept, the first that fits. Addresses and numbers are ones reserved for examples.
const BY_CONCEPT: [(&str, Value); 13] = [
    ("email", Value::Email),
    ("password", PASSWORD),
    ("phone", Value::Fixed("2025550123")),
    ("verify", Value::Fixed("123456")),
    ("url", Value::Fixed("https://example.org")),
    ("amount", Value::Amount),
    ("quantity", Value::Count("2")),
    ("size", Value::Count("2")),
    ("name", Value::Words("Sample")),
    ("calendar", Value::Fixed("2024-01-15")),
    ("time", Value::Count("10")),
    ("city", Value::Words("London")),
    ("search", Value::Letter),
];
const PASSWORD: Value = Value::Fixed("Sample-pass1");
/// Words of fields for small numbers that the vocabulary has no concept for.
const NUMERIC: [&str; 9] =
    ["age", "percent", "port", "people", "limit", "max", "min", "rate", "year"];
const WORDS: [&str; 12] = [
    "Apple", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heron", "Inlet", "Juniper",
    "Kiwi", "Lotus",
];

impl Value {
    fn of(field: Widget<'_>) -> Self {
        if field.is(Flag::Password) {
            return PASSWORD;
        }
        let terms: Vec<Term> = widget_terms(field).concat();
        let is_meant = |concept| terms.iter().any(|term| term.means(concept));
        if let Some((_, value)) = BY_CONCEPT.iter().find(|(concept, _)| is_meant(concept)) {
            return *value;
        }
        let name = name_of(field);
        if name.iter().any(|word| word == "zip" || word == "postal") {
            Self::Fixed("10001")
        } else if is_number(field.text()) || name.iter().any(|word| NUMERIC.contains(&&**word)) {
            Self::Count("2")
        } else {
            Self::Words("Sample")
        }
    }

    fn usual(self) -> &'static str {
        match self {
            Self::Fixed(text) | Self::Words(text) | Self::Count(text) => text,
            Self::Amount => "12",
            Self::Email => "tester@example.org",
            Self::Letter => "a",
        }
    }

    fn drawn(self, random: &mut Rng) -> String {
        let mut word = || WORDS[random.u32(..WORDS.len() as u32) as usize];
        let (first, second) = (word(), word());
        match self {
            Self::Fixed(text) => text.to_owned(),
            Self::Words(_) => format!("{first} {}", second.to_lowercase()),
            Self::Count(_) => random.u32(1..13).to_string(),
            Self::Amount => format!("{}.{:02}", random.u32(1..300), random.u32(..100)),
            Self::Email => format!("{}@example.org", first.to_lowercase()),
            Self::Letter => first[1..2].to_owned(),
        }
    }
}

/// The words that name a field.
fn name_of(field: Widget<'_>) -> Vec<String> {
    let mut name = [words(&field.name()), words(field.id())].concat();
    if field.is(Flag::Password) {
        name.push("password".to_owned());
    }
    name
}

impl Goal {
    /// Typing the input or the secret that the config has for this field.
    pub fn input_for(&self, field: Widget<'_>) -> Option<&Action> {
        let name = name_of(field);
        let named = |(key, _): &(&String, &Action)| has_phrase(&name, &words(key).join(" "));
        let (key, typing) =
            self.config().inputs.iter().filter(named).max_by_key(|(key, _)| key.len())?;
        self.config().masked.get(key).filter(|_| field.is(Flag::Password)).or(Some(typing))
    }
}

/// Typing a value that the field should accept: the user's own, a waypoint's, or one that fits its
/// name.
pub(crate) fn fitting(goal: &Goal, screen: &Screen, field: Widget<'_>) -> Action {
    if let Some(given) = goal.input_for(field) {
        return given.clone();
    }
    if let Some(told) = in_waypoints(goal, screen, field) {
        return told.clone();
    }
    Action::type_text(Value::of(field).usual())
}

/// Typing the user's own value, or else one that fits the field and differs each time.
pub(crate) fn varied(goal: &Goal, field: Widget<'_>, random: &mut Rng) -> Action {
    match goal.input_for(field) {
        Some(given) => given.clone(),
        None => Action::type_text(Value::of(field).drawn(random)),
    }
}

pub(crate) fn is_search(field: Widget<'_>) -> bool {
    matches!(Value::of(field), Value::Letter)
}

fn in_waypoints<'a>(goal: &'a Goal, screen: &Screen, field: Widget<'_>) -> Option<&'a Action> {
    let typing = Action::type_text("");
    let subject = Subject::new(screen, screen.page_type(), &typing, Some(field));
    let mut waypoints = goal.hints().waypoints().filter(|hint| subject.fit(hint) > LEAST_FIT);
    waypoints.find_map(|hint| hint.action.as_ref().filter(|action| **action != typing))
}

pub(crate) fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use reenact_ui::{Rect, View};

    use super::*;

    #[test]
    fn a_drawn_value_is_of_the_kind_of_the_usual_one() {
        let mut random = Rng::with_seed(1);
        for id in ["email", "price", "people", "server", "title", "query"] {
            let screen = Screen::new([View::new("EditText", Rect::default()).resource_id(id)]);
            let value = Value::of(screen.widget(0).unwrap());
            let kind = |text: &str| (is_number(text), text.contains('@'), text.contains("://"));
            let drawn: Vec<_> = (0..9).map(|_| value.drawn(&mut random)).collect();
            assert!(drawn.iter().all(|text| kind(text) == kind(value.usual())), "{drawn:?}");
            assert_eq!(drawn.iter().all(|text| *text == drawn[0]), id == "server", "{drawn:?}");
        }
    }
}
