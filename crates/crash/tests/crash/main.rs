//! The crate as its users see it.

mod clues;
mod context;
mod forms;
mod identity;
mod pasted;
mod reporters;
mod retrace;
mod shared;
mod sources;
mod triage;

use reenact_crash::Crash;

#[track_caller]
fn first(text: &str) -> Crash {
    reenact_crash::parse(text).unwrap_or_else(|error| panic!("{error}:\n{text}")).remove(0)
}

/// A whole trace of `thrown`, from frames written `Class.method:line`. Those with no package are
/// the app's.
fn trace(thrown: &str, frames: &str) -> String {
    let frame = |frame: &str| {
        let (name, line) = frame.split_once(':').unwrap_or((frame, "1"));
        let package = if name.starts_with(char::is_uppercase) { "org.example." } else { "" };
        format!("\tat {package}{name}(Source.java:{line})\n")
    };
    let frames = frames.split(' ').chain(["com.android.internal.os.ZygoteInit.main"]);
    format!("{thrown}\n{}", frames.map(frame).collect::<String>())
}
