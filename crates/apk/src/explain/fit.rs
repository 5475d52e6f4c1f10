//! Whether a trace is of this build.

use serde::Serialize;

use super::Trace;
use super::frames::Found;
use crate::Map;

/// How well the app's frames in a trace agree with an APK.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fit {
    /// Each class and method is there, and has the line that its frame gives.
    Exact,
    /// Each class and method is there, but not every line. The build is probably a near one.
    LinesDiffer,
    /// A class or a method is missing.
    CodeDiffers,
    /// The trace has no frame of the app.
    Unknown,
}

/// A frame that a build does not have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// As in `org.example.Bill.split(Bill.java:41)`.
    pub frame: String,
    /// The first part of it that is missing: `class`, `method` or `line`.
    pub missing: &'static str,
}

impl Map<'_> {
    pub(super) fn fit(&self, trace: &Trace<'_>) -> (Fit, Vec<Mismatch>) {
        // A frame of a class that is nowhere may be the phone maker's, unless the name is the app's.
        let own = trace.crash.app_frames(Some(self.apk.package()));
        let frames =
            trace.frames.iter().filter(|it| it.found != Found::Nothing || own.contains(&&it.frame));
        let mut fit = Fit::Unknown;
        let mut mismatches = Vec::new();
        for located in frames {
            let frame = &located.frame;
            // A compiler names these anew in each build, and the runtime makes some up.
            let is_made_up = frame.class().contains("$$")
                || frame.class().contains("$Proxy")
                || frame.method().starts_with("-");
            let has_line = frame.line().is_some_and(|line| line > 0) && frame.file().is_some();
            let missing = match located.found {
                Found::Nothing if !is_made_up => Some("class"),
                Found::Class if !is_made_up => Some("method"),
                Found::Method if !is_made_up && has_line => Some("line"),
                _ => None,
            };
            fit = match (fit, missing) {
                (Fit::CodeDiffers, _) | (_, Some("class" | "method")) => Fit::CodeDiffers,
                (Fit::LinesDiffer, _) | (_, Some(_)) => Fit::LinesDiffer,
                _ => Fit::Exact,
            };
            let mismatch = missing.map(|missing| Mismatch { frame: frame.to_string(), missing });
            mismatches.extend(mismatch.filter(|it| !mismatches.contains(it)));
        }
        (fit, mismatches)
    }
}
