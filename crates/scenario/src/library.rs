//! Scenarios in a folder.
//!
//! Each is a folder of `scenarios/`. It is written in `.cache/` and moved into place whole, so no
//! lock is needed and a kill leaves nothing half there. `.cache/` also has the index, and keeps
//! itself out of git.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use rayon::prelude::*;
use reenact_profile::Method;
use rustc_hash::FxHashMap;

use crate::index::{Digest, Index};
use crate::{Candidate, Entry, Error, Scenario, Scorer, Stack};

const SCENARIOS: &str = "scenarios";
const CACHE: &str = ".cache";
/// The version is in the name, so that two releases can share a library.
const INDEX: &str = "index-1";
const DRAFT: &str = "draft-";
/// A draft this old was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);
/// How many scenarios are read at once when the index is rebuilt.
const BATCH: usize = 256;

/// A folder of [`Scenario`]s, which several processes may use at once.
#[derive(Debug)]
pub struct Library {
    folder: PathBuf,
    index: Index,
    damaged: Vec<Damage>,
}

/// A scenario that cannot be read. It is left as it is, and the others are used without it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Damage {
    /// The name of its folder.
    pub name: String,
    /// What is wrong.
    pub error: Error,
}

/// What [`Library::rank`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// The best first. Of two with one score, the one whose name sorts first.
    pub candidates: Vec<Candidate>,
    /// How many scenarios had to be read.
    pub read: usize,
    /// Those of them that could not be.
    pub damaged: Vec<Damage>,
}

impl Library {
    /// Opens the library in this folder, which need not exist yet.
    ///
    /// Only the scenarios that have changed since the index was written are read.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed. A scenario that cannot be read is [damaged](Self::damaged).
    pub fn open(folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let folder = folder.into();
        let index = Index::load(&folder.join(CACHE).join(INDEX));
        let mut library = Self { folder, index, damaged: Vec::new() };
        if library.update_index()? && library.make_cache().is_ok() {
            // A library on a read-only disk works without its cache.
            let _ = library.index.save(&library.folder.join(CACHE).join(INDEX));
        }
        Ok(library)
    }

    /// Its scenarios, by name.
    pub fn entries(&self) -> &[Entry] {
        &self.index.entries
    }

    /// The scenarios that could not be read when it was opened.
    pub fn damaged(&self) -> &[Damage] {
        &self.damaged
    }

    /// The damaged scenarios that have lost only their profile, which a capture gives back.
    pub fn mendable(&self) -> impl Iterator<Item = &str> {
        let names = self.damaged.iter().map(|damage| damage.name.as_str());
        names.filter(|name| self.load_untraced(name).is_ok())
    }

    /// The scenarios to [capture](Scenario::capture) again on this version of an app: those that
    /// are untraced, were traced on another version, or are [mendable](Self::mendable).
    pub fn stale(&self, package: &str, version: Option<&str>) -> Vec<String> {
        let own = self.entries().iter().filter(|entry| entry.package() == package);
        let outdated = own.filter(|entry| entry.methods() == 0 || entry.app_version() != version);
        outdated.map(Entry::name).chain(self.mendable()).map(str::to_owned).collect()
    }

    /// The methods that any scenario of this app runs, in no order.
    pub fn methods(&self, package: &str) -> impl Iterator<Item = &Method> {
        let mut is_run = vec![false; self.index.methods.len()];
        for entry in self.entries().iter().filter(|entry| entry.package() == package) {
            entry.methods.iter().for_each(|&(place, _)| is_run[place as usize] = true);
        }
        self.index
            .methods
            .iter()
            .zip(is_run)
            .filter_map(|(method, is_run)| is_run.then_some(method))
    }

    /// The folder of the scenario of this name.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(SCENARIOS).join(name)
    }

    /// Reads a scenario.
    pub fn load(&self, name: &str) -> Result<Scenario, Error> {
        Scenario::load(&self.existing(name)?)
    }

    /// Reads a scenario without its profile, which may be damaged, to [capture](Scenario::capture)
    /// it again.
    pub fn load_untraced(&self, name: &str) -> Result<Scenario, Error> {
        Scenario::load_untraced(&self.existing(name)?)
    }

    /// Stores a scenario, and returns its name.
    ///
    /// One that was added with the same title, words and steps is updated, but keeps its description,
    /// which may have been edited since.
    pub fn add(&mut self, scenario: &Scenario) -> Result<String, Error> {
        let name = scenario.folder_name();
        self.store(&name, scenario, true)?;
        Ok(name)
    }

    /// Stores a scenario over the one that it was [loaded](Self::load) from, as after it has been
    /// [captured](Scenario::capture) on a new build.
    pub fn replace(&mut self, name: &str, scenario: &Scenario) -> Result<(), Error> {
        self.existing(name)?;
        self.store(name, scenario, false)
    }

    /// The `top` scenarios that fit a stack best.
    ///
    /// It reads only those whose [bound](Scorer::bound) could put them among the best.
    pub fn rank(&self, stack: &Stack, scorer: &dyn Scorer, top: usize) -> Ranking {
        let (mut read, mut damaged) = (0, Vec::new());
        let candidates = self.index.rank(stack, scorer, top, |_, entry| {
            read += 1;
            let loaded = Scenario::load(&self.path(&entry.name));
            let damage = |error| damaged.push(Damage { name: entry.name.clone(), error });
            loaded.map_err(damage).ok()
        });
        let candidate = |(at, scenario, evidence): (usize, _, _)| Candidate {
            name: self.entries()[at].name.clone(),
            scenario,
            evidence,
        };
        Ranking { candidates: candidates.into_iter().map(candidate).collect(), read, damaged }
    }

    fn store(&mut self, name: &str, scenario: &Scenario, keeps_words: bool) -> Result<(), Error> {
        let (draft, target) = (self.make_draft()?, self.path(name));
        let moved = scenario.save(&draft).and_then(|()| {
            let scenarios = self.folder.join(SCENARIOS);
            fs::create_dir_all(&scenarios).map_err(|error| in_file(error, &scenarios))?;
            match fs::rename(&draft, &target) {
                Err(_) if target.is_dir() => update(&draft, &target, keeps_words),
                moved => moved.map_err(|error| in_file(error, &target)),
            }
        });
        if draft.exists() {
            let _ = fs::remove_dir_all(&draft);
        }
        moved.map(|()| self.note(name, scenario))
    }

    fn existing(&self, name: &str) -> Result<PathBuf, Error> {
        let is_plain = Path::new(name).file_name().is_some_and(|last| last == name);
        let path = Some(self.path(name)).filter(|path| is_plain && path.is_dir());
        path.ok_or_else(|| Error::Unknown(name.to_owned()))
    }

    /// The stamp is left unknown, since another process may be writing the same scenario.
    fn note(&mut self, name: &str, scenario: &Scenario) {
        let entry = self.index.adopt(Digest::of(scenario, name.to_owned(), 0));
        let entries = &mut self.index.entries;
        match entries.binary_search_by(|known| known.name.as_str().cmp(name)) {
            Ok(place) => entries[place] = entry,
            Err(place) => entries.insert(place, entry),
        }
        self.damaged.retain(|damage| damage.name != name);
    }

    /// Says whether anything had changed.
    fn update_index(&mut self) -> Result<bool, Error> {
        let names = self.names()?;
        let stamps: Vec<_> = names.par_iter().map(|name| stamp(&self.path(name))).collect();
        let cached = std::mem::take(&mut self.index.entries);
        let count = cached.len();
        let mut cached: FxHashMap<_, _> =
            cached.into_iter().map(|it| (it.name.clone(), it)).collect();
        let mut changed = Vec::new();
        for (name, stamp) in names.into_iter().zip(stamps) {
            match cached.remove(&name).filter(|entry| entry.stamp == stamp) {
                Some(entry) => self.index.entries.push(entry),
                None => changed.push((name, stamp)),
            }
        }
        let kept = self.index.entries.len();
        for batch in changed.chunks(BATCH) {
            let digests =
                batch.par_iter().map(|(name, stamp)| match Scenario::load(&self.path(name)) {
                    Ok(scenario) => Ok(Digest::of(&scenario, name.clone(), *stamp)),
                    Err(error) => Err(Box::new(Damage { name: name.clone(), error })),
                });
            for digest in digests.collect::<Vec<_>>() {
                match digest.map(|digest| self.index.adopt(digest)) {
                    Ok(entry) => self.index.entries.push(entry),
                    Err(damage) => self.damaged.push(*damage),
                }
            }
        }
        self.index.entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(kept != count || kept != self.index.entries.len())
    }

    fn names(&self) -> Result<Vec<String>, Error> {
        if self.folder.is_file() {
            let error = io::Error::other("this is a file, but a library is a folder");
            return Err(in_file(error, &self.folder));
        }
        let scenarios = self.folder.join(SCENARIOS);
        let listing = match fs::read_dir(&scenarios) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let is_folder =
            |it: &fs::DirEntry| it.file_type().is_ok_and(|it| it.is_dir()) || it.path().is_dir();
        let folders =
            listing.map_err(|error| in_file(error, &scenarios))?.into_iter().filter(is_folder);
        let mut names: Vec<_> =
            folders.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        Ok(names)
    }

    fn make_cache(&self) -> Result<PathBuf, Error> {
        let cache = self.folder.join(CACHE);
        if !cache.join(".gitignore").exists() {
            reenact_files::write(cache.join(".gitignore"), "*\n")?;
        }
        Ok(cache)
    }

    fn make_draft(&self) -> Result<PathBuf, Error> {
        let cache = self.make_cache()?;
        for other in cache.read_dir().into_iter().flatten().flatten() {
            let age =
                other.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
            if other.file_name().to_string_lossy().starts_with(DRAFT) && age > Some(ABANDONED) {
                let _ = fs::remove_dir_all(other.path());
            }
        }
        // A name is never used twice, since a moved draft's would be free for another thread.
        let mut number = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        loop {
            let thread = format!("{:?}", std::thread::current().id())
                .replace(|c: char| !c.is_ascii_digit(), "");
            let draft = cache.join(format!("{DRAFT}{}-{thread}-{number}", std::process::id()));
            match fs::create_dir(&draft) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                made => return made.map(|()| draft).map_err(|error| in_file(error, &cache)),
            }
        }
    }
}

/// Both have the same steps, so after a kill any mix of their files is a sound scenario.
fn update(draft: &Path, target: &Path, keeps_words: bool) -> Result<(), Error> {
    if let Some(newer) = Scenario::load(target).err().filter(Error::is_newer) {
        return Err(newer);
    }
    let is_kept =
        |name: &&str| keeps_words && *name == Scenario::FILES[1] && target.join(name).exists();
    for name in Scenario::FILES.into_iter().filter(|name| !is_kept(name)) {
        // Unlike a bare rename, this waits for a reader on Windows.
        reenact_files::write_with(target.join(name), |file| {
            io::copy(&mut fs::File::open(draft.join(name))?, file).map(drop)
        })?;
    }
    Ok(())
}

/// A hash of the sizes and times of a scenario's files.
fn stamp(folder: &Path) -> u64 {
    let facts = Scenario::FILES.map(|name| {
        let file = fs::metadata(folder.join(name)).ok()?;
        let time = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some([file.len(), time.as_nanos() as u64])
    });
    let numbers = facts.into_iter().flat_map(Option::unwrap_or_default);
    reenact_files::stable_hash(numbers.flat_map(u64::to_le_bytes))
}

fn in_file(error: io::Error, path: &Path) -> Error {
    reenact_files::Error::from(error).in_file(path).into()
}
