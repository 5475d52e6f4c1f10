//! `reenact replay`

mod folder;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use reenact::gate::{self, Checked, Gate, Status};
use reenact::replay::{self, Script, Session};
use reenact::{Folder, files};

use crate::devices::DeviceFlags;
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::output::Output;
use crate::progress::Spinner;
use crate::{input, interrupt};

/// Stands in the JUnit file until there is an answer, so that a kill leaves no green one.
const UNFINISHED: &str = "the run did not get to it";

/// Play a script or a folder of them, and say whether each bug is still there
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    reenact replay reenact-out/script.json --apk new.apk --times 3 --expect-fixed\n  \
    reenact replay crashes/ --apk new.apk --device jvm --expect-fixed --junit gate.xml")]
pub(crate) struct Replay {
    /// A script, a Maestro flow, - for standard input, or a folder of scripts or results
    script: PathBuf,
    /// How often to play it [default: once, or for a flaky crash until it comes or is surely gone]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    times: Option<u32>,
    /// Exit 0 only if every step is done and nothing goes wrong, each time
    #[arg(long)]
    expect_fixed: bool,
    /// Write the answers as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The R8 or ProGuard mapping of the installed build
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// The config that names the script's secrets; without it they come from REENACT_SECRET_NAME
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Write the screens and steps to DIR/run, or for a folder to DIR/NAME/run
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    devices: DeviceFlags,
}

impl Replay {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        if self.script.is_dir() {
            return self.play_folder(output);
        }
        let name = input::name(&self.script);
        self.write_junit(
            &[&self.script],
            [(&*name, Status::Fixed, &Checked::not_played(UNFINISHED))],
        )?;
        let script = input::script(&self.script)?;
        let equipment = Equipment::load(self.config.as_deref(), self.mapping.as_deref())?;
        let folder = self.out.as_ref().map(Folder::open).transpose()?;
        ensure!(self.devices.names().len() == 1, "a script is replayed on one device");
        interrupt::catch();
        let mut session = self.open(&[&script], &equipment, output)?.swap_remove(0);
        self.warn_of_weak_proof(&script, &name, output);

        let checked =
            self.gate().check(&script, &mut session, &Spinner::start("Replaying", output));
        session.close().unwrap_or_else(|error| output.warn(error));
        let checked = match checked {
            Err(replay::Error::Interrupted) => {
                output.note("interrupted");
                return Ok(Answer::No);
            }
            checked => checked?,
        };
        if let Some(folder) = folder {
            save_run(&folder, &checked, output)?;
        }
        let expected = self.expected(&script);
        self.write_junit(&[], [(&*name, expected, &checked)])?;
        output.result(&checked, |out| {
            writeln!(out, "{checked}")?;
            if checked.status == Status::Unplayable && checked.crash.is_none() {
                writeln!(out, "That does not show that the bug is fixed.")?;
            }
            if let Some(words) = script.broken().filter(|_| checked.status == Status::Fixed) {
                writeln!(out, "The invariant holds: {words}")?;
            }
            if !checked.cleared_data {
                writeln!(out, "The app was only restarted; its data was kept (see --clear-data).")?;
            }
            Ok(())
        })?;
        Ok(if checked.status == expected { Answer::Yes } else { Answer::No })
    }

    fn gate(&self) -> Gate {
        self.times.map_or(Gate::new(), |times| Gate::new().with_times(times))
    }

    fn expected(&self, script: &Script) -> Status {
        let records_bug = script.crash().is_some() || script.broken().is_some();
        if records_bug && !self.expect_fixed { Status::StillThere } else { Status::Fixed }
    }

    /// Opens the devices as the first script wants them, with the secrets of all.
    fn open(
        &self,
        scripts: &[&Script],
        equipment: &Equipment,
        output: &Output,
    ) -> anyhow::Result<Vec<Session>> {
        let wanted = scripts[0].package();
        let (level, locale) = (scripts[0].android_level(), scripts[0].locale());
        let named = Some(wanted).filter(|it| !it.is_empty());
        let devices = self.devices.open_on(named, level, locale, output)?;
        let package = devices[0].app().package();
        if !package.starts_with(wanted) && !wanted.starts_with(package) {
            output.warn(format_args!("the script is for {wanted}, but the app is {package}"));
        }
        let equip = |device| {
            scripts.iter().copied().fold(equipment.session(device), Session::with_secrets_of)
        };
        Ok(devices.into_iter().map(equip).collect())
    }

    fn warn_of_weak_proof(&self, script: &Script, name: &str, output: &Output) {
        let needed = script.replays_needed();
        if self.expect_fixed && self.times.is_some_and(|times| times < needed) {
            output.warn(format_args!(
                "{name}: the crash is flaky, so it takes {needed} clean replays to show a fix"
            ));
        }
    }

    fn write_junit<'a>(
        &self,
        inputs: &[&Path],
        scripts: impl IntoIterator<Item = (&'a str, Status, &'a Checked)>,
    ) -> anyhow::Result<()> {
        let Some(path) = &self.junit else { return Ok(()) };
        let others = self.config.iter().chain(&self.mapping).chain(self.devices.apks());
        input::keep(inputs.iter().copied().chain(others.map(PathBuf::as_path)), path)?;
        Ok(files::write(path, gate::to_junit(scripts))?)
    }
}

fn save_run(folder: &Folder, checked: &Checked, output: &Output) -> anyhow::Result<()> {
    if let Some(earlier) = folder.save_run(&checked.run)? {
        output.note(format_args!("the earlier run was moved to {}", earlier.display()));
    }
    Ok(())
}
