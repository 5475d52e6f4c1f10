//! `crowd tasks`

use std::path::PathBuf;

use anyhow::{Context, bail};
use reenact::crowd::review::{Batch, Qualification, Task};
use reenact::crowd::{Share, junit};
use serde_json::json;

use super::invariants::OracleFlags;
use super::java;
use super::options::{PriceFlags, read_batch, read_key};
use crate::exit::Answer;
use crate::output::Output;

/// Make review tasks from JUnit tests or an oracle: a page, a sheet and a Label Studio project
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact crowd tasks src/test/java --sources src/main/java --qualify --out review
  reenact crowd tasks --oracle oracle.json --violations runs/new --out review")]
#[command(group(clap::ArgGroup::new("qualification").args(["qualify", "quiz"])))]
pub(crate) struct Arguments {
    /// Java files with JUnit 4 or 5 tests, or folders of them
    #[arg(required_unless_present = "oracle")]
    tests: Vec<PathBuf>,
    /// The code under test, for its Javadoc; may be repeated
    #[arg(long, value_name = "PATH")]
    sources: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "review")]
    out: PathBuf,
    /// Replace other tasks in that folder, though answers to them can then not be graded
    #[arg(long)]
    force: bool,
    /// Start with the built-in qualification test, which is about JUnit
    #[arg(long)]
    qualify: bool,
    /// Start with a qualification test of your own: the tasks.json of its questions
    #[arg(long, value_name = "TASKS", requires = "quiz_key")]
    quiz: Option<PathBuf>,
    /// Its right answers, as CSV (task, label, fix), such as the file that its page saves
    #[arg(long, value_name = "FILE", requires = "quiz")]
    quiz_key: Option<PathBuf>,
    /// The share of the points that passes [default: 60%]
    #[arg(long, value_name = "SHARE", requires = "qualification")]
    pass: Option<Share>,
    #[command(flatten)]
    price: PriceFlags,
    #[command(flatten)]
    invariants: OracleFlags,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let price = self.price.price()?;
        let mut tasks = if self.tests.is_empty() { Vec::new() } else { self.java_tasks(output)? };
        tasks.extend(self.invariants.tasks(output)?);
        let mut batch = Batch::new(tasks)?;
        if let Some(mut test) = self.qualification()? {
            if let Some(points) = self.pass {
                test = test.with_pass_mark(points);
            }
            batch = batch.with_qualification(test)?;
        }
        let stored = self.out.join("tasks.json");
        if !self.force && stored.exists() && read_batch(&stored).ok().as_ref() != Some(&batch) {
            bail!("{} holds other tasks; choose another --out, or pass --force", stored.display());
        }
        batch.hand_out(&self.out)?;
        batch.save(&stored)?;

        let ids =
            |task: &Task| task.questions().iter().map(|it| it.id().to_owned()).collect::<Vec<_>>();
        let questions: Vec<_> = batch.tasks().iter().flat_map(ids).collect();
        let (tasks, cost) = (batch.tasks().len(), price.of_tasks(batch.tasks()));
        let report = json!({"tasks": tasks, "questions": questions, "cost_per_worker": cost, "folder": self.out.to_string_lossy()});
        output.result(&report, |out| {
            writeln!(
                out,
                "Tasks: {tasks}. Questions: {}. Cost for each worker: {cost:.2}.",
                questions.len()
            )?;
            writeln!(out, "In {}:", self.out.display())?;
            writeln!(out, "  review.html              the page to send to workers")?;
            writeln!(out, "  sheet.csv                the same, for a spreadsheet")?;
            writeln!(out, "  label-studio.xml, .json  a labelling config and its tasks")?;
            writeln!(out, "  tasks.json               keep it for `reenact crowd grade`")
        })?;
        Ok(Answer::Yes)
    }

    fn java_tasks(&self, output: &Output) -> anyhow::Result<Vec<Task>> {
        let (sources, mut tasks) = (java::sources(&self.sources, output)?, Vec::new());
        java::for_each_file(&self.tests, output, |file| {
            file.warnings().iter().for_each(|warning| output.warn(warning));
            tasks.extend(file.tasks(&sources));
        })?;
        if tasks.is_empty() {
            bail!("found no JUnit 4 or 5 test with an assertion");
        } else if self.sources.is_empty() {
            output.warn("without --sources, workers have no Javadoc to judge by");
        }
        Ok(tasks)
    }

    fn qualification(&self) -> anyhow::Result<Option<Qualification>> {
        let Some((quiz, key)) = self.quiz.as_ref().zip(self.quiz_key.as_ref()) else {
            return Ok(self.qualify.then(junit::qualification).transpose()?);
        };
        let test = Qualification::new(read_batch(quiz)?.tasks().to_vec(), read_key(key)?);
        Ok(Some(test.with_context(|| key.display().to_string())?))
    }
}
