//! The paper's measures of a crowd, against answers that are known to be right.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Serialize;

use super::grading::choose;
use super::key::Entry;
use super::votes::{FixVote, Vote};
use super::{Batch, Choice, Grading, Key, Question, Responses};
use crate::aggregate::rounded;
use crate::fix::Fix;
use crate::simulate::below;
use crate::{Error, Method, Share, Warning};

/// How well a crowd did. Gold questions are left out, since their answers were given.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// Single answers, by whether they call the assertion wrong (the paper's Table IV).
    pub tally: Tally,
    /// Single answers, by the option that was right (Table V).
    pub options: BTreeMap<Choice, OptionCounts>,
    /// The fixes given for assertions that needed one (Table VI).
    pub fixes: FixCounts,
    /// Decisions by so many workers at each threshold (Tables VII and VIII).
    pub resampled: Vec<Resampled>,
    /// What the answers cost.
    pub spent: f64,
    /// What was set aside.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
}

/// Counts of answers, where a positive is one that calls an assertion wrong.
///
/// Each rate is `None` where it would divide by zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// Wrong, and called wrong.
    pub true_positives: usize,
    /// Not wrong, but called wrong.
    pub false_positives: usize,
    /// Not wrong, and not called wrong.
    pub true_negatives: usize,
    /// Wrong, but not called wrong.
    pub false_negatives: usize,
}

/// Answers to the questions that have one right option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OptionCounts {
    /// With that option.
    pub correct: usize,
    /// With another.
    pub wrong: usize,
}

/// Fixes, against the key's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FixCounts {
    /// The expected text, letter for letter.
    pub as_is: usize,
    /// Another text for a right fix.
    pub equivalent: usize,
    /// Anything else.
    pub wrong: usize,
}

/// The mean outcome of deciding with a random sample of each question's answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Resampled {
    /// The size of the sample. A question with fewer answers gives all that it has.
    pub workers: usize,
    /// The paper's T, as a fraction.
    pub threshold: f64,
    /// The share of the questions that were decided with the right option.
    pub correct: f64,
    /// The share that were not decided.
    pub inconclusive: f64,
    /// The share that were decided with another option.
    pub wrong: f64,
    /// Of the wrong assertions, the share that were decided to be wrong.
    pub discovered: Option<f64>,
    /// Of the assertions with a fix in the key, the share that were replaced by a right one.
    pub fixed: Option<f64>,
    /// The share that were replaced by a wrong one.
    pub wrong_fix: Option<f64>,
    /// The share where a right fix had the most votes, but too few.
    pub maybe_fixed: Option<f64>,
    /// The share where a right fix was given, but another had more votes.
    pub suggested: Option<f64>,
    /// The share where no right fix was given, or the decision was not to replace.
    pub no_fix: Option<f64>,
    /// What so many answers to every task would cost.
    pub cost: f64,
}

/// Which samples to draw. By default the paper's: 5, 10, 15 and 20 workers, thresholds of 60%,
/// 70%, 80% and 90%, and 100 rounds.
#[derive(Clone, Debug)]
pub struct Resampling {
    workers: Vec<usize>,
    thresholds: Vec<Share>,
    rounds: usize,
    seed: u64,
}

impl Default for Resampling {
    fn default() -> Self {
        let thresholds = [0.6, 0.7, 0.8, 0.9].map(Share).into();
        Self { workers: vec![5, 10, 15, 20], thresholds, rounds: 100, seed: 0 }
    }
}

impl Resampling {
    /// The sizes of the samples. None is larger than the most answers that any question has.
    #[must_use]
    pub fn with_workers(self, workers: impl IntoIterator<Item = usize>) -> Self {
        Self { workers: workers.into_iter().collect(), ..self }
    }

    /// The thresholds, which take the place of the grading's own.
    #[must_use]
    pub fn with_thresholds(self, thresholds: impl IntoIterator<Item = Share>) -> Self {
        Self { thresholds: thresholds.into_iter().collect(), ..self }
    }

    /// How many samples of each size are drawn, at least 1.
    #[must_use]
    pub fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds: rounds.max(1), ..self }
    }

    /// One seed gives one result.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl Tally {
    /// Of the answers that call an assertion wrong, the share that are right.
    pub fn precision(&self) -> Option<f64> {
        rate(self.true_positives, self.true_positives + self.false_positives)
    }

    /// Of the answers on wrong assertions, the share that call them wrong.
    pub fn recall(&self) -> Option<f64> {
        rate(self.true_positives, self.true_positives + self.false_negatives)
    }

    /// The share of all answers that are on the right side.
    pub fn correct(&self) -> Option<f64> {
        let right = self.true_positives + self.true_negatives;
        rate(right, right + self.false_positives + self.false_negatives)
    }

    /// The share that are not.
    pub fn wrong(&self) -> Option<f64> {
        self.correct().map(|correct| rounded(1.0 - correct))
    }
}

struct Case<'a> {
    question: &'a Question,
    votes: &'a [Vote<'a>],
    truth: Option<&'a Entry>,
    right_fixes: Vec<Fix>,
}

impl Grading {
    /// Measures the answers of the admitted workers against `truth`.
    pub fn measure(
        &self,
        batch: &Batch,
        responses: &Responses,
        truth: &Key,
        resampling: &Resampling,
    ) -> Result<Measures, Error> {
        truth.check(batch.shown().flat_map(|task| &task.questions))?;
        let poll = self.poll(batch, responses)?;
        let cases = batch.questions().zip(&poll.votes).map(|((_, question), votes)| {
            let truth = truth.get(&question.id).filter(|_| !self.is_gold(question));
            let right_fixes = truth.map(|it| it.right_fixes(question)).unwrap_or_default();
            Case { question, votes, truth, right_fixes }
        });
        let cases: Vec<_> = cases.collect();
        let judged = cases.iter().filter(|case| case.truth.is_some());
        let most = judged.map(|case| case.votes.len()).max().filter(|&most| most > 0);
        let most =
            most.ok_or_else(|| Error::Invalid("no answer that counts has a known truth".into()))?;

        let mut measures =
            Measures { spent: poll.spent, warnings: poll.warnings, ..Measures::default() };
        cases.iter().for_each(|case| measures.count(case));
        let mut sizes: Vec<_> =
            resampling.workers.iter().map(|&size| size.clamp(1, most)).collect();
        sizes.sort_unstable();
        sizes.dedup();
        for workers in sizes {
            let cost = rounded(workers as f64 * self.price.of_tasks(batch.tasks()));
            let outcomes = self.resample(&cases, workers, resampling);
            for (outcomes, threshold) in outcomes.iter().zip(&resampling.thresholds) {
                measures.resampled.push(Resampled {
                    workers,
                    threshold: threshold.get(),
                    cost,
                    ..outcomes.rates()
                });
            }
        }
        Ok(measures)
    }

    /// The outcomes at each threshold, over the same samples.
    fn resample(&self, cases: &[Case<'_>], size: usize, resampling: &Resampling) -> Vec<Outcomes> {
        let mut rng = Rng::with_seed(resampling.seed);
        let mut outcomes = vec![Outcomes::default(); resampling.thresholds.len()];
        // A threshold is applied below, to the leading option's share.
        let method =
            if let Method::Threshold(_) = self.method { Method::Majority } else { self.method };
        for _ in 0..resampling.rounds {
            let samples: Vec<_> =
                cases.iter().map(|case| sample(case.votes, size, &mut rng)).collect();
            let votes =
                cases.iter().zip(&samples).map(|(case, it)| (case.question, it.iter().copied()));
            let answers = self.answers(votes);
            let consensus = answers.aggregate(method);
            for (case, votes) in cases.iter().zip(&samples) {
                let fixes = FixVote::count(votes.iter().copied());
                for (outcomes, &threshold) in outcomes.iter_mut().zip(&resampling.thresholds) {
                    let choice =
                        choose(case.question, votes.iter().copied(), &consensus, threshold);
                    outcomes.count(case, choice, &fixes, threshold);
                }
            }
        }
        outcomes
    }
}

impl Measures {
    fn count(&mut self, case: &Case<'_>) {
        let Some(truth) = case.truth else { return };
        for vote in case.votes {
            *match (truth.choice.is_wrong(), vote.choice.is_wrong()) {
                (true, true) => &mut self.tally.true_positives,
                (false, true) => &mut self.tally.false_positives,
                (false, false) => &mut self.tally.true_negatives,
                (true, false) => &mut self.tally.false_negatives,
            } += 1;
            let option = self.options.entry(truth.choice).or_default();
            *if vote.choice == truth.choice { &mut option.correct } else { &mut option.wrong } += 1;
            let (Some(fix), Some(expected)) = (&vote.fix, truth.fixes.first()) else { continue };
            *match fix {
                _ if vote.typed == expected => &mut self.fixes.as_is,
                Ok(fix) if fix.is_among(&case.right_fixes) => &mut self.fixes.equivalent,
                _ => &mut self.fixes.wrong,
            } += 1;
        }
    }
}

#[derive(Clone, Default)]
struct Outcomes {
    correct: usize,
    inconclusive: usize,
    wrong: usize,
    faulty: usize,
    discovered: usize,
    fixed: usize,
    wrong_fix: usize,
    maybe_fixed: usize,
    suggested: usize,
    no_fix: usize,
}

impl Outcomes {
    fn count(
        &mut self,
        case: &Case<'_>,
        choice: Option<Choice>,
        fixes: &FixVote<'_>,
        threshold: Share,
    ) {
        let Some(truth) = case.truth else { return };
        *match choice {
            None => &mut self.inconclusive,
            Some(choice) if choice == truth.choice => &mut self.correct,
            Some(_) => &mut self.wrong,
        } += 1;
        if truth.choice.is_wrong() {
            self.faulty += 1;
            self.discovered += usize::from(choice.is_some_and(Choice::is_wrong));
        }
        if case.right_fixes.is_empty() {
            return;
        }
        let right = fixes.ranked.iter().find(|(fix, _)| fix.is_among(&case.right_fixes));
        *match (fixes.winner(threshold), right) {
            _ if choice != Some(Choice::Replace) => &mut self.no_fix,
            (Some(winner), _) if winner.is_among(&case.right_fixes) => &mut self.fixed,
            (Some(_), _) => &mut self.wrong_fix,
            (None, Some((_, votes))) if *votes == fixes.ranked[0].1 => &mut self.maybe_fixed,
            (None, Some(_)) => &mut self.suggested,
            (None, None) => &mut self.no_fix,
        } += 1;
    }

    fn rates(&self) -> Resampled {
        let all = self.correct + self.inconclusive + self.wrong;
        let fixable = self.fixed + self.wrong_fix + self.maybe_fixed + self.suggested + self.no_fix;
        Resampled {
            correct: rate(self.correct, all).unwrap_or_default(),
            inconclusive: rate(self.inconclusive, all).unwrap_or_default(),
            wrong: rate(self.wrong, all).unwrap_or_default(),
            discovered: rate(self.discovered, self.faulty),
            fixed: rate(self.fixed, fixable),
            wrong_fix: rate(self.wrong_fix, fixable),
            maybe_fixed: rate(self.maybe_fixed, fixable),
            suggested: rate(self.suggested, fixable),
            no_fix: rate(self.no_fix, fixable),
            ..Resampled::default()
        }
    }
}

fn sample<'a, T>(all: &'a [T], size: usize, rng: &mut Rng) -> Vec<&'a T> {
    let mut picks: Vec<_> = all.iter().collect();
    for turn in 0..size.min(all.len()) {
        picks.swap(turn, turn + below(rng, all.len() - turn));
    }
    picks.truncate(size);
    picks
}

fn rate(count: usize, total: usize) -> Option<f64> {
    (total > 0).then(|| rounded(count as f64 / total as f64))
}
