//! `oracle show`, `oracle mute` and `oracle accept`.

use std::path::PathBuf;

use anyhow::Context;
use reenact::oracle::{Invariant, Oracle, Source, Status};
use serde_json::json;

use super::load;
use crate::exit::Answer;
use crate::output::Output;

/// List an oracle's invariants, those that say most first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact oracle show oracle.json --matching total")]
pub(crate) struct Show {
    /// The oracle, or - for standard input
    oracle: PathBuf,
    /// Only those with this in their words, kind, status or id
    #[arg(long, value_name = "TEXT")]
    matching: Option<String>,
    /// Only the first N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Show {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let oracle = load(&self.oracle)?;
        let wanted = self.matching.unwrap_or_default().to_lowercase();
        let matches = |one: &&Invariant| {
            let texts = [one.words(), one.kind(), &one.status().to_string(), one.id()];
            texts.iter().any(|text| text.to_lowercase().contains(&wanted))
        };
        let shown = oracle.by_worth().into_iter().filter(matches);
        let shown: Vec<_> = shown.take(self.limit.unwrap_or(usize::MAX)).collect();
        let dormant: Vec<_> = oracle.dormant().iter().filter(matches).collect();
        let fields = |one: &&Invariant| {
            json!({
                "id": one.id(), "words": one.words(), "kind": one.kind(), "state": one.state(),
                "status": one.status(), "support": one.support(), "label": one.is_label(),
            })
        };
        let result = json!({
            "invariants": shown.iter().map(fields).collect::<Vec<_>>(),
            "dormant": dormant.iter().map(fields).collect::<Vec<_>>(),
        });
        output.result(&result, |text| {
            for one in &shown {
                let status = match one.status() {
                    Status::Learned => String::new(),
                    status => format!("[{status}] "),
                };
                writeln!(text, "{}  {status}{} ({})", one.id(), one.words(), one.support())?;
            }
            for one in &dormant {
                writeln!(text, "{}  [{}, dormant] {}", one.id(), one.status(), one.words())?;
            }
            let (all, runs) = (oracle.invariants().len(), oracle.runs());
            writeln!(text, "{} of {all} invariants, from {runs} runs.", shown.len())
        })?;
        Ok(Answer::Yes)
    }
}

/// Stop checking some invariants
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact oracle mute 3f9a0c41d2b7 --oracle oracle.json")]
pub(crate) struct Mute {
    /// As `oracle show` and `oracle check` print them
    #[arg(required = true)]
    ids: Vec<String>,
    /// The oracle to change
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// Check them again
    #[arg(long)]
    undo: bool,
}

impl Mute {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let _turn = reenact::files::Turn::wait(&self.oracle);
        let mut oracle = Oracle::load(&self.oracle)?;
        let status = if self.undo { Status::Learned } else { Status::Muted };
        self.ids.iter().try_for_each(|id| oracle.set_status(id, status))?;
        oracle.save(&self.oracle)?;
        output.result(&json!({"ids": self.ids, "status": status}), |text| {
            let mut changed = self.ids.iter().filter_map(|id| oracle.invariant(id));
            changed.try_for_each(|one| writeln!(text, "[{status}] {}", one.words()))
        })?;
        Ok(Answer::Yes)
    }
}

/// Take a finding as right from now on: a changed label is changed everywhere, and any other is muted
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reenact oracle accept 3f9a0c41d2b7 runs/new --oracle oracle.json"
)]
pub(crate) struct Accept {
    /// As `oracle check` and `oracle patrol` print it
    id: String,
    /// The runs that it was found in
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// The oracle to change
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
}

impl Accept {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let _turn = reenact::files::Turn::wait(&self.oracle);
        let mut oracle = Oracle::load(&self.oracle)?;
        let sources = Source::find_all(&self.runs)?;
        let runs = sources.iter().map(Source::load).collect::<Result<Vec<_>, _>>()?;
        let mut violations = runs.iter().flat_map(|run| oracle.check(run).violations().to_vec());
        let violation = violations
            .find(|violation| violation.invariant().id() == self.id)
            .with_context(|| format!("these runs have no finding with the id {:?}", self.id))?;
        oracle.accept(&violation, &runs)?;
        oracle.save(&self.oracle)?;
        let label = violation.changed_label();
        output.result(&json!({"id": self.id, "changed_label": label}), |text| match label {
            Some((old, new)) => writeln!(text, "“{old}” is now “{new}”."),
            None => writeln!(text, "[{}] {}", Status::Muted, violation.invariant().words()),
        })?;
        Ok(Answer::Yes)
    }
}
