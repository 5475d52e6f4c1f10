//! `reenact scenario add`

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use reenact::getevent::Display;
use reenact::scenario::{Mismatch, Scenario};

use super::LibraryFlag;
use super::capture::{AppFlags, WordFlags, keep};
use crate::commands::touch::{Input, read_input, size};
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A script, a folder with a script.json, or a getevent log that begins on the app's first screen
    source: PathBuf,
    #[command(flatten)]
    words: WordFlags,
    #[command(flatten)]
    library: LibraryFlag,
    /// For a log: the touchscreen's axis ranges, from `getevent -p`
    #[arg(long, value_name = "FILE")]
    caps: Option<PathBuf>,
    /// For a log: the display's size (`wm size`), where the axes do not count pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Display>,
    #[command(flatten)]
    app: AppFlags,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let source = if self.source.is_dir() {
            self.source.join("script.json")
        } else {
            self.source.clone()
        };
        let (description, equipment) = (self.words.description()?, self.app.equipment()?);
        let mut library = self.library.open(output)?;
        let advise = |command: &str, mismatch: Mismatch| {
            let source = source.display();
            anyhow!(
                "{mismatch}\nWatch it with `reenact {command} {source}`, then mend the description or record again."
            )
        };
        interrupt::catch();
        let (scenario, device) = match read_input(&source, self.caps.as_deref(), output)? {
            Input::Script(script) => {
                ensure!(
                    !script.package().is_empty(),
                    "{}: a scenario needs the flow's `appId`",
                    source.display()
                );
                let worded = description
                    .into_iter()
                    .try_fold(Scenario::new(*script), Scenario::with_description);
                let scenario = worded.map_err(|mismatch| advise("replay", mismatch))?;
                let package = scenario.script().package().to_owned();
                (scenario, self.app.devices.open(Some(&package), output)?.swap_remove(0))
            }
            Input::Log(recording) => {
                let device = self.app.devices.open(None, output)?.swap_remove(0);
                let lifted = Scenario::from_recording(
                    device.app().package(),
                    &recording,
                    self.size,
                    description,
                );
                (lifted.map_err(|mismatch| advise("play", mismatch))?, device)
            }
        };
        keep(self.words.entitle(scenario), equipment.session(device), &mut library, output)?;
        Ok(Answer::Yes)
    }
}
