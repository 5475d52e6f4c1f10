//! What a variable holds in one sample.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A flag, a number, a text or a list of those. Make one with `From`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Value(pub(super) Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a value must be a flag, a number, a text or a list")]
pub(super) enum Repr {
    Flag(bool),
    Number(Number),
    Text(Arc<str>),
    List(Arc<[Value]>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub(super) struct Number {
    pub(super) value: f64,
    /// What its last shown digit is worth, or zero where it is exact.
    pub(super) unit: f64,
}

impl Value {
    /// A number that was rounded to a multiple of `unit`, as a price is to 0.01.
    pub fn rounded(value: f64, unit: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self(Repr::Number(Number { value: value + 0.0, unit }))
    }

    /// The flag, if it is one.
    pub fn as_flag(&self) -> Option<bool> {
        if let Repr::Flag(flag) = self.0 { Some(flag) } else { None }
    }

    /// The number, if it is one and is finite.
    pub fn as_number(&self) -> Option<f64> {
        self.number().map(|number| number.value)
    }

    /// The text, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(text) } else { None }
    }

    /// The elements, if it is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Repr::List(list) = &self.0 { Some(list) } else { None }
    }

    pub(super) fn number(&self) -> Option<Number> {
        match self.0 {
            Repr::Number(number) if number.value.is_finite() => Some(number),
            _ => None,
        }
    }

    /// The sum of numbers, rounded as the coarsest of them is.
    pub(crate) fn sum(values: &[Self]) -> Option<Self> {
        let numbers: Vec<Number> = values.iter().map(Self::number).collect::<Option<_>>()?;
        let unit = numbers.iter().map(|number| number.unit).fold(0.0, f64::max);
        Some(Self::rounded(significant(numbers.iter().map(|number| number.value).sum(), 14), unit))
    }

    /// Equal, for numbers within their rounding.
    pub(crate) fn agrees(&self, other: &Self) -> bool {
        match (self.number(), other.number()) {
            (Some(a), Some(b)) => a.agrees(b),
            _ => self == other,
        }
    }
}

impl Number {
    pub(super) fn agrees(self, other: Self) -> bool {
        near(self.value, other.value, (self.unit + other.unit) * 0.4999)
    }
}

/// Within `tolerance`, and whatever floating point may have lost.
pub(super) fn near(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance + 1e-9 + 1e-13 * a.abs()
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.value.to_bits() == other.value.to_bits()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.to_bits().hash(state);
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self { value: value + 0.0, unit: 0.0 }
    }
}

impl From<Number> for f64 {
    fn from(number: Number) -> Self {
        number.value
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self(Repr::Flag(flag))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::rounded(number, 0.0)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self(Repr::Text(text.into()))
    }
}

impl From<Vec<Value>> for Value {
    fn from(list: Vec<Value>) -> Self {
        Self(Repr::List(list.into()))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Flag(flag) => write!(f, "{flag}"),
            Repr::Number(Number { value, unit }) if (1e-9..1.0).contains(unit) => {
                write!(f, "{value:.*}", -unit.log10().round() as usize)
            }
            Repr::Number(Number { value, .. }) => write!(f, "{}", significant(*value, 15)),
            Repr::Text(text) => write!(f, "“{}”", text.replace('\n', " ")),
            Repr::List(list) => {
                let elements: Vec<_> = list.iter().map(Value::to_string).collect();
                write!(f, "[{}]", elements.join(", "))
            }
        }
    }
}

/// Rounds to this many significant digits.
pub(super) fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
