//! A DroidBot output folder, as a graph of screens.
//!
//! `utg.js` has the nodes and edges, `states/` each node's views, and `events/` a copy of the view
//! that each event touched. Transitions come from `utg.js` alone: event files sample the screen at
//! other moments, and can name states that are no node.

mod views;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::views::{RawState, RawView};
use crate::folder::{inside, read, sorted_entries};
use crate::{Action, Direction, Error, Rect, Screen, Step};

const MAX_GRAPH_BYTES: u64 = 256 << 20;

/// The screens that DroidBot saw in an app, and the actions that led from one to another.
#[derive(Clone, Debug)]
pub struct Recording {
    package: String,
    states: Vec<RecordedState>,
    edges: Vec<RecordedEdge>,
    start: usize,
}

/// A screen of a [`Recording`]. Launchers, browsers and permission dialogs are among them.
#[derive(Clone, Debug)]
pub struct RecordedState {
    id: String,
    package: String,
    screen: Screen,
    view_numbers: Vec<usize>,
    screenshot: Option<PathBuf>,
}

/// An action of a [`Recording`], between two of its [states](Recording::states).
#[derive(Clone, Debug)]
pub struct RecordedEdge {
    from: usize,
    to: usize,
    step: Step,
}

impl Recording {
    /// Reads the folder. The empty and cut-off files that DroidBot leaves behind are passed over.
    ///
    /// `utg.js` may have 256 MiB. A state has the limits of [`Screen::parse`].
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let graph = read_graph(folder)?;
        let raw_states: HashMap<String, (PathBuf, RawState)> = read_all(&folder.join("states"))?
            .into_iter()
            .map(|(path, state): (_, RawState)| (state.state_str.clone(), (path, state)))
            .collect();
        let (mut states, mut views) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for node in graph.nodes.iter().filter(|node| seen.insert(&node.id)) {
            if let Some((path, raw)) = raw_states.get(&node.id) {
                states.push(node.state(raw, folder).map_err(|e| Error::invalid(path, e))?);
                views.push(&raw.views[..]);
            }
        }
        if states.is_empty() {
            return Err(Error::invalid(folder, "no node of utg.js has a readable file in states/"));
        }
        let numbers: HashMap<&str, usize> =
            states.iter().enumerate().map(|(number, state)| (&*state.id, number)).collect();
        let copies: HashMap<String, Option<RawView>> = read_all(&folder.join("events"))?
            .into_iter()
            .map(|(_, file): (_, EventFile)| (file.event_str, file.event.view))
            .collect();

        let mut events: Vec<_> = graph
            .edges
            .iter()
            .flat_map(|edge| edge.events.iter().map(move |e| (edge, e)))
            .collect();
        events.sort_by_key(|(_, event)| event.event_id);
        let (mut edges, mut launched) = (Vec::new(), None);
        for (edge, event) in events {
            let (from, to) = (numbers.get(&*edge.from).copied(), numbers.get(&*edge.to).copied());
            if event.event_str.contains("am start") {
                launched = launched.or(to);
            } else if let (Some(from), Some(to)) = (from, to) {
                let copy = copies.get(&event.event_str).and_then(Option::as_ref);
                edges.extend(event.step(copy, views[from]).map(|step| RecordedEdge {
                    from,
                    to,
                    step,
                }));
            }
        }
        let own = |&number: &usize| states[number].package == graph.app_package;
        let start = launched.filter(own).or_else(|| (0..states.len()).find(own)).unwrap_or(0);
        Ok(Self { package: graph.app_package, states, edges, start })
    }

    /// The recorded app.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// In the order in which they were first seen.
    pub fn states(&self) -> &[RecordedState] {
        &self.states
    }

    /// In the order in which they were done. One action on one screen can lead to several states.
    pub fn edges(&self) -> &[RecordedEdge] {
        &self.edges
    }

    /// The index of the state that launching the app showed.
    pub fn start(&self) -> usize {
        self.start
    }
}

impl RecordedState {
    /// DroidBot's `state_str`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The app in the foreground.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// Every recorded view, hidden ones too. [`Screen::to_dumped`] gives what a phone shows.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The index of the widget that has this place in the state file's `views`.
    pub fn widget_of_view(&self, view: usize) -> Option<usize> {
        self.view_numbers.iter().position(|&number| number == view)
    }

    /// The PNG or JPEG file, where the recording has one.
    pub fn screenshot(&self) -> Option<&Path> {
        self.screenshot.as_deref()
    }
}

impl RecordedEdge {
    /// The index of the state that the step was done on.
    pub fn from(&self) -> usize {
        self.from
    }

    /// The index of the state that followed.
    pub fn to(&self) -> usize {
        self.to
    }

    /// The action, with the bounds of the view that DroidBot aimed at.
    pub fn step(&self) -> &Step {
        &self.step
    }
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<GraphNode>,
    edges: Vec<GraphEdge>,
    app_package: String,
}

#[derive(Deserialize)]
struct GraphNode {
    id: String,
    package: Option<String>,
    activity: Option<String>,
    image: Option<String>,
}

impl GraphNode {
    fn state(&self, raw: &RawState, folder: &Path) -> Result<RecordedState, String> {
        let package = self.package.clone().unwrap_or_default();
        let activity = self.activity.as_deref().unwrap_or_default();
        let prefix = if activity.starts_with('.') { &package } else { "" };
        let (screen, view_numbers) = raw.screen(&package)?;
        let screen = screen.with_activity(format!("{prefix}{activity}"));
        let image = self.image.as_deref().and_then(|image| inside(folder, image));
        let screenshot = image.filter(|image| image.is_file());
        Ok(RecordedState { id: self.id.clone(), package, screen, view_numbers, screenshot })
    }
}

#[derive(Deserialize)]
struct GraphEdge {
    from: String,
    to: String,
    #[serde(default)]
    events: Vec<GraphEvent>,
}

#[derive(Deserialize)]
struct GraphEvent {
    #[serde(default)]
    event_id: i64,
    event_str: String,
    event_type: String,
}

impl GraphEvent {
    /// Several views can share a `view_str`, so the event file's copy is trusted first.
    fn step(&self, copy: Option<&RawView>, views: &[RawView]) -> Option<Step> {
        let action = match &*self.event_type {
            "key" => {
                return Some(Step::new(Action::Key { key: self.argument("name")?.parse().ok()? }));
            }
            "touch" => Action::Tap,
            "long_touch" => Action::LongPress,
            "set_text" => {
                let (_, text) = self.event_str.rsplit_once("text=").unwrap_or_default();
                Action::type_text(text.strip_suffix(')').unwrap_or(text))
            }
            "scroll" => Action::Scroll {
                direction: match &*self.argument("direction")?.to_lowercase() {
                    "up" => Direction::Up,
                    "down" => Direction::Down,
                    "left" => Direction::Left,
                    "right" => Direction::Right,
                    _ => return None,
                },
            },
            _ => return None,
        };
        let name = self.argument("view");
        let named = || views.iter().find(|view| name.is_some() && view.view_str.as_deref() == name);
        let bounds: Rect = copy.or_else(named)?.bounds();
        Some(Step::at(action, bounds))
    }

    /// The word after `name=`. What follows it may hold any text, unescaped.
    fn argument(&self, name: &str) -> Option<&str> {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let text = &self.event_str;
        let starts = text.match_indices(name).filter(|(at, _)| !text[..*at].ends_with(in_word));
        let mut values = starts.filter_map(|(at, _)| text[at + name.len()..].strip_prefix('='));
        values.find_map(|value| value.split(|c| !in_word(c)).next().filter(|word| !word.is_empty()))
    }
}

#[derive(Deserialize)]
struct EventFile {
    event_str: String,
    event: EventBody,
}

#[derive(Deserialize)]
struct EventBody {
    view: Option<RawView>,
}

fn read_graph(folder: &Path) -> Result<Graph, Error> {
    let path = folder.join("utg.js");
    if !path.exists() {
        return Err(Error::invalid(folder, "not a DroidBot recording: it has no utg.js"));
    }
    let bytes = read(&path, MAX_GRAPH_BYTES)?;
    let text = reenact_files::decode(&bytes).map_err(|error| error.in_file(&path))?;
    let json = text.find('{').map(|start| text[start..].trim_end().trim_end_matches(';'));
    let json = json.ok_or_else(|| Error::invalid(&path, "expected `var utg = {…}`"))?;
    serde_json::from_str(json).map_err(|error| Error::invalid(&path, error))
}

/// The folder's JSON files that are whole, by name.
fn read_all<T: DeserializeOwned>(folder: &Path) -> Result<Vec<(PathBuf, T)>, Error> {
    let mut found = Vec::new();
    let paths = if folder.is_dir() { sorted_entries(folder)? } else { Vec::new() };
    for path in paths.into_iter().filter(|path| path.extension().is_some_and(|e| e == "json")) {
        let bytes = read(&path, Screen::MAX_BYTES)?;
        let text = reenact_files::decode(&bytes).unwrap_or_default();
        found.extend(serde_json::from_str(&text).ok().map(|value| (path, value)));
    }
    Ok(found)
}
