//! Many reports, sorted into one bucket for each bug.

mod files;
mod split;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::split::{MOST_CANDIDATES, Sorter};
use crate::identity::Marks;
use crate::{Crash, Error, Exception, Mapping, identity};

/// How many files are read at once. Only a few crashes of each bug outlive their batch.
const BATCH: usize = 512;

/// Reports grouped by bug. Each file counts once, under its first crash.
///
/// ```
/// let reports = tempfile::tempdir()?;
/// for line in [7, 9] {
///     let trace = format!("java.lang.Error\n\tat org.example.Bill.split(Bill.java:{line})");
///     std::fs::write(reports.path().join(format!("{line}.txt")), trace)?;
/// }
/// let triage = reenact_crash::Triage::load(&[reports.path()], None);
/// let [bucket] = triage.buckets() else { panic!("a moved line is no new bug") };
/// assert_eq!((bucket.files().len(), bucket.crash().title()), (2, "Error in Bill.split".into()));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Triage {
    buckets: Vec<Bucket>,
    unreadable: Vec<Unreadable>,
    with_more: Vec<PathBuf>,
}

/// The reports of one bug.
#[derive(Clone, Debug)]
pub struct Bucket {
    crash: Crash,
    files: Vec<PathBuf>,
    versions: BTreeSet<String>,
}

/// A file that gave no crash.
#[derive(Debug)]
pub struct Unreadable {
    file: PathBuf,
    reason: Error,
}

impl Triage {
    /// Reads files, and folders to any depth, in parallel. The result does not depend on the
    /// number of threads.
    ///
    /// The mapping is applied to the reports that it fits. Inside a folder,
    /// names that start with a dot, links to folders and reenact's own output folders are passed
    /// over.
    pub fn load(paths: &[impl AsRef<Path>], mapping: Option<&Mapping>) -> Self {
        Self::load_with(paths, mapping, |path| crate::read(File::open(path)?))
    }

    /// Like [`load`](Self::load), with a reader of your own for each file.
    pub fn load_with(
        paths: &[impl AsRef<Path>],
        mapping: Option<&Mapping>,
        read: impl Fn(&Path) -> Result<Vec<Crash>, Error> + Sync,
    ) -> Self {
        let restore = |crash: Crash| match mapping {
            Some(mapping) if mapping.fits(&crash) => mapping.retrace(&crash),
            _ => crash,
        };
        let read = |file: &PathBuf| first_crash(read(file)?.into_iter().map(restore));
        let mut triage = Self::default();
        let files = files::list(paths, &mut triage.unreadable);
        let mut sorter = Sorter::default();
        for batch in files.chunks(BATCH) {
            let reports: Vec<_> = batch.par_iter().map(read).collect();
            for (file, report) in batch.iter().cloned().zip(reports) {
                match report {
                    Ok((crash, marks, has_more)) => {
                        triage.with_more.extend(has_more.then(|| file.clone()));
                        let bug = sorter.bug_of(&crash, marks, |bug| &triage.buckets[bug].crash);
                        triage.add(file, crash, bug);
                    }
                    Err(reason) => triage.unreadable.push(Unreadable { file, reason }),
                }
            }
        }
        triage.join_cut_off();
        split::name_apart(triage.buckets.iter_mut().map(|bucket| &mut bucket.crash));
        triage.buckets.sort_by(|a, b| {
            b.files.len().cmp(&a.files.len()).then_with(|| a.signature().cmp(b.signature()))
        });
        triage
    }

    /// One for each bug, largest first.
    pub fn buckets(&self) -> &[Bucket] {
        &self.buckets
    }

    /// The files that gave no crash.
    pub fn unreadable(&self) -> &[Unreadable] {
        &self.unreadable
    }

    /// The files that also hold a fatal crash of another bug than their first.
    pub fn files_with_more(&self) -> &[PathBuf] {
        &self.with_more
    }

    fn add(&mut self, file: PathBuf, crash: Crash, bug: usize) {
        let versions = crash.app_version.iter().cloned();
        let Some(bucket) = self.buckets.get_mut(bug) else {
            return self.buckets.push(Bucket {
                versions: versions.collect(),
                crash,
                files: vec![file],
            });
        };
        bucket.files.push(file);
        bucket.versions.extend(versions);
        let worth = |crash: &Crash| {
            let has_message = crash.exceptions.last().is_some_and(|root| root.message.is_some());
            (!crash.cut_off, !identity::is_partial(crash), has_message, crash.package.is_some())
        };
        if worth(&crash) > worth(&bucket.crash) {
            bucket.crash = crash;
        }
    }

    /// A cut can take away what the signature is made of. Such reports join the one bug that they
    /// match, and stay apart where they match several.
    fn join_cut_off(&mut self) {
        fn start(link: &Exception) -> (&str, Option<&str>) {
            (crate::names::simple(&link.class), link.frames.first().map(|frame| frame.method()))
        }
        let is_cut = |bucket: &Bucket| bucket.crash.cut_off || identity::is_partial(&bucket.crash);
        let length = |bucket: &Bucket| bucket.crash.path().len();
        let mut by_start: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, bucket) in self.buckets.iter().enumerate() {
            let starts: HashSet<_> = bucket.crash.exceptions.iter().map(start).collect();
            starts.into_iter().for_each(|start| by_start.entry(start).or_default().push(index));
        }
        let mut order: Vec<usize> =
            (0..self.buckets.len()).filter(|index| is_cut(&self.buckets[*index])).collect();
        order.sort_by_cached_key(|index| std::cmp::Reverse(length(&self.buckets[*index])));
        let mut homes: HashMap<usize, usize> = HashMap::new();
        for index in order {
            let cut = &self.buckets[index];
            let candidates =
                cut.crash.exceptions.last().and_then(|last| by_start.get(&start(last)));
            let Some(candidates) =
                candidates.filter(|candidates| candidates.len() <= MOST_CANDIDATES)
            else {
                continue;
            };
            let matches = |other: &&usize| {
                // Buckets of one signature have been told apart already.
                self.buckets[**other].signature() != cut.signature()
                    && length(&self.buckets[**other]) > length(cut)
                    && self.buckets[**other].crash.is_same(&cut.crash)
            };
            let found: BTreeSet<usize> = candidates
                .iter()
                .filter(matches)
                .map(|other| *homes.get(other).unwrap_or(other))
                .collect();
            if let (Some(home), 1) = (found.first(), found.len()) {
                homes.insert(index, *home);
            }
        }
        for (index, home) in homes {
            let cut = &mut self.buckets[index];
            let (files, versions) =
                (std::mem::take(&mut cut.files), std::mem::take(&mut cut.versions));
            self.buckets[home].files.extend(files);
            self.buckets[home].versions.extend(versions);
        }
        self.buckets.retain(|bucket| !bucket.files.is_empty());
        self.buckets
            .iter_mut()
            .for_each(|bucket| bucket.files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str())));
    }
}

/// The first crash, its marks, and whether a fatal one of another bug follows.
fn first_crash(mut crashes: impl Iterator<Item = Crash>) -> Result<(Crash, Marks, bool), Error> {
    let first = crashes.next().ok_or(Error::NoTrace)?;
    let has_more = crashes
        .any(|other| other.fatal && (other.signature != first.signature || !other.is_same(&first)));
    let marks = identity::marks(&first);
    Ok((first, marks, has_more))
}

impl Bucket {
    /// The bug's name, which no other bucket has, and which is safe as a file name.
    ///
    /// Where several bugs share a [`Crash::signature`], each has a suffix from what tells it apart.
    pub fn signature(&self) -> &str {
        self.crash.signature()
    }

    /// The most complete of its reports. Its signature is the bucket's, with any suffix.
    pub fn crash(&self) -> &Crash {
        &self.crash
    }

    /// Its reports, in order of name.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The versions of the app that its reports name.
    pub fn app_versions(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().map(String::as_str)
    }
}

impl Unreadable {
    /// The file, or a folder that could not be listed.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// What was wrong with it.
    pub fn reason(&self) -> &Error {
        &self.reason
    }
}
