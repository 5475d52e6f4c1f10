//! The tasks that `crowd tasks` makes from an oracle.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use reenact::crowd::review::Task;
use reenact::oracle::Source;
use reenact::review::TaskMaker;

use crate::commands::oracle;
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
    /// Ask about fixed labels too, such as that a button says “Save”
    #[arg(long, requires = "oracle")]
    labels: bool,
    /// Only the N whose answers are worth most
    #[arg(long, value_name = "N", requires = "oracle")]
    limit: Option<NonZeroUsize>,
}

impl OracleFlags {
    pub(super) fn tasks(&self, output: &Output) -> anyhow::Result<Vec<Task>> {
        let Some(path) = &self.oracle else { return Ok(Vec::new()) };
        let oracle = oracle::load(path)?;
        let states: Vec<_> = oracle.states().collect();
        if let Some(unknown) = self.state.iter().find(|it| !states.contains(&it.as_str())) {
            bail!("the oracle has no state {unknown:?}; it has {}", states.join(", "));
        }
        let mut maker = TaskMaker::new(&oracle)
            .with_states(&self.state)
            .with_labels(self.labels)
            .with_limit(self.limit.map_or(usize::MAX, NonZeroUsize::get));
        let (tasks, why) = if self.violations.is_empty() {
            let why = if self.labels {
                "is left unreviewed"
            } else {
                "is left unreviewed but labels, which --labels asks about"
            };
            (maker.unreviewed(), why)
        } else {
            let judged = oracle.check_all(&Source::find_all(&self.violations)?)?;
            (maker.broken(&judged), "is broken by these runs")
        };
        if tasks.is_empty() {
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
