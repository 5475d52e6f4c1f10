//! The Java files below some paths.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::JavaFile;
use crate::{Error, Warning};

impl JavaFile {
    /// Loads each of `paths` that is a file, and every `.java` file below the others, each once.
    ///
    /// One is in memory at a time. A file that cannot be read costs only a warning, unless it was
    /// named itself. Hidden folders and links to folders are not entered. Files below the current
    /// folder get relative paths, which a patch needs.
    pub fn load_each(
        paths: &[impl AsRef<Path>],
        mut visit: impl FnMut(Self),
    ) -> Result<Vec<Warning>, Error> {
        let (here, mut seen) = (std::env::current_dir()?, FxHashSet::default());
        let mut warnings = Vec::new();
        for root in paths.iter().map(AsRef::as_ref) {
            let files = find(root)?;
            if files.is_empty() {
                return Err(Error::Invalid(format!(
                    "there is no .java file in {}",
                    root.display()
                )));
            }
            for path in files {
                if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    continue;
                }
                match Self::load(path.strip_prefix(&here).unwrap_or(&path)) {
                    Ok(file) => visit(file),
                    Err(error) if path == root => return Err(error),
                    Err(error) => warnings.push(Warning(error.to_string())),
                }
            }
        }
        Ok(warnings)
    }
}

/// `path` if it is a file, or else the `.java` files below it, sorted.
fn find(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let named =
        |path: &Path, error: std::io::Error| reenact_files::Error::from(error).in_file(path);
    if !fs::metadata(path).map_err(|error| named(path, error))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (mut folders, mut files) = (vec![path.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder).map_err(|error| named(&folder, error))? {
            let entry = entry.map_err(|error| named(&folder, error))?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "java") && path.is_file() {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
