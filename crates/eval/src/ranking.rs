//! How well a scorer finds the scenario that raises a crash, by CrashDroid's measures.
//!
//! A [`Task`] is some scenarios, and stacks for which it is known which of them are right.
//! [`Task::measure`] gives a scorer's ROC curve, and how many scripts are replayed until the crash.
//!
//! ```
//! use reenact_eval::ranking::Task;
//! use reenact_scenario::{CallPath, Paper};
//!
//! let task = Task::demo(0)?;
//! let (ours, theirs) = (task.measure("default", &CallPath::new()), task.measure("paper", &Paper::new()));
//! assert!(ours.auc > theirs.auc);
//! # Ok::<(), reenact_eval::Error>(())
//! ```

mod demo;
mod measures;
mod windows;

use reenact_scenario::{Collection, Scenario, Stack};

use crate::Error;
pub use measures::{Measures, roc_plot};

/// Scenarios, and the stacks to rank them against.
#[derive(Debug)]
pub struct Task {
    scenarios: Collection,
    queries: Vec<Query>,
}

#[derive(Debug)]
struct Query {
    stack: Stack,
    /// For each scenario, whether it raises the crash.
    is_right: Vec<bool>,
}

impl Task {
    /// Each query is a stack, and the indices of the scenarios that raise its crash. One that all
    /// raise, or none, says nothing of a ranking and is left out.
    ///
    /// # Errors
    ///
    /// If that leaves no query.
    pub fn new(
        scenarios: Vec<Scenario>,
        queries: impl IntoIterator<Item = (Stack, Vec<usize>)>,
    ) -> Result<Self, Error> {
        let query = |(stack, right): (Stack, Vec<usize>)| Query {
            stack,
            is_right: (0..scenarios.len()).map(|at| right.contains(&at)).collect(),
        };
        let tells =
            |query: &Query| query.is_right.contains(&true) && query.is_right.contains(&false);
        let queries: Vec<_> = queries.into_iter().map(query).filter(tells).collect();
        if queries.is_empty() {
            return Err(Error::Empty("stack that some scenarios reach and others do not"));
        }
        Ok(Self { scenarios: Collection::new(scenarios), queries })
    }

    /// The scenarios.
    pub fn scenarios(&self) -> &[Scenario] {
        self.scenarios.scenarios()
    }

    /// Each stack, with whether each scenario raises its crash.
    pub fn queries(&self) -> impl ExactSizeIterator<Item = (&Stack, &[bool])> {
        self.queries.iter().map(|query| (&query.stack, &query.is_right[..]))
    }
}
