//! The crash, whatever reported it.

use serde::{Deserialize, Serialize, Serializer};

use crate::Frame;
use crate::names::{self, Place};

/// No class can have this name.
pub(crate) const UNKNOWN: &str = "A crash with no trace";

/// A Java exception, an ANR or a native crash.
///
/// It displays as a clean trace that [`parse`](crate::parse) reads back, and its JSON round-trips.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Crash {
    pub(crate) kind: Kind,
    pub(crate) package: Option<String>,
    #[serde(default)]
    pub(crate) fatal: bool,
    #[serde(default)]
    pub(crate) cut_off: bool,
    pub(crate) app_version: Option<String>,
    pub(crate) thread: Option<String>,
    #[serde(default)]
    pub(crate) exceptions: Vec<Exception>,
    pub(crate) signal: Option<String>,
    pub(crate) reason: Option<String>,
    /// The activity that an ANR report names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) activity: Option<String>,
    #[serde(default)]
    pub(crate) frames: Vec<Frame>,
    /// What lies above the Java frames of a blocked thread.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) native_frames: Vec<Frame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) unread_lines: Vec<String>,
    #[serde(skip_deserializing)]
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
    #[serde(default)]
    pub(crate) frames: Vec<Frame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) suppressed: Vec<Vec<Exception>>,
}

impl Crash {
    /// Whether it is [`Crash::unknown`].
    pub fn is_unknown(&self) -> bool {
        self.exceptions.first().is_some_and(|only| only.class == UNKNOWN)
    }

    /// How the app failed.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The package that the report's header names, without any `:process` suffix.
    pub fn package(&self) -> Option<&str> {
        self.package.as_deref()
    }

    /// Whether the report says that this stopped the app. A bare trace does not say.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    /// Whether the text ends in the middle of the trace, so that frames or causes may be missing.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    /// The lines inside the trace that look like frames but could not be read: the first 32, up to
    /// 300 bytes of each.
    ///
    /// The signature is made without them, so it may not be that of the undamaged trace. They are
    /// not displayed with the crash.
    pub fn unread_lines(&self) -> &[String] {
        &self.unread_lines
    }

    /// The app's version, where the report gives one.
    pub fn app_version(&self) -> Option<&str> {
        self.app_version.as_deref()
    }

    /// The crashing thread's name, where the report gives one.
    pub fn thread(&self) -> Option<&str> {
        self.thread.as_deref()
    }

    /// The exception and its causes, outermost first. Empty unless the kind is [`Kind::Java`].
    pub fn exceptions(&self) -> &[Exception] {
        &self.exceptions
    }

    /// The signal of a native crash: `SIGSEGV`.
    pub fn signal(&self) -> Option<&str> {
        self.signal.as_deref()
    }

    /// An ANR's reason, or a native crash's abort message.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The crash with `change` applied to its reason, its thread's name, every message and every
    /// unread line, to hide a secret, say.
    #[must_use]
    pub fn map_messages(mut self, mut change: impl FnMut(&str) -> String) -> Self {
        let mut messages = vec![&mut self.reason, &mut self.thread];
        let mut pending: Vec<&mut Exception> = self.exceptions.iter_mut().collect();
        while let Some(Exception { message, suppressed, .. }) = pending.pop() {
            messages.push(message);
            pending.extend(suppressed.iter_mut().flatten());
        }
        for message in messages.into_iter().flatten().chain(&mut self.unread_lines) {
            *message = change(message);
        }
        self
    }

    /// The stack of the crashing or blocked thread, innermost first.
    ///
    /// For an exception these are the frames of the deepest cause that has some in the app's
    /// process. For an ANR they are the main thread's Java frames.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A name for the bug that is the same on every machine and release, and safe as a file name.
    pub fn signature(&self) -> &str {
        &self.signature
    }

    /// Whether R8 or ProGuard seems to have renamed the app's frames.
    pub fn looks_obfuscated(&self) -> bool {
        let foreign = |frame: &Frame| frame.is_native() || names::is_library_class(&frame.class);
        self.path().into_iter().filter(|frame| !foreign(frame)).any(names::is_obfuscated)
    }

    /// The app's own frames through the whole chain of causes, innermost first.
    ///
    /// `package` defaults to the report's. It may have a suffix that the classes lack
    /// (`org.example.debug`). Where no frame lies under it, every frame counts that is not
    /// Android's or a well-known library's.
    pub fn app_frames(&self, package: Option<&str>) -> Vec<&Frame> {
        let mut frames = self.path();
        let home = package.or(self.package()).map(names::Home::of);
        let at_home = |frame: &Frame| home.is_some_and(|home| home.holds(&frame.class));
        let any_at_home = frames.iter().any(|frame| at_home(frame));
        frames.retain(|frame| {
            at_home(frame)
                || !frame.is_native()
                    && !names::is_library_class(&frame.class)
                    && (!any_at_home || names::is_obfuscated(frame) || Place::of(frame).is_page())
        });
        frames
    }

    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            package: None,
            fatal: false,
            cut_off: false,
            app_version: None,
            thread: None,
            exceptions: Vec::new(),
            signal: None,
            reason: None,
            activity: None,
            frames: Vec::new(),
            native_frames: Vec::new(),
            unread_lines: Vec::new(),
            signature: String::new(),
        }
    }

    /// The chain without a last link that holds another process's stack.
    pub(crate) fn local_chain(&self) -> &[Exception] {
        match &self.exceptions[..] {
            [local @ .., last] if !local.is_empty() && last.is_remote() => local,
            chain => chain,
        }
    }

    /// Every frame of the app's process once, from the root cause's innermost to the outermost.
    pub fn path(&self) -> Vec<&Frame> {
        match self.kind {
            Kind::Java => path(self.local_chain()),
            _ => self.frames.iter().collect(),
        }
    }
}

/// Each cause's own frames, then those of the exception around it. That is the same list whether
/// the frames that they share were printed, elided or cut off.
pub(crate) fn path(chain: &[Exception]) -> Vec<&Frame> {
    let mut path = Vec::new();
    for (depth, link) in chain.iter().enumerate().rev() {
        let shared = depth.checked_sub(1).map_or(0, |outer| link.shared_with(&chain[outer]));
        path.extend(&link.frames[..link.frames.len() - shared]);
    }
    path
}

/// Adds to a list of [`Crash::unread_lines`], within its limits.
pub(crate) fn note_unread(lines: &mut Vec<String>, line: &str) {
    if lines.len() < 32 {
        lines.push(
            line.char_indices()
                .take_while(|(at, c)| at + c.len_utf8() <= 300)
                .map(|(_, c)| c)
                .collect(),
        );
    }
}

impl Serialize for Crash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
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

    /// Each exception that it suppressed, followed by that one's causes.
    pub fn suppressed(&self) -> impl Iterator<Item = &[Exception]> {
        self.suppressed.iter().map(Vec::as_slice)
    }

    pub(crate) fn new(class: &str, message: &str) -> Self {
        let message = Some(message.trim()).filter(|message| !message.is_empty()).map(Into::into);
        Self { class: class.into(), message, frames: Vec::new(), suppressed: Vec::new() }
    }

    /// How many of its last frames are also the last of `outer`.
    pub(crate) fn shared_with(&self, outer: &Exception) -> usize {
        self.frames.iter().rev().zip(outer.frames.iter().rev()).take_while(|(a, b)| a == b).count()
    }

    fn is_remote(&self) -> bool {
        let is_server = |frame: &Frame| frame.class.starts_with("com.android.server.");
        names::simple(&self.class) == "RemoteException"
            && (self.message().is_some_and(|message| message.starts_with("Remote"))
                || self.frames.iter().any(is_server))
    }
}
