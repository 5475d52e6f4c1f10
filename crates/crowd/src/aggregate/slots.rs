//! Which labels each task could have, laid out so that beliefs are one flat array.

use std::cmp::Reverse;
use std::ops::Range;

use crate::Answers;

/// The most labels that are weighed for one task.
const MAX_WIDTH: usize = 32;
/// The most slots for which every task gets every label: 96 MB for each array of beliefs.
const MAX_FULL: usize = 24_000_000;

/// One slot for each label that a task could have, in the order of the labels' numbers.
pub(super) enum Slots {
    /// Every task has these labels, which are all that there are.
    Every(Vec<u32>),
    /// Each task has the labels that it was given, so that cost follows the number of answers.
    Voted { starts: Vec<u32>, labels: Vec<u32> },
}

impl Slots {
    /// Unless there are too many labels for that.
    pub(super) fn every(answers: &Answers) -> Option<Self> {
        let width = answers.labels.len();
        let fits = width <= MAX_WIDTH && width * answers.tasks.len() <= MAX_FULL;
        fits.then(|| Self::Every((0..width as u32).collect()))
    }

    /// With `rest`, a last slot stands for all other labels, under the first unused number.
    pub(super) fn voted(answers: &Answers, rest: bool) -> Self {
        let (mut starts, mut labels) = (vec![0], Vec::new());
        let (mut counts, mut given) = (vec![0u32; answers.labels.len()], Vec::new());
        for task in 0..answers.tasks.len() {
            for vote in answers.of(task) {
                if counts[vote.label as usize] == 0 {
                    given.push(vote.label);
                }
                counts[vote.label as usize] += 1;
            }
            if given.len() > MAX_WIDTH {
                let rank = |label: usize| (Reverse(counts[label]), answers.labels.name(label));
                given.sort_unstable_by_key(|&label| rank(label as usize));
            }
            let first = labels.len();
            match answers.gold_of(task) {
                Some(gold) => labels.push(gold),
                None => labels.extend(given.iter().take(MAX_WIDTH)),
            }
            labels[first..].sort_unstable();
            if rest && labels.len() - first < counts.len() {
                labels.push(counts.len() as u32);
            }
            starts.push(labels.len() as u32);
            given.drain(..).for_each(|label| counts[label as usize] = 0);
        }
        Self::Voted { starts, labels }
    }

    /// A task's place in an array of beliefs, and the label of each slot there.
    #[inline]
    pub(super) fn of(&self, task: usize) -> (Range<usize>, &[u32]) {
        match self {
            Self::Every(labels) => (task * labels.len()..(task + 1) * labels.len(), labels),
            Self::Voted { starts, labels } => {
                let range = starts[task] as usize..starts[task + 1] as usize;
                (range.clone(), &labels[range])
            }
        }
    }

    #[inline]
    pub(super) fn find(&self, task: usize, label: u32) -> Option<usize> {
        let (range, labels) = self.of(task);
        match self {
            Self::Every(_) => Some(range.start + label as usize),
            Self::Voted { .. } => labels.binary_search(&label).ok().map(|at| range.start + at),
        }
    }

    /// Each slot's share of its task's votes. A gold label has all of them.
    pub(super) fn shares(&self, answers: &Answers) -> Vec<f32> {
        let tasks = answers.tasks.len();
        let mut shares = vec![0.0; tasks.checked_sub(1).map_or(0, |last| self.of(last).0.end)];
        for task in 0..tasks {
            let votes = answers.of(task);
            for slot in votes.iter().filter_map(|vote| self.find(task, vote.label)) {
                shares[slot] += 1.0;
            }
            shares[self.of(task).0].iter_mut().for_each(|share| *share /= votes.len() as f32);
        }
        self.pin_gold(answers, &mut shares);
        shares
    }

    pub(super) fn pin_gold(&self, answers: &Answers, beliefs: &mut [f32]) {
        for (&task, &gold) in &answers.gold {
            let (range, labels) = self.of(task as usize);
            for (belief, &label) in beliefs[range].iter_mut().zip(labels) {
                *belief = f32::from(label == gold);
            }
        }
    }

    /// The expected number of tasks with each label, and last with the rest.
    pub(super) fn totals(&self, answers: &Answers, beliefs: &[f32]) -> Vec<f64> {
        let mut totals = vec![0.0; answers.labels.len() + 1];
        for task in 0..answers.tasks.len() {
            let (range, labels) = self.of(task);
            for (&belief, &label) in beliefs[range].iter().zip(labels) {
                totals[label as usize] += f64::from(belief);
            }
        }
        totals
    }
}

/// Turns logarithms of weights into probabilities, and returns their entropy.
#[inline]
pub(super) fn normalise(weights: &mut [f32]) -> f32 {
    let most = weights.iter().copied().fold(f32::MIN, f32::max);
    let (mut sum, mut weighted) = (0.0, 0.0);
    for weight in weights.iter_mut() {
        let log = *weight - most;
        // The floor keeps out subnormal numbers, which are slow.
        *weight = if log == 0.0 { 1.0 } else { log.max(-60.0).exp() };
        sum += *weight;
        weighted += *weight * log;
    }
    weights.iter_mut().for_each(|weight| *weight /= sum);
    sum.ln() - weighted / sum
}
