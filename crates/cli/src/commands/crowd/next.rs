//! `crowd next`

use reenact::crowd::review::Price;
use reenact::crowd::{Answers, Stopping};
use serde_json::json;

use super::options::{StoppingFlags, Votes, width};
use crate::exit::Answer;
use crate::output::Output;

/// Say which tasks need another answer, and what that will cost
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact crowd next answers.csv --confidence 90% --price 0.08")]
pub(crate) struct Arguments {
    /// The pay for one answer
    #[arg(long, value_name = "AMOUNT", default_value_t = 0.1)]
    price: f64,
    /// Instead, show how many of these answers the rule would have bought, in file order
    #[arg(long)]
    replay: bool,
    #[command(flatten)]
    votes: Votes,
    #[command(flatten)]
    stopping: StoppingFlags,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (stopping, price) = (self.stopping.stopping()?, Price::new(0.0, self.price)?);
        let answers = self.votes.read(output)?;
        if self.replay {
            self.replay(&answers, stopping, price, output)?;
        } else {
            self.plan(&answers, stopping, price, output)?;
        }
        Ok(Answer::Yes)
    }

    fn plan(
        &self,
        answers: &Answers,
        stopping: Stopping,
        price: Price,
        output: &Output,
    ) -> anyhow::Result<()> {
        let consensus = answers.aggregate(self.votes.method()?);
        let open: Vec<_> = stopping.open(&consensus).collect();
        let (least, most) = stopping.remaining(&consensus).into_inner();
        let [spent, at_least, at_most] = [answers.len(), least, most].map(|count| price.of(count));
        let tasks = open.iter().map(|it| {
            json!({"task": it.task, "label": it.label, "confidence": it.confidence, "answers": it.answers})
        });
        let report = json!({
            "open": tasks.collect::<Vec<_>>(),
            "cost": {"spent": spent, "further_at_least": at_least, "further_at_most": at_most},
            "accuracy": self.votes.scorer()?(&consensus)?,
        });
        Ok(output.result(&report, |out| {
            if open.is_empty() {
                return writeln!(out, "No task needs another answer.");
            }
            let width = width("task", open.iter().map(|it| it.task));
            writeln!(out, "{:width$}  answers  confidence", "task")?;
            for it in &open {
                writeln!(out, "{:width$}  {:7}  {:10.3}", it.task, it.answers, it.confidence)?;
            }
            writeln!(out, "\nOpen tasks: {} of {}.", open.len(), consensus.estimates().len())?;
            writeln!(out, "Finishing takes {least} to {most} answers, and costs {at_least:.2} to {at_most:.2}.")
        })?)
    }

    fn replay(
        &self,
        answers: &Answers,
        stopping: Stopping,
        price: Price,
        output: &Output,
    ) -> anyhow::Result<()> {
        let (method, score) = (self.votes.method()?, self.votes.scorer()?);
        let taken = stopping.replay(answers, method);
        let (early, full) = (score(&taken.aggregate(method))?, score(&answers.aggregate(method))?);
        let (used, all) = (taken.len(), answers.len());
        let saved = price.of(all - used);
        let report = json!({"answers": all, "used": used, "saved": saved, "accuracy": early, "full_accuracy": full});
        Ok(output.result(&report, |out| {
            let percent = 100.0 * used as f64 / all as f64;
            writeln!(
                out,
                "The rule takes {used} of {all} answers ({percent:.1}%), and saves {saved:.2}."
            )?;
            early.zip(full).iter().try_for_each(|(early, full)| {
                writeln!(out, "Accuracy: {early:.4} with those, {full:.4} with all.")
            })
        })?)
    }
}
