//! What to type into a field.

use reenact_ui::{Action, Flag, Screen, Widget, words};

use crate::Goal;
use crate::guard::has_phrase;
use crate::hints::{LEAST_FIT, Subject};
use crate::lexicon::{Term, widget_terms};

/// By concept, the first that fits. Addresses and numbers are ones reserved for examples.
const FITTING: [(&str, &str); 13] = [
    ("email", "tester@example.org"),
    ("password", PASSWORD),
    ("phone", "2025550123"),
    ("verify", "123456"),
    ("url", "https://example.org"),
    ("amount", "12"),
    ("quantity", "2"),
    ("size", "2"),
    ("name", "Sample"),
    ("calendar", "2024-01-15"),
    ("time", "10"),
    ("city", "London"),
    ("search", "a"),
];
const PASSWORD: &str = "Sample-pass1";
/// Words of fields for small numbers that the vocabulary has no concept for.
const NUMERIC: [&str; 9] =
    ["age", "percent", "port", "people", "limit", "max", "min", "rate", "year"];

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
    let name = name_of(field);
    let terms: Vec<Term> = widget_terms(field).concat();
    let by_concept =
        FITTING.iter().find(|(concept, _)| terms.iter().any(|term| term.means(concept)));
    Action::type_text(match by_concept {
        _ if field.is(Flag::Password) => PASSWORD,
        Some((_, text)) => text,
        None if name.iter().any(|word| word == "zip" || word == "postal") => "10001",
        None if is_number(field.text()) || name.iter().any(|w| NUMERIC.contains(&&**w)) => "2",
        None => "Sample",
    })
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
