//! Asking again only where the answers so far leave doubt.

use std::ops::RangeInclusive;

use crate::{Answers, Consensus, Estimate, Method, Share};

/// When a task has had enough answers.
///
/// By default that is at a confidence of 95%, with at least 4 answers, or else at 10 answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stopping {
    confidence: Share,
    min_answers: usize,
    max_answers: usize,
}

impl Default for Stopping {
    fn default() -> Self {
        Self { confidence: Share(0.95), min_answers: 4, max_answers: 10 }
    }
}

impl Stopping {
    /// The confidence that settles a task.
    #[must_use]
    pub fn with_confidence(self, confidence: Share) -> Self {
        Self { confidence, ..self }
    }

    /// No task is settled with fewer answers.
    #[must_use]
    pub fn with_min_answers(self, min_answers: usize) -> Self {
        Self { min_answers, ..self }
    }

    /// No task is asked again once it has this many answers.
    #[must_use]
    pub fn with_max_answers(self, max_answers: usize) -> Self {
        Self { max_answers, ..self }
    }

    /// The most answers that a task gets.
    pub fn max_answers(self) -> usize {
        self.max_answers
    }

    /// The tasks that need another answer.
    pub fn open<'a>(self, consensus: &Consensus<'a>) -> impl Iterator<Item = Estimate<'a>> {
        consensus.estimates().filter(move |estimate| self.is_open(estimate))
    }

    /// The fewest and the most further answers that settling all open tasks will take.
    pub fn remaining(self, consensus: &Consensus<'_>) -> RangeInclusive<usize> {
        let further = self.open(consensus).map(|estimate| self.further_answers(estimate.answers));
        let (least, most) = further.fold((0, 0), |sum: (usize, usize), it| {
            (sum.0.saturating_add(it.0), sum.1.saturating_add(it.1))
        });
        least..=most
    }

    /// The same for one open task that has so many.
    pub(crate) fn further_answers(self, answers: usize) -> (usize, usize) {
        let most = self.max_answers.saturating_sub(answers);
        (self.min_answers.saturating_sub(answers).max(1).min(most), most)
    }

    /// The answers that would have been bought under this rule, each task's taken in order.
    ///
    /// Each round aggregates what it has, and takes one more answer for every open task. No round
    /// sees an answer that has not been taken.
    pub fn replay(self, answers: &Answers, method: Method) -> Answers {
        let mut counts = vec![self.further_answers(0).0.max(1); answers.tasks.len()];
        loop {
            let taken = answers.first(&counts);
            let mut settled = true;
            for (task, estimate) in taken.aggregate(method).estimates().enumerate() {
                if self.is_open(&estimate) && counts[task] < answers.of(task).len() {
                    counts[task] += 1;
                    settled = false;
                }
            }
            if settled {
                return taken;
            }
        }
    }

    pub(crate) fn is_open(self, estimate: &Estimate<'_>) -> bool {
        let is_sure = estimate.label.is_some() && self.confidence.is_met_by(estimate.confidence);
        let is_settled = is_sure && estimate.answers >= self.min_answers;
        !estimate.gold && !is_settled && estimate.answers < self.max_answers
    }
}
