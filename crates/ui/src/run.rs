//! A run: the screens of one session with an app, and the steps between them.
//!
//! On disk it is a folder of UI XML files and `run.jsonl`, which has one line for each screen:
//!
//! ```json
//! {"version": 1, "screen": "0.xml", "activity": "org.example.Main"}
//! {"step": {"action": "key", "key": "back"}, "screen": "1.xml", "activity": "org.example.Main"}
//! ```

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Screen, Step};

const INDEX: &str = "run.jsonl";
const VERSION: u32 = 1;
const MAX_INDEX_BYTES: u64 = 64 << 20;
const MAX_FOLDER_DEPTH: usize = 8;

/// Screens in order, each with the step that led to it. A screen with no step follows a launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    entries: Vec<(Option<Step>, Screen)>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<Step>,
    screen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fragments: Vec<String>,
}

impl Run {
    /// A run with no screens yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the screen that `step` led to, or with no step, that a launch showed.
    pub fn push(&mut self, step: Option<Step>, screen: Screen) {
        self.entries.push((step, screen));
    }

    /// Each screen, with the step that led to it.
    pub fn entries(&self) -> &[(Option<Step>, Screen)] {
        &self.entries
    }

    /// Each step, between the screen that it was done on and the screen that followed.
    pub fn transitions(&self) -> impl Iterator<Item = (&Screen, &Step, &Screen)> {
        self.entries
            .windows(2)
            .filter_map(|pair| Some((&pair[0].1, pair[1].0.as_ref()?, &pair[1].1)))
    }

    /// The runs at `path`: itself if it is one, or else those in the folders below it, by name.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let path = path.as_ref();
        if path.is_file() && path.ends_with(INDEX) {
            return Ok(vec![path.with_file_name(".")]);
        }
        let mut runs = Vec::new();
        collect(path, MAX_FOLDER_DEPTH, &mut runs)?;
        Ok(runs)
    }

    /// Reads the run in `folder`. A screen's path may not lead out of it.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let index = folder.join(INDEX);
        let bytes = reenact_files::read(&index, MAX_INDEX_BYTES)?;
        let text = reenact_files::decode(&bytes).map_err(|error| error.in_file(&index))?;
        let mut run = Self::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let (step, screen) = read_line(folder, line)
                .map_err(|problem| Error::invalid(&index, format!("line {number}: {problem}")))?;
            run.push(step, screen);
        }
        if run.entries.is_empty() {
            return Err(Error::invalid(&index, "the run has no screens"));
        }
        Ok(run)
    }

    /// Writes the run into `folder`, the index last. A screen seen twice running is written once.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let (mut index, mut file) = (String::new(), String::new());
        for (number, (step, screen)) in self.entries.iter().enumerate() {
            if number == 0 || *screen != self.entries[number - 1].1 {
                file = format!("{number}.xml");
                reenact_files::write(folder.join(&file), screen.to_xml())?;
            }
            let line = Line {
                version: (number == 0).then_some(VERSION),
                step: step.clone(),
                screen: file.clone(),
                activity: screen.activity().map(str::to_owned),
                fragments: screen.fragments().to_vec(),
            };
            index += &serde_json::to_string(&line).map_err(|e| Error::invalid(folder, e))?;
            index.push('\n');
        }
        Ok(reenact_files::write(folder.join(INDEX), index)?)
    }
}

fn read_line(folder: &Path, line: &str) -> Result<(Option<Step>, Screen), String> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        version: Option<u64>,
    }
    // Each line is parsed alone, so the parser's own line number would mislead.
    let plain =
        |error: serde_json::Error| error.to_string().replace(" at line 1 column", " at column");
    let Versioned { version } = serde_json::from_str(line).map_err(plain)?;
    if let Some(found) = version.filter(|&found| found > VERSION.into()) {
        let newer = reenact_files::Error::Newer { format: "run", found, supported: VERSION };
        return Err(newer.to_string());
    }
    let line: Line = serde_json::from_str(line).map_err(plain)?;
    let path = inside(folder, &line.screen)
        .ok_or_else(|| format!("the screen {:?} is outside the run's folder", line.screen))?;
    let screen = Screen::load(path).map_err(|error| error.to_string())?;
    let screen = screen.with_activity(line.activity.unwrap_or_default());
    Ok((line.step, screen.with_fragments(line.fragments)))
}

/// The file that `name` gives, unless it leaves `folder` by `..`, a root or a link.
pub(crate) fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = PathBuf::from(name.replace('\\', "/"));
    if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return None;
    }
    let path = folder.join(name);
    match (path.canonicalize(), folder.canonicalize()) {
        (Ok(real), Ok(folder)) if !real.starts_with(&folder) => None,
        _ => Some(path),
    }
}

fn collect(folder: &Path, depth: usize, runs: &mut Vec<PathBuf>) -> Result<(), Error> {
    if folder.join(INDEX).exists() {
        runs.push(folder.to_owned());
    } else if depth > 0 {
        for entry in sorted_entries(folder)?.into_iter().filter(|entry| entry.is_dir()) {
            collect(&entry, depth - 1, runs)?;
        }
    }
    Ok(())
}

pub(crate) fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>();
    let mut entries: Vec<PathBuf> = list().map_err(|error| Error::invalid(folder, error))?;
    entries.sort();
    Ok(entries)
}
