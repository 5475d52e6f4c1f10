//! `reenact scenario record`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use reenact::device::{self, Capability, Device, Options};
use reenact::replay::record::Recorded;
use reenact::scenario::{Library, Scenario};

use super::LibraryFlag;
use super::capture::{AppFlags, WordFlags, keep};
use crate::commands::touch::{phone_serial, record_on};
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;
use crate::progress::Spinner;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    words: WordFlags,
    #[command(flatten)]
    library: LibraryFlag,
    /// Stop after this long, as in `90s`; Ctrl-C and a crash stop it too
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Where a recording is kept that did not join the library
    #[arg(long, value_name = "DIR", default_value = "recording")]
    out: PathBuf,
    #[command(flatten)]
    app: AppFlags,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        phone_serial(&self.app.devices)?;
        let mut options = self.app.devices.options(None);
        ensure!(options.names_an_app(), "name the app to record with --package or --apk");
        // Before the person has done their part, not after.
        self.words.description()?;
        let (equipment, mut library) = (self.app.equipment()?, self.library.open(output)?);
        interrupt::catch();
        loop {
            let live = options.clone().with_keyboard(true).with_animations(true);
            let mut device = self.open(&live, output)?;
            options = options.with_data_cleared(device.supports(Capability::ClearData));
            match device.restart_traced().and_then(|_| device.take_trace(&mut io::sink())) {
                Err(device::Error::Refused(why)) => return Err(anyhow!(why)),
                traced => traced?,
            }
            let recorded = record_on(&mut device, self.timeout, output)?;
            interrupt::forget();
            device.close().unwrap_or_else(|error| output.warn(error));
            recorded.doubts().iter().for_each(|doubt| output.warn(doubt));
            match self.join(&recorded, &options, &equipment, &mut library, output) {
                Ok(Joined::Yes) => return Ok(Answer::Yes),
                Ok(Joined::RecordAgain) => {}
                Err(error) => {
                    let folder = recorded.save(&self.out).with_context(|| {
                        format!("{error:#}\nThe recording could not be saved either")
                    })?;
                    let folder = folder.display();
                    output.note(format_args!(
                        "The recording is in {folder}. `reenact replay {folder}/script.json` shows it, \
                         and `reenact scenario add {folder}` tries again."
                    ));
                    return Err(error);
                }
            }
        }
    }

    fn open(&self, options: &Options, output: &Output) -> anyhow::Result<Box<dyn Device>> {
        Ok(self.app.devices.open_with(options, output)?.remove(0))
    }

    fn join(
        &self,
        recorded: &Recorded,
        options: &Options,
        equipment: &Equipment,
        library: &mut Library,
        output: &Output,
    ) -> anyhow::Result<Joined> {
        if let Some(error) = recorded.cut_short() {
            return Err(device::Error::Unavailable(format!(
                "the recording was cut short: {error}"
            ))
            .into());
        }
        let (script, plain) = (recorded.script(), Scenario::new(recorded.script().clone()));
        ensure!(!script.steps().is_empty(), "nothing was recorded");
        // The person has done the set-up, if there is one, by hand.
        let session =
            || anyhow::Ok(equipment.session(self.open(options, output)?).with_set_up(Vec::new()));
        let scenario = loop {
            let Some(description) = self.words.description()? else { break plain };
            let mismatch = match plain.clone().with_description(description) {
                Ok(scenario) => break scenario,
                Err(mismatch) if !io::stdin().is_terminal() => return Err(mismatch.into()),
                Err(mismatch) => mismatch,
            };
            output.note(&mismatch);
            match ask() {
                Some('p') => {
                    let mut session = session()?.with_secrets_of(script);
                    session.replay(script, &Spinner::start("Replaying", output))?;
                    session.close()?;
                }
                Some('r') => return Ok(Joined::RecordAgain),
                Some('k') => break plain,
                Some('q') | None => return Err(mismatch.into()),
                Some(_) => {}
            }
        };
        keep(self.words.entitle(scenario), session()?, library, output)?;
        Ok(Joined::Yes)
    }
}

enum Joined {
    Yes,
    RecordAgain,
}

/// The answer's first letter, or `None` if there will be no answer.
fn ask() -> Option<char> {
    let question = "[p]lay it back, [r]ecord again, [c]heck the description again, \
        [k]eep it with sentences written from the steps, or [q]uit? ";
    write!(io::stderr(), "{question}").ok()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).ok().filter(|&read| read > 0 && !interrupt::requested())?;
    Some(answer.trim().chars().next().unwrap_or('c').to_ascii_lowercase())
}
