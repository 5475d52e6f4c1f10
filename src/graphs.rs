//! What is kept of an app from one crash to the next.

use std::path::PathBuf;

use reenact_explore::AppGraph;

use crate::Error;

/// A folder with the learned graph of each app, as `graphs/PACKAGE.json`.
#[derive(Clone, Debug)]
pub struct Library {
    folder: PathBuf,
}

impl Library {
    /// The library in this folder, which need not exist yet.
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
    pub fn graph(&self, package: &str) -> Result<AppGraph, Error> {
        let path = self.graph_path(package);
        Ok(if path.exists() { AppGraph::load(path)? } else { AppGraph::new() })
    }

    /// Replaces the app's graph, atomically.
    pub fn save_graph(&self, package: &str, graph: &AppGraph) -> Result<(), Error> {
        Ok(graph.save(self.graph_path(package))?)
    }

    fn graph_path(&self, package: &str) -> PathBuf {
        // The name may come from a crash report, and must not lead out of the folder.
        let name = package.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        self.folder.join("graphs").join(name + ".json")
    }
}
