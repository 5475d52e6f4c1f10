//! The `oracle` commands.

mod check;
mod learn;
mod patrol;
mod review;
mod tables;
mod train;
mod walks;

use std::path::Path;

use anyhow::Context;
use reenact::oracle::Oracle;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  reenact oracle learn runs/good --out oracle.json
  reenact oracle check runs/new --oracle oracle.json --html violations.html
  reenact oracle train --device sim:demo --out oracle.json
  reenact oracle patrol --device sim:demo --oracle oracle.json";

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
    Accept(review::Accept),
    Revise(learn::Revise),
    Train(Box<train::Train>),
    Patrol(Box<patrol::Patrol>),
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
            Subcommand::Accept(command) => command.run(output),
            Subcommand::Revise(command) => command.run(output),
            Subcommand::Train(command) => command.run(output),
            Subcommand::Patrol(command) => command.run(output),
            Subcommand::Export(command) => command.run(output),
            Subcommand::Mine(command) => command.run(output),
        }
    }
}

pub(super) fn load(path: &Path) -> anyhow::Result<Oracle> {
    Oracle::parse(input::read(path, Oracle::MAX_BYTES)?).with_context(|| input::name(path))
}
