//! `crowd measure`

use std::io::{self, Write};
use std::path::PathBuf;

use reenact::crowd::Share;
use reenact::crowd::review::{Measures, Resampling};
use serde::Serialize;

use super::options::{MethodName, Review, read_key};
use crate::exit::Answer;
use crate::output::Output;

/// Measure a crowd against known answers, as the CrowdOracles paper does
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reenact crowd measure review/tasks.json answers-*.csv --truth truth.csv"
)]
pub(crate) struct Arguments {
    /// CSV of the right answers (task, label, fix)
    #[arg(long, value_name = "FILE")]
    truth: PathBuf,
    /// How sampled answers become decisions
    #[arg(long, default_value = "threshold")]
    method: MethodName,
    /// How many answers to sample for each question
    #[arg(long, value_name = "N,…", value_delimiter = ',', default_value = "5,10,15,20", value_parser = clap::value_parser!(u32).range(1..))]
    workers: Vec<u32>,
    /// The thresholds to try
    #[arg(long, value_name = "SHARE,…", value_delimiter = ',', default_value = "60,70,80,90")]
    thresholds: Vec<Share>,
    /// How many samples to draw of each size
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    rounds: u32,
    /// One seed gives one result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    review: Review,
}

#[derive(Serialize)]
struct Report<'a> {
    precision: Option<f64>,
    recall: Option<f64>,
    correct: Option<f64>,
    wrong: Option<f64>,
    #[serde(flatten)]
    measures: &'a Measures,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (batch, responses, grading) = self.review.read()?;
        let resampling = Resampling::default()
            .with_workers(self.workers.iter().map(|&size| size as usize))
            .with_thresholds(self.thresholds)
            .with_rounds(self.rounds as usize)
            .with_seed(self.seed);
        let grading = grading.with_method(self.method.with(Share::PAPER));
        let measures = grading.measure(&batch, &responses, &read_key(&self.truth)?, &resampling)?;
        measures.warnings.iter().for_each(|warning| output.warn(warning));
        let tally = measures.tally;
        let report = Report {
            precision: tally.precision(),
            recall: tally.recall(),
            correct: tally.correct(),
            wrong: tally.wrong(),
            measures: &measures,
        };
        output.result(&report, |out| describe(&report, out))?;
        Ok(Answer::Yes)
    }
}

fn describe(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let percent = |rate: Option<f64>| rate.map_or("-".into(), |it| format!("{:.1}%", it * 100.0));
    let Measures { tally, options, fixes, resampled, spent, .. } = report.measures;
    let [precision, recall, correct, wrong] =
        [report.precision, report.recall, report.correct, report.wrong].map(percent);
    writeln!(
        out,
        "TP {}, FP {}, TN {}, FN {}",
        tally.true_positives, tally.false_positives, tally.true_negatives, tally.false_negatives
    )?;
    writeln!(out, "Precision {precision}, recall {recall}, correct {correct}, wrong {wrong}")?;
    for (choice, counts) in options {
        writeln!(
            out,
            "Where {} was right: {} correct, {} wrong",
            choice.name(),
            counts.correct,
            counts.wrong
        )?;
    }
    writeln!(
        out,
        "Fixes: {} as expected, {} equivalent, {} wrong",
        fixes.as_is, fixes.equivalent, fixes.wrong
    )?;
    writeln!(out, "Cost: {spent:.2}\n")?;

    let headings = "workers,     T,correct,inconclusive, wrong,discovered, fixed,maybe fixed,suggested,no fix,wrong fix,   cost";
    writeln!(out, "{}", headings.replace(',', "  "))?;
    for it in resampled {
        let decided = [it.threshold, it.correct, it.inconclusive, it.wrong].map(Some);
        let fixed =
            [it.discovered, it.fixed, it.maybe_fixed, it.suggested, it.no_fix, it.wrong_fix];
        let rates = decided.into_iter().chain(fixed).map(percent);
        let cells =
            [it.workers.to_string()].into_iter().chain(rates).chain([format!("{:.2}", it.cost)]);
        let aligned = cells
            .zip(headings.split(','))
            .map(|(cell, heading)| format!("{cell:>0$}", heading.len()));
        writeln!(out, "{}", aligned.collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}
