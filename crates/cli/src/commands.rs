//! One module for each group of commands.

mod crash;
mod crowd;
mod doctor;
mod oracle;
mod profile;
mod touch;

use crate::exit::Answer;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Crash(crash::Command),
    #[command(flatten)]
    Crowd(crowd::Command),
    #[command(flatten)]
    Doctor(doctor::Command),
    #[command(flatten)]
    Oracle(oracle::Command),
    #[command(flatten)]
    Profile(profile::Command),
    #[command(flatten)]
    Touch(touch::Command),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        match self {
            Self::Crash(command) => command.run(output),
            Self::Crowd(command) => command.run(output),
            Self::Doctor(command) => command.run(output),
            Self::Oracle(command) => command.run(output),
            Self::Profile(command) => command.run(output),
            Self::Touch(command) => command.run(output),
        }
    }
}
