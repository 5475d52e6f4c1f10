//! What is kept of an app from one crash to the next.

use std::fs::File;
use std::path::PathBuf;

use reenact_explore::AppGraph;

use crate::Error;

/// The learned graph of each app in a library's folder, as `graphs/PACKAGE.json`.
#[derive(Clone, Debug)]
pub struct Graphs {
    folder: PathBuf,
}

impl Graphs {
    /// Those of the library in this folder, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The packages that it has a graph of, by name.
    pub fn packages(&self) -> Vec<String> {
        let files = self.folder.join("graphs").read_dir().into_iter().flatten().flatten();
        let names =
            files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.into()));
        let mut names: Vec<String> = names.collect();
        names.sort();
        names
    }

    /// The app's graph, which is empty if none is kept.
    pub fn load(&self, package: &str) -> Result<AppGraph, Error> {
        let path = self.graph_path(package);
        Ok(if path.exists() { AppGraph::load(path)? } else { AppGraph::new() })
    }

    /// Stores the app's graph, with whatever another process has added to the stored one.
    pub fn save(&self, package: &str, graph: &AppGraph) -> Result<(), Error> {
        let _turn = self.lock();
        let mut merged = graph.clone();
        merged.merge(&self.load(package)?);
        Ok(merged.save(self.graph_path(package))?)
    }

    /// Some network drives cannot lock, which is no reason to refuse them.
    fn lock(&self) -> Option<File> {
        let cache = self.folder.join(".cache");
        if !cache.join(".gitignore").exists() {
            reenact_files::write(cache.join(".gitignore"), "*\n").ok()?;
        }
        File::create(cache.join("graphs.lock")).ok().filter(|file| file.lock().is_ok())
    }

    fn graph_path(&self, package: &str) -> PathBuf {
        // The name may come from a crash report, and must not lead out of the folder.
        let name = package.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        self.folder.join("graphs").join(name + ".json")
    }
}
