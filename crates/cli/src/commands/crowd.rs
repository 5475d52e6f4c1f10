//! The `crowd` commands: people confirm and fix what a machine asserted.

mod aggregate;
mod apply;
mod grade;
mod invariants;
mod java;
mod measure;
mod next;
mod options;
mod tasks;

use crate::exit::Answer;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Have people review assertions and invariants, and aggregate their votes
    #[command(subcommand, after_help = EXAMPLE)]
    Crowd(Step),
}

const EXAMPLE: &str = "\
Examples:
  reenact crowd tasks src/test/java --sources src/main/java --out review
  (send review/review.html to the workers, and collect the files that it saves)
  reenact crowd grade review/tasks.json answers-*.csv
  reenact crowd apply review/decisions.json --write";

#[derive(clap::Subcommand)]
pub(crate) enum Step {
    Tasks(Box<tasks::Arguments>),
    Grade(Box<grade::Arguments>),
    Apply(Box<apply::Arguments>),
    Measure(Box<measure::Arguments>),
    Aggregate(Box<aggregate::Arguments>),
    Next(Box<next::Arguments>),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let Self::Crowd(step) = self;
        match step {
            Step::Tasks(arguments) => arguments.run(output),
            Step::Grade(arguments) => arguments.run(output),
            Step::Apply(arguments) => arguments.run(output),
            Step::Measure(arguments) => arguments.run(output),
            Step::Aggregate(arguments) => arguments.run(output),
            Step::Next(arguments) => arguments.run(output),
        }
    }
}
