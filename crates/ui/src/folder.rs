//! The files of a folder that someone else wrote.

use std::path::{Component, Path, PathBuf};

use crate::Error;

/// The file that `name` gives, unless it leaves `folder` by `..`, a root or a link.
pub(crate) fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = PathBuf::from(name.replace('\\', "/"));
    if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return None;
    }
    let path = folder.join(&name);
    if name.components().count() == 1 && !path.is_symlink() {
        return Some(path);
    }
    match (path.canonicalize(), folder.canonicalize()) {
        (Ok(real), Ok(folder)) if !real.starts_with(&folder) => None,
        _ => Some(path),
    }
}

pub(crate) fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>();
    let mut entries: Vec<PathBuf> = list().map_err(|error| Error::invalid(folder, error))?;
    entries.sort();
    Ok(entries)
}

/// Like [`reenact_files::read`], but a pipe or a device, which may never end, is refused.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::invalid(path, "not a regular file"));
    }
    Ok(reenact_files::read(path, limit)?)
}
