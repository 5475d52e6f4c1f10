//! A case: crashes planted in a recording.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reenact_device::App;
use reenact_ui::{Direction, Recording, Step};
use regex::Regex;
use serde::Deserialize;

use crate::playback::{Move, Playback, Touch};
use crate::{Error, RecordedApp};

const MAX_BYTES: u64 = 16 << 20;

/// A recording with planted crashes, the first of which is to be reproduced.
///
/// A search gets the [trace](Self::trace) and the [device](Self::device), and nothing else.
#[derive(Clone, Debug)]
pub struct Case {
    name: String,
    tier: Option<String>,
    trace: PathBuf,
    solution: Option<Vec<Step>>,
    device: RecordedApp,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) log: String,
    pub(crate) trigger: Trigger,
    pub(crate) needs_dark_mode: bool,
    pub(crate) needs_typed: Option<Regex>,
}

#[derive(Debug)]
pub(crate) enum Trigger {
    Launch,
    /// Arriving in this activity from another.
    Enter(String),
    /// A move anywhere in this activity.
    In(Move, String),
    /// One of these moves, each on its state.
    On(Vec<(usize, Move)>),
}

impl Case {
    /// Reads a case's JSON file, its recording and its traces.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_sharing(path.as_ref(), &mut HashMap::new())
    }

    /// Reads every `.json` file of a folder, by name. Cases on one recording share it.
    pub fn load_suite(folder: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let folder = folder.as_ref();
        let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect();
        let listed: std::io::Result<Vec<PathBuf>> = list();
        let mut paths = listed.map_err(|e| reenact_files::Error::from(e).in_file(folder))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        let mut recordings = HashMap::new();
        paths.iter().map(|path| Self::load_sharing(path, &mut recordings)).collect()
    }

    /// The file's name without `.json`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How much the trace gives away, where the case says.
    pub fn tier(&self) -> Option<&str> {
        self.tier.as_deref()
    }

    /// The file with the crash to reproduce.
    pub fn trace(&self) -> &Path {
        &self.trace
    }

    /// A shortest way to the crash, for scoring.
    pub fn solution(&self) -> Option<&[Step]> {
        self.solution.as_deref()
    }

    /// A new device with the crashes planted.
    pub fn device(&self) -> RecordedApp {
        self.device.clone()
    }

    fn load_sharing(
        path: &Path,
        recordings: &mut HashMap<PathBuf, Arc<Playback>>,
    ) -> Result<Self, Error> {
        let invalid = |problem: String| Error::Case { path: path.to_owned(), problem };
        let raw: RawCase =
            serde_json::from_str(&read_text(path)?).map_err(|e| invalid(e.to_string()))?;
        let folder = path.parent().unwrap_or(path);
        let recording = folder.join(&raw.recording);
        let playback = match recordings.get(&recording) {
            Some(playback) => Arc::clone(playback),
            None => Arc::new(Playback::new(Recording::load(&recording)?)),
        };
        recordings.insert(recording, Arc::clone(&playback));

        let first = raw.faults.first().ok_or_else(|| invalid("it has no fault".to_owned()))?;
        let start = state_number(&playback, &raw.start).map_err(invalid)?;
        let mut faults = Vec::new();
        for fault in &raw.faults {
            let log = read_text(&folder.join(&fault.trace))?;
            faults.push(fault.check(&playback, log).map_err(invalid)?);
        }
        let app = App::new(playback.recording.package()).with_activities(raw.activities);
        Ok(Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            tier: raw.tier,
            trace: folder.join(&first.trace),
            solution: raw.solution,
            device: RecordedApp::planted(path, app, playback, start, faults),
        })
    }
}

fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = reenact_files::read(path, MAX_BYTES)?;
    Ok(reenact_files::decode(&bytes).map_err(|error| error.in_file(path))?.into_owned())
}

fn state_number(playback: &Playback, id: &str) -> Result<usize, String> {
    let number = playback.recording.states().iter().position(|state| state.id() == id);
    number.ok_or_else(|| format!("the recording has no state {id:?}"))
}

#[derive(Deserialize)]
struct RawCase {
    recording: PathBuf,
    start: String,
    #[serde(default)]
    activities: Vec<String>,
    faults: Vec<RawFault>,
    tier: Option<String>,
    solution: Option<Vec<Step>>,
}

#[derive(Deserialize)]
struct RawFault {
    trace: PathBuf,
    action: Option<String>,
    on: Option<Vec<(String, ViewOrKey)>>,
    #[serde(rename = "in")]
    within: Option<String>,
    enter: Option<String>,
    #[serde(default)]
    launch: bool,
    #[serde(default)]
    dark_mode: bool,
    typed: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a view's index or a key's name")]
enum ViewOrKey {
    View(usize),
    Key(reenact_ui::Key),
}

impl RawFault {
    fn check(&self, playback: &Playback, log: String) -> Result<Fault, String> {
        let action = self.action.as_deref().unwrap_or_default();
        let trigger = match (self.launch, &self.enter, &self.within, &self.on) {
            (true, ..) => Trigger::Launch,
            (_, Some(activity), ..) => Trigger::Enter(activity.clone()),
            (_, _, Some(activity), _) => {
                let made = match action {
                    "rotate" => Move::Rotate,
                    "background" => Move::Background,
                    "dark_mode" => Move::DarkMode,
                    _ => {
                        return Err(format!("`in` goes with rotate or background, not {action:?}"));
                    }
                };
                Trigger::In(made, activity.clone())
            }
            (.., Some(places)) => {
                let moves = places.iter().map(|(id, target)| place(playback, action, id, target));
                Trigger::On(moves.collect::<Result<_, _>>()?)
            }
            _ => return Err("a fault needs `on`, `in`, `enter` or `launch`".to_owned()),
        };
        let pattern = self.typed.as_deref().map(Regex::new).transpose();
        let needs_typed = pattern.map_err(|error| format!("`typed` is no pattern: {error}"))?;
        Ok(Fault { log, trigger, needs_dark_mode: self.dark_mode, needs_typed })
    }
}

fn place(
    playback: &Playback,
    action: &str,
    id: &str,
    target: &ViewOrKey,
) -> Result<(usize, Move), String> {
    let state = state_number(playback, id)?;
    let view = match target {
        ViewOrKey::Key(key) => return Ok((state, Move::Key(*key))),
        ViewOrKey::View(view) => *view,
    };
    let touch = match action {
        "tap" => Touch::Tap,
        "long_press" => Touch::LongPress,
        "type" => Touch::Type,
        "scroll_up" => Touch::Scroll(Direction::Up),
        "scroll_down" => Touch::Scroll(Direction::Down),
        "scroll_left" => Touch::Scroll(Direction::Left),
        "scroll_right" => Touch::Scroll(Direction::Right),
        _ => return Err(format!("{action:?} is no action on a view")),
    };
    let widget = playback.recording.states()[state].widget_of_view(view);
    Ok((
        state,
        Move::Touch(touch, widget.ok_or_else(|| format!("state {id:?} has no view {view}"))?),
    ))
}
