//! What answers cost.

use serde::Serialize;

use super::Task;
use crate::Error;

/// What one worker is paid for one task, in any currency.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    per_task: f64,
    per_question: f64,
}

impl Price {
    /// What the paper paid, in dollars: 0.05 for a task and 0.05 for each assertion in it.
    pub const PAPER: Self = Self { per_task: 0.05, per_question: 0.05 };

    /// Refuses an amount that is negative or not a number.
    pub fn new(per_task: f64, per_question: f64) -> Result<Self, Error> {
        match [per_task, per_question].into_iter().find(|it| !it.is_finite() || *it < 0.0) {
            Some(amount) => Err(Error::Invalid(format!("{amount} is not a price"))),
            None => Ok(Self { per_task, per_question }),
        }
    }

    /// The pay for a task with this many questions.
    pub fn of(self, questions: usize) -> f64 {
        crate::aggregate::rounded(self.per_task + self.per_question * questions as f64)
    }

    /// The pay for one worker who does all these tasks.
    pub fn of_tasks(self, tasks: &[Task]) -> f64 {
        crate::aggregate::rounded(tasks.iter().map(|task| self.of(task.questions.len())).sum())
    }
}

/// What a review has cost, and what finishing it will. The qualification test is unpaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// For the answers so far, including those that did not count.
    pub spent: f64,
    /// If every open task is settled as early as it can be.
    pub further_at_least: f64,
    /// If every open task goes to the limit.
    pub further_at_most: f64,
}
