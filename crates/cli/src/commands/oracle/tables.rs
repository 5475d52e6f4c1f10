//! `oracle export` and `oracle mine`: tables in Daikon's format.

use std::path::PathBuf;

use anyhow::Context;
use reenact::oracle::engine::{Law, Miner};
use reenact::oracle::{Learner, Source, daikon};
use serde_json::json;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// Write the variables of runs as files that Daikon reads
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle export runs/good --out app
  java -cp daikon.jar daikon.Daikon app.decls app.dtrace")]
pub(crate) struct Export {
    /// Runs, folders of runs, or DroidBot recordings
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// Writes NAME.decls and NAME.dtrace
    #[arg(long, value_name = "NAME")]
    out: String,
}

impl Export {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let mut learner = Learner::new();
        learner.add_all(&Source::find_all(&self.runs)?)?;
        let tables = learner.tables()?;
        let (decls, dtrace) = (format!("{}.decls", self.out), format!("{}.dtrace", self.out));
        reenact::files::write(&decls, daikon::declarations(&tables))?;
        reenact::files::write(&dtrace, daikon::trace(&tables))?;
        let points = tables.len();
        output.result(&json!({"points": points, "decls": decls, "dtrace": dtrace}), |text| {
            writeln!(text, "Wrote {points} program points to {decls} and {dtrace}.")
        })?;
        Ok(Answer::Yes)
    }
}

/// Find the invariants of the scalar variables in a Daikon trace
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact oracle mine app.decls app.dtrace")]
pub(crate) struct Mine {
    /// .decls and .dtrace files, the declarations first, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also seek invariants that hold only under a condition
    #[arg(long)]
    conditions: bool,
}

impl Mine {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let mut reader = daikon::Reader::new();
        for file in &self.files {
            reader.read(input::open(file)?).with_context(|| input::name(file))?;
        }
        let (tables, miner) = (reader.finish()?, Miner::new().with_conditions(self.conditions));
        let mined: Vec<_> = tables.iter().map(|(name, table)| (name, miner.mine(table))).collect();
        let points = mined.iter().map(|(name, laws)| {
            json!({"name": name, "invariants": laws.iter().map(Law::to_string).collect::<Vec<_>>()})
        });
        output.result(&json!({"points": points.collect::<Vec<_>>()}), |text| {
            mined.iter().try_for_each(|(name, laws)| {
                writeln!(text, "{name}")?;
                laws.iter().try_for_each(|law| writeln!(text, "  {law}"))
            })
        })?;
        Ok(Answer::Yes)
    }
}
