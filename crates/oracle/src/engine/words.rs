//! Laws as sentences.

use super::relation::read;
use super::{Condition, Formula, Law, Lookup, Relation, Role, Test, Value};

/// Says what a variable is called, and how to say that it has a value.
pub(crate) trait Namer {
    fn name(&self, variable: &str) -> String;

    fn is(&self, variable: &str, value: &Value) -> String {
        format!("{} is {value}", self.name(variable))
    }
}

pub(super) struct Verbatim;

impl Namer for Verbatim {
    fn name(&self, variable: &str) -> String {
        variable.to_owned()
    }
}

impl Law {
    pub(crate) fn words(&self, namer: &dyn Namer) -> String {
        let claim = self.relation.words(namer);
        match &self.when {
            Some(when) => format!("when {}, {claim}", when.words(namer)),
            None => claim,
        }
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.words(&Verbatim))
    }
}

impl Condition {
    fn words(&self, namer: &dyn Namer) -> String {
        let name = namer.name(&self.of);
        match &self.test {
            Test::Is(value) => namer.is(&self.of, value),
            Test::IsNot(value) if value.as_text() == Some("") => format!("{name} is not empty"),
            Test::IsNot(value) => format!("{name} is not {value}"),
            Test::Above(bound) => format!("{name} is above {bound}"),
            Test::Below(bound) => format!("{name} is below {bound}"),
        }
    }
}

impl Relation {
    fn words(&self, namer: &dyn Namer) -> String {
        let name = namer.name(self.subject());
        let is_own_past = |other: &str| Role::of(other) == (Role::Given, self.subject());
        match self {
            Self::Constant { of, value } => namer.is(of, value),
            Self::OneOf { values, .. } => format!("{name} is {}", alternatives(values)),
            Self::Range { min, max, .. } => format!("{name} is {}", bounds(*min, *max)),
            Self::NonEmpty { .. } => format!("{name} is never blank or a placeholder"),
            Self::Whole { .. } => format!("{name} is a whole number"),
            Self::Sorted { descending, .. } => format!("{name} is {}", order(*descending)),
            Self::Equal { to, .. } if is_own_past(to) => format!("{name} is unchanged"),
            Self::Equal { to, .. } => format!("{name} equals {}", namer.name(to)),
            Self::Opposite { to, .. } if is_own_past(to) => format!("{name} is toggled"),
            Self::Opposite { to, .. } => format!("{name} is the opposite of {}", namer.name(to)),
            Self::AtMost { to, .. } => format!("{name} is at most {}", namer.name(to)),
            Self::Below { to, .. } => format!("{name} is below {}", namer.name(to)),
            Self::Same { value, .. } if value.as_number() == Some(0.0) => format!("{name} is null"),
            Self::Same { .. } => format!("{name} has only one value"),
            Self::NotNull { .. } => format!("{name} is never null"),
            Self::Each { law } => format!("each element of {}", law.words(namer)),
            Self::Contains { part, .. } => format!("{name} contains {}", namer.name(part)),
            Self::Formula { operands, formula: Formula::Linear { a: 1.0, c, .. }, .. } if matches!(&operands[..], [from] if is_own_past(from)) =>
            {
                format!("{name} goes {} by {}", if *c < 0.0 { "down" } else { "up" }, c.abs())
            }
            Self::Formula { operands, formula, slack, .. } => {
                let operand = |at: usize| operands.get(at).map_or(String::new(), |o| namer.name(o));
                let within = if *slack > 0.0 { format!(", to within {slack}") } else { "".into() };
                format!("{name} = {}{within}", formula.words(&operand(0), &operand(1)))
            }
            Self::Custom { words, .. } => words.clone(),
        }
    }

    /// What the subject should have been, given the other values.
    pub(crate) fn expected(&self, values: Lookup<'_>) -> String {
        let shown = |name: &str| values(name).map_or(String::new(), |value| value.to_string());
        match self {
            Self::Constant { value, .. } | Self::Same { value, .. } => value.to_string(),
            Self::NotNull { .. } => "not null".to_owned(),
            Self::Each { law } => format!("each element {}", law.expected(values)),
            Self::Below { to, .. } => format!("below {}", shown(to)),
            Self::OneOf { values, .. } => alternatives(values),
            Self::Range { min, max, .. } => bounds(*min, *max),
            Self::NonEmpty { .. } => "some text".to_owned(),
            Self::Whole { .. } => "a whole number".to_owned(),
            Self::Sorted { descending, .. } => order(*descending).to_owned(),
            Self::Equal { to, .. } => shown(to),
            Self::Opposite { to, .. } => {
                (values(to).and_then(|value| value.as_flag()) == Some(false)).to_string()
            }
            Self::AtMost { to, .. } => format!("at most {}", shown(to)),
            Self::Contains { part, .. } => format!("a text with {}", shown(part)),
            Self::Formula { of, operands, formula, .. } => {
                let unit = values(of).and_then(|value| value.number()).map_or(0.0, |n| n.unit);
                let result = read(operands, values).and_then(|operands| formula.apply(operands));
                result.map_or(String::new(), |(result, _)| Value::rounded(result, unit).to_string())
            }
            Self::Custom { words, .. } => words.clone(),
        }
    }
}

impl Formula {
    fn words(self, x: &str, y: &str) -> String {
        match self {
            Self::Linear { a, b, c } => sum(&[(a, x), (b, y), (c, "")]),
            Self::Product { k: 1.0, c: 0.0 } => format!("{x} × {y}"),
            Self::Product { k, c: 0.0 } => format!("{x} × {y} × {k}"),
            Self::Product { k, c } => format!("{x} × ({})", sum(&[(c, ""), (k, y)])),
            Self::Quotient { k: 1.0 } => format!("{x} ÷ {y}"),
            Self::Quotient { k } => format!("{k} × {x} ÷ {y}"),
        }
    }
}

fn sum(terms: &[(f64, &str)]) -> String {
    let mut text = String::new();
    for &(factor, name) in terms.iter().filter(|(factor, _)| *factor != 0.0) {
        text += match (text.is_empty(), factor < 0.0) {
            (true, false) => "",
            (true, true) => "−",
            (false, false) => " + ",
            (false, true) => " − ",
        };
        text += &match (factor.abs(), name) {
            (size, "") => size.to_string(),
            (1.0, _) => name.to_owned(),
            (size, _) => format!("{size} × {name}"),
        };
    }
    text
}

fn alternatives(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ")
}

fn bounds(min: Option<f64>, max: Option<f64>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!("between {min} and {max}"),
        (Some(0.0), None) => "never negative".to_owned(),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(0.0)) => "never positive".to_owned(),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any number".to_owned(),
    }
}

fn order(descending: bool) -> &'static str {
    if descending { "in descending order" } else { "in ascending order" }
}
