//! The crash, whatever reported it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Frame, identity, names};

/// A Java exception, an ANR or a native crash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crash {
    pub(crate) kind: Kind,
    pub(crate) package: Option<String>,
    pub(crate) fatal: bool,
    pub(crate) app_version: Option<String>,
    pub(crate) exceptions: Vec<Exception>,
    pub(crate) signal: Option<String>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) signature: String,
}

/// How the app failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A Java or Kotlin exception.
    Java,
    /// The main thread stopped answering.
    Anr,
    /// A signal in native code.
    Native,
}

/// One link in a chain of causes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception {
    pub(crate) class: String,
    pub(crate) message: Option<String>,
    pub(crate) frames: Vec<Frame>,
}

impl Crash {
    /// How the app failed.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The package that the report's header names, without any `:process` suffix.
    pub fn package(&self) -> Option<&str> {
        self.package.as_deref()
    }

    /// Whether the report says that this ended the app. A bare trace does not.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// The app's version, where the report gives one.
    pub fn app_version(&self) -> Option<&str> {
        self.app_version.as_deref()
    }

    /// The exception and its causes, outermost first. Empty unless the kind is [`Kind::Java`].
    pub fn exceptions(&self) -> &[Exception] {
        &self.exceptions
    }

    /// The signal of a native crash: `SIGSEGV`.
    pub fn signal(&self) -> Option<&str> {
        self.signal.as_deref()
    }

    /// The stack of the crashing or blocked thread, innermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A name for the bug that is the same on every machine and release.
    pub fn signature(&self) -> &str {
        &self.signature
    }

    /// One line: the root exception, and where.
    pub fn title(&self) -> String {
        let what = self.exceptions.last().map_or("", |root| names::simple(&root.class));
        match self.app_frames(None).first().copied().or(self.frames.first()) {
            Some(at) => format!("{what} in {}.{}", names::simple(&at.class), at.method),
            None => what.to_owned(),
        }
    }

    /// Whether R8 or ProGuard seems to have renamed the app's frames.
    pub fn looks_obfuscated(&self) -> bool {
        self.app_frames(None).iter().any(|frame| names::simple(&frame.class).len() <= 2)
    }

    /// Whether both are reports of one bug.
    pub fn is_same(&self, other: &Crash) -> bool {
        identity::is_same(self, other)
    }

    /// The app's own frames, innermost first.
    pub fn app_frames(&self, package: Option<&str>) -> Vec<&Frame> {
        let package = package.or(self.package()).unwrap_or("?");
        let own =
            |frame: &&Frame| frame.class.starts_with(package) || !names::is_platform(&frame.class);
        self.frames.iter().filter(own).collect()
    }
}

impl Exception {
    /// The exception's class.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Its message, which may have several lines.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }

    /// Its frames, innermost first, with `... N more` filled in.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fatal {
            writeln!(f, "FATAL EXCEPTION: main")?;
        }
        if let Some(package) = &self.package {
            writeln!(f, "Process: {package}")?;
        }
        for (depth, exception) in self.exceptions.iter().enumerate() {
            write!(f, "{}{}", if depth > 0 { "Caused by: " } else { "" }, exception.class)?;
            match &exception.message {
                Some(message) => writeln!(f, ": {message}")?,
                None => writeln!(f)?,
            }
            exception.frames.iter().try_for_each(|frame| writeln!(f, "\tat {frame}"))?;
        }
        Ok(())
    }
}
