//! Thresholds as people type them.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A fraction above 0 and at most 1. It parses from `0.7`, `70` or `70%`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Share(pub(crate) f64);

impl Share {
    /// The lowest threshold that the paper tries, and its best for five workers.
    pub const PAPER: Self = Self(0.6);

    /// Refuses a fraction outside the range.
    pub fn new(fraction: f64) -> Result<Self, Error> {
        let in_range = (fraction > 0.0 && fraction <= 1.0).then_some(Self(fraction));
        in_range.ok_or_else(Self::refusal)
    }

    /// The fraction.
    pub fn get(self) -> f64 {
        self.0
    }

    /// Three of five meet 60%, however the division was rounded.
    pub(crate) fn is_met_by(self, fraction: f64) -> bool {
        fraction >= self.0 - 1e-6
    }

    fn refusal() -> Error {
        Error::Invalid("expected a share above 0 and at most 1, such as 0.7 or 70%".into())
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let percent = text.trim().strip_suffix('%');
        let digits = percent.unwrap_or(text).trim().replace(',', ".");
        let number: f64 = digits.parse().map_err(|_| Self::refusal())?;
        // 1.5 is more likely a slip than a percentage.
        Self::new(if percent.is_some() || number >= 2.0 { number / 100.0 } else { number })
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * 1e6).round() / 1e4)
    }
}
