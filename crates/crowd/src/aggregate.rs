//! From many answers to one label a task.

mod ballots;
mod dawid_skene;
mod pooled;
mod slots;

use std::io::{self, Write};

use self::slots::Slots;
use crate::table::write_row;
use crate::{Answers, Share};

/// Beliefs this close are a tie, whatever order they were summed in.
const TIE: f32 = 1e-5;

/// How answers become labels.
///
/// Except under [`Threshold`](Self::Threshold), a tie goes to the label that sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Dawid-Skene with partial pooling, for dense and sparse data alike.
    ///
    /// A worker's confusion matrix is shrunk toward the crowd's, at that worker's own overall
    /// accuracy. An answer is weighed by the worker's record on the other tasks only. Beliefs are
    /// blended with the vote shares in each of a few rounds. A task's label is always one that
    /// somebody gave it.
    #[default]
    Pooled,
    /// The label with the most votes. The confidence is its share.
    Majority,
    /// The paper's rule: the label with at least this share of the votes, or else none.
    Threshold(Share),
    /// A confusion matrix for each worker, by maximum likelihood (Dawid and Skene, 1979).
    ///
    /// It starts, smooths and stops as crowd-kit's `DawidSkene` does.
    DawidSkene,
}

/// What a [`Method`] makes of some [`Answers`].
#[derive(Clone, Debug)]
pub struct Consensus<'a> {
    answers: &'a Answers,
    /// Each task's label, if it has one, and the belief in it.
    best: Vec<(Option<u32>, f32)>,
    records: Vec<Record>,
}

/// The outcome for one task.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate<'a> {
    /// What was asked.
    pub task: &'a str,
    /// The label, unless the vote was inconclusive.
    pub label: Option<&'a str>,
    /// From 0 to 1: the leading label's share of the votes, or the model's belief in it.
    pub confidence: f64,
    /// How many workers answered.
    pub answers: usize,
    /// Whether the label was given as known.
    pub gold: bool,
}

/// How one worker did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Worker<'a> {
    /// The worker's name.
    pub name: &'a str,
    /// How many tasks the worker answered.
    pub answers: usize,
    /// The expected share of right answers, with one right and one wrong answer added, so that
    /// a short record does not look perfect.
    pub accuracy: f64,
    /// How many of the answers were to gold questions.
    pub gold_answers: usize,
    /// How many of those were right.
    pub gold_right: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    answers: u32,
    right: f64,
    gold_answers: u32,
    gold_right: u32,
}

impl Answers {
    /// Finds a label for each task. The same answers always give the same result.
    pub fn aggregate(&self, method: Method) -> Consensus<'_> {
        let slots = match method {
            Method::Majority | Method::Threshold(_) => Slots::voted(self, false),
            Method::DawidSkene => Slots::every(self).unwrap_or_else(|| Slots::voted(self, false)),
            Method::Pooled => Slots::every(self).unwrap_or_else(|| Slots::voted(self, true)),
        };
        let beliefs = match method {
            Method::Majority | Method::Threshold(_) => slots.shares(self),
            Method::DawidSkene => dawid_skene::fit(self, &slots),
            Method::Pooled => pooled::fit(self, &slots),
        };
        let mut records = vec![Record::default(); self.workers.len()];
        let best = (0..self.tasks.len()).map(|task| {
            let (gold, votes) = (self.gold_of(task), self.of(task));
            for vote in votes {
                let belief = slots.find(task, vote.label).map_or(0.0, |slot| beliefs[slot]);
                let record = &mut records[vote.worker as usize];
                record.answers += 1;
                record.right += f64::from(belief);
                if let Some(gold) = gold {
                    record.gold_answers += 1;
                    record.gold_right += u32::from(gold == vote.label);
                }
            }
            let (range, labels) = slots.of(task);
            let is_eligible = |label: u32| {
                method != Method::Pooled
                    || gold == Some(label)
                    || votes.iter().any(|vote| vote.label == label)
            };
            let weighed = labels.iter().copied().zip(beliefs[range].iter().copied());
            let (leader, belief, tied) = self.leader(weighed.filter(|it| is_eligible(it.0)));
            let undecided = |needed: Share| tied || !needed.is_met_by(belief.into());
            let inconclusive = matches!(method, Method::Threshold(needed) if undecided(needed));
            (leader.filter(|_| !inconclusive), belief.clamp(0.0, 1.0))
        });
        Consensus { answers: self, best: best.collect(), records }
    }

    /// The label with the most belief, that belief, and whether another has as much.
    fn leader(&self, weighed: impl Iterator<Item = (u32, f32)>) -> (Option<u32>, f32, bool) {
        weighed.fold((None, -1.0, false), |(leader, most, tied), (label, belief)| {
            if belief > most + TIE {
                (Some(label), belief, false)
            } else if belief >= most - TIE {
                let both = leader.into_iter().chain([label]);
                (both.min_by_key(|&label| self.labels.name(label as usize)), most, true)
            } else {
                (leader, most, tied)
            }
        })
    }
}

impl<'a> Consensus<'a> {
    /// Every task's outcome, in the order of the answers.
    pub fn estimates(&self) -> impl ExactSizeIterator<Item = Estimate<'a>> {
        (0..self.best.len()).map(|task| self.estimate(task))
    }

    /// One task's outcome, if anyone answered it.
    pub fn get(&self, task: &str) -> Option<Estimate<'a>> {
        self.answers.tasks.find(task).map(|task| self.estimate(task as usize))
    }

    /// Every worker, in the order of their first answers.
    pub fn workers(&self) -> impl ExactSizeIterator<Item = Worker<'a>> {
        self.records.iter().enumerate().map(|(worker, record)| Worker {
            name: self.answers.workers.name(worker),
            answers: record.answers as usize,
            accuracy: rounded((record.right + 1.0) / (f64::from(record.answers) + 2.0)),
            gold_answers: record.gold_answers as usize,
            gold_right: record.gold_right as usize,
        })
    }

    /// The share of the true labels that were found, where an inconclusive task counts as wrong.
    ///
    /// Gold questions and tasks that nobody answered are left out. `None` if that is all of them.
    pub fn accuracy(&self, truth: &[(String, String)]) -> Option<f64> {
        let (mut right, mut judged) = (0u32, 0u32);
        for (task, label) in truth {
            if let Some(estimate) = self.get(task).filter(|estimate| !estimate.gold) {
                right += u32::from(estimate.label == Some(label));
                judged += 1;
            }
        }
        (judged > 0).then(|| f64::from(right) / f64::from(judged))
    }

    /// Writes `task,label,confidence,answers`, with no cell that a spreadsheet would evaluate.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_row(out, &["task", "label", "confidence", "answers"])?;
        self.estimates().try_for_each(|it| {
            let (confidence, answers) = (it.confidence.to_string(), it.answers.to_string());
            write_row(out, &[it.task, it.label.unwrap_or_default(), &confidence, &answers])
        })
    }

    fn estimate(&self, task: usize) -> Estimate<'a> {
        let (answers, (label, belief)) = (self.answers, self.best[task]);
        Estimate {
            task: answers.tasks.name(task),
            label: label.map(|label| answers.labels.name(label as usize)),
            confidence: rounded(belief.into()),
            answers: answers.of(task).len(),
            gold: answers.gold_of(task).is_some(),
        }
    }
}

/// Further digits are noise from single precision.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}
