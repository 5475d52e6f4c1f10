//! `crowd grade`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::crowd::Share;
use reenact::crowd::review::{Choice, Decision, Decisions, Grades, WorkerGrade};
use reenact::files;
use serde_json::json;

use super::options::{MethodName, Review, StoppingFlags, beside, width};
use crate::exit::Answer;
use crate::output::Output;

/// Decide each question from the workers' answers, and say what is still open
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact crowd grade review/tasks.json answers-*.csv --gold gold.csv --next round2")]
pub(crate) struct Arguments {
    /// How answers become decisions
    #[arg(long, default_value = "pooled")]
    method: MethodName,
    /// The confidence that decides where workers differ, and the share of fixes that must agree
    #[arg(long, value_name = "SHARE", default_value_t = Share::PAPER)]
    threshold: Share,
    /// Where to write the decisions [default: decisions.json beside the tasks]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write all the answers as one CSV file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Write a page, a sheet and a Label Studio project with only the open tasks
    #[arg(long, value_name = "DIR")]
    next: Option<PathBuf>,
    #[command(flatten)]
    review: Review,
    #[command(flatten)]
    stopping: StoppingFlags,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let path = self.out.clone().unwrap_or_else(|| beside(&self.review.tasks, "decisions.json"));
        let stored_tasks = beside(&self.review.tasks, "tasks.json");
        for out in self.export.iter().chain([&path]) {
            crate::input::keep(self.review.inputs().chain([&stored_tasks]), out)?;
        }
        let (batch, responses, grading) = self.review.read()?;
        let grading =
            grading.with_method(self.method.with(self.threshold)).with_threshold(self.threshold);
        let mut grades =
            grading.with_stopping(self.stopping.stopping()?).grade(&batch, &responses)?;
        grades.warnings.iter().for_each(|warning| output.warn(warning));

        let kept = save_over_earlier(&mut grades.decisions, &path)?;
        if kept > 0 {
            output.note(format_args!("Decisions that were edited by hand, and are kept: {kept}."));
        }
        if let Some(export) = &self.export {
            files::write_with(export, |file| responses.write_csv(file))?;
        }
        if let Some(folder) = self.next.as_ref().filter(|_| !grades.open.is_empty()) {
            batch.only(&grades.open)?.hand_out(folder)?;
        }
        let report = json!({
            "decisions": grades.decisions.as_slice(),
            "workers": grades.workers,
            "open": grades.open,
            "cost": grades.cost,
            "file": path.to_string_lossy(),
        });
        output.result(&report, |out| {
            grades.decisions.as_slice().iter().try_for_each(|it| describe(it, out))?;
            list_workers(&grades.workers, out)?;
            summarise(&grades, out)?;
            writeln!(out, "The decisions are in {}.", path.display())
        })?;
        Ok(Answer::Yes)
    }
}

/// Counts the decisions that a person had edited there.
fn save_over_earlier(decisions: &mut Decisions, path: &Path) -> anyhow::Result<usize> {
    let _turn = files::Turn::wait(path);
    let mut kept = 0;
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        let refusal =
            || format!("{} is in the way: mend it, or give another --out", path.display());
        kept = decisions.keep_edits(&Decisions::load(path).with_context(refusal)?);
    }
    decisions.save(path)?;
    Ok(kept)
}

fn describe(decision: &Decision, out: &mut dyn Write) -> io::Result<()> {
    let undecided = if decision.votes.is_empty() { "unanswered" } else { "inconclusive" };
    let choice = decision.choice.map_or(undecided, Choice::name);
    writeln!(out, "{choice:12}  {:.2}  {}", decision.confidence, decision.question)?;
    if decision.choice.is_some_and(Choice::is_wrong) {
        writeln!(out, "    - {}", decision.text.replace('\n', "\n      "))?;
    }
    match &decision.fix {
        Some(fix) => writeln!(out, "    + {fix}"),
        None if decision.choice == Some(Choice::Fine) => Ok(()),
        None => {
            let mut suggestions = decision.suggestions.iter().take(3);
            suggestions.try_for_each(|it| writeln!(out, "    ? {} (votes: {})", it.fix, it.votes))
        }
    }
}

fn list_workers(workers: &[WorkerGrade], out: &mut dyn Write) -> io::Result<()> {
    let width = width("worker", workers.iter().map(|it| it.worker.as_str()));
    writeln!(out, "\n{:width$}  answers  points   gold  accuracy", "worker")?;
    for it in workers {
        let points = it.points.map_or("-".into(), |points| format!("{points:.0}"));
        let gold = format!("{}/{}", it.gold_right, it.gold_answers);
        let without = if it.admitted { "-" } else { "left out" };
        let accuracy = it.accuracy.map_or(without.into(), |accuracy| format!("{accuracy:.2}"));
        writeln!(
            out,
            "{:width$}  {:7}  {points:>6}  {gold:>5}  {accuracy:>8}",
            it.worker, it.answers
        )?;
    }
    writeln!(out)
}

fn summarise(Grades { open, cost, .. }: &Grades, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "Cost so far: {:.2}. ", cost.spent)?;
    if open.is_empty() {
        return writeln!(out, "No task needs another answer.");
    }
    let (count, least, most) = (open.len(), cost.further_at_least, cost.further_at_most);
    writeln!(out, "Tasks that need another answer: {count}, for {least:.2} to {most:.2} more.")
}
