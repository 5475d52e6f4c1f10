//! The `oracle` commands.

mod check;
mod explore;
mod learn;
mod review;
mod tables;

use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::oracle::{Oracle, Source};

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  reenact oracle learn runs/good --out oracle.json
  reenact oracle check runs/new --oracle oracle.json --html violations.html
  reenact oracle train --device sim:demo --out oracle.json
  reenact oracle patrol --device sim:demo --oracle oracle.json";

const ORACLE_LIMIT: u64 = 256 << 20;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn what always holds on an app's screens, and flag the runs that break it
    #[command(subcommand, after_help = EXAMPLES)]
    Oracle(Subcommand),
}

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    Learn(learn::Learn),
    Check(check::Check),
    Show(review::Show),
    Mute(review::Mute),
    Revise(learn::Revise),
    Train(Box<explore::Train>),
    Patrol(Box<explore::Patrol>),
    Export(tables::Export),
    Mine(tables::Mine),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let Self::Oracle(command) = self;
        match command {
            Subcommand::Learn(command) => command.run(output),
            Subcommand::Check(command) => command.run(output),
            Subcommand::Show(command) => command.run(output),
            Subcommand::Mute(command) => command.run(output),
            Subcommand::Revise(command) => command.run(output),
            Subcommand::Train(command) => command.run(output),
            Subcommand::Patrol(command) => command.run(output),
            Subcommand::Export(command) => command.run(output),
            Subcommand::Mine(command) => command.run(output),
        }
    }
}

/// Each run once: given twice, it would count twice as evidence.
fn sources(paths: &[PathBuf]) -> anyhow::Result<Vec<Source>> {
    let mut found = Vec::new();
    for path in paths {
        found.extend(Source::find(path)?);
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|run| {
        seen.insert(Path::new(run.name()).canonicalize().unwrap_or(run.name().into()))
    });
    Ok(found)
}

fn load(path: &Path) -> anyhow::Result<Oracle> {
    Oracle::from_json(&input::read(path, ORACLE_LIMIT)?).with_context(|| input::name(path))
}
