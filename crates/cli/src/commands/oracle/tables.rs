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

/// Find the invariants in a Daikon trace
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle mine app.decls app.dtrace
  reenact oracle mine app.dtrace.gz --notation daikon")]
pub(crate) struct Mine {
    /// .decls and .dtrace files, plain or gzipped, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Also seek invariants that hold only under a condition
    #[arg(long)]
    conditions: bool,
    /// State only what chance would not give, and not all that held
    #[arg(long)]
    cautious: bool,
    /// How to write the invariants
    #[arg(long, value_enum, default_value = "words")]
    notation: Notation,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Notation {
    /// As sentences
    Words,
    /// As Daikon prints them, without the kinds that it lacks
    Daikon,
}

impl Mine {
    pub(super) fn run(mut self, output: &Output) -> anyhow::Result<Answer> {
        let mut reader = daikon::Reader::new();
        let declares = |file: &PathBuf| {
            file.file_name().is_some_and(|name| name.to_string_lossy().contains(".decls"))
        };
        self.files.sort_by_key(|file| !declares(file));
        for file in &self.files {
            reader.read(input::open(file)?).with_context(|| input::name(file))?;
        }
        let miner = Miner::new().with_conditions(self.conditions).exhaustive(!self.cautious);
        let mined = reader.tables()?.map(|(name, table)| (name, miner.mine(&table)));
        let points: Vec<(String, Vec<String>)> = match self.notation {
            Notation::Words => mined
                .map(|(name, laws)| (name, laws.iter().map(Law::to_string).collect()))
                .collect(),
            Notation::Daikon => daikon::listing(mined),
        };
        let named = points.iter().map(|(name, laws)| json!({"name": name, "invariants": laws}));
        let (rule, indent) = match self.notation {
            Notation::Words => (String::new(), "  "),
            Notation::Daikon => ("=".repeat(75) + "\n", ""),
        };
        output.result(&json!({"points": named.collect::<Vec<_>>()}), |text| {
            points.iter().try_for_each(|(name, laws)| {
                writeln!(text, "{rule}{name}")?;
                laws.iter().try_for_each(|law| writeln!(text, "{indent}{law}"))
            })
        })?;
        Ok(Answer::Yes)
    }
}
