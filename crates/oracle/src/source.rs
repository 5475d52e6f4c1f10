//! Where runs come from: folders, and walks through recordings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reenact_ui::{Recording, Run};

use crate::Error;
use crate::memo::Memo;

const WALKS: u64 = 50;
const WALK_STEPS: usize = 40;

/// A run that is read only when it is needed, so that many need not fit in memory.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Folder(PathBuf),
    Walk(Arc<Recording>, u64),
}

impl Source {
    /// The runs at `path`: a run's folder, a folder of them, or a DroidBot recording.
    ///
    /// A recording is a graph, and gives 50 seeded walks of up to 40 steps, named `PATH#1` and on.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let path = path.as_ref();
        if path.join("utg.js").is_file() {
            let recording = Arc::new(Recording::load(path)?);
            let walk = |seed| {
                let origin = Origin::Walk(Arc::clone(&recording), seed);
                Self { name: format!("{}#{seed}", path.display()), origin }
            };
            return Ok((1..=WALKS).map(walk).collect());
        }
        let folders = Run::find(path)?;
        if folders.is_empty() {
            return Err(Error::NoRuns(path.to_owned()));
        }
        let source =
            |path: PathBuf| Self { name: path.display().to_string(), origin: Origin::Folder(path) };
        Ok(folders.into_iter().map(source).collect())
    }

    /// The runs at all of `paths`, each once: given twice, a run would count twice as evidence.
    pub fn find_all(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>, Error> {
        let mut found = Vec::new();
        for path in paths {
            found.extend(Self::find(path)?);
        }
        let mut seen = HashSet::new();
        found.retain(|run| {
            let (folder, walk) = match &run.origin {
                Origin::Folder(folder) => (folder.as_path(), None),
                Origin::Walk(_, seed) => {
                    (Path::new(run.name.rsplit_once('#').map_or("", |it| it.0)), Some(*seed))
                }
            };
            seen.insert((folder.canonicalize().unwrap_or_else(|_| folder.to_owned()), walk))
        });
        Ok(found)
    }

    /// The run that has this [name](Self::name), as an [example](crate::Invariant::example) gives it.
    pub fn named(name: &str) -> Result<Self, Error> {
        let walk = name.rsplit_once('#').filter(|_| !Path::new(name).exists());
        let found = Self::find(walk.map_or(name, |(recording, _)| recording))?;
        let found = found.into_iter().find(|source| source.name == name);
        found.ok_or_else(|| Error::NoRuns(name.into()))
    }

    /// Its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads it.
    pub fn load(&self) -> Result<Run, Error> {
        self.load_with(&Memo::default())
    }

    pub(crate) fn load_with(&self, memo: &Memo) -> Result<Run, Error> {
        match &self.origin {
            Origin::Folder(folder) => Ok(Run::load_with(folder, |xml| memo.parse(xml))?),
            Origin::Walk(recording, seed) => Ok(walk(recording, *seed)),
        }
    }
}

/// Follows edges at random from the start, until a dead end.
fn walk(recording: &Recording, seed: u64) -> Run {
    let screen = |state: usize| recording.states()[state].screen().to_dumped();
    let (mut rng, mut state) = (fastrand::Rng::with_seed(seed), recording.start());
    let mut run = Run::new();
    run.push(None, screen(state));
    for _ in 0..WALK_STEPS {
        let edges: Vec<_> = recording.edges().iter().filter(|edge| edge.from() == state).collect();
        if edges.is_empty() {
            break;
        }
        let edge = edges[rng.u32(..edges.len() as u32) as usize];
        state = edge.to();
        run.push(Some(edge.step().clone()), screen(state));
    }
    run
}
