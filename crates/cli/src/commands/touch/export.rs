//! `reenact export`.

use std::path::PathBuf;

use reenact::replay::Script;
use reenact::replay::export::Format;

use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The script, or - for standard input
    script: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    to: Tool,
    /// The activity that starts the app, for Monkey, where the script does not give it
    #[arg(long, value_name = "CLASS")]
    launcher: Option<String>,
    /// Write this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    Maestro,
    Monkey,
    Uiautomator,
    Appium,
    Shell,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let script = input::script(&self.script)?;
        let script = self.launcher.into_iter().fold(script, Script::with_launcher);
        let format = match self.to {
            Tool::Maestro => Format::Maestro,
            Tool::Monkey => Format::Monkey,
            Tool::Uiautomator => Format::UiAutomator,
            Tool::Appium => Format::Appium,
            Tool::Shell => Format::Shell,
        };
        let text = format.export(&script)?;
        if format == Format::Monkey && script.launcher().is_none() {
            output.warn("the Monkey script does not start the app; --launcher names its activity");
        }
        super::deliver(text.as_bytes(), self.out.as_deref(), &self.script, output)
    }
}
