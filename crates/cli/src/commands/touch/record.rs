//! `reenact record`.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use reenact::device::Device;
use reenact::replay::record::{Listener, Recorded, record};
use reenact::ui::Step;
use serde::Serialize;

use crate::devices::DeviceFlags;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Write script.json and run here, or into a numbered folder below it if it holds them
    #[arg(long, value_name = "DIR", default_value = "recording")]
    out: PathBuf,
    /// Stop after this long, as in `90s`; Ctrl-C and a crash stop it too
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    devices: DeviceFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    script: String,
    run: String,
    steps: &'a [Step],
    crash: Option<String>,
    doubts: &'a [String],
}

struct Terminal<'a> {
    output: &'a Output,
    timeout: Option<Duration>,
    /// When the person was first told to begin.
    began: Cell<Option<Instant>>,
    opened: Instant,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        super::phone_serial(&self.devices)?;
        let options = self.devices.options(None).with_keyboard(true).with_animations(true);
        anyhow::ensure!(options.names_an_app(), "name the app to record with --package or --apk");
        // Before the person has done their part, not after.
        let _lock = reenact::Folder::open(&self.out)?;
        interrupt::catch();
        let mut device = self.devices.open_with(&options, output)?.remove(0);
        let recorded = record_on(&mut device, self.timeout, output)?;
        let folder = recorded.save(&self.out).context("the recording could not be saved")?;
        device.close().unwrap_or_else(|error| output.warn(error));

        recorded.doubts().iter().for_each(|doubt| output.warn(doubt));
        let [script, run] =
            ["script.json", "run"].map(|name| folder.join(name).display().to_string());
        let (steps, crash) =
            (recorded.script().steps(), recorded.script().crash().map(|it| it.title()));
        let report = Report { script, run, steps, crash, doubts: recorded.doubts() };
        output.result(&report, |out| {
            for (number, step) in (1..).zip(steps) {
                writeln!(out, "{number:3}. {}", step.description())?;
            }
            if let Some(title) = &report.crash {
                writeln!(out, "The app crashed: {title}")?;
            }
            writeln!(out, "Script: {}", report.script)
        })?;
        Ok(match recorded.cut_short() {
            None => Answer::Yes,
            Some(error) => {
                output.error(format_args!("the recording was cut short: {error}"));
                if matches!(error, reenact::replay::Error::Device(_)) {
                    Answer::DeviceLost
                } else {
                    Answer::No
                }
            }
        })
    }
}

/// Records until Ctrl-C, a crash or the timeout, and tells the person when to act.
pub(crate) fn record_on(
    device: &mut dyn Device,
    timeout: Option<Duration>,
    output: &Output,
) -> anyhow::Result<Recorded> {
    let terminal = Terminal { output, timeout, began: Cell::new(None), opened: Instant::now() };
    Ok(record(device, &terminal)?)
}

impl Listener for Terminal<'_> {
    fn is_done(&self) -> bool {
        let elapsed = self.began.get().unwrap_or(self.opened).elapsed();
        interrupt::requested() || self.timeout.is_some_and(|timeout| elapsed >= timeout)
    }

    fn ready(&self, steps: &[Step]) {
        if self.began.get().is_none() {
            self.began.set(Some(Instant::now()));
            self.output.note("Use the app, and wait for “ready” after a touch that changes the screen. Ctrl-C ends.");
        }
        match steps.last() {
            Some(step) => self.output.note(format_args!(
                "ready, after {}. {}",
                steps.len(),
                step.description()
            )),
            None => self.output.note("ready"),
        }
    }
}
