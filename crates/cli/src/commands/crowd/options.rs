//! Flags and inputs that several `crowd` commands share.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, anyhow, bail};
use reenact::crowd::review::{Batch, Grading, Key, Price, Responses};
use reenact::crowd::{
    Answers, AnswersBuilder, Columns, Error, Method, Role, Share, Stopping, read_labels,
};

use crate::input;
use crate::output::Output;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum MethodName {
    /// Dawid-Skene with partial pooling, for dense and sparse data
    #[value(alias = "default")]
    Pooled,
    /// The most votes
    Majority,
    /// The paper's rule: at least --threshold of the votes, or else inconclusive
    Threshold,
    /// A confusion matrix for each worker
    DawidSkene,
}

impl MethodName {
    pub(super) fn with(self, threshold: Share) -> Method {
        match self {
            Self::Pooled => Method::Pooled,
            Self::Majority => Method::Majority,
            Self::Threshold => Method::Threshold(threshold),
            Self::DawidSkene => Method::DawidSkene,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
struct ColumnFlags {
    /// The column of tasks, by name or number
    #[arg(long, value_name = "COLUMN")]
    task_column: Option<String>,
    /// The column of workers
    #[arg(long, value_name = "COLUMN")]
    worker_column: Option<String>,
    /// The column of answers
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<String>,
    /// The first row is data; unless numbered, the columns are task, worker, label
    #[arg(long)]
    no_header: bool,
}

impl ColumnFlags {
    fn columns(&self) -> Columns {
        let start = if self.no_header { Columns::new().without_header() } else { Columns::new() };
        let names = [&self.task_column, &self.worker_column, &self.label_column];
        let flags = [Role::Task, Role::Worker, Role::Label].into_iter().zip(names);
        flags.fold(start, |columns, (role, name)| match name {
            Some(name) => columns.with(role, name),
            None => columns,
        })
    }
}

/// Names the file, and the flag that settles an unclear column.
fn with_advice(error: Error, path: &Path) -> anyhow::Error {
    let advice = match &error {
        Error::UnclearColumn { role, .. } => {
            format!("; name it with --{role}-column (or pass --no-header if there is no header)")
        }
        _ => String::new(),
    };
    anyhow!("{}: {error}{advice}", input::name(path))
}

/// Answers with any labels, and how to aggregate them.
#[derive(clap::Args)]
pub(super) struct Votes {
    /// CSV with a task, a worker and a label in each row
    #[arg(required = true, value_name = "ANSWERS")]
    files: Vec<PathBuf>,
    /// How answers become labels [default: pooled]
    #[arg(long)]
    method: Option<MethodName>,
    /// The share of the votes that the threshold method needs [default: 60%]
    #[arg(long, value_name = "SHARE")]
    threshold: Option<Share>,
    /// CSV of tasks and their known labels, which show who is right
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// CSV of tasks and their true labels, used only to report the accuracy
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    #[arg(skip)]
    true_labels: OnceLock<Vec<(String, String)>>,
    #[command(flatten)]
    columns: ColumnFlags,
}

impl Votes {
    pub(super) fn method(&self) -> anyhow::Result<Method> {
        match (self.method, self.threshold) {
            (None | Some(MethodName::Threshold), Some(share)) => Ok(Method::Threshold(share)),
            (Some(_), Some(_)) => bail!("--threshold goes only with --method threshold"),
            (name, None) => Ok(name.map_or(Method::default(), |name| name.with(Share::PAPER))),
        }
    }

    pub(super) fn read(&self, output: &Output) -> anyhow::Result<Answers> {
        let (mut builder, columns) = (AnswersBuilder::new(), self.columns.columns());
        for (task, label) in self.gold.as_deref().map(labels).transpose()?.unwrap_or_default() {
            builder.gold(&task, &label);
        }
        for path in &self.files {
            builder.read_csv(input::open(path)?, &columns).map_err(|it| with_advice(it, path))?;
        }
        let answers = builder.build();
        answers.warnings().iter().for_each(|warning| output.warn(warning));
        for warning in answers.truth_warnings(self.truth()?.unwrap_or_default()) {
            output.warn(warning);
        }
        if answers.is_empty() {
            let names: Vec<_> = self.files.iter().map(|path| input::name(path)).collect();
            bail!("there are no answers in {}", names.join(", "));
        }
        Ok(answers)
    }

    /// The accuracy of a consensus, where the truth was given.
    pub(super) fn scorer(
        &self,
    ) -> anyhow::Result<impl Fn(&reenact::crowd::Consensus<'_>) -> anyhow::Result<Option<f64>>>
    {
        let truth = self.truth()?;
        Ok(move |consensus: &reenact::crowd::Consensus<'_>| {
            let accuracy = truth.map(|truth| consensus.accuracy(truth));
            accuracy
                .map(|it| it.context("--truth names no task that was answered and is not gold"))
                .transpose()
        })
    }

    /// It is read once, since it may be standard input.
    fn truth(&self) -> anyhow::Result<Option<&[(String, String)]>> {
        if let (Some(path), None) = (&self.truth, self.true_labels.get()) {
            let _ = self.true_labels.set(labels(path)?);
        }
        Ok(self.true_labels.get().map(Vec::as_slice))
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.gold).chain(&self.truth)
    }
}

fn labels(path: &Path) -> anyhow::Result<Vec<(String, String)>> {
    read_labels(input::open(path)?, &Columns::new()).map_err(|error| in_key(error, path))
}

pub(super) fn read_key(path: &Path) -> anyhow::Result<Key> {
    Key::parse(input::read(path, Responses::MAX_BYTES)?).map_err(|error| in_key(error, path))
}

/// The column flags are for the answers, so here only the header can settle a column.
fn in_key(error: Error, path: &Path) -> anyhow::Error {
    match &error {
        Error::UnclearColumn { role, .. } => {
            anyhow!("{}: {error}; call that column, and no other, {role}", input::name(path))
        }
        _ => anyhow!("{}: {error}", input::name(path)),
    }
}

pub(super) fn read_batch(path: &Path) -> anyhow::Result<Batch> {
    let path = if path.is_dir() { &path.join("tasks.json") } else { path };
    Batch::parse(input::read(path, Batch::MAX_BYTES)?).with_context(|| input::name(path))
}

/// A review's tasks and answers, and whose answers count.
#[derive(clap::Args)]
pub(super) struct Review {
    /// The tasks.json that `crowd tasks` wrote, or its folder
    pub(super) tasks: PathBuf,
    /// Files saved by the page, filled sheets, or Label Studio's exports
    #[arg(required = true)]
    answers: Vec<PathBuf>,
    /// CSV of known answers (task, label, fix) to some of the questions
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Leave out workers who get less than this share of the gold questions right
    #[arg(long, value_name = "SHARE", requires = "gold")]
    min_gold: Option<Share>,
    #[command(flatten)]
    price: PriceFlags,
    #[command(flatten)]
    columns: ColumnFlags,
    /// The column of fixes
    #[arg(long, value_name = "COLUMN")]
    fix_column: Option<String>,
}

impl Review {
    pub(super) fn read(&self) -> anyhow::Result<(Batch, Responses, Grading)> {
        let batch = read_batch(&self.tasks)?;
        let columns = self
            .fix_column
            .iter()
            .fold(self.columns.columns(), |it, name| it.with(Role::Fix, name));
        let mut responses = Responses::new();
        for path in &self.answers {
            let bytes = input::read(path, Responses::MAX_BYTES)?;
            responses
                .read(&bytes, &input::name(path), &columns)
                .map_err(|it| with_advice(it, path))?;
        }
        let mut grading = Grading::new().with_price(self.price.price()?);
        if let Some(gold) = &self.gold {
            grading = grading.with_gold(read_key(gold)?);
        }
        if let Some(share) = self.min_gold {
            grading = grading.with_min_gold(share);
        }
        Ok((batch, responses, grading))
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.answers.iter().chain(&self.gold).chain([&self.tasks])
    }
}

#[derive(clap::Args)]
pub(super) struct PriceFlags {
    /// A worker's pay for a task
    #[arg(long, value_name = "AMOUNT", default_value_t = 0.05)]
    price_per_task: f64,
    /// Further pay for each question in it
    #[arg(long, value_name = "AMOUNT", default_value_t = 0.05)]
    price_per_question: f64,
}

impl PriceFlags {
    pub(super) fn price(&self) -> anyhow::Result<Price> {
        Ok(Price::new(self.price_per_task, self.price_per_question)?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "When to stop asking")]
pub(super) struct StoppingFlags {
    /// The confidence that settles a question [default: 95%]
    #[arg(long, value_name = "SHARE")]
    confidence: Option<Share>,
    /// None is settled with fewer answers [default: 4]
    #[arg(long, value_name = "N")]
    min_answers: Option<usize>,
    /// None is asked again once it has this many [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_answers: Option<u32>,
}

impl StoppingFlags {
    pub(super) fn stopping(&self) -> anyhow::Result<Stopping> {
        let mut stopping = Stopping::default();
        if let Some(confidence) = self.confidence {
            stopping = stopping.with_confidence(confidence);
        }
        if let Some(least) = self.min_answers {
            stopping = stopping.with_min_answers(least);
        }
        if let Some(most) = self.max_answers {
            stopping = stopping.with_max_answers(most as usize);
        }
        if self.min_answers > Some(stopping.max_answers()) {
            bail!("--min-answers is above --max-answers");
        }
        Ok(stopping)
    }
}

/// A file in the folder of `path`, or in `path` if that is a folder.
pub(super) fn beside(path: &Path, name: &str) -> PathBuf {
    if path.is_dir() { path.join(name) } else { path.with_file_name(name) }
}

/// As wide as the widest of the names, within reason.
pub(super) fn width<'a>(heading: &'a str, names: impl Iterator<Item = &'a str>) -> usize {
    names.chain([heading]).map(|name| name.chars().count()).max().unwrap_or_default().min(60)
}
