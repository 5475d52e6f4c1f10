//! Answers by worker and then by label.
//!
//! In this order a worker's confusion matrix is counted, used and forgotten one row at a time.
//! None is ever stored, so memory does not grow with workers times labels squared.

use crate::Answers;
use crate::answers::group;

#[derive(Clone, Copy, Default)]
pub(super) struct Ballot {
    pub(super) task: u32,
    pub(super) label: u32,
}

pub(super) struct Ballots {
    starts: Vec<u32>,
    ballots: Vec<Ballot>,
}

impl Ballots {
    pub(super) fn new(answers: &Answers) -> Self {
        let (starts, by_label) = group(answers.labels.len(), || {
            (0..answers.tasks.len()).flat_map(|task| {
                answers.of(task).iter().map(move |vote| (vote.label, (vote.worker, task as u32)))
            })
        });
        let (starts, ballots) = group(answers.workers.len(), || {
            starts.windows(2).zip(0..).flat_map(|(span, label)| {
                let given = by_label[span[0] as usize..span[1] as usize].iter();
                given.map(move |&(worker, task)| (worker, Ballot { task, label }))
            })
        });
        Self { starts, ballots }
    }

    /// Each worker's ballots.
    pub(super) fn workers(&self) -> impl Iterator<Item = &[Ballot]> {
        self.starts.windows(2).map(|span| &self.ballots[span[0] as usize..span[1] as usize])
    }
}

/// One worker's ballots, split by the label given.
pub(super) fn rows(ballots: &[Ballot]) -> impl Iterator<Item = &[Ballot]> {
    let mut rest = ballots;
    std::iter::from_fn(move || {
        let label = rest.first()?.label;
        rest.split_off(..rest.partition_point(|ballot| ballot.label == label))
    })
}

/// Sums by label that cost only as much to clear as they cost to fill.
pub(super) struct Sums {
    values: Vec<f64>,
    is_touched: Vec<bool>,
    touched: Vec<u32>,
}

impl Sums {
    pub(super) fn new(labels: usize) -> Self {
        Self { values: vec![0.0; labels], is_touched: vec![false; labels], touched: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, label: u32, amount: f64) {
        if !self.is_touched[label as usize] {
            self.is_touched[label as usize] = true;
            self.touched.push(label);
        }
        self.values[label as usize] += amount;
    }

    #[inline]
    pub(super) fn add_each(&mut self, labels: &[u32], amounts: &[f32]) {
        labels.iter().zip(amounts).for_each(|(&label, &amount)| self.add(label, amount.into()));
    }

    #[inline]
    pub(super) fn get(&self, label: u32) -> f64 {
        self.values[label as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, f64)> {
        self.touched.iter().map(|&label| (label, self.get(label)))
    }

    pub(super) fn clear(&mut self) {
        for label in self.touched.drain(..) {
            (self.values[label as usize], self.is_touched[label as usize]) = (0.0, false);
        }
    }
}
