//! `reenact bench ranking`

use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::eval::ranking::{Measures, Task, roc_plot};
use reenact::profile::Reader;
use reenact::scenario::{CallPath, Paper};
use serde::Serialize;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// Compare the scorers of a scenario library, on the demo app or on windows of real traces
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reenact bench ranking --plot roc.svg\n  reenact bench ranking app.trace --drop 30"
)]
pub(super) struct Ranking {
    /// Method traces [default: the demo app's scenarios and planted crashes]
    traces: Vec<PathBuf>,
    /// Add this many random walks to the demo app's scenarios
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "traces", value_parser = clap::value_parser!(u16).range(..=10_000))]
    walks: u16,
    /// Keep only a trace's calls within this package or class; may repeat
    #[arg(long, value_name = "NAME", requires = "traces")]
    package: Vec<String>,
    /// Drop this percentage of the frames of a trace's stacks
    #[arg(long, value_name = "PERCENT", default_value_t = 20, requires = "traces", value_parser = clap::value_parser!(u8).range(..=100))]
    drop: u8,
    /// The seed that draws a trace's stacks
    #[arg(long, value_name = "N", default_value_t = 0, requires = "traces")]
    seed: u64,
    /// Write an SVG plot of the ROC curves
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Serialize)]
struct Shown {
    name: String,
    scenarios: usize,
    queries: usize,
    scorers: [Measures; 3],
}

impl Ranking {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let of_trace = |path: &PathBuf| {
            let task = self.task(path).with_context(|| input::name(path))?;
            anyhow::Ok(Shown::of(
                path.file_name().unwrap_or_default().to_string_lossy().into(),
                &task,
            ))
        };
        let mut tasks = self.traces.iter().map(of_trace).collect::<Result<Vec<_>, _>>()?;
        if tasks.is_empty() {
            tasks.push(Shown::of("demo".to_owned(), &Task::demo(self.walks.into())?));
        }
        output.result(&serde_json::json!({ "tasks": tasks }), |out| {
            for Shown { name, scenarios, queries, scorers } in &tasks {
                writeln!(out, "{name}: {scenarios} scenarios, {queries} stacks")?;
                writeln!(out, "{:24}    AUC  median replays  mean replays  first try", "")?;
                for Measures { name, auc, median_replays, mean_replays, first_try, .. } in scorers {
                    writeln!(out, "  {name:22}  {auc:.3}  {median_replays:14}  {mean_replays:12.2}  {first_try:9.3}")?;
                }
            }
            Ok(())
        })?;
        if let Some(path) = &self.plot {
            input::keep(&self.traces, path)?;
            reenact::files::write(path, roc_plot(tasks.iter().flat_map(|task| &task.scorers)))?;
        }
        Ok(Answer::Yes)
    }

    fn task(&self, path: &Path) -> anyhow::Result<Task> {
        let reader = self.package.iter().fold(Reader::new(), Reader::with_namespace);
        Ok(Task::from_trace(
            &reader.read(input::open(path)?)?,
            f64::from(self.drop) / 100.0,
            self.seed,
        )?)
    }
}

impl Shown {
    fn of(name: String, task: &Task) -> Self {
        let scorers = [
            task.measure("default", &CallPath::new()),
            task.measure("paper", &Paper::new()),
            task.best_paper(),
        ];
        Self { name, scenarios: task.scenarios().len(), queries: task.queries().len(), scorers }
    }
}
