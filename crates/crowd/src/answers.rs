//! Who said what about which task.

use std::io::Read;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Slips, quoted, repeated_answers};
use crate::names::Names;
use crate::table::{Columns, Doubts, Table};
use crate::{Error, Role, Warning};

/// Keeps every index within 32 bits.
const CAPACITY: usize = 1_000_000_000;
/// The most that are read from tables.
const MAX_ANSWERS: usize = 16_000_000;

/// Answers to tasks, with at most one from each worker to each task.
///
/// Tasks keep the order in which they first appeared, and so do the answers to each.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) tasks: Arc<Names>,
    pub(crate) workers: Arc<Names>,
    pub(crate) labels: Arc<Names>,
    /// The known label of a task, by number.
    pub(crate) gold: FxHashMap<u32, u32>,
    starts: Vec<u32>,
    pub(crate) votes: Vec<Vote>,
    warnings: Vec<Warning>,
}

/// One worker's answer to one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// What was asked.
    pub task: &'a str,
    /// Who answered.
    pub worker: &'a str,
    /// The answer.
    pub label: &'a str,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vote {
    pub(crate) worker: u32,
    pub(crate) label: u32,
}

impl Answers {
    /// Reads one table whose columns have usual names; see [`AnswersBuilder::read_csv`].
    pub fn from_csv(reader: impl Read) -> Result<Self, Error> {
        let mut builder = AnswersBuilder::new();
        builder.read_csv(reader, &Columns::new())?;
        Ok(builder.build())
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        self.votes.len()
    }

    /// Whether nobody has answered.
    pub fn is_empty(&self) -> bool {
        self.votes.is_empty()
    }

    /// The answers, task by task.
    pub fn iter(&self) -> impl Iterator<Item = Answer<'_>> {
        (0..self.tasks.len()).flat_map(move |task| {
            self.of(task).iter().map(move |vote| Answer {
                task: self.tasks.name(task),
                worker: self.workers.name(vote.worker as usize),
                label: self.labels.name(vote.label as usize),
            })
        })
    }

    /// What was set aside while reading, such as repeated answers.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Where a table of true labels spells a task or a label almost as these answers do, which makes
    /// an [accuracy](crate::Consensus::accuracy) wrong.
    pub fn truth_warnings(&self, truth: &[(String, String)]) -> Vec<Warning> {
        let tasks = near_misses(&self.tasks, truth.iter().map(|(task, _)| task));
        let labels = near_misses(&self.labels, truth.iter().map(|(_, label)| label));
        let tasks = tasks.warning("a task of the truth only looks like one that was answered");
        let labels =
            labels.warning("a true label only looks like an answer, which counts as wrong");
        tasks.into_iter().chain(labels).collect()
    }

    pub(crate) fn of(&self, task: usize) -> &[Vote] {
        &self.votes[self.starts[task] as usize..self.starts[task + 1] as usize]
    }

    pub(crate) fn gold_of(&self, task: usize) -> Option<u32> {
        self.gold.get(&(task as u32)).copied()
    }

    /// Only the first `counts[task]` answers to each task.
    pub(crate) fn first(&self, counts: &[usize]) -> Self {
        let (mut starts, mut votes) = (vec![0], Vec::new());
        for (task, &count) in counts.iter().enumerate() {
            votes.extend(self.of(task).iter().take(count));
            starts.push(votes.len() as u32);
        }
        let (tasks, workers, labels) =
            (self.tasks.clone(), self.workers.clone(), self.labels.clone());
        Self { tasks, workers, labels, gold: self.gold.clone(), starts, votes, warnings: vec![] }
    }
}

/// Collects [`Answers`], one at a time or from any number of tables.
#[derive(Clone, Debug, Default)]
pub struct AnswersBuilder {
    tasks: Names,
    workers: Names,
    labels: Names,
    rows: Vec<(u32, Vote)>,
    gold: Vec<(String, String)>,
    unanswered: Slips,
    doubts: Doubts,
}

impl AnswersBuilder {
    /// No answers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an answer, which replaces an earlier one from this worker to this task.
    ///
    /// # Panics
    /// Past a thousand million answers.
    pub fn add(&mut self, task: &str, worker: &str, label: &str) -> &mut Self {
        assert!(self.rows.len() < CAPACITY, "more than {CAPACITY} answers");
        let vote = Vote { worker: self.workers.add(worker), label: self.labels.add(label) };
        // Most files have a task's answers together, which saves a look-up in the largest table.
        let last = self.rows.last().map(|row| row.0);
        let same = last.filter(|&last| self.tasks.name(last as usize) == task);
        self.rows.push((same.unwrap_or_else(|| self.tasks.add(task)), vote));
        self
    }

    /// Makes `task` a gold question: its label is known, and its answers show who is right.
    pub fn gold(&mut self, task: &str, label: &str) -> &mut Self {
        self.gold.push((task.to_owned(), label.to_owned()));
        self
    }

    /// Adds the rows of a table, as a stream.
    ///
    /// It may have commas, semicolons, tabs or bars, any encoding that `reenact-files` reads, a
    /// title above the header, blank rows, other columns and stray spaces. A row without a label
    /// is left out, with a warning, and so is one that a platform marks as rejected. Files that were
    /// joined end to end may each have their own header. Full-width letters and digits are read as
    /// ASCII.
    ///
    /// A row may have 16 MiB. There may be 16 million answers in all, whose different tasks,
    /// workers and labels take up to 256 MiB.
    pub fn read_csv(&mut self, reader: impl Read, columns: &Columns) -> Result<(), Error> {
        let table = Table::open(reader, columns, [Role::Task, Role::Worker, Role::Label], 3)?;
        let mut doubts = std::mem::take(&mut self.doubts);
        let read = table.for_each(&mut doubts, |row| {
            let [task, worker, label] = row.cells;
            if label.is_empty() || (task.is_empty() && worker.is_empty()) {
                self.unanswered.note(|| format!("line {}", row.line));
            } else if task.is_empty() || worker.is_empty() {
                let role = if task.is_empty() { Role::Task } else { Role::Worker };
                return Err(row.error(format!("the answer {} has no {role}", quoted(label))));
            } else if self.rows.len() >= MAX_ANSWERS {
                return Err(row.error("more than the limit of 16 million answers".into()));
            } else if self.tasks.bytes() + self.workers.bytes() + self.labels.bytes()
                > Names::MAX_BYTES
            {
                return Err(row.error("the different names pass the limit of 256 MiB".into()));
            } else {
                self.add(task, worker, label);
            }
            Ok(())
        });
        self.doubts = doubts;
        read
    }

    /// Groups the answers by task, and drops repeated ones.
    pub fn build(self) -> Answers {
        let Self { tasks, workers, mut labels, rows, gold: named_gold, unanswered, doubts } = self;
        let (mut starts, mut votes) = group(tasks.len(), || rows.iter().copied());
        drop(rows);

        let mut repeats = Slips::default();
        // One past the place of each worker's latest kept vote.
        let mut latest = vec![0; workers.len()];
        let mut kept = 0;
        for task in 0..tasks.len() {
            let (range, first) = (starts[task] as usize..starts[task + 1] as usize, kept);
            starts[task] = first as u32;
            for index in range {
                let vote = votes[index];
                let place = &mut latest[vote.worker as usize];
                if *place > first {
                    let worker = workers.name(vote.worker as usize);
                    repeats.note(|| format!("{} on {}", quoted(worker), quoted(tasks.name(task))));
                } else {
                    kept += 1;
                    *place = kept;
                }
                votes[*place - 1] = vote;
            }
        }
        starts[tasks.len()] = kept as u32;
        votes.truncate(kept);

        let (mut gold, mut unasked) = (FxHashMap::default(), Slips::default());
        for (name, label) in &named_gold {
            match tasks.find(name) {
                Some(task) => drop(gold.insert(task, labels.add(label))),
                None => unasked.note(|| quoted(name)),
            }
        }
        let warnings = [
            unanswered.warning("a row without an answer is left out"),
            repeated_answers(&repeats),
            unasked.warning("a gold question has no answers"),
            lookalikes(&labels).warning("labels that look alike count as different"),
            lookalikes(&workers).warning("workers that look alike count as different"),
        ];
        let warnings = doubts.warnings().chain(warnings.into_iter().flatten()).collect();
        let (tasks, workers, labels) = (tasks.into(), workers.into(), labels.into());
        Answers { tasks, workers, labels, gold, starts, votes, warnings }
    }
}

/// `Yes`, `yes` and `yes.`, or `1` and `1.0`: a slip in most data, but the whole point in some.
fn lookalikes(labels: &Names) -> Slips {
    let (mut seen, mut slips) = (FxHashMap::default(), Slips::default());
    for label in (0..labels.len().min(10_000)).map(|number| labels.name(number)) {
        if let Some(other) = seen.insert(look_of(label), label) {
            slips.note(|| format!("{} and {}", quoted(other), quoted(label)));
        }
    }
    slips
}

fn look_of(name: &str) -> String {
    let whole = name.strip_suffix(".0").or(name.strip_suffix(".00")).unwrap_or(name);
    let words: Vec<_> = whole.trim_end_matches('.').split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// Those of `given` that are not among the names, but look like one of them.
fn near_misses<'a>(names: &Names, given: impl Iterator<Item = &'a String>) -> Slips {
    let mut unknown = given.filter(|name| names.find(name).is_none()).peekable();
    let mut slips = Slips::default();
    if unknown.peek().is_some() {
        let known = (0..names.len()).map(|number| names.name(number));
        let looks: FxHashMap<_, _> = known.map(|name| (look_of(name), name)).collect();
        for name in unknown {
            if let Some(other) = looks.get(&look_of(name)) {
                slips.note(|| format!("{} and {}", quoted(name), quoted(other)));
            }
        }
    }
    slips
}

/// A stable counting sort: where each key's values start, and the values.
pub(crate) fn group<T: Copy + Default, I: Iterator<Item = (u32, T)>>(
    keys: usize,
    pairs: impl Fn() -> I,
) -> (Vec<u32>, Vec<T>) {
    // Shifted by one, so that filling moves each entry to where its own key starts.
    let mut starts = vec![0u32; keys + 2];
    pairs().for_each(|(key, _)| starts[key as usize + 2] += 1);
    for key in 1..starts.len() {
        starts[key] += starts[key - 1];
    }
    let mut values = vec![T::default(); starts[keys + 1] as usize];
    pairs().for_each(|(key, value)| {
        let next = &mut starts[key as usize + 1];
        values[*next as usize] = value;
        *next += 1;
    });
    starts.pop();
    (starts, values)
}
