//! What checking a run gives.

use std::fmt;

use serde::Serialize;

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
        }
        let fields = Fields {
            step: self.step(),
            action: self.scene.step().map(reenact_ui::Step::description),
            id: self.invariant.id(),
            invariant: self.invariant.words(),
            support: self.invariant.support(),
            expected: &self.expected,
            actual: &self.actual,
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
