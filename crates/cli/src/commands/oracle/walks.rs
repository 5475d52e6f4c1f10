//! The walks through an app that `oracle train` and `oracle patrol` make.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use reenact::Folder;
use reenact::explore::Config;
use reenact::patrol::Patrol;
use reenact::replay::{Error, Observer, Session};
use reenact::ui::Run;

use crate::devices::DeviceFlags;
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;

#[derive(clap::Args)]
pub(super) struct WalkFlags {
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

pub(super) struct Walks {
    patrol: Patrol,
    pub(super) session: Session,
    folder: Option<Folder>,
}

/// Why the work ended before it was done.
pub(super) struct CutShort {
    pub(super) why: String,
    pub(super) answer: Answer,
}

pub(super) struct Interruptible;

impl Observer for Interruptible {
    fn cancelled(&self) -> bool {
        interrupt::requested()
    }
}

impl WalkFlags {
    /// The runs go to `folder`, which must be new.
    pub(super) fn open(&self, folder: Option<&Path>, output: &Output) -> anyhow::Result<Walks> {
        let config = self.config.as_ref().map(Config::load).transpose()?.unwrap_or_default();
        let folder = folder.map(claim).transpose()?;
        interrupt::catch();
        let mut devices = self.devices.open(None, output)?;
        ensure!(devices.len() == 1, "the oracle explores one device at a time");
        let session = config.equip(Session::new(devices.remove(0)));
        let patrol = Patrol::new().with_config(config).with_steps(self.steps.into());
        Ok(Walks { patrol: patrol.with_seed(self.seed), session, folder })
    }
}

fn claim(path: &Path) -> anyhow::Result<Folder> {
    let check = || {
        let is_empty = |mut files: std::fs::ReadDir| {
            files.all(|file| file.is_ok_and(|file| file.file_name() == ".lock"))
        };
        let is_new = !path.exists() || path.read_dir().is_ok_and(is_empty);
        ensure!(is_new, "{} is in the way: give a new folder", path.display());
        Ok(())
    };
    // The first check leaves no lock in someone's folder. Another run may end before the second.
    check()?;
    let folder = Folder::open(path)?;
    check().map(|()| folder)
}

impl Walks {
    /// Gives each run and its name to `take`.
    pub(super) fn walk(
        &mut self,
        runs: u32,
        output: &Output,
        mut take: impl FnMut(String, Run, &Session),
    ) -> anyhow::Result<Option<CutShort>> {
        for number in 1..=runs {
            let run = match self.patrol.walk(&mut self.session, &Interruptible) {
                Err(error @ Error::Device(_)) if number > 1 => {
                    return Ok(Some(CutShort::by(&error, &format!("in walk {number} of {runs}"))));
                }
                run => run?,
            };
            let steps = run.transitions().count();
            let end = if self.session.crashes().is_empty() { "" } else { ", and a crash" };
            output.note(format_args!("Walk {number} of {runs}: {steps} steps{end}"));
            let name = format!("run-{number:03}");
            let path = self.folder.as_ref().map(|folder| folder.path().join(&name));
            path.iter().try_for_each(|path| run.save(path))?;
            take(path.map_or(name, |path| path.display().to_string()), run, &self.session);
            if interrupt::requested() {
                let when = format!("in walk {number} of {runs}");
                return Ok(Some(CutShort::by(&Error::Interrupted, &when)));
            }
        }
        Ok(None)
    }

    /// Puts the device back, and gives the answer of the whole command.
    pub(super) fn finish(
        self,
        cut_short: Option<CutShort>,
        answer: Answer,
        output: &Output,
    ) -> anyhow::Result<Answer> {
        let closed = self.session.close();
        let Some(CutShort { why, answer }) = cut_short else { return Ok(closed.map(|()| answer)?) };
        output.error(why);
        closed.unwrap_or_else(|error| output.warn(error));
        Ok(answer)
    }
}

impl CutShort {
    pub(super) fn by(error: &Error, when: &str) -> Self {
        match error {
            Error::Interrupted => Self { why: format!("interrupted {when}"), answer: Answer::No },
            _ => Self { why: format!("stopped {when}: {error}"), answer: Answer::DeviceLost },
        }
    }
}
