//! Laws as Daikon prints them.

use super::{Condition, Formula, Law, Relation, Role, Test, Value};

impl Law {
    /// The law as Daikon prints it, or `None` for a kind that Daikon lacks. A range gives a line for
    /// each bound.
    pub fn daikon_notation(&self) -> Option<String> {
        let mut lines = self.relation.notation("")?;
        if let Some(when) = &self.when {
            let when = when.notation();
            lines.iter_mut().for_each(|line| *line = format!("({when})  ==>  ({line})"));
        }
        Some(lines.join("\n"))
    }
}

impl Condition {
    fn notation(&self) -> String {
        let (sign, value) = match &self.test {
            Test::Is(value) => ("==", literal(value)),
            Test::IsNot(value) => ("!=", literal(value)),
            Test::Above(bound) => (">", bound.to_string()),
            Test::Below(bound) => ("<", bound.to_string()),
        };
        format!("{} {sign} {value}", name(&self.of))
    }
}

impl Relation {
    /// `part` follows the subject's name.
    fn notation(&self, part: &str) -> Option<Vec<String>> {
        let of = name(self.subject()) + part;
        Some(vec![match self {
            Self::Constant { value, .. } => format!("{of} == {}", literal(value)),
            Self::OneOf { values, .. } => format!("{of} one of {{ {} }}", joined(values, literal)),
            Self::Range { min, max, .. } => {
                let min = min.map(|min| format!("{of} >= {min}"));
                return Some(
                    min.into_iter().chain(max.map(|max| format!("{of} <= {max}"))).collect(),
                );
            }
            Self::Same { value, .. } if value.as_number() == Some(0.0) => format!("{of} == null"),
            Self::Same { .. } => format!("{of} has only one value"),
            Self::NotNull { .. } => format!("{of} != null"),
            Self::Each { law } => return law.notation(" elements"),
            Self::Sorted { descending: false, .. } => format!("{of} sorted by <="),
            Self::Sorted { descending: true, .. } => format!("{of} sorted by >="),
            Self::Equal { to, .. } if Role::of(to).0 == Role::Given => {
                format!("{of} == {}", name(to))
            }
            Self::Equal { to, .. } => format!("{} == {of}", name(to)),
            Self::Opposite { to, .. } => format!("{of} != {}", name(to)),
            Self::AtMost { to, .. } => format!("{of} <= {}", name(to)),
            Self::Below { to, .. } => format!("{of} < {}", name(to)),
            Self::Formula { operands, formula, slack: 0.0, .. } => {
                let operand = |at: usize| operands.get(at).map_or(String::new(), |it| name(it));
                let (x, y) = (operand(0), operand(1));
                match *formula {
                    Formula::Linear { a, b, c } => {
                        equation([(1.0, &of), (-a, &x), (-b, &y), (-c, "")])
                    }
                    Formula::Product { k: 1.0, c: 0.0 } => format!("{of} == ({x} * {y})"),
                    Formula::Quotient { k: 1.0 } => format!("{of} == ({x} / {y})"),
                    Formula::Product { .. } | Formula::Quotient { .. } => return None,
                }
            }
            Self::Formula { .. }
            | Self::NonEmpty { .. }
            | Self::Whole { .. }
            | Self::Contains { .. }
            | Self::Custom { .. } => return None,
        }])
    }
}

fn name(variable: &str) -> String {
    variable.replace("[..]", "[]")
}

fn joined(values: &[Value], show: fn(&Value) -> String) -> String {
    values.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn literal(value: &Value) -> String {
    let escaped = |text: &str| {
        let text = text.replace('\\', "\\\\").replace('"', "\\\"");
        text.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t")
    };
    match (value.as_list(), value.as_text(), value.as_number()) {
        (Some(list), ..) => format!("[{}]", joined(list, literal)),
        (_, Some(text), _) => format!("\"{}\"", escaped(text)),
        (.., Some(number)) => number.to_string(),
        _ => value.to_string(),
    }
}

/// The terms sum to zero. Their factors are made whole where a small multiple allows it.
fn equation(terms: [(f64, &str); 4]) -> String {
    let makes_whole = |scale: &f64| {
        let is_whole = |factor: f64| (factor - factor.round()).abs() <= 1e-12 * factor.abs();
        terms.iter().all(|(factor, _)| is_whole(factor * scale))
    };
    let scale = (1..=1000).map(f64::from).find(makes_whole);
    let mut text = String::new();
    for (factor, name) in terms.into_iter().filter(|(factor, _)| *factor != 0.0) {
        if !text.is_empty() {
            text += if factor < 0.0 { " - " } else { " + " };
        }
        text += &match (scale.map_or(factor, |scale| (factor * scale).round()).abs(), name) {
            (size, "") => size.to_string(),
            (1.0, _) => name.to_owned(),
            (size, _) => format!("{size} * {name}"),
        };
    }
    text + " == 0"
}
