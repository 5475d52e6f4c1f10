//! `reenact replay`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use reenact::Folder;
use reenact::crash::Crash;
use reenact::device::Capability;
use reenact::replay::{self, Tally, Verdict};
use serde::Serialize;

use crate::devices::DeviceFlags;
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::output::Output;
use crate::progress::Spinner;
use crate::{input, interrupt};

/// Play a script, and say whether its crash still happens
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  reenact replay reenact-out/script.json --apk new.apk --times 3 --expect-fixed"
)]
pub(crate) struct Replay {
    /// The script, or - for standard input
    script: PathBuf,
    /// How often to play it [default: once, or for a flaky crash until it comes or is surely gone]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    times: Option<u32>,
    /// Exit 0 only if every step is done and nothing crashes, each time
    #[arg(long)]
    expect_fixed: bool,
    /// The R8 or ProGuard mapping of the installed build
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// The config that names the script's secrets; without it they come from REENACT_SECRET_NAME
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Write the screens and steps to DIR/run
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    devices: DeviceFlags,
}

#[derive(Serialize)]
struct Shown<'a> {
    verdict: Verdict,
    replays: Tally,
    verdicts: Vec<Verdict>,
    cleared_data: bool,
    crash: Option<&'a Crash>,
    failed_step: Option<FailedStep<'a>>,
}

#[derive(Serialize)]
struct FailedStep<'a> {
    number: usize,
    description: &'a str,
    reason: &'a str,
}

impl Replay {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let script = input::script(&self.script)?;
        let equipment = Equipment::load(self.config.as_deref(), self.mapping.as_deref())?;
        let folder = self.out.as_ref().map(Folder::open).transpose()?;
        ensure!(self.devices.names().len() == 1, "a script is replayed on one device");
        interrupt::catch();
        let device = self
            .devices
            .open_on(
                Some(script.package()).filter(|it| !it.is_empty()),
                script.android_level(),
                script.locale(),
                output,
            )?
            .swap_remove(0);
        let package = device.app().package();
        if !package.starts_with(script.package()) && !script.package().starts_with(package) {
            output.warn(format_args!(
                "the script is for {}, but the app is {package}",
                script.package()
            ));
        }
        let mut session = equipment.session(device).with_secrets_of(&script);
        let cleared_data = session.device().supports(Capability::ClearData);

        let spinner = Spinner::start("Replaying", output);
        let mut verdicts = Vec::new();
        let mut telling: Option<replay::Replay> = None;
        let times = self.times.unwrap_or(script.replays_needed());
        if self.expect_fixed && times < script.replays_needed() {
            let needed = script.replays_needed();
            spinner.note(format_args!(
                "warning: the crash is flaky, so it takes {needed} clean replays to show a fix"
            ));
        }
        for time in 1..=times {
            if self.times.is_none() && verdicts.last().is_some_and(|last| *last != Verdict::NoCrash)
            {
                break;
            }
            spinner.show(|| format!("Replaying, {time} of {times}"));
            let replay = match session.replay(&script, &spinner) {
                Err(replay::Error::Interrupted) => {
                    spinner.note("interrupted");
                    return Ok(Answer::No);
                }
                played => played?,
            };
            verdicts.push(replay.verdict());
            telling = telling.filter(|known| known.verdict() <= replay.verdict()).or(Some(replay));
        }
        drop(spinner);
        if let Err(error) = session.close() {
            output.warn(error);
        }
        let replay = telling.context("the script was not played")?;
        if let Some(earlier) =
            folder.map(|folder| folder.save_run(replay.run())).transpose()?.flatten()
        {
            output.note(format_args!("the earlier run was moved to {}", earlier.display()));
        }

        let hits = verdicts.iter().filter(|verdict| **verdict == Verdict::SameCrash).count() as u32;
        let failed_step = replay.failure().map(|(index, reason)| {
            let description =
                script.steps().get(index).map_or("Launch the app", |step| step.description());
            FailedStep { number: index + 1, description, reason }
        });
        let (verdict, replays) = (replay.verdict(), Tally { hits, tries: verdicts.len() as u32 });
        let shown =
            Shown { verdict, replays, verdicts, cleared_data, crash: replay.crash(), failed_step };
        output.result(&shown, |out| shown.describe(out))?;
        let expects_crash = script.crash().is_some() && !self.expect_fixed;
        let expected = if expects_crash { Verdict::SameCrash } else { Verdict::NoCrash };
        Ok(if verdict == expected { Answer::Yes } else { Answer::No })
    }
}

impl Shown<'_> {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let count = self.verdicts.iter().filter(|verdict| **verdict == self.verdict).count();
        let times = format!("{count} of {} replays", self.replays.tries);
        match (self.crash, &self.failed_step) {
            (Some(crash), _) if self.verdict == Verdict::SameCrash => {
                writeln!(out, "Same crash in {times}: {}", crash.title())?;
            }
            (Some(crash), _) => writeln!(out, "Another crash in {times}: {}", crash.title())?,
            (_, Some(FailedStep { number, description, reason })) => {
                writeln!(out, "Step {number} ({description}) failed in {times}: {reason}.")?;
                writeln!(out, "That does not show that the crash is fixed.")?;
            }
            _ => writeln!(out, "No crash: every step was done in {times}.")?,
        }
        if !self.cleared_data {
            writeln!(out, "The app was only restarted; its data was kept (see --clear-data).")?;
        }
        Ok(())
    }
}
