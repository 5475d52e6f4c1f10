//! The `touch` commands.

mod compile;
mod gestures;
mod log;

use crate::exit::Answer;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the taps, swipes, pinches and keys in an input event log
    #[command(
        after_help = "Example:\n  reenact gestures touch.log --caps caps.txt --size 1080x2400"
    )]
    Gestures(gestures::Flags),
    /// Turn an input event log into a timed program for a player
    #[command(after_help = "Example:\n  reenact compile touch.log --to reran --warp 500ms")]
    Compile(compile::Flags),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        match self {
            Self::Gestures(flags) => flags.run(output)?,
            Self::Compile(flags) => flags.run(output)?,
        }
        Ok(Answer::Yes)
    }
}
