//! The folder that a result is written to.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use reenact_replay::{Outcome, Script};
use reenact_report::Report;
use reenact_ui::Run;

use crate::summary::FORMAT;
use crate::{Error, Summary};

const SCRIPT: &str = "script.json";
const PAGE: &str = "report.html";
const MARKDOWN: &str = "report.md";
pub(crate) const RESULT: &str = "result.json";
const CRASH: &str = "crash.txt";
const RUN: &str = "run";
pub(crate) const OTHER_CRASHES: &str = "other-crashes";
pub(crate) const EARLIER: &str = "earlier";

/// A folder for one result: its script, reports, run, `crash.txt` and `result.json`.
///
/// It is locked while this value lives. An earlier result is moved to `earlier/1`, `earlier/2` and
/// so on, never overwritten.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    replay_flags: Vec<String>,
    _lock: File,
}

impl Folder {
    /// Makes and locks the folder, so that one that cannot be written fails before the search.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, Error> {
        let path = path.into();
        let open = || {
            if path.is_file() {
                return Err(io::Error::other("this is a file, but results need a folder"));
            }
            fs::create_dir_all(&path)?;
            File::options().create(true).append(true).open(path.join(".lock"))
        };
        let lock = open().map_err(|error| in_file(error, &path))?;
        // Some network drives cannot lock, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::Busy(path));
        }
        reenact_files::remove_drafts(&path);
        Ok(Self { path, replay_flags: Vec::new(), _lock: lock })
    }

    /// Adds these words to the `reenact replay` command that reports show.
    #[must_use]
    pub fn with_replay_flags(self, replay_flags: Vec<String>) -> Self {
        Self { replay_flags, ..self }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The words of the command that replays this folder's script.
    pub fn replay_command(&self) -> Vec<String> {
        let script = self.path.join(SCRIPT).display().to_string();
        let script = if script.starts_with('-') { format!("./{script}") } else { script };
        [&["reenact".to_owned(), "replay".to_owned(), script], &self.replay_flags[..]].concat()
    }

    /// Writes the outcome. `result.json` comes last, so a folder that has it is complete.
    pub fn save(&self, outcome: &Outcome) -> Result<Summary, Error> {
        let earlier =
            self.set_aside(&[RESULT, SCRIPT, PAGE, MARKDOWN, CRASH, RUN, OTHER_CRASHES])?;
        let confirmation = outcome.confirmation.as_ref();
        let mut summary = Summary {
            verdict: outcome.conclusion(),
            reason: outcome.miss,
            failure: outcome.failure.clone(),
            title: outcome.crash.title(),
            signature: outcome.crash.signature().to_owned(),
            no_trace: !outcome.had_trace,
            package: outcome.package.clone(),
            app_version: outcome.app_version.clone(),
            device: outcome.device.clone(),
            android_level: outcome.android_level,
            faults: outcome.faults.clone(),
            confirmed_on: confirmation.map(|(device, _)| device.clone()),
            confirmations: confirmation.map(|(_, proof)| proof.tally()),
            cleared_data: outcome.cleared_data,
            search_cost: outcome.search_cost,
            total_cost: outcome.total_cost,
            steps: outcome.steps().to_vec(),
            predicted: outcome.predicted.clone(),
            hints: outcome.hints.clone(),
            scenario: outcome.lead.clone(),
            replays: outcome.replays,
            script: None,
            report: self.path.join(PAGE),
            other_crashes: Vec::new(),
            earlier,
        };
        if let Some(script) = &outcome.script {
            script.save(summary.script.insert(self.path.join(SCRIPT)))?;
        }
        let report = Report::new(outcome).with_command(self.replay_command());
        reenact_files::write(&summary.report, report.to_html())?;
        reenact_files::write(self.path.join(MARKDOWN), report.to_markdown())?;
        if let Some(crash) = outcome.raised() {
            reenact_files::write(self.path.join(CRASH), format!("{crash}\n"))?;
        }
        if let Some(replay) = &outcome.replay {
            replay.run().save(self.path.join(RUN))?;
        }
        for (number, other) in (1..).zip(&outcome.other_crashes) {
            let path = self.path.join(OTHER_CRASHES).join(format!("{number}.json"));
            let script = Script::new(&outcome.package, other.steps().to_vec());
            script
                .with_set_up(outcome.set_up.clone())
                .with_crash(other.crash().clone())
                .save(&path)?;
            summary.other_crashes.push(path);
        }
        FORMAT.save(self.path.join(RESULT), &summary)?;
        Ok(summary)
    }

    /// Writes a run alone, as `run`. Returns where an earlier one was moved, if there was one.
    pub fn save_run(&self, run: &Run) -> Result<Option<PathBuf>, Error> {
        let earlier = self.set_aside(&[RUN])?;
        run.save(self.path.join(RUN))?;
        Ok(earlier)
    }

    /// The result that it holds, if any.
    pub fn summary(&self) -> Result<Option<Summary>, Error> {
        let path = self.path.join(RESULT);
        Ok(path.exists().then(|| FORMAT.load(path)).transpose()?)
    }

    pub(crate) fn subfolder(&self, name: &str) -> Result<Self, Error> {
        Ok(Self::open(self.path.join(name))?.with_replay_flags(self.replay_flags.clone()))
    }

    pub(crate) fn set_aside(&self, names: &[&str]) -> Result<Option<PathBuf>, Error> {
        let exists = |path: PathBuf| path.symlink_metadata().is_ok();
        let present: Vec<_> = names.iter().filter(|name| exists(self.path.join(name))).collect();
        let mut places = (1..).map(|number| self.path.join(EARLIER).join(number.to_string()));
        let Some(place) =
            places.find(|place| !exists(place.clone())).filter(|_| !present.is_empty())
        else {
            return Ok(None);
        };
        fs::create_dir_all(&place).map_err(|error| in_file(error, &place))?;
        for name in present {
            let path = self.path.join(name);
            fs::rename(&path, place.join(name)).map_err(|error| in_file(error, &path))?;
        }
        Ok(Some(place))
    }
}

fn in_file(error: io::Error, path: &Path) -> Error {
    reenact_files::Error::from(error).in_file(path).into()
}
