//! What a review decided, and the file that keeps it.

use std::collections::BTreeMap;
use std::path::Path;

use reenact_files::Format;
use serde::{Deserialize, Serialize};

use super::{Choice, Kind};
use crate::Error;

const FORMAT: Format = Format::new("review decisions file", 1, Decisions::MAX_BYTES);

/// One decision for each question of a batch, in its order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decisions {
    pub(super) decisions: Vec<Decision>,
}

/// What the workers made of one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The question's id.
    pub question: String,
    /// What it is about.
    pub kind: Kind,
    /// What was judged.
    pub text: String,
    /// The file that holds it, for a test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The option, unless the answers are inconclusive or there are none.
    pub choice: Option<Choice>,
    /// The confidence in the leading option, from 0 to 1.
    pub confidence: f64,
    /// The answers that counted.
    pub votes: BTreeMap<Choice, usize>,
    /// The correction, where the choice is to replace and enough workers agree on one.
    pub fix: Option<String>,
    /// Every usable correction, the most popular first.
    #[serde(default)]
    pub suggestions: Vec<Suggestion>,
}

/// A correction, standing for all that are equivalent to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The commonest spelling.
    pub fix: String,
    /// How many workers gave it.
    pub votes: usize,
}

/// A decision that calls for a change which was not made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The question's id.
    pub question: String,
    /// Why, for a person.
    pub reason: String,
}

impl Decision {
    /// Says that this decision was not carried out, and why.
    pub fn skipped(&self, reason: impl Into<String>) -> Skipped {
        Skipped { question: self.question.clone(), reason: reason.into() }
    }
}

impl Decisions {
    /// The size of the largest file of decisions that is read.
    pub const MAX_BYTES: u64 = super::MAX_BYTES;

    /// The decisions.
    pub fn as_slice(&self) -> &[Decision] {
        &self.decisions
    }

    /// The stored form. A person may edit `choice` and `fix` in it before it is applied.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(FORMAT.to_json(self)?)
    }

    /// Writes the stored form, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }

    /// Reads the stored form.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(FORMAT.from_json(json.as_ref())?)
    }

    /// Reads the stored form from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(FORMAT.load(path)?)
    }
}
