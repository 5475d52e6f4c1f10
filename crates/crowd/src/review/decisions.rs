//! What a review decided, and the file that keeps it.

use std::collections::{BTreeMap, HashMap};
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
    /// Whether `choice` and `fix` are a person's, which grading again [keeps](Decisions::keep_edits).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub edited: bool,
    /// A hash of `choice` and `fix` as they were graded, by which an edit is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) seal: Option<String>,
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

    pub(super) fn sealed(self) -> Self {
        Self { seal: Some(self.hash()), ..self }
    }

    fn hash(&self) -> String {
        let parts = [self.choice.map_or("", Choice::name), "\n", self.fix.as_deref().unwrap_or("")];
        format!("{:016x}", reenact_files::stable_hash(parts.into_iter().flat_map(str::bytes)))
    }

    /// `graded` is what the answers give now.
    fn is_a_persons(&self, graded: Option<&Self>) -> bool {
        match &self.seal {
            Some(seal) => self.edited || *seal != self.hash(),
            // The first release sealed nothing. There an edit shows as a departure from the votes.
            None => {
                let same_answers =
                    graded.is_some_and(|it| it.votes == self.votes && it.hash() != self.hash());
                let votes = |choice| self.votes.get(&choice);
                let outvoted = self
                    .choice
                    .is_some_and(|it| votes(it).is_none() || votes(it) < self.votes.values().max());
                let unsuggested = self
                    .fix
                    .as_ref()
                    .is_some_and(|fix| self.suggestions.iter().all(|it| it.fix != *fix));
                self.edited || same_answers || outvoted || unsuggested
            }
        }
    }
}

impl Decisions {
    /// The size of the largest file of decisions that is read.
    pub const MAX_BYTES: u64 = super::MAX_BYTES;

    /// The decisions.
    pub fn as_slice(&self) -> &[Decision] {
        &self.decisions
    }

    /// Takes over each `choice` and `fix` that a person has changed in `earlier`, and counts them.
    pub fn keep_edits(&mut self, earlier: &Self) -> usize {
        let places: HashMap<_, _> =
            self.decisions.iter().enumerate().map(|(at, it)| (it.question.clone(), at)).collect();
        let mut kept = 0;
        for old in &earlier.decisions {
            let place =
                places.get(&old.question).filter(|&&at| self.decisions[at].text == old.text);
            let graded = place.map(|&at| &mut self.decisions[at]);
            if !old.is_a_persons(graded.as_deref()) {
                continue;
            }
            match graded {
                Some(new) => {
                    (new.choice, new.fix, new.edited) = (old.choice, old.fix.clone(), true);
                    new.seal = Some(new.hash());
                }
                None => self.decisions.push(Decision { edited: true, ..old.clone() }.sealed()),
            }
            kept += 1;
        }
        kept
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
