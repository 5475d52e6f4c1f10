//! The reports in the files and folders that a user names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Unreadable;

pub(super) fn list(paths: &[impl AsRef<Path>], unreadable: &mut Vec<Unreadable>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() { walk(path, &mut files, unreadable) } else { files.push(path.to_owned()) }
    }
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.clone())));
    }
    files
}

fn walk(folder: &Path, files: &mut Vec<PathBuf>, unreadable: &mut Vec<Unreadable>) {
    let entry = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))
    };
    let mut entries = match fs::read_dir(folder)
        .and_then(|entries| entries.map(entry).collect::<io::Result<Vec<_>>>())
    {
        Ok(entries) => entries,
        Err(error) => {
            return unreadable.push(Unreadable { file: folder.into(), reason: error.into() });
        }
    };
    entries.retain(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    for (name, kind) in entries {
        let file = folder.join(name);
        if kind.is_dir() {
            if !is_output(&file) {
                walk(&file, files, unreadable);
            }
        } else if kind.is_file() || file.is_file() || !file.exists() {
            files.push(file);
        } else if !file.is_dir() {
            // Opening a pipe would wait for ever.
            unreadable
                .push(Unreadable { file, reason: io::Error::other("not a regular file").into() });
        }
    }
}

/// Results quote their traces, which would count as reports again.
fn is_output(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    has(".lock") && (has("result.json") || has("junit.xml"))
}
