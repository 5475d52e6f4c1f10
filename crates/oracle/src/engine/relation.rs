//! The forms that a law takes, and what it means for each to hold.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::value::{Number, near};
use super::{Kind, Value};

pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Relation {
    Constant {
        of: String,
        value: Value,
    },
    OneOf {
        of: String,
        values: Vec<Value>,
    },
    Range {
        of: String,
        min: Option<f64>,
        max: Option<f64>,
    },
    /// A text, or each text of a list, is neither blank nor a leaked placeholder.
    NonEmpty {
        of: String,
    },
    /// A number that is shown with decimals has only zeros there.
    Whole {
        of: String,
    },
    Sorted {
        of: String,
        descending: bool,
    },
    Equal {
        of: String,
        to: String,
    },
    Opposite {
        of: String,
        to: String,
    },
    AtMost {
        of: String,
        to: String,
    },
    Below {
        of: String,
        to: String,
    },
    /// A reference, or a list of them, is always the same. Its value means nothing to a reader.
    Same {
        of: String,
        value: Value,
    },
    NotNull {
        of: String,
    },
    /// A law of one variable holds for each element of that variable.
    Each {
        law: Box<Relation>,
    },
    /// A text, or some text of a list, has another in it.
    Contains {
        of: String,
        part: String,
    },
    Formula {
        of: String,
        operands: Vec<String>,
        formula: Formula,
        /// Allowed beyond the rounding that the numbers show.
        slack: f64,
    },
    Custom {
        name: String,
        of: Vec<String>,
        words: String,
    },
}

/// A function of one or two operands, `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Formula {
    /// `a·x + b·y + c`
    Linear { a: f64, b: f64, c: f64 },
    /// `x · (k·y + c)`
    Product { k: f64, c: f64 },
    /// `k · x / y`
    Quotient { k: f64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub(crate) of: String,
    #[serde(flatten)]
    pub(crate) test: Test,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Test {
    Is(Value),
    IsNot(Value),
    Above(f64),
    Below(f64),
}

impl Relation {
    /// `of` is `from` plus `step`.
    pub(crate) fn shifted(of: String, from: String, step: f64) -> Self {
        let formula = Formula::Linear { a: 1.0, b: 0.0, c: step };
        Self::Formula { of, operands: vec![from], formula, slack: 0.0 }
    }

    pub(crate) fn variables(&self) -> Vec<&str> {
        match self {
            Self::Constant { of, .. }
            | Self::OneOf { of, .. }
            | Self::Range { of, .. }
            | Self::NonEmpty { of }
            | Self::Whole { of }
            | Self::Same { of, .. }
            | Self::NotNull { of }
            | Self::Sorted { of, .. } => vec![of],
            Self::Each { law } => law.variables(),
            Self::Equal { of, to }
            | Self::Opposite { of, to }
            | Self::AtMost { of, to }
            | Self::Below { of, to }
            | Self::Contains { of, part: to } => vec![of, to],
            Self::Formula { of, operands, .. } => {
                std::iter::once(of).chain(operands).map(String::as_str).collect()
            }
            Self::Custom { of, .. } => of.iter().map(String::as_str).collect(),
        }
    }

    pub(super) fn parts_mut(&mut self) -> Vec<(&mut String, &mut [Value])> {
        let variables = match self {
            Self::Constant { of, value } | Self::Same { of, value } => {
                return vec![(of, std::slice::from_mut(value))];
            }
            Self::OneOf { of, values } => return vec![(of, values)],
            Self::Each { law } => return law.parts_mut(),
            Self::Range { of, .. }
            | Self::NonEmpty { of }
            | Self::Whole { of }
            | Self::NotNull { of }
            | Self::Sorted { of, .. } => vec![of],
            Self::Equal { of, to }
            | Self::Opposite { of, to }
            | Self::AtMost { of, to }
            | Self::Below { of, to }
            | Self::Contains { of, part: to } => vec![of, to],
            Self::Formula { of, operands, .. } => std::iter::once(of).chain(operands).collect(),
            Self::Custom { of, .. } => of.iter_mut().collect(),
        };
        variables.into_iter().map(|variable| (variable, &mut [][..])).collect()
    }

    pub(crate) fn subject(&self) -> &str {
        self.variables().first().copied().unwrap_or_default()
    }

    pub(crate) fn kind(&self) -> &str {
        match self {
            Self::Constant { .. } | Self::Same { .. } => "constant",
            Self::NotNull { .. } => "not_null",
            Self::Each { .. } => "elements",
            Self::OneOf { .. } => "one_of",
            Self::Range { .. } => "range",
            Self::NonEmpty { .. } => "non_empty",
            Self::Whole { .. } => "whole",
            Self::Sorted { .. } => "sorted",
            Self::Equal { .. } => "equal",
            Self::Opposite { .. } => "opposite",
            Self::AtMost { .. } | Self::Below { .. } => "ordered",
            Self::Contains { .. } => "contains",
            Self::Formula { formula: Formula::Linear { .. }, .. } => "linear",
            Self::Formula { formula: Formula::Product { .. }, .. } => "product",
            Self::Formula { formula: Formula::Quotient { .. }, .. } => "quotient",
            Self::Custom { name, .. } => name,
        }
    }

    /// `None` where a variable is missing.
    pub(crate) fn holds(&self, values: Lookup<'_>, kinds: &[Arc<dyn Kind>]) -> Option<bool> {
        Some(match self {
            Self::Constant { of, value } => values(of)?.agrees(value),
            Self::Same { of, value } => values(of)? == *value,
            Self::NotNull { of } => values(of)?.as_number()? != 0.0,
            Self::Each { law } => (values(law.subject())?.as_list()?.iter())
                .all(|element| law.holds(&|_| Some(element.clone()), kinds) != Some(false)),
            Self::Below { of, to } => values(of)?.as_number()? < values(to)?.as_number()?,
            Self::OneOf { of, values: allowed } => {
                let value = values(of)?;
                allowed.iter().any(|one| one.agrees(&value))
            }
            Self::Range { of, min, max } => {
                let number = values(of)?.as_number()?;
                min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max)
            }
            Self::NonEmpty { of } => is_filled(&values(of)?),
            Self::Whole { of } => values(of)?.as_number()?.fract() == 0.0,
            Self::Sorted { of, descending } => is_sorted(values(of)?.as_list()?, *descending),
            Self::Equal { of, to } => values(of)?.agrees(&values(to)?),
            Self::Opposite { of, to } => values(of)?.as_flag()? != values(to)?.as_flag()?,
            Self::AtMost { of, to } => {
                let (low, high) = (values(of)?.number()?, values(to)?.number()?);
                low.value <= high.value || low.agrees(high)
            }
            Self::Contains { of, part } => contains(&values(of)?, values(part)?.as_text()?)?,
            Self::Formula { of, operands, formula, slack } => {
                formula.fits(values(of)?.number()?, read(operands, values)?, *slack)?
            }
            Self::Custom { name, of, .. } => {
                let arguments: Option<Vec<Value>> = of.iter().map(|name| values(name)).collect();
                let arguments = arguments?;
                let named = |kind: &&Arc<dyn Kind>| kind.name() == name && kind.arity() == of.len();
                kinds.iter().find(named)?.holds(&arguments)?
            }
        })
    }
}

pub(super) fn read(operands: &[String], values: Lookup<'_>) -> Option<[Number; 2]> {
    let second = operands.get(1).map_or(Some(0.0.into()), |name| values(name)?.number());
    Some([values(operands.first()?)?.number()?, second?])
}

impl Formula {
    /// The result, and how far the operands' rounding could move it.
    pub(super) fn apply(self, [x, y]: [Number; 2]) -> Option<(f64, f64)> {
        let (result, by_x, by_y) = match self {
            Self::Linear { a, b, c } => (a * x.value + b * y.value + c, a, b),
            Self::Product { k, c } => (x.value * (k * y.value + c), k * y.value + c, k * x.value),
            Self::Quotient { k } => {
                (k * x.value / y.value, k / y.value, k * x.value / (y.value * y.value))
            }
        };
        result.is_finite().then_some((result, (by_x.abs() * x.unit + by_y.abs() * y.unit) / 2.0))
    }

    pub(super) fn fits(self, result: Number, operands: [Number; 2], slack: f64) -> Option<bool> {
        let (expected, blur) = self.apply(operands)?;
        let lost = 1e-13 * (operands[0].value.abs() + operands[1].value.abs());
        Some(near(result.value, expected, blur + result.unit / 2.0 + slack + lost))
    }
}

impl Condition {
    pub(crate) fn holds(&self, values: Lookup<'_>) -> bool {
        values(&self.of).is_some_and(|value| self.test.passes(&value))
    }
}

impl Test {
    pub(super) fn passes(&self, value: &Value) -> bool {
        match self {
            Self::Is(wanted) => value == wanted,
            Self::IsNot(unwanted) => value != unwanted,
            Self::Above(bound) => value.as_number().is_some_and(|number| number > *bound),
            Self::Below(bound) => value.as_number().is_some_and(|number| number < *bound),
        }
    }
}

pub(crate) fn is_filled(value: &Value) -> bool {
    const LEAKS: [&str; 8] = ["null", "NaN", "undefined", "Infinity", "∞", "%s", "%d", "%f"];
    match (value.as_text(), value.as_list()) {
        (Some(text), _) => {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && !"%∞".contains(c));
            !text.is_empty() && !words.any(|word| LEAKS.contains(&word))
        }
        (_, list) => list.unwrap_or_default().iter().all(is_filled),
    }
}

pub(super) fn is_sorted(list: &[Value], descending: bool) -> bool {
    let wrong = if descending { Ordering::Less } else { Ordering::Greater };
    list.windows(2).all(|pair| {
        let text = |value: &Value| value.as_text().map(str::to_lowercase);
        let numbers = pair[0].as_number().partial_cmp(&pair[1].as_number());
        numbers != Some(wrong) && text(&pair[0]).cmp(&text(&pair[1])) != wrong
    })
}

/// Whatever the case. `None` for an empty part, which says nothing.
pub(crate) fn contains(whole: &Value, part: &str) -> Option<bool> {
    let has_it = |text: &str| {
        // A short part is found with no copy, and a long one in linear time.
        if part.len() <= 64 && text.is_ascii() && part.is_ascii() {
            text.as_bytes().windows(part.len()).any(|it| it.eq_ignore_ascii_case(part.as_bytes()))
        } else {
            text.to_lowercase().contains(&part.to_lowercase())
        }
    };
    let texts = whole.as_list().unwrap_or(std::slice::from_ref(whole));
    (!part.is_empty()).then(|| texts.iter().filter_map(Value::as_text).any(has_it))
}
