//! What checking a run gives.

use std::fmt;

use serde::Serialize;

use crate::relabel::Relabel;
use crate::{Invariant, Scene};

/// An oracle's answer on one run.
#[derive(Clone, Debug, Serialize)]
pub struct Judgement {
    pub(crate) verdict: Verdict,
    pub(crate) violations: Vec<Violation>,
    pub(crate) screens: usize,
    pub(crate) new_screens: usize,
}

/// Whether a run behaved as the training runs did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It broke no invariant.
    Pass,
    /// It broke one or more.
    Fail,
    /// It broke none, but more than half of it was too new to judge.
    Unknown,
}

/// The first step of a run at which an invariant was broken.
#[derive(Clone, Debug)]
pub struct Violation {
    pub(crate) invariant: Invariant,
    pub(crate) expected: String,
    pub(crate) actual: String,
    pub(crate) scene: Scene,
    pub(crate) relabel: Option<Relabel>,
}

impl Judgement {
    /// The answer in one word.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// In the order of their steps. Empty unless the run fails.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// How many screens the run has.
    pub fn screens(&self) -> usize {
        self.screens
    }

    /// How many of those are of an unknown state, or came of an action that training never took.
    pub fn new_screens(&self) -> usize {
        self.new_screens
    }
}

impl Violation {
    /// The place of the wrong screen in the run: 0 for the first, and 1 after the first step.
    pub fn step(&self) -> usize {
        self.scene.index()
    }

    /// What was broken.
    pub fn invariant(&self) -> &Invariant {
        &self.invariant
    }

    /// What should have been there, for a person. In a text, `#` stands for a number.
    pub fn expected(&self) -> &str {
        &self.expected
    }

    /// What was there.
    pub fn actual(&self) -> &str {
        &self.actual
    }

    /// The old text and the new one, where all that is wrong is one text in the place of another.
    /// `#` stands for a number or a date. [`Oracle::accept`](crate::Oracle::accept) takes the new one.
    pub fn changed_label(&self) -> Option<(&str, &str)> {
        self.relabel.as_ref().map(|relabel| (&*relabel.old, &*relabel.new))
    }

    /// Whether both are one finding: of the same invariant, or of the same changed label.
    pub fn is_same_finding(&self, other: &Self) -> bool {
        self.invariant.id() == other.invariant.id()
            || self.relabel.is_some() && self.relabel == other.relabel
    }

    /// The first of each [finding](Self::is_same_finding) among these.
    pub fn findings<'a>(all: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut findings = Vec::<&Self>::new();
        for violation in all {
            if !findings.iter().any(|known| known.is_same_finding(violation)) {
                findings.push(violation);
            }
        }
        findings
    }

    /// The screens, with the widgets concerned.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }
}

impl Serialize for Violation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            step: usize,
            action: Option<&'a str>,
            id: &'a str,
            invariant: &'a str,
            support: crate::engine::Support,
            expected: &'a str,
            actual: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            changed_label: Option<(&'a str, &'a str)>,
        }
        let fields = Fields {
            step: self.step(),
            action: self.scene.step().map(reenact_ui::Step::description),
            id: self.invariant.id(),
            invariant: self.invariant.words(),
            support: self.invariant.support(),
            expected: &self.expected,
            actual: &self.actual,
            changed_label: self.changed_label(),
        };
        fields.serialize(serializer)
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { invariant, expected, actual, .. } = self;
        let (step, words, support) = (self.step(), invariant.words(), invariant.support());
        write!(f, "Step {step}: {words} Expected {expected}, found {actual} ({support}).")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unknown => "unknown",
        })
    }
}
