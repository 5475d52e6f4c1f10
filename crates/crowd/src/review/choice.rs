//! The four options, and how each kind of question words them.

use serde::{Deserialize, Serialize};

/// One of the paper's four options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// It is right.
    Fine,
    /// What was shown is not enough to judge it.
    Unclear,
    /// It is wrong and should go. Of an expected exception: none should be thrown.
    Remove,
    /// It is wrong, and the worker gives the right one.
    Replace,
}

impl Choice {
    /// In the paper's order.
    pub const ALL: [Self; 4] = [Self::Fine, Self::Unclear, Self::Remove, Self::Replace];

    /// The word for it in files.
    pub fn name(self) -> &'static str {
        ["fine", "unclear", "remove", "replace"][self as usize]
    }

    /// Whether it calls the assertion wrong.
    pub fn is_wrong(self) -> bool {
        matches!(self, Self::Remove | Self::Replace)
    }

    /// Takes the name, the number from 1 to 4, or the wording, in any case.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let words = letters(text);
        if words.is_empty() || words == "option" {
            let digits = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-');
            let number: f64 = digits.replace(',', ".").parse().ok()?;
            return Self::ALL.into_iter().find(|&choice| f64::from(choice as u8 + 1) == number);
        }
        let kinds = [Kind::Assertion, Kind::Throws, Kind::Claim];
        let by_wording =
            |&choice: &Self| kinds.iter().any(|it| letters(it.wording(choice)) == words);
        let by_name = Self::ALL.into_iter().find(|choice| choice.name() == words);
        by_name.or_else(|| Self::ALL.into_iter().find(by_wording))
    }
}

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// An assertion in a test. Its fix is another assertion.
    Assertion,
    /// An exception that a test expects. Its fix is the name of another type.
    Throws,
    /// A statement in plain words. So is its fix.
    Claim,
}

impl Kind {
    /// What a worker reads beside the option.
    pub fn wording(self, choice: Choice) -> &'static str {
        let options = match self {
            Self::Assertion => [
                "The assertion is fine",
                "The documentation is not enough to judge it",
                "It is wrong, and should be removed",
                "It is wrong, and the right assertion is:",
            ],
            Self::Throws => [
                "This exception should be thrown",
                "The documentation is not enough to judge it",
                "It is wrong: no exception should be thrown",
                "It is wrong, and the right type of exception is:",
            ],
            Self::Claim => [
                "This should always hold",
                "What is shown is not enough to judge it",
                "It is wrong, and should be removed",
                "It is wrong, and the right rule is:",
            ],
        };
        options[choice as usize]
    }
}
