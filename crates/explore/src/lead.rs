//! Known steps to try before a strategy chooses.

use reenact_ui::Step;

/// Steps from a clean start that may raise the crash, or pass near it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lead {
    pub(crate) name: String,
    pub(crate) steps: Vec<Step>,
}

impl Lead {
    /// `name` says where the steps are from, in progress and in reports.
    pub fn new(name: impl Into<String>, steps: Vec<Step>) -> Self {
        Self { name: name.into(), steps }
    }

    /// Each step that is also one of the lead's gets the lead's sentence.
    pub(crate) fn reword(&self, steps: &mut [Step]) {
        let mut rest = &self.steps[..];
        for step in steps {
            if let Some(place) = rest.iter().position(|own| own.is_same_move(step)) {
                *step = step.clone().with_description(rest[place].description());
                rest = &rest[place + 1..];
            }
        }
    }
}
