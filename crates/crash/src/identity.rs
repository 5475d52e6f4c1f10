//! Whether two reports are of one bug.
//!
//! A signature hashes what broke and a few places. It must match exactly, so it holds only what
//! every form of a report keeps. [`Crash::is_same`] has both reports at hand, and can weigh more.

mod hang;
mod inner;
#[cfg(feature = "triage")]
mod marks;
mod native;
mod same;
mod stack;
mod subject;

use std::fmt::Write;

use serde::{Deserialize, Deserializer};

pub(crate) use self::inner::composition;
#[cfg(feature = "triage")]
pub(crate) use self::marks::{Marks, marks};
#[cfg(feature = "triage")]
pub(crate) use self::same::is_partial;
use self::stack::Stack;
pub(crate) use self::subject::linked_class;
use self::subject::subject;
use crate::crash::UNKNOWN;
use crate::names::{self, Place};
use crate::{Crash, Exception, Kind};

impl Crash {
    /// Stands for the crash of a report that has no trace. No other is [the same](Self::is_same).
    pub fn unknown() -> Self {
        Self { exceptions: vec![Exception::new(UNKNOWN, "")], ..Self::new(Kind::Java) }.sealed()
    }

    /// One line: the root exception, and where.
    pub fn title(&self) -> String {
        let what = what(self);
        site(self).map_or_else(|| what.to_owned(), |site| format!("{what} in {site}"))
    }

    /// Whether both are reports of one bug.
    ///
    /// Lines, ids in messages, the framework's frames and the numbers of lambdas may differ, and
    /// either trace may be cut off. The root exception, the app's innermost methods and the
    /// handler that called them may not.
    pub fn is_same(&self, other: &Crash) -> bool {
        same::is_same(self, other)
    }

    /// Works out the fields that follow from the others. Every crash that leaves the crate has
    /// been through here.
    pub(crate) fn sealed(mut self) -> Self {
        if self.kind == Kind::Java {
            let mut stacks = self.local_chain().iter().map(|link| &link.frames);
            self.frames = stacks.rfind(|frames| !frames.is_empty()).cloned().unwrap_or_default();
        }
        self.signature = signature(&self);
        self
    }
}

impl<'de> Deserialize<'de> for Crash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let crash = Self::deserialize(deserializer)?;
        if crash.kind == Kind::Java && crash.exceptions.is_empty() {
            return Err(serde::de::Error::custom(
                "a Java crash needs at least one of `exceptions`",
            ));
        }
        Ok(crash.sealed())
    }
}

/// The root exception's simple name, the signal, or `ANR`.
pub(crate) fn what(crash: &Crash) -> &str {
    match crash.kind {
        Kind::Java => crash.local_chain().last().map_or("", |root| names::simple(&root.class)),
        Kind::Anr => "ANR",
        Kind::Native => crash.signal().unwrap_or("Native crash"),
    }
}

/// Where it broke, in short.
pub(crate) fn site(crash: &Crash) -> Option<String> {
    if let Some(frames) = native::stack(crash) {
        return native::places(frames).first().map(|frame| native::site(frame));
    }
    let stack = Stack::of(crash.path(), crash.local_chain());
    match stack.key().first() {
        Some(place) => Some(format!("{}.{}", names::simple(place.class), place.method)),
        None => crash.activity.as_deref().map(names::simple).or(crash.package()).map(Into::into),
    }
}

pub(crate) fn signature(crash: &Crash) -> String {
    let mut text = what(crash).to_owned();
    if let Some(frames) = native::stack(crash) {
        native::places(frames).iter().for_each(|frame| text += &native::identity(frame));
    } else {
        let stack = Stack::of(crash.path(), crash.local_chain());
        for Place { class, holder, method, is_lambda, .. } in stack.key() {
            let lambda = if is_lambda { "{}" } else { "" };
            let _ = write!(text, "\n{class} {} {method}{lambda}", holder.unwrap_or(""));
        }
        if stack.app.is_empty() {
            text += &format!("\n{}", subject(crash).unwrap_or(""));
        }
    }
    let label = site(crash)
        .map_or_else(|| what(crash).to_owned(), |site| format!("{}-{site}", what(crash)));
    let safe = label.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'));
    let label: String = safe.skip_while(|c| matches!(c, '.' | '-')).take(80).collect();
    format!("{label}-{:012x}", reenact_files::stable_hash(text.bytes()) >> 16)
}
