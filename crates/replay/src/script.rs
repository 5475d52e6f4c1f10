//! The stored script, version 1.
//!
//! ```json
//! {"format": "script", "version": 1, "package": "org.example",
//!  "steps": [{"action": "tap", "widget": {"label": "Settings"}}]}
//! ```
//!
//! Optional: `set_up`, steps to do after each launch; `activity`, where the last step is done;
//! `crash`, what it raises, as `reenact crash --json` prints one; `launcher`, the activity that
//! starts the app; and `events`, the lines of a `getevent` log of the touches behind the steps.

use std::path::Path;

use reenact_crash::Crash;
use reenact_files::Format;
use reenact_ui::Step;
use serde::{Deserialize, Serialize};

use crate::Error;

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    events: Vec<String>,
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
            events: Vec::new(),
        }
    }

    /// Sets the crash that the steps raise.
    #[must_use]
    pub fn with_crash(self, crash: Crash) -> Self {
        Self { crash: Some(crash), ..self }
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

    /// Keeps the `getevent` log of the touches that the steps were lifted from.
    #[must_use]
    pub fn with_events(self, log: &str) -> Self {
        Self { events: log.lines().map(str::to_owned).collect(), ..self }
    }

    /// The activity that starts the app.
    pub fn launcher(&self) -> Option<&str> {
        self.launcher.as_deref()
    }

    /// The `getevent` log for exact replay, where the script was recorded.
    pub fn events(&self) -> Option<String> {
        (!self.events.is_empty()).then(|| self.events.join("\n"))
    }

    /// The app.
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
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(FORMAT.from_json(json.as_ref())?)
    }

    /// Reads and [parses](Self::parse) a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(FORMAT.load(path)?)
    }

    /// Writes the file atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, self)?)
    }
}
