//! Finding the scripts in a folder.

use std::io;
use std::path::{Path, PathBuf};

use reenact_replay::Script;
use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::{DirEntry, WalkDir};

use crate::folder::{EARLIER, OTHER_CRASHES, RESULT};
use crate::summary::FORMAT;
use crate::{Error, Summary};

/// The scripts and Maestro flows in a folder and below it, in the order of their names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scripts {
    /// Those to play. A damaged one is among them, so that it is not passed over in silence.
    pub paths: Vec<PathBuf>,
    /// Those of a search that never verified them. A clean replay of one would show nothing.
    pub unverified: Vec<PathBuf>,
}

/// What tells a script from other JSON.
#[derive(Deserialize)]
struct Head {
    format: Option<String>,
    steps: Option<IgnoredAny>,
}

impl Scripts {
    /// It leaves out hidden files, other formats, and a result's earlier results and other crashes.
    pub fn find(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let mut scripts = Self::default();
        let walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|it| it.depth() == 0 || !is_set_aside(it)) {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(folder.as_ref()).to_owned();
                reenact_files::Error::from(io::Error::from(error)).in_file(&path)
            })?;
            if !entry.file_type().is_file() || !is_script(entry.path()) {
                continue;
            }
            let result = FORMAT.load::<Summary>(entry.path().with_file_name(RESULT)).ok();
            if entry.file_name() == "script.json" && result.is_some_and(|it| it.reason.is_some()) {
                scripts.unverified.push(entry.into_path());
            } else {
                scripts.paths.push(entry.into_path());
            }
        }
        Ok(scripts)
    }

    /// What to call a script of `folder`: its path there, without `.json` or `/script.json`.
    pub fn name(folder: impl AsRef<Path>, script: &Path) -> String {
        let inside = script.strip_prefix(folder).unwrap_or(script).with_extension("");
        let mut parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        if parts.len() > 1 {
            parts.pop_if(|last| last == "script");
        }
        parts.join("/")
    }
}

fn is_set_aside(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_of_result =
        || [RESULT, "junit.xml"].iter().any(|it| entry.path().with_file_name(it).exists());
    name.starts_with('.') || [EARLIER, OTHER_CRASHES].contains(&&*name) && is_of_result()
}

fn is_script(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ending != "json" && ending != "yaml" && ending != "yml" {
        return false;
    }
    let bytes = match reenact_files::read(path, Script::MAX_BYTES) {
        Ok(bytes) => bytes,
        // A library's graph may be larger than any script.
        Err(_) => return path.metadata().is_ok_and(|file| file.len() <= Script::MAX_BYTES),
    };
    let Ok(text) = reenact_files::decode(&bytes) else { return true };
    if ending != "json" {
        return text.lines().any(|line| line.starts_with("appId:"));
    }
    match serde_json::from_str::<Head>(&text) {
        Ok(Head { format: Some(format), .. }) => format == "script",
        Ok(head) => head.steps.is_some(),
        Err(error) => !error.is_data(),
    }
}
