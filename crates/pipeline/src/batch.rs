//! Many crashes of one app, in one go.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use reenact_crash::{Bucket, Crash, Triage};
use reenact_files::Format;
use reenact_replay::{Miss, Observer};
use reenact_report::{Index, IndexEntry};
use serde::{Deserialize, Serialize};

use crate::fit::same_app;
use crate::{BugReport, Error, Folder, Pipeline, Summary};

const PAGE: &str = "index.html";
const JUNIT: &str = "junit.xml";
/// So many of a bucket's reports are read for steps and breadcrumbs.
const MOST_READ: usize = 20;
const CONDITIONS: &str = "conditions.json";
const CONDITIONS_FORMAT: Format = Format::new("conditions", 1, 1 << 20);

/// Crashes to reproduce one after another, each into a folder named by its bucket's signature.
///
/// Every search watches for all of them: a crash that is met on the way to another needs no search
/// of its own. After a kill, the same batch on the same folder goes on where it stopped.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    entries: Vec<Entry>,
    passed_over: Vec<(String, String)>,
    conditions: Conditions,
}

#[derive(Clone, Debug)]
struct Entry {
    crash: Crash,
    folder: String,
    files: Vec<PathBuf>,
}

impl Entry {
    fn fullest_report(&self) -> BugReport {
        let read = |file| BugReport::read(File::open(file).ok()?).ok();
        let told = |report: &BugReport| {
            report.ways.first().map_or(0, Vec::len) + report.context.trail.len()
        };
        self.files.iter().take(MOST_READ).filter_map(read).max_by_key(told).unwrap_or_default()
    }
}

/// What a result was got with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Conditions {
    build: String,
    settings: String,
}

impl Batch {
    /// A batch with no crash yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One crash for each bucket. The files that could not be read are named on the index page.
    pub fn of(triage: &Triage) -> Self {
        let mut batch = Self::new();
        for unreadable in triage.unreadable() {
            batch.pass_over(
                unreadable.file().display().to_string(),
                unreadable.reason().to_string(),
            );
        }
        triage.buckets().iter().for_each(|bucket| batch.add(bucket));
        batch
    }

    /// The first crash of the app that most reports name. It tells which app to open.
    pub fn typical_crash(&self) -> Option<&Crash> {
        let mut reports: BTreeMap<&str, usize> = BTreeMap::new();
        for entry in &self.entries {
            if let Some(package) = entry.crash.package() {
                *reports.entry(package).or_default() += entry.files.len();
            }
        }
        let commonest = reports.into_iter().max_by_key(|(_, count)| *count).map(|(app, _)| app);
        self.entries.iter().map(|entry| &entry.crash).find(|crash| crash.package() == commonest)
    }

    /// Adds the crash that stands for a bucket. The report of it that tells most guides its search.
    pub fn add(&mut self, bucket: &Bucket) {
        let (crash, folder) = (bucket.crash().clone(), bucket.signature().to_owned());
        self.entries.push(Entry { crash, folder, files: bucket.files().to_vec() });
    }

    /// Names a file on the index page that could not be used.
    pub fn pass_over(&mut self, file: impl Into<String>, reason: impl Into<String>) {
        self.passed_over.push((file.into(), reason.into()));
    }

    /// Sets two texts that decide what an earlier run's results are worth. With another `build`
    /// none is kept. With other `settings` the misses are tried again.
    pub fn set_conditions(&mut self, build: impl Into<String>, settings: impl Into<String>) {
        self.conditions = Conditions { build: build.into(), settings: settings.into() };
    }

    /// Takes out the crashes that name another app than `package`, and returns them.
    pub fn keep_app(&mut self, package: &str) -> Vec<Crash> {
        let foreign =
            |entry: &mut Entry| entry.crash.package().is_some_and(|p| !same_app(p, package));
        let taken: Vec<Crash> =
            self.entries.extract_if(.., foreign).map(|entry| entry.crash).collect();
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
        pipeline: &mut Pipeline,
        folder: &Folder,
        observer: &dyn Observer,
        mut done: impl FnMut(&Summary, bool),
    ) -> Result<Vec<Summary>, Error> {
        let mut results: Vec<Option<Summary>> = Vec::new();
        for entry in &self.entries {
            let kept = self.kept_result(&folder.subfolder(&entry.folder)?)?;
            results.push(kept.inspect(|summary| done(summary, true)));
        }
        folder.set_aside(&[PAGE, JUNIT])?;
        self.write_index(&results, folder)?;
        // A second round is for the misses that a later search ran into.
        'rounds: for second_round in [false, true] {
            for (number, entry) in self.entries.iter().enumerate() {
                let due = results[number].as_ref().is_none_or(|summary| {
                    let missed = matches!(summary.reason, Some(Miss::Budget | Miss::Exhausted));
                    second_round && missed && pipeline.reproducer().has_met(&entry.crash)
                });
                if !due {
                    continue;
                }
                pipeline.set_crash(entry.crash.clone());
                pipeline.set_report(entry.fullest_report());
                let own = folder.subfolder(&entry.folder)?;
                let summary = own.save(&pipeline.run(observer)?)?;
                CONDITIONS_FORMAT.save(own.path().join(CONDITIONS), &self.conditions)?;
                done(&summary, false);
                let stop = is_cut_short(&summary);
                results[number] = Some(summary);
                self.write_index(&results, folder)?;
                if stop {
                    break 'rounds;
                }
            }
        }
        Ok(results.into_iter().flatten().collect())
    }

    fn kept_result(&self, folder: &Folder) -> Result<Option<Summary>, Error> {
        let path = folder.path().join(CONDITIONS);
        let Some(summary) = folder.summary()?.filter(|_| path.exists()) else { return Ok(None) };
        let (then, now): (Conditions, _) = (CONDITIONS_FORMAT.load(path)?, &self.conditions);
        let holds =
            then.build == now.build && (summary.reason.is_none() || then.settings == now.settings);
        Ok((holds && !is_cut_short(&summary)).then_some(summary))
    }

    fn write_index(&self, results: &[Option<Summary>], folder: &Folder) -> Result<(), Error> {
        let rows = self.entries.iter().zip(results).map(|(entry, summary)| {
            let mut row = IndexEntry::new(entry.crash.title(), &entry.folder);
            row.reports = entry.files.len();
            if let Some(summary) = summary {
                row.result = Some((summary.verdict, summary.reason));
                row.steps =
                    summary.steps.iter().map(|step| step.description().to_owned()).collect();
            }
            row
        });
        let mut index = Index::new(rows.collect());
        for (file, why) in &self.passed_over {
            index = index.with_passed_over(file, why);
        }
        reenact_files::write(folder.path().join(PAGE), index.to_html())?;
        Ok(reenact_files::write(folder.path().join(JUNIT), index.to_junit())?)
    }
}

fn is_cut_short(summary: &Summary) -> bool {
    matches!(summary.reason, Some(Miss::Interrupted | Miss::DeviceLost))
}
