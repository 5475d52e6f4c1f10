//! `crowd aggregate`

use std::io::{self, Write};
use std::path::PathBuf;

use reenact::crowd::Consensus;
use serde::{Serialize, Serializer};

use super::options::{Votes, width};
use crate::exit::Answer;
use crate::output::Output;

/// Find each task's label from several workers' answers
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reenact crowd aggregate answers.csv --workers --out labels.csv"
)]
pub(crate) struct Arguments {
    /// List the workers with their estimated accuracy
    #[arg(long)]
    workers: bool,
    /// Write the labels as CSV, rather than list them
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    votes: Votes,
}

/// Written straight from the consensus, since there may be millions of tasks.
#[derive(Serialize)]
struct Report<'a> {
    #[serde(serialize_with = "tasks")]
    tasks: &'a Consensus<'a>,
    #[serde(serialize_with = "workers")]
    workers: &'a Consensus<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<f64>,
}

fn tasks<S: Serializer>(consensus: &Consensus<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Task<'a> {
        task: &'a str,
        label: Option<&'a str>,
        confidence: f64,
    }
    let tasks = consensus.estimates();
    serializer.collect_seq(tasks.map(|it| Task {
        task: it.task,
        label: it.label,
        confidence: it.confidence,
    }))
}

fn workers<S: Serializer>(consensus: &Consensus<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(consensus.workers().map(|it| {
        serde_json::json!({
            "worker": it.name,
            "answers": it.answers,
            "accuracy": it.accuracy,
            "gold_answers": it.gold_answers,
            "gold_right": it.gold_right,
        })
    }))
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (method, score) = (self.votes.method()?, self.votes.scorer()?);
        let answers = self.votes.read(output)?;
        let consensus = answers.aggregate(method);
        let report =
            Report { tasks: &consensus, workers: &consensus, accuracy: score(&consensus)? };
        if let Some(out) = &self.out {
            crate::input::keep(self.votes.inputs(), out)?;
            reenact::files::write_with(out, |file| consensus.write_csv(file))?;
        }
        output.result(&report, |out| {
            if self.out.is_none() {
                list_tasks(&consensus, out)?;
            }
            if self.workers {
                list_workers(&consensus, out)?;
            }
            let (tasks, workers) = (consensus.estimates().len(), consensus.workers().len());
            let open = consensus.estimates().filter(|it| it.label.is_none()).count();
            writeln!(
                out,
                "Tasks: {tasks} ({open} inconclusive). Workers: {workers}. Answers: {}.",
                answers.len()
            )?;
            report
                .accuracy
                .iter()
                .try_for_each(|accuracy| writeln!(out, "Accuracy: {accuracy:.4}."))
        })?;
        Ok(Answer::Yes)
    }
}

fn list_tasks(consensus: &Consensus<'_>, out: &mut dyn Write) -> io::Result<()> {
    let width = width("task", consensus.estimates().map(|it| it.task));
    writeln!(out, "{:width$}  confidence  label", "task")?;
    for it in consensus.estimates() {
        let label = it.label.unwrap_or("(inconclusive)");
        writeln!(out, "{:width$}  {:10.3}  {label}", it.task, it.confidence)?;
    }
    writeln!(out)
}

fn list_workers(consensus: &Consensus<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut workers: Vec<_> = consensus.workers().collect();
    workers.sort_by(|a, b| b.accuracy.total_cmp(&a.accuracy));
    let width = width("worker", workers.iter().map(|it| it.name));
    writeln!(out, "{:width$}  answers  accuracy  gold", "worker")?;
    for it in workers {
        let (right, asked) = (it.gold_right, it.gold_answers);
        writeln!(
            out,
            "{:width$}  {:7}  {:8.3}  {right}/{asked}",
            it.name, it.answers, it.accuracy
        )?;
    }
    writeln!(out)
}
