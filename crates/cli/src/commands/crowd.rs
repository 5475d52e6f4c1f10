//! The `crowd` commands.

use crate::exit::Answer;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _output: &Output) -> anyhow::Result<Answer> {
        match self {}
    }
}
