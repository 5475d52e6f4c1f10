//! Dawid-Skene for many labels or many workers: no confusion matrix is stored.

use super::{FLOOR, Progress, log_priors};
use crate::Answers;
use crate::aggregate::ballots::{Ballot, Ballots, Sums, rows};
use crate::aggregate::slots::{Slots, normalise};

pub(super) fn fit(answers: &Answers, slots: &Slots) -> Vec<f32> {
    let (tasks, ballots) = (answers.tasks.len(), Ballots::new(answers));
    let mut beliefs = slots.shares(answers);
    let mut next = vec![0.0; beliefs.len()];
    let mut confusion = Confusion::new(answers.labels.len());
    let (mut entropy, mut progress) = (0.0, Progress::new(answers));
    loop {
        let priors = log_priors(&slots.totals(answers, &beliefs), tasks);
        let mut score = entropy;
        for task in 0..tasks {
            let (range, labels) = slots.of(task);
            let mut expected = 0.0;
            for (slot, &label) in range.zip(labels) {
                next[slot] = priors[label as usize];
                expected += beliefs[slot] * next[slot];
            }
            score += f64::from(expected) * answers.of(task).len() as f64;
        }
        for ballots in ballots.workers() {
            score += confusion.weigh(ballots, slots, &beliefs, &mut next);
        }
        if progress.has_ended(score) {
            return beliefs;
        }
        entropy = (0..tasks).map(|task| f64::from(normalise(&mut next[slots.of(task).0]))).sum();
        slots.pin_gold(answers, &mut next);
        std::mem::swap(&mut beliefs, &mut next);
    }
}

/// Room for one worker's confusion matrix.
struct Confusion {
    row: Sums,
    totals: Sums,
    /// The counts by true label, row after row, and where each row ends.
    cells: Vec<(u32, f64)>,
    row_ends: Vec<usize>,
    logs: Vec<f32>,
}

impl Confusion {
    fn new(labels: usize) -> Self {
        let (row, totals) = (Sums::new(labels), Sums::new(labels));
        Self { row, totals, cells: Vec::new(), row_ends: Vec::new(), logs: vec![0.0; labels] }
    }

    /// Counts one worker's matrix under `beliefs`, and adds that worker's evidence to `next`.
    /// Returns the expected log likelihood of the answers.
    fn weigh(
        &mut self,
        ballots: &[Ballot],
        slots: &Slots,
        beliefs: &[f32],
        next: &mut [f32],
    ) -> f64 {
        self.totals.clear();
        self.cells.clear();
        self.row_ends.clear();
        for row in rows(ballots) {
            self.row.clear();
            for ballot in row {
                let (range, labels) = slots.of(ballot.task as usize);
                self.row.add_each(labels, &beliefs[range]);
            }
            for (truth, count) in self.row.iter() {
                self.totals.add(truth, count.max(FLOOR));
                self.cells.push((truth, count.max(FLOOR)));
            }
            self.row_ends.push(self.cells.len());
        }
        let (mut likelihood, mut start) = (0.0, 0);
        for (row, &end) in rows(ballots).zip(&self.row_ends) {
            for &(truth, count) in &self.cells[start..end] {
                let log = ((count / self.totals.get(truth)) as f32).ln();
                self.logs[truth as usize] = log;
                likelihood += count * f64::from(log);
            }
            start = end;
            for ballot in row {
                let (range, labels) = slots.of(ballot.task as usize);
                for (weight, &truth) in next[range].iter_mut().zip(labels) {
                    *weight += self.logs[truth as usize];
                }
            }
        }
        likelihood
    }
}
