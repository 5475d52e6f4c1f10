//! What a person would call a screen's variables.

use crate::engine::{Namer, Role, Value};
use crate::facts::split;
use crate::trail::{PREVIOUS, TOUCHED, TYPED};

pub(crate) struct Plain;

impl Namer for Plain {
    fn name(&self, variable: &str) -> String {
        let (widget, attribute) = parts(variable);
        let (part, attribute) = match attribute.split_once('-') {
            Some((part @ ("first" | "last" | "each" | "sum"), attribute)) => (part, attribute),
            _ => ("", attribute),
        };
        let widget = match part {
            "" => widget,
            "each" => format!("the column {widget}"),
            "sum" => format!("the sum of {widget}"),
            _ => format!("the {part} {}", widget.strip_prefix("the ").unwrap_or(&widget)),
        };
        match attribute {
            "next" => "the next screen".to_owned(),
            "number" | "input-number" | "choice" => widget,
            "number2" => format!("the second number in {widget}"),
            "number3" => format!("the third number in {widget}"),
            "input" if widget.starts_with("what ") => widget,
            "text" | "input" => format!("the text of {widget}"),
            "size" => format!("the number of rows in {widget}"),
            "ticked" => format!("the number of ticks in {widget}"),
            "description" => format!("the description of {widget}"),
            _ => format!("whether {widget} is {}", adjective(attribute)),
        }
    }

    fn is(&self, variable: &str, value: &Value) -> String {
        let (widget, attribute) = parts(variable);
        match (value.as_flag(), value.as_text()) {
            (Some(true), _) => format!("{widget} is {}", adjective(attribute)),
            (Some(false), _) => format!("{widget} is not {}", adjective(attribute)),
            (_, Some("")) => format!("{} is empty", self.name(variable)),
            (_, Some(state)) if attribute == "next" => format!("the next screen is {state}"),
            _ => format!("{} is {value}", self.name(variable)),
        }
    }
}

/// A value as what it says of its variable: `checked`, rather than `true`.
pub(crate) fn shown(variable: &str, value: String) -> String {
    match &*value {
        "true" => adjective(split(variable).1).to_owned(),
        "false" => format!("not {}", adjective(split(variable).1)),
        _ => value,
    }
}

fn adjective(attribute: &str) -> &str {
    if attribute == "everywhere" { "in every row" } else { attribute }
}

fn parts(variable: &str) -> (String, &str) {
    let (role, name) = Role::of(variable);
    let (widget, attribute) = split(name);
    let marked = |mark| widget.strip_prefix(mark);
    let widget = match role {
        Role::Subject => widget.to_owned(),
        Role::Context if Role::of(name).0 == Role::Given => return parts(name),
        Role::Context => {
            let placed = widget.split_once(": ");
            placed.map_or(widget.to_owned(), |(state, widget)| format!("{widget} on {state}"))
        }
        Role::Given if widget == TYPED => "what was typed".to_owned(),
        Role::Given => match marked(TOUCHED) {
            Some(cell) => format!("the touched {cell}"),
            None => format!("the earlier {}", marked(PREVIOUS).unwrap_or(widget)),
        },
    };
    (widget, attribute)
}
