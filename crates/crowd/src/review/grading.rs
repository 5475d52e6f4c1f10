//! From responses to decisions: who counts, what they chose, and what is still open.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::votes::{FixVote, Vote};
use super::{
    Batch, Choice, Cost, Decision, Decisions, Key, Price, Question, Responses, Suggestion, Task,
};
use crate::aggregate::rounded;
use crate::error::{Slips, quoted};
use crate::fix::Fix;
use crate::{Answers, AnswersBuilder, Consensus, Error, Method, Share, Stopping, Warning};

/// The rules of a review.
#[derive(Clone, Debug)]
pub struct Grading {
    pub(super) method: Method,
    threshold: Share,
    gold: Key,
    min_gold: Option<Share>,
    stopping: Stopping,
    pub(super) price: Price,
}

/// The outcome of a review.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grades {
    /// One for each question.
    pub decisions: Decisions,
    /// Everyone who answered, by name.
    pub workers: Vec<WorkerGrade>,
    /// The ids of the tasks that need another answer.
    pub open: Vec<String>,
    /// So far, and to finish.
    pub cost: Cost,
    /// What was set aside, such as fixes that do not parse.
    pub warnings: Vec<Warning>,
}

/// How one worker did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WorkerGrade {
    /// The worker's name.
    pub worker: String,
    /// How many questions the worker answered, outside the qualification test.
    pub answers: usize,
    /// Whether those answers count.
    pub admitted: bool,
    /// Out of 100, for a worker who took the qualification test.
    pub points: Option<f64>,
    /// How many of the answers were to gold questions.
    pub gold_answers: usize,
    /// How many of those were right.
    pub gold_right: usize,
    /// The estimated share of right answers, for a worker whose answers count.
    pub accuracy: Option<f64>,
}

/// The responses, sorted out.
pub(super) struct Poll<'a> {
    /// The votes that count, for each of the batch's questions.
    pub(super) votes: Vec<Vec<Vote<'a>>>,
    workers: Vec<WorkerGrade>,
    pub(super) spent: f64,
    pub(super) warnings: Vec<Warning>,
}

impl Default for Grading {
    fn default() -> Self {
        Self {
            method: Method::default(),
            threshold: Share::PAPER,
            gold: Key::new(),
            min_gold: None,
            stopping: Stopping::default(),
            price: Price::PAPER,
        }
    }
}

impl Grading {
    /// The default method and stopping rule, a threshold of 60%, and the paper's price.
    pub fn new() -> Self {
        Self::default()
    }

    /// How choices are aggregated.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The confidence that decides a question on which workers differ, and the share of the fixes
    /// that must agree. [`Method::Threshold`] has its own, which is used for both.
    #[must_use]
    pub fn with_threshold(self, threshold: Share) -> Self {
        Self { threshold, ..self }
    }

    /// Known answers to some of the batch's questions. Workers cannot tell which those are.
    #[must_use]
    pub fn with_gold(self, gold: Key) -> Self {
        Self { gold, ..self }
    }

    /// Leaves out workers who get less than this share of their gold questions right.
    #[must_use]
    pub fn with_min_gold(self, share: Share) -> Self {
        Self { min_gold: Some(share), ..self }
    }

    /// When a question has had enough answers.
    #[must_use]
    pub fn with_stopping(self, stopping: Stopping) -> Self {
        Self { stopping, ..self }
    }

    /// What workers are paid.
    #[must_use]
    pub fn with_price(self, price: Price) -> Self {
        Self { price, ..self }
    }

    /// Decides what can be decided. Refuses responses of which none belongs to the batch.
    pub fn grade(&self, batch: &Batch, responses: &Responses) -> Result<Grades, Error> {
        let Poll { votes, mut workers, spent, warnings } = self.poll(batch, responses)?;
        let answers = self.answers(batch.questions().map(|it| it.1).zip(&votes));
        let consensus = answers.aggregate(self.method);
        let accuracies: FxHashMap<_, _> =
            consensus.workers().map(|it| (it.name, it.accuracy)).collect();
        workers.iter_mut().for_each(|it| it.accuracy = accuracies.get(it.worker.as_str()).copied());
        let decide = |((task, question), votes): (_, &Vec<_>)| {
            self.decide(task, question, votes, &consensus)
        };
        let decisions =
            Decisions { decisions: batch.questions().zip(&votes).map(decide).collect() };

        let (mut open, mut least, mut most) = (Vec::new(), 0.0, 0.0);
        for task in batch.tasks() {
            let asked = task.questions.iter().filter(|it| self.gold.get(&it.id).is_none());
            let counts = asked.filter_map(|question| match consensus.get(&question.id) {
                Some(estimate) => self.stopping.is_open(&estimate).then_some(estimate.answers),
                None => Some(0),
            });
            if let Some((at_least, at_most)) =
                counts.min().map(|it| self.stopping.further_answers(it))
            {
                open.push(task.id.clone());
                least += at_least as f64 * self.price.of(task.questions.len());
                most += at_most as f64 * self.price.of(task.questions.len());
            }
        }
        let cost = Cost { spent, further_at_least: rounded(least), further_at_most: rounded(most) };
        Ok(Grades { decisions, workers, open, cost, warnings })
    }

    fn decide(
        &self,
        task: &Task,
        question: &Question,
        votes: &[Vote<'_>],
        consensus: &Consensus<'_>,
    ) -> Decision {
        let threshold = if let Method::Threshold(own) = self.method { own } else { self.threshold };
        let fixes = FixVote::count(votes.iter());
        let gold = self.gold.get(&question.id);
        let choice = gold
            .map(|it| it.choice)
            .or_else(|| choose(question, votes.iter(), consensus, threshold));
        let known_fix = gold.and_then(|it| it.right_fixes(question).into_iter().next());
        let fix = known_fix.as_ref().or(fixes.winner(threshold));
        let confidence = consensus.get(&question.id).map_or(0.0, |it| it.confidence);
        let mut counts = BTreeMap::new();
        votes.iter().for_each(|vote| *counts.entry(vote.choice).or_default() += 1);
        let suggest = |&(fix, votes): &(&Fix, usize)| Suggestion { fix: fix.text.clone(), votes };
        Decision {
            question: question.id.clone(),
            kind: question.kind,
            text: question.text.clone(),
            file: task.file.clone(),
            choice,
            confidence: if gold.is_some() { 1.0 } else { confidence },
            votes: counts,
            fix: fix.filter(|_| choice == Some(Choice::Replace)).map(|fix| fix.text.clone()),
            suggestions: fixes.ranked.iter().map(suggest).collect(),
            edited: false,
            seal: None,
        }
        .sealed()
    }

    pub(super) fn answers<'a, V: IntoIterator<Item = &'a Vote<'a>>>(
        &self,
        votes: impl Iterator<Item = (&'a Question, V)>,
    ) -> Answers {
        let mut builder = AnswersBuilder::new();
        for (question, votes) in votes {
            for vote in votes {
                builder.add(&question.id, vote.worker, vote.choice.name());
            }
            if let Some(gold) = self.gold.get(&question.id) {
                builder.gold(&question.id, gold.choice.name());
            }
        }
        builder.build()
    }

    pub(super) fn is_gold(&self, question: &Question) -> bool {
        self.gold.get(&question.id).is_some()
    }

    pub(super) fn poll<'a>(
        &self,
        batch: &Batch,
        responses: &'a Responses,
    ) -> Result<Poll<'a>, Error> {
        self.gold.check(batch.questions().map(|it| it.1))?;
        let questions: Vec<_> = batch.questions().collect();
        let places: FxHashMap<_, _> =
            questions.iter().zip(0..).map(|(it, at)| (&it.1.id, at)).collect();
        let quiz: FxHashSet<_> =
            batch.quiz().iter().flat_map(|it| &it.questions).map(|it| &it.id).collect();
        let (mut workers, mut strays) = (BTreeMap::new(), Slips::default());
        let mut assignments: FxHashMap<_, usize> = FxHashMap::default();
        let mut votes: Vec<Vec<Vote<'_>>> = questions.iter().map(|_| Vec::new()).collect();
        for response in &responses.list {
            let place: Option<usize> = places.get(&response.question).copied();
            if place.is_none() && !quiz.contains(&response.question) {
                strays.note(|| quoted(&response.question));
                continue;
            }
            let (worker, choice, typed) =
                (response.worker.as_str(), response.choice, response.fix.as_str());
            let grade: &mut WorkerGrade = workers.entry(worker).or_default();
            let Some(place) = place else { continue };
            let (task, question) = questions[place];
            grade.answers += 1;
            if let Some(gold) = self.gold.get(&question.id) {
                grade.gold_answers += 1;
                grade.gold_right += usize::from(gold.choice == choice);
            }
            *assignments.entry((worker, &task.id)).or_default() += 1;
            let fix = (!typed.is_empty()).then(|| Fix::parse(question, typed));
            votes[place].push(Vote { worker, choice, typed, fix });
        }
        let strays =
            strays.warning("an answer to a question that is not among these tasks is left out");
        if workers.is_empty() {
            let why = strays.map_or(String::new(), |strays| format!(" ({strays})"));
            return Err(Error::Invalid(format!("there are no answers to these tasks{why}")));
        }

        let barred = self.admit(batch, responses, &mut workers);
        let mut refused = Slips::default();
        for votes in &mut votes {
            votes.retain(|vote| workers[vote.worker].admitted);
            for vote in votes {
                if let Some(Err(why)) = vote.fix {
                    refused.note(|| {
                        format!("{} from {} ({why})", quoted(vote.typed), quoted(vote.worker))
                    });
                }
            }
        }
        let others = [strays, barred, refused.warning("a fix is refused")];
        Ok(Poll {
            votes,
            workers: workers.into_values().collect(),
            spent: rounded(assignments.into_values().fold(0.0, |sum, it| sum + self.price.of(it))),
            warnings: responses.warnings().chain(others.into_iter().flatten()).collect(),
        })
    }

    fn admit(
        &self,
        batch: &Batch,
        responses: &Responses,
        workers: &mut BTreeMap<&str, WorkerGrade>,
    ) -> Option<Warning> {
        let points = batch.qualification().map(|it| it.points(responses)).unwrap_or_default();
        let mut barred = Slips::default();
        for (&name, grade) in workers {
            (grade.worker, grade.points) = (name.to_owned(), points.get(name).copied());
            let gold_share = grade.gold_right as f64 / grade.gold_answers as f64;
            let misses_gold =
                grade.gold_answers > 0 && self.min_gold.is_some_and(|it| !it.is_met_by(gold_share));
            let why = match (batch.qualification(), grade.points) {
                (Some(_), None) => Some("did not take the qualification test"),
                (Some(test), Some(points)) if !test.is_passed_with(points) => {
                    Some("failed the qualification test")
                }
                _ => misses_gold.then_some("missed too many gold questions"),
            };
            grade.admitted = why.is_none();
            why.inspect(|why| barred.note(|| format!("{} {why}", quoted(name))));
        }
        barred.warning("a worker's answers do not count")
    }
}

/// The option that the votes settle on, if they do.
pub(super) fn choose<'a>(
    question: &Question,
    mut votes: impl Iterator<Item = &'a Vote<'a>>,
    consensus: &Consensus<'_>,
    threshold: Share,
) -> Option<Choice> {
    // Someone who reviews alone must be able to decide, however rare the choice.
    let first = votes.next()?.choice;
    if votes.all(|vote| vote.choice == first) {
        return Some(first);
    }
    let estimate = consensus.get(&question.id)?;
    let is_sure = estimate.confidence > 0.5 && threshold.is_met_by(estimate.confidence);
    Choice::parse(estimate.label.filter(|_| is_sure)?)
}
