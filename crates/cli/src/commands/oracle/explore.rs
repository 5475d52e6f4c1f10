//! `oracle train` and `oracle patrol`, which walk through the app themselves.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use reenact::explore::Config;
use reenact::oracle::Learner;
use reenact::patrol::{self, Inspection};
use reenact::replay::{Error, Observer, Session};
use reenact::ui::{Run, Step};
use serde_json::json;

use super::check::{Judged, answer, tally};
use super::{learn, load};
use crate::devices::DeviceFlags;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;

/// Explore a build that works, and learn an oracle from it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle train --apk good.apk --clear-data --out oracle.json --keep runs/good")]
pub(crate) struct Train {
    /// The oracle to write. An earlier one is replaced, and what was muted in it stays muted
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Save the runs in this new folder, to learn from again or to review
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// How many walks from a clean start
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    walks: Walks,
}

/// Explore a new build, and cut the steps to each violation to the fewest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle patrol --apk new.apk --clear-data --oracle oracle.json --out patrol")]
pub(crate) struct Patrol {
    /// From `oracle learn` or `oracle train`
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// A new folder for the page, the scripts and the runs
    #[arg(long, value_name = "DIR", default_value = "reenact-patrol")]
    out: PathBuf,
    /// How many walks from a clean start
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    walks: Walks,
}

#[derive(clap::Args)]
struct Walks {
    /// The most steps in one walk
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..))]
    steps: u16,
    /// One seed gives the same walks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A TOML file with set-up steps, inputs, secrets, and widgets never to touch
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    devices: DeviceFlags,
}

struct Interruptible;

impl Observer for Interruptible {
    fn cancelled(&self) -> bool {
        interrupt::requested()
    }
}

impl Walks {
    /// Gives each run and its name to `take`. The session comes back unless its device was lost.
    fn walk(
        &self,
        runs: u32,
        folder: Option<&Path>,
        output: &Output,
        mut take: impl FnMut(String, Run, &Session),
    ) -> anyhow::Result<Option<Session>> {
        if let Some(folder) = folder.filter(|folder| folder.exists()) {
            let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            ensure!(is_empty, "{} is in the way: give a new folder", folder.display());
        }
        let config = self.config.as_ref().map(Config::load).transpose()?.unwrap_or_default();
        interrupt::catch();
        let mut devices = self.devices.open(None, output)?;
        ensure!(devices.len() == 1, "the oracle explores one device at a time");
        let mut session = config.equip(Session::new(devices.pop().context("no device")?));
        let patrol = patrol::Patrol::new().with_config(config).with_steps(self.steps.into());
        let (mut patrol, mut crashes) = (patrol.with_seed(self.seed), 0);
        for number in (1..=runs).take_while(|_| !interrupt::requested()) {
            let run = match patrol.walk(&mut session, &Interruptible) {
                Err(Error::Device(error)) if number > 1 => {
                    output.error(error);
                    return Ok(None);
                }
                run => run?,
            };
            crashes += usize::from(!session.crashes().is_empty());
            output
                .note(format_args!("Walk {number} of {runs}: {} steps", run.transitions().count()));
            let name = format!("run-{number:03}");
            let path = folder.map(|folder| folder.join(&name));
            path.iter().try_for_each(|path| run.save(path))?;
            take(path.map_or(name, |path| path.display().to_string()), run, &session);
        }
        if crashes > 0 {
            output.warn(format_args!("the app crashed in {crashes} walks, which end before that"));
        }
        Ok(Some(session))
    }
}

impl Train {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (earlier, mut learner) = (learn::earlier(&self.out)?, Learner::new());
        let take = |name: String, run, _: &Session| learner.add(&name, &run);
        let session = self.walks.walk(self.runs, self.keep.as_deref(), output, take)?;
        learn::finish(&learner, earlier.as_ref(), &self.out, output)?;
        Ok(session.map(Session::close).transpose()?.map_or(Answer::DeviceLost, |()| Answer::Yes))
    }
}

impl Patrol {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let oracle = load(&self.oracle)?;
        let mut inspection = Inspection::new(&oracle);
        let take = |name: String, run, session: &Session| inspection.add(&name, &run, session);
        let session = self.walks.walk(self.runs, Some(&self.out), output, take)?;
        let session = session.and_then(|session| minimise(&mut inspection, session, output));
        let scripts = inspection.save(&self.out)?;

        let findings = inspection.findings().iter().zip(&scripts).map(|(found, script)| {
            json!({
                "violation": found.violation(), "steps": found.script().steps(),
                "replays": {"hits": found.hits(), "tries": found.tries()},
                "script": script.display().to_string(),
            })
        });
        let findings: Vec<_> = findings.collect();
        let runs: Vec<_> =
            inspection.runs().map(|(path, judgement)| Judged { path, judgement }).collect();
        let judgements = || runs.iter().map(|run| run.judgement);
        let report = self.out.join("violations.html").display().to_string();
        output.result(&json!({"runs": runs, "findings": findings, "report": report}), |text| {
            for found in inspection.findings() {
                writeln!(text, "{} [{}]", found.violation(), found.violation().invariant().id())?;
                for (number, step) in
                    (1..).zip(found.script().steps().iter().map(Step::description))
                {
                    writeln!(text, "  {number}. {step}")?;
                }
                writeln!(text, "  Seen again in {} of {} replays.", found.hits(), found.tries())?;
            }
            writeln!(text, "{}\nReport: {report}", tally(judgements()))
        })?;
        let closed = session.map(Session::close).transpose()?;
        Ok(closed.map_or(Answer::DeviceLost, |()| answer(judgements())))
    }
}

/// The session comes back unless its device was lost.
fn minimise(
    inspection: &mut Inspection<'_>,
    mut session: Session,
    output: &Output,
) -> Option<Session> {
    if let count @ 1.. = inspection.findings().len() {
        output.note(format_args!("Broken invariants: {count}. Minimising their steps."));
    }
    match inspection.minimise(&mut session, &Interruptible) {
        Ok(()) | Err(Error::Interrupted) => Some(session),
        Err(error) => {
            output.error(error);
            None
        }
    }
}
