//! One thing that always held, where it held, and what people have said of it.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{Law, Relation, Support, Value};
use crate::facts::{digest, split};
use crate::reading::read;
use crate::trail::Moment;

/// Something that held wherever it applied in the training runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invariant {
    pub(crate) id: String,
    pub(crate) words: String,
    #[serde(default)]
    pub(crate) status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) correction: Option<String>,
    #[serde(flatten)]
    pub(crate) scope: Scope,
    #[serde(flatten)]
    pub(crate) law: Law,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    example: Option<Example>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Example {
    run: String,
    step: usize,
}

/// What people have said of an invariant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Nothing yet.
    #[default]
    Learned,
    /// It is right.
    Confirmed,
    /// It is not to be checked.
    Muted,
    /// It was wrong, and has a [correction](Invariant::correction).
    Corrected,
}

/// Where an invariant applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "scope", rename_all = "snake_case")]
pub(crate) enum Scope {
    State {
        state: String,
    },
    /// Whatever the action leads to.
    Action {
        state: String,
        action: String,
    },
    Transition {
        state: String,
        action: String,
        to: String,
    },
    /// Wherever a screen of this page has precedents.
    Page {
        page: String,
    },
    /// On coming back to the state.
    Return {
        state: String,
        /// The transitions that may lie between, or any that training saw often.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        via: Option<BTreeSet<usize>>,
        /// One more that must lie between, once.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        after: Option<usize>,
    },
}

impl Invariant {
    /// It gets its id and its words when it joins an oracle.
    pub(crate) fn new(scope: Scope, law: Law, example: Option<&Moment<'_>>) -> Self {
        let example =
            example.map(|seen| Example { run: seen.trail.name.to_string(), step: seen.at });
        let (id, words, status) = (String::new(), String::new(), Status::Learned);
        Self { id, words, status, correction: None, scope, law, example }
    }

    /// Twelve hex digits. They depend on where it applies, its kind, its variables and its
    /// condition, so learning again gives the same invariant the same id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What it says, as a sentence.
    pub fn words(&self) -> &str {
        &self.words
    }

    /// Its kind, as in `constant`, `non_empty`, `equal`, `linear` or `contains`.
    pub fn kind(&self) -> &str {
        self.law.kind()
    }

    /// The state that it is about, or in which its action is done.
    pub fn state(&self) -> &str {
        let (Scope::State { state }
        | Scope::Action { state, .. }
        | Scope::Transition { state, .. }
        | Scope::Return { state, .. }
        | Scope::Page { page: state }) = &self.scope;
        state
    }

    /// How often it was seen to hold.
    pub fn support(&self) -> Support {
        self.law.support
    }

    /// What people have said of it.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What was given to [`Oracle::correct`](crate::Oracle::correct).
    pub fn correction(&self) -> Option<&str> {
        self.correction.as_deref()
    }

    /// The one value that it expects, if it is of that kind. A correction can replace it.
    pub fn value(&self) -> Option<&Value> {
        // A screen's name is the oracle's own, and nothing that a person writes would equal it.
        let names_screen =
            self.law.variables().into_iter().any(|variable| split(variable).1 == "next");
        match &self.law.relation {
            Relation::Constant { value, .. } if !names_screen => Some(value),
            _ => None,
        }
    }

    /// The name of a training run and a step of it at which it held. With that run,
    /// [`Oracle::examples`](crate::Oracle::examples) gives the screens.
    pub fn example(&self) -> Option<(&str, usize)> {
        self.example.as_ref().map(|example| (&*example.run, example.step))
    }

    /// Whether runs are held to it. They are not if it is muted, or was corrected in words that
    /// give no value.
    pub fn is_checked(&self) -> bool {
        match self.status {
            Status::Muted => false,
            Status::Corrected => self.corrected_value().is_some(),
            _ => true,
        }
    }

    /// The correction, read as a value of the type that the invariant expects.
    pub(crate) fn corrected_value(&self) -> Option<Value> {
        let (old, text) = (self.value()?, self.correction()?);
        let reading = read(text);
        if old.as_flag().is_some() {
            text.trim().parse::<bool>().ok().map(Value::from)
        } else if old.as_number().is_some() {
            reading.numbers.into_iter().next()?
        } else {
            old.as_text().map(|_| reading.pattern.as_str().into())
        }
    }

    /// `place` is its scope in words.
    pub(crate) fn make_id(&self, place: &str) -> String {
        let when = self.law.when.as_ref().map(|when| when.to_string()).unwrap_or_default();
        digest([place, self.kind(), &when].into_iter().chain(self.law.variables()))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State { state } | Self::Page { page: state } => write!(f, "On {state}"),
            Self::Action { state, action } => write!(f, "On {action} on {state}"),
            Self::Transition { state, action, to } if state == to => {
                write!(f, "After {action} on {state}")
            }
            Self::Transition { state, action, to } => {
                write!(f, "After {action} on {state} leads to {to}")
            }
            Self::Return { state, .. } => write!(f, "On coming back to {state}"),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Learned => "learned",
            Self::Confirmed => "confirmed",
            Self::Muted => "muted",
            Self::Corrected => "corrected",
        })
    }
}
