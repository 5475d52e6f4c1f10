//! The default method: Dawid-Skene with partial pooling.
//!
//! Plain Dawid-Skene fails on sparse data in three ways, and each has its remedy here.
//!
//! - A few answers cannot fill a confusion matrix. So each of its columns is shrunk toward what
//!   the crowd does with that true label, at the worker's own overall accuracy; and that accuracy
//!   is shrunk toward the crowd's.
//! - An answer vouches for itself: it raises its label, which makes the worker look right, which
//!   raises the label. So an answer is weighed by the worker's record on the other tasks.
//! - Hard tasks make workers err together, which the model takes for a truth of its own and drifts
//!   toward. So beliefs are blended with the vote shares in each round, and the rounds are few.

use super::ballots::{Ballot, Ballots, Sums, rows};
use super::slots::{Slots, normalise};
use crate::Answers;

const ROUNDS: usize = 8;
/// The weight of the vote shares in a belief.
const ANCHOR: f32 = 0.1;
/// How many answers of their own outweigh what is assumed of a worker.
const WORKER_PRIOR: f64 = 5.0;
/// How many answers outweigh what is assumed of the crowd.
const CROWD_PRIOR: f64 = 2.0;
/// What is assumed of a crowd before any two of its answers can be compared.
const ASSUMED_ACCURACY: f64 = 0.75;
/// With more labels than this, which is mistaken for which is not counted for the crowd.
const MAX_PATTERN: usize = 256;

pub(super) fn fit(answers: &Answers, slots: &Slots) -> Vec<f32> {
    let (tasks, ballots) = (answers.tasks.len(), Ballots::new(answers));
    // An answer that nothing can be compared with says nothing about its worker.
    let checked = |task| answers.of(task).len() > 1 || answers.gold_of(task).is_some();
    let checked: Vec<bool> = (0..tasks).map(checked).collect();
    let shares = slots.shares(answers);
    let (mut beliefs, mut next) = (shares.clone(), vec![0.0; shares.len()]);
    let mut sums = [(); 2].map(|()| Sums::new(answers.labels.len() + 1));
    for _ in 0..ROUNDS {
        start_from_priors(answers, slots, &beliefs, &mut next);
        let crowd = Crowd::count(answers, slots, &beliefs, &checked);
        let round = Round { slots, beliefs: &beliefs, checked: &checked, crowd };
        ballots.workers().for_each(|ballots| round.weigh(ballots, &mut sums, &mut next));
        for task in 0..tasks {
            normalise(&mut next[slots.of(task).0]);
        }
        for ((belief, model), share) in beliefs.iter_mut().zip(&next).zip(&shares) {
            *belief = (1.0 - ANCHOR) * model + ANCHOR * share;
        }
        slots.pin_gold(answers, &mut beliefs);
    }
    beliefs
}

fn start_from_priors(answers: &Answers, slots: &Slots, beliefs: &[f32], next: &mut [f32]) {
    let mut counts = slots.totals(answers, beliefs);
    counts.pop();
    counts.iter_mut().for_each(|count| *count += 1.0);
    let all: f64 = counts.iter().sum();
    let logs: Vec<f32> = counts.iter().map(|count| count.ln() as f32).collect();
    for task in 0..answers.tasks.len() {
        let (range, labels) = slots.of(task);
        let rest = || {
            let listed: f64 = labels.iter().filter_map(|&label| counts.get(label as usize)).sum();
            (all - listed).max(1.0).ln() as f32
        };
        for (weight, &label) in next[range].iter_mut().zip(labels) {
            *weight = logs.get(label as usize).copied().unwrap_or_else(rest);
        }
    }
}

/// How the crowd as a whole answers. Lists by true label end with an entry for the rest.
struct Crowd {
    accuracy: f64,
    /// The odds of a right answer for each true label, over the odds for any.
    ease: Vec<f64>,
    /// Each label's share of the answers.
    popularity: Vec<f64>,
    /// For each label given and each true label, the share of the mistakes. Empty if too large.
    pattern: Vec<f64>,
}

impl Crowd {
    fn count(answers: &Answers, slots: &Slots, beliefs: &[f32], checked: &[bool]) -> Self {
        let width = answers.labels.len() + 1;
        let (mut right, mut met, mut given) =
            (vec![0.0; width], vec![0.0; width], vec![1.0; width]);
        given[width - 1] = 0.0;
        let mut pattern = vec![0.0; if width <= MAX_PATTERN { width * width } else { 0 }];
        for task in (0..checked.len()).filter(|&task| checked[task]) {
            let (range, labels) = slots.of(task);
            for vote in answers.of(task) {
                let said = vote.label as usize;
                given[said] += 1.0;
                for (&belief, &truth) in beliefs[range.clone()].iter().zip(labels) {
                    let (belief, truth) = (f64::from(belief), truth as usize);
                    met[truth] += belief;
                    if truth == said {
                        right[truth] += belief;
                    } else if !pattern.is_empty() {
                        pattern[said * width + truth] += belief;
                    }
                }
            }
        }
        let all_given: f64 = given.iter().sum();
        let popularity: Vec<f64> = given.iter().map(|count| count / all_given).collect();
        let accuracy = shrink(right.iter().sum(), met.iter().sum(), ASSUMED_ACCURACY, CROWD_PRIOR);
        let ease = |truth| odds(shrink(right[truth], met[truth], accuracy, CROWD_PRIOR));
        let mut ease: Vec<f64> = (0..width).map(|truth| ease(truth) / odds(accuracy)).collect();
        ease[width - 1] = 1.0;
        for (cell, count) in pattern.iter_mut().enumerate() {
            let (said, truth) = (cell / width, cell % width);
            let by_chance = by_popularity(&popularity, said, truth);
            // One assumed mistake for each cell, or a task's own would fill a sparse table.
            *count = shrink(*count, met[truth] - right[truth], by_chance, (width - 1) as f64);
        }
        Self { accuracy, ease, popularity, pattern }
    }

    /// The chance that a worker of whom only the odds of being right are known says `said`.
    #[inline]
    fn expects(&self, worker_odds: f64, said: usize, truth: usize) -> f64 {
        let odds = worker_odds * self.ease[truth];
        let weight = if said == truth {
            odds
        } else if self.pattern.is_empty() {
            by_popularity(&self.popularity, said, truth)
        } else {
            self.pattern[said * self.ease.len() + truth]
        };
        weight / (1.0 + odds)
    }
}

struct Round<'a> {
    slots: &'a Slots,
    beliefs: &'a [f32],
    checked: &'a [bool],
    crowd: Crowd,
}

impl Round<'_> {
    /// Adds one worker's evidence to `next`.
    fn weigh(&self, ballots: &[Ballot], [totals, counts]: &mut [Sums; 2], next: &mut [f32]) {
        let (answered, right) = self.count(ballots, totals);
        for row in rows(ballots) {
            self.count(row, counts);
            for ballot in row {
                let own = f64::from(self.checked[ballot.task as usize]);
                let (right, answered) = (right - own * self.belief_in(ballot), answered - own);
                let odds = odds(shrink(right, answered, self.crowd.accuracy, WORKER_PRIOR));
                let (range, labels) = self.slots.of(ballot.task as usize);
                for (slot, &truth) in range.zip(labels) {
                    let own = own * f64::from(self.beliefs[slot]);
                    let (count, total) = (counts.get(truth) - own, totals.get(truth) - own);
                    let expected = self.crowd.expects(odds, ballot.label as usize, truth as usize);
                    let chance = shrink(count, total, expected, WORKER_PRIOR);
                    next[slot] += (chance as f32).max(f32::MIN_POSITIVE).ln();
                }
            }
        }
    }

    /// Sums the beliefs in the ballots' tasks. Returns how many count, and how many are right.
    fn count(&self, ballots: &[Ballot], sums: &mut Sums) -> (f64, f64) {
        sums.clear();
        let (mut answered, mut right) = (0.0, 0.0);
        for ballot in ballots.iter().filter(|ballot| self.checked[ballot.task as usize]) {
            let (range, labels) = self.slots.of(ballot.task as usize);
            sums.add_each(labels, &self.beliefs[range]);
            answered += 1.0;
            right += self.belief_in(ballot);
        }
        (answered, right)
    }

    #[inline]
    fn belief_in(&self, ballot: &Ballot) -> f64 {
        let slot = self.slots.find(ballot.task as usize, ballot.label);
        slot.map_or(0.0, |slot| self.beliefs[slot].into())
    }
}

/// `count / total`, as if `weight` more cases had come out at the rate `assumed`.
#[inline]
fn shrink(count: f64, total: f64, assumed: f64, weight: f64) -> f64 {
    (count + weight * assumed) / (total + weight)
}

#[inline]
fn odds(chance: f64) -> f64 {
    chance / (1.0 - chance).max(1e-9)
}

/// The share of the mistakes on `truth` that would go to `said` if mistakes followed fashion.
#[inline]
fn by_popularity(popularity: &[f64], said: usize, truth: usize) -> f64 {
    popularity[said] / (1.0 - popularity[truth]).max(1e-9)
}
