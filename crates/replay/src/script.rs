//! The stored script, version 1.
//!
//! ```json
//! {"format": "script", "version": 1, "package": "org.example",
//!  "steps": [{"action": "tap", "widget": {"label": "Settings"}}]}
//! ```
//!
//! Optional: `set_up`, steps to do after each launch; `activity`, where the last step is done;
//! `crash`, what it raises, as `reenact crash --json` prints one; `launcher`, the activity that
//! starts the app; `android_level` and `locale`, which the steps were found with; `replays`, how often
//! a flaky crash came; `events`, the lines of a `getevent` log of the touches behind the steps; and
//! `event_ends_us`, the time in that log at which each step ends. The script of a bug that does not
//! crash has `broken`: the `words` of the invariant, and an `oracle` that checks it alone.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use reenact_crash::Crash;
use reenact_files::Format;
use reenact_ui::Step;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Tally, flow};

const FORMAT: Format = Format::new("script", 1, Script::MAX_BYTES);

/// Steps from an app's launch, and the crash that they raise, if any.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    package: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set_up: Vec<Step>,
    steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    crash: Option<Crash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    launcher: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    android_level: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    locale: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    event_ends_us: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replays: Option<Tally>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<Broken>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Broken {
    words: String,
    oracle: Value,
}

impl Script {
    /// The most bytes that a script's file may have.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// A script that records a clean run.
    pub fn new(package: impl Into<String>, steps: Vec<Step>) -> Self {
        Self {
            package: package.into(),
            set_up: Vec::new(),
            steps,
            activity: None,
            crash: None,
            launcher: None,
            android_level: None,
            locale: None,
            events: Vec::new(),
            event_ends_us: Vec::new(),
            replays: None,
            broken: None,
        }
    }

    /// Sets the crash that the steps raise.
    #[must_use]
    pub fn with_crash(self, crash: Crash) -> Self {
        Self { crash: Some(crash), ..self }
    }

    /// Sets the invariant that the steps break, in words and as the file of an oracle that checks it.
    /// A [`Session`](crate::Session) only plays the steps; `reenact::gate` also asks the oracle.
    #[must_use]
    pub fn with_broken(self, words: impl Into<String>, oracle: &str) -> Self {
        let oracle = serde_json::from_str(oracle).unwrap_or_else(|_| oracle.into());
        Self { broken: Some(Broken { words: words.into(), oracle }), ..self }
    }

    /// The invariant that the steps break, in words.
    pub fn broken(&self) -> Option<&str> {
        self.broken.as_ref().map(|broken| broken.words.as_str())
    }

    /// The file of the oracle that checks that invariant.
    pub fn oracle(&self) -> Option<String> {
        self.broken.as_ref().map(|broken| broken.oracle.to_string())
    }

    /// The same steps as a clean run.
    #[must_use]
    pub fn without_crash(self) -> Self {
        Self { crash: None, replays: None, broken: None, ..self }
    }

    /// Sets the steps that come before the script's own, such as logging in.
    #[must_use]
    pub fn with_set_up(self, set_up: Vec<Step>) -> Self {
        Self { set_up, ..self }
    }

    /// Sets the activity of the last step. A replay that ends elsewhere did not get there.
    #[must_use]
    pub fn with_activity(self, activity: impl Into<String>) -> Self {
        Self { activity: Some(activity.into()), ..self }
    }

    /// Sets the class of the activity that starts the app, for tools that cannot look it up.
    #[must_use]
    pub fn with_launcher(self, launcher: impl Into<String>) -> Self {
        Self { launcher: Some(launcher.into()), ..self }
    }

    /// Sets the API level of the device that the steps were found on.
    #[must_use]
    pub fn with_android_level(self, level: u32) -> Self {
        Self { android_level: Some(level), ..self }
    }

    /// The API level of the device that the steps were found on.
    pub fn android_level(&self) -> Option<u32> {
        self.android_level
    }

    /// Sets the language that the device was put into, as in `tr-TR`.
    #[must_use]
    pub fn with_locale(self, locale: impl Into<String>) -> Self {
        Self { locale: Some(locale.into()), ..self }
    }

    /// The language that the device was put into.
    pub fn locale(&self) -> Option<&str> {
        self.locale.as_deref()
    }

    /// Keeps the `getevent` log of the touches that the steps were lifted from, and for each step the
    /// time from the log's first event to the step's last.
    #[must_use]
    pub fn with_events(self, log: &str, ends: impl IntoIterator<Item = Duration>) -> Self {
        let event_ends_us = ends.into_iter().map(|end| end.as_micros() as u64).collect();
        Self { events: log.lines().map(str::to_owned).collect(), event_ends_us, ..self }
    }

    /// Replaces the steps with as many that do the same, in other words or by other selectors.
    #[must_use]
    pub fn map_steps(mut self, mut change: impl FnMut(usize, Step) -> Step) -> Self {
        self.steps = self.steps.into_iter().enumerate().map(|(at, it)| change(at, it)).collect();
        self
    }

    /// The stretch of the [events](Self::events) that the step at this index was lifted from. It is
    /// empty for a step that has none, such as typing a secret.
    pub fn event_times(&self, step: usize) -> Option<Range<Duration>> {
        let ends = self.event_ends_us.get(..=step)?;
        let start = step.checked_sub(1).map_or(0, |earlier| ends[earlier]);
        Some(Duration::from_micros(start)..Duration::from_micros(ends[step]))
    }

    /// The activity that starts the app.
    pub fn launcher(&self) -> Option<&str> {
        self.launcher.as_deref()
    }

    /// The `getevent` log for exact replay, where the script was recorded.
    pub fn events(&self) -> Option<String> {
        (!self.events.is_empty()).then(|| self.events.join("\n"))
    }

    /// Notes that the steps raise the crash only sometimes.
    #[must_use]
    pub fn with_replays(self, replays: Tally) -> Self {
        Self { replays: Some(replays), ..self }
    }

    /// How many clean replays it takes to believe that the crash is gone: one, or for a flaky crash
    /// enough that it would have come with a chance of 99%.
    pub fn replays_needed(&self) -> u32 {
        let Some(Tally { hits, tries }) = self.replays.filter(|t| t.hits < t.tries) else {
            return 1;
        };
        let miss = 1.0 - f64::from(hits.max(1)) / f64::from(tries.max(2));
        (0.01_f64.log(miss).ceil() as u32).min(100)
    }

    /// The app. It is empty for a flow that leaves the app open.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// The steps that come first. They are passed over where the app has kept their effect.
    pub fn set_up(&self) -> &[Step] {
        &self.set_up
    }

    /// Launching the app is not among them.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Where the last step is done.
    pub fn activity(&self) -> Option<&str> {
        self.activity.as_deref()
    }

    /// What the steps raise.
    pub fn crash(&self) -> Option<&Crash> {
        self.crash.as_ref()
    }

    /// Reads a script in any encoding. One of a newer version is refused.
    ///
    /// So is a field that it does not know, which is most likely a misspelt one. A field whose name
    /// starts with `_` is a comment.
    ///
    /// A Maestro flow is read too. A command of it that no step can do is refused by name.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self::read(json.as_ref(), None)?)
    }

    /// Reads and [parses](Self::parse) a file. A flow may run others that lie beside it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let json = reenact_files::read(&path, Self::MAX_BYTES)?;
        let path = path.as_ref();
        Ok(Self::read(&json, path.parent()).map_err(|error| error.in_file(path))?)
    }

    /// Whether the text, or its first part, is that of a Maestro flow.
    pub fn is_flow(text: &str) -> bool {
        flow::is_flow(text)
    }

    fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, reenact_files::Error> {
        match reenact_files::decode(bytes) {
            Ok(text) if flow::is_flow(&text) => flow::read(&text, folder),
            _ => Self::check(bytes),
        }
    }

    /// As a file has it, on one line and without its raw events.
    pub(crate) fn to_line(&self) -> String {
        let steps = Self { events: Vec::new(), event_ends_us: Vec::new(), ..self.clone() };
        let stored = FORMAT.to_json(&steps).and_then(|json| FORMAT.from_json(json.as_bytes()));
        stored.map(|it: Value| it.to_string()).unwrap_or_default()
    }

    fn check(json: &[u8]) -> Result<Self, reenact_files::Error> {
        let (script, given): (Self, Value) = (FORMAT.from_json(json)?, FORMAT.from_json(json)?);
        let understood: Value = FORMAT.from_json(FORMAT.to_json(&script)?.as_bytes())?;
        if let Some(field) = unknown_field(&given, &understood) {
            return Err(FORMAT.malformed(format_args!("unknown field `{field}`")));
        }
        for (list, steps) in [("set_up", &script.set_up), ("steps", &script.steps)] {
            for (index, step) in steps.iter().enumerate() {
                let inverted = step.bounds().is_some_and(|b| b.right < b.left || b.bottom < b.top);
                let problem = match unknown_field(&given[list][index], &understood[list][index]) {
                    Some(field) => format!("unknown field `{field}`"),
                    None if inverted => "`bounds` must be [left, top, right, bottom]".to_owned(),
                    None => continue,
                };
                return Err(
                    FORMAT.malformed(format_args!("number {} of `{list}`: {problem}", index + 1))
                );
            }
        }
        Ok(script)
    }

    /// Writes the file atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }
}

/// A field with a value that reading and writing again has lost.
fn unknown_field<'a>(given: &'a Value, understood: &Value) -> Option<&'a str> {
    let is_empty = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let mut fields = given
        .as_object()?
        .iter()
        .filter(|(name, value)| !name.starts_with('_') && !is_empty(value));
    fields.find(|(name, _)| understood.get(name).is_none()).map(|(name, _)| name.as_str())
}
