//! The tasks that `crowd tasks` makes from an oracle.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, bail};
use reenact::crowd::review::{MAX_FILE, Task};
use reenact::oracle::{Invariant, Oracle, Source, Status};
use reenact::review::TaskMaker;

use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Tasks from an oracle")]
pub(super) struct OracleFlags {
    /// Ask about this oracle's invariants that nobody has reviewed yet
    #[arg(long, value_name = "FILE")]
    oracle: Option<PathBuf>,
    /// Ask instead about those that these runs break
    #[arg(long, value_name = "RUNS", num_args = 1.., requires = "oracle")]
    violations: Vec<PathBuf>,
    /// Only those of this state; may be repeated
    #[arg(long, value_name = "NAME", requires = "oracle")]
    state: Vec<String>,
}

impl OracleFlags {
    pub(super) fn tasks(&self, output: &Output) -> anyhow::Result<Vec<Task>> {
        let Some(path) = &self.oracle else { return Ok(Vec::new()) };
        let oracle =
            Oracle::from_json(&input::read(path, MAX_FILE)?).with_context(|| input::name(path))?;
        let states: Vec<_> = oracle.states().collect();
        if let Some(unknown) = self.state.iter().find(|it| !states.contains(&it.as_str())) {
            bail!("the oracle has no state {unknown:?}; it has {}", states.join(", "));
        }
        let is_wanted = |it: &Invariant| {
            self.state.is_empty() || self.state.iter().any(|state| state == it.state())
        };

        let (mut maker, mut tasks, mut seen) =
            (TaskMaker::new(&oracle), Vec::new(), HashSet::new());
        for runs in &self.violations {
            for judgement in oracle.check_all(&Source::find(runs)?)? {
                let broken = judgement.violations().iter().filter(|it| is_wanted(it.invariant()));
                let first = broken.filter(|it| seen.insert(it.invariant().id().to_owned()));
                tasks.extend(first.map(|violation| maker.violation(violation)));
            }
        }
        if self.violations.is_empty() {
            let open = oracle
                .invariants()
                .iter()
                .filter(|it| it.status() == Status::Learned && is_wanted(it));
            tasks.extend(open.map(|invariant| maker.invariant(invariant)));
        }
        if tasks.is_empty() {
            let why = if self.violations.is_empty() {
                "is left unreviewed"
            } else {
                "is broken by these runs"
            };
            bail!("there is nothing to review: no invariant {why}");
        }
        if let Some(run) = maker.missing_runs().next() {
            output.warn(format_args!(
                "cannot read the training run {run}, so some tasks lack their screens; \
                 run this in the folder where the oracle was learned"
            ));
        }
        Ok(tasks)
    }
}
