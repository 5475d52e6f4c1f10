//! The file that a write fills before it is renamed into place.
//!
//! Its writer holds a lock on it, so a draft that is not locked was left by a killed process.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".reenact-";
const SUFFIX: &str = ".tmp";
/// An empty draft that is younger may be one whose writer is just about to lock it.
const NEW: Duration = Duration::from_secs(10);

/// Removes the drafts that killed processes have left in this folder.
pub fn remove_drafts(folder: impl AsRef<Path>) {
    for entry in folder.as_ref().read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        if is_draft && is_abandoned(&entry).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn create(folder: &Path) -> io::Result<NamedTempFile> {
    thread_local!(static LAST_FOLDER: RefCell<PathBuf> = RefCell::default());
    // Listing the folder for each of a thousand files would take longer than writing them.
    if LAST_FOLDER.replace(folder.to_owned()) != folder {
        remove_drafts(folder);
    }
    // The usual temporary file is for its owner alone, and a result is not.
    let draft = Builder::new()
        .prefix(PREFIX)
        .suffix(SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Where nobody can lock, nobody removes a draft either.
    let _ = draft.as_file().lock();
    Ok(draft)
}

fn is_abandoned(draft: &fs::DirEntry) -> io::Result<bool> {
    let facts = draft.metadata()?;
    let is_new = facts.len() == 0 && facts.modified()?.elapsed().unwrap_or_default() < NEW;
    Ok(facts.is_file() && !is_new && File::open(draft.path())?.try_lock().is_ok())
}
