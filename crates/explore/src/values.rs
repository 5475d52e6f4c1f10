//! What to type into a field.

use reenact_ui::{Action, Flag, Widget, words};

use crate::Goal;
use crate::guard::has_phrase;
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
        Some(self.config().inputs.iter().filter(named).max_by_key(|(key, _)| key.len())?.1)
    }
}

/// Typing a value that the field should accept: the user's own, or else one that fits its name.
pub(crate) fn fitting(goal: &Goal, field: Widget<'_>) -> Action {
    if let Some(given) = goal.input_for(field) {
        return given.clone();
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

/// Whether a value that [fits](fitting) the field would be a number.
pub(crate) fn takes_numbers(goal: &Goal, field: Widget<'_>) -> bool {
    matches!(fitting(goal, field), Action::Type { text, .. } if is_number(&text))
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// The values that the trace suggests, each with whether one of its messages quotes it.
pub(crate) fn suspects(goal: &Goal) -> Vec<(&str, bool)> {
    let (Some(crash), Some(clues)) = (goal.crash(), goal.clues()) else { return Vec::new() };
    let messages: Vec<&str> = crash.exceptions().iter().filter_map(|e| e.message()).collect();
    let quoted = |value: &str| {
        let forms = [format!("\"{value}\""), format!("'{value}'"), format!(": {value}")];
        let forms = &forms[..if value.len() < 3 { 2 } else { 3 }];
        messages.iter().any(|message| {
            forms.iter().any(|form| message.contains(form))
                || value.is_empty() && message.eq_ignore_ascii_case("empty string")
        })
    };
    clues.inputs().iter().map(|value| (value.as_str(), quoted(value))).collect()
}
