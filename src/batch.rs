//! Many crashes of one app, in one go.

use reenact_crash::Crash;
use reenact_explore::Reproducer;
use reenact_replay::{Miss, Observer, Session};
use reenact_report::{Index, IndexEntry};

use crate::fit::same_app;
use crate::{Error, Folder, Summary};

const PAGE: &str = "index.html";
const JUNIT: &str = "junit.xml";

/// Crashes to reproduce one after another, each into a folder named by its signature.
///
/// Every search watches for all of them: a crash that is met on the way to another needs no search
/// of its own. After a kill, the same batch on the same folder goes on where it stopped.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    crashes: Vec<(Crash, usize)>,
    passed_over: Vec<(String, String)>,
}

impl Batch {
    /// A batch with no crash yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a crash, which stands for this many reports.
    pub fn add(&mut self, crash: Crash, reports: usize) {
        self.crashes.push((crash, reports));
    }

    /// Names a file on the index page that could not be used.
    pub fn pass_over(&mut self, file: impl Into<String>, reason: impl Into<String>) {
        self.passed_over.push((file.into(), reason.into()));
    }

    /// Takes out the crashes that name another app than `package`, and returns them.
    pub fn keep_app(&mut self, package: &str) -> Vec<Crash> {
        let foreign = |(crash, _): &mut (Crash, usize)| {
            crash.package().is_some_and(|p| !same_app(p, package))
        };
        let taken: Vec<Crash> =
            self.crashes.extract_if(.., foreign).map(|(crash, _)| crash).collect();
        for crash in &taken {
            self.pass_over(
                crash.title(),
                format!("it is from {}", crash.package().unwrap_or_default()),
            );
        }
        taken
    }

    /// Reproduces each crash that `folder` has no finished result for, and keeps `index.html` and
    /// `junit.xml` up to date. `done` hears of each result, and whether it is an earlier one.
    ///
    /// It stops early when interrupted or when the last device is lost.
    pub fn run(
        &self,
        reproducer: &mut Reproducer,
        sessions: &mut [Session],
        folder: &Folder,
        observer: &dyn Observer,
        mut done: impl FnMut(&Summary, bool),
    ) -> Result<Vec<Summary>, Error> {
        let is_cut_short = |summary: &Summary| {
            matches!(summary.reason, Some(Miss::Interrupted | Miss::DeviceLost))
        };
        let mut results: Vec<Option<Summary>> = Vec::new();
        for (crash, _) in &self.crashes {
            let finished =
                folder.subfolder(&folder_name(crash))?.summary()?.filter(|s| !is_cut_short(s));
            results.push(finished.inspect(|summary| done(summary, true)));
        }
        folder.set_aside(&[PAGE, JUNIT])?;
        self.write_index(&results, folder)?;
        // A second round is for the misses that a later search ran into.
        for second_round in [false, true] {
            for (number, (crash, _)) in self.crashes.iter().enumerate() {
                let missed = |summary: &Summary| {
                    matches!(summary.reason, Some(Miss::Budget | Miss::Exhausted))
                };
                let due = match &results[number] {
                    None => true,
                    Some(summary) => second_round && missed(summary) && reproducer.has_met(crash),
                };
                if !due {
                    continue;
                }
                reproducer.set_crash(crash.clone());
                let summary = folder
                    .subfolder(&folder_name(crash))?
                    .save(&reproducer.run(sessions, observer)?)?;
                done(&summary, false);
                let stop = is_cut_short(&summary);
                results[number] = Some(summary);
                self.write_index(&results, folder)?;
                if stop {
                    return Ok(results.into_iter().flatten().collect());
                }
            }
        }
        Ok(results.into_iter().flatten().collect())
    }

    fn write_index(&self, results: &[Option<Summary>], folder: &Folder) -> Result<(), Error> {
        let entries = self.crashes.iter().zip(results).map(|((crash, reports), summary)| {
            let mut entry = IndexEntry::new(crash.title(), folder_name(crash));
            entry.reports = *reports;
            if let Some(summary) = summary {
                entry.result = Some((summary.verdict, summary.reason));
                entry.steps =
                    summary.steps.iter().map(|step| step.description().to_owned()).collect();
            }
            entry
        });
        let index = Index::new(entries.collect());
        let index =
            self.passed_over.iter().fold(index, |index, (file, why)| index.passing_over(file, why));
        reenact_files::write(folder.path().join(PAGE), index.to_html())?;
        Ok(reenact_files::write(folder.path().join(JUNIT), index.to_junit())?)
    }
}

fn folder_name(crash: &Crash) -> String {
    crash.signature().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}
