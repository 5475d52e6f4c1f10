//! A run: the screens of one session with an app, and the steps between them.
//!
//! On disk it is a folder of UI XML files and `run.jsonl`, which has one line for each screen:
//!
//! ```json
//! {"version": 1, "screen": "0.xml", "activity": "org.example.Main"}
//! {"step": {"action": "key", "key": "back"}, "screen": "1.xml", "activity": "org.example.Main"}
//! ```

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use reenact_files::Error::Newer;
use serde::{Deserialize, Serialize};

use crate::{Error, Screen, Step, folder};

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
    ///
    /// It looks 8 levels down.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let path = path.as_ref();
        if path.is_file() && path.ends_with(INDEX) {
            return Ok(vec![path.with_file_name(".")]);
        }
        let mut runs = Vec::new();
        collect(path, MAX_FOLDER_DEPTH, &mut HashSet::new(), &mut runs)?;
        Ok(runs)
    }

    /// Reads the run in `folder`. A screen's path may not lead out of it.
    ///
    /// `run.jsonl` may have 64 MiB, and each screen has the limits of [`Screen::parse`].
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(folder, |xml| Screen::parse(xml))
    }

    /// The same, with `parse` in the place of [`Screen::parse`], as for a cache that many runs share.
    pub fn load_with(
        folder: impl AsRef<Path>,
        parse: impl Fn(&[u8]) -> Result<Screen, Error>,
    ) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let index = folder.join(INDEX);
        let (mut run, mut screens) = (Self::new(), HashMap::new());
        for (number, line) in read_index(&index)? {
            let screen = line.screen(folder, &parse, &mut screens);
            run.push(line.step, screen.map_err(|problem| in_line(&index, number, problem))?);
        }
        if run.entries.is_empty() {
            return Err(Error::invalid(&index, "the run has no screens"));
        }
        Ok(run)
    }

    /// Writes the run into `folder`, the index last. A screen seen twice running is written once.
    ///
    /// A run that is there already stays whole until this one is. One of a newer version is not
    /// replaced.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        let earlier = match read_index(&folder.join(INDEX)) {
            Err(Error::File(error)) if matches!(error.without_file(), Newer { .. }) => {
                return Err(error.into());
            }
            lines => lines.unwrap_or_default(),
        };
        let earlier: HashSet<_> = earlier.into_iter().map(|(_, line)| line.screen).collect();
        let mut written = Vec::new();
        let result = self.write(folder, &earlier, &mut written);
        let unused = if result.is_ok() { Vec::from_iter(earlier) } else { written };
        for name in unused.iter().filter(|name| is_numbered(name)) {
            let _ = fs::remove_file(folder.join(name));
        }
        result
    }

    /// Gives its screens names that are not `taken`.
    fn write(
        &self,
        folder: &Path,
        taken: &HashSet<String>,
        written: &mut Vec<String>,
    ) -> Result<(), Error> {
        let is_taken = |name: &String| taken.contains(name) || taken.contains(&format!("./{name}"));
        let mut names = (0..).map(|number| format!("{number}.xml")).filter(|name| !is_taken(name));
        let (mut index, mut file) = (String::new(), String::new());
        for (number, (step, screen)) in self.entries.iter().enumerate() {
            let name = names.next().unwrap_or_default();
            if number == 0 || *screen != self.entries[number - 1].1 {
                file = name;
                reenact_files::write(folder.join(&file), screen.to_xml())?;
                written.push(file.clone());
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

/// Whether [`Run::save`] would give a screen this name.
fn is_numbered(name: &str) -> bool {
    name.strip_suffix(".xml").is_some_and(|stem| stem.parse::<u64>().is_ok())
}

/// The lines that are not blank, each with its number.
fn read_index(index: &Path) -> Result<Vec<(usize, Line)>, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "a JSON object")]
    struct Versioned {
        version: Option<u64>,
    }
    let bytes = folder::read(index, MAX_INDEX_BYTES)?;
    let text = reenact_files::decode(&bytes).map_err(|error| error.in_file(index))?;
    let parse = |(number, line)| {
        // Each line is parsed alone, so the parser's own line number would mislead.
        let plain = |error: serde_json::Error| {
            in_line(index, number, error.to_string().replace(" at line 1 column", " at column"))
        };
        let Versioned { version } = serde_json::from_str(line).map_err(plain)?;
        if let Some(found) = version.filter(|&found| found > VERSION.into()) {
            return Err(Newer { format: "run", found, supported: VERSION }.in_file(index).into());
        }
        Ok((number, serde_json::from_str(line).map_err(plain)?))
    };
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(parse).collect()
}

fn in_line(index: &Path, number: usize, problem: String) -> Error {
    Error::invalid(index, format!("line {number}: {problem}"))
}

impl Line {
    /// Lines that name one file share its tree, through `read`.
    fn screen(
        &self,
        folder: &Path,
        parse: impl Fn(&[u8]) -> Result<Screen, Error>,
        read: &mut HashMap<PathBuf, Screen>,
    ) -> Result<Screen, String> {
        let path = folder::inside(folder, &self.screen)
            .ok_or_else(|| format!("the screen {:?} is outside the run's folder", self.screen))?;
        let screen = match read.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let xml = folder::read(new.key(), Screen::MAX_BYTES);
                let screen = xml.and_then(|xml| parse(&xml).map_err(|e| e.in_file(new.key())));
                new.insert(screen.map_err(|error| error.to_string())?)
            }
        };
        let screen = screen.clone().with_activity(self.activity.as_deref().unwrap_or_default());
        Ok(screen.with_fragments(self.fragments.iter().cloned()))
    }
}

/// `seen` keeps links from leading round in circles, or to one run twice.
fn collect(
    folder: &Path,
    depth: usize,
    seen: &mut HashSet<PathBuf>,
    runs: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    if folder.canonicalize().is_ok_and(|real| !seen.insert(real)) {
        return Ok(());
    }
    if folder.join(INDEX).exists() {
        runs.push(folder.to_owned());
    } else if depth > 0 {
        for entry in folder::sorted_entries(folder)?.into_iter().filter(|entry| entry.is_dir()) {
            collect(&entry, depth - 1, seen, runs)?;
        }
    }
    Ok(())
}
