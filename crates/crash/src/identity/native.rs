//! Which frames name a native crash.

use super::stack::DEPTH;
use crate::{Crash, Frame, Kind};

/// The innermost frames of the app's libraries; else of anyone, past the code that aborts.
pub(super) fn places(frames: &[Frame]) -> Vec<&Frame> {
    let pick =
        |keep: fn(&Frame) -> bool| frames.iter().filter(|frame| keep(frame)).take(DEPTH).collect();
    let choices: [Vec<&Frame>; 3] =
        [pick(is_app), pick(|frame| !is_runtime(frame)), pick(|_| true)];
    choices.into_iter().find(|places| !places.is_empty()).unwrap_or_default()
}

pub(super) fn site(frame: &Frame) -> String {
    match (frame.class.as_str(), function(frame)) {
        ("", "") => format!("{}+{:#x}", frame.library(), frame.offset.unwrap_or(0)),
        ("", function) => function.to_owned(),
        (class, method) => format!("{}.{method}", crate::names::simple(class)),
    }
}

/// A symbol holds from one build to the next. Without one there is only the offset, which does not.
pub(super) fn identity(frame: &Frame) -> String {
    match function(frame) {
        "" => format!("\n{} {:x}", frame.library(), frame.offset.unwrap_or(0)),
        function => format!("\n{} {function}", frame.class),
    }
}

pub(super) fn is_same(a: &[Frame], b: &[Frame]) -> bool {
    places(a).iter().zip(places(b)).all(|(a, b)| {
        // One of the two may have been symbolicated.
        let is_stripped = a.method.is_empty() || b.method.is_empty();
        identity(a) == identity(b)
            || is_stripped && a.offset == b.offset && a.library() == b.library()
    })
}

/// The symbol without its parameters, which some tools print and others do not.
fn function(frame: &Frame) -> &str {
    let symbol = frame.method.as_str();
    let mut opens = symbol.match_indices('(').map(|(at, _)| at);
    opens.find(|at| !symbol[*at..].starts_with("(anonymous")).map_or(symbol, |end| &symbol[..end])
}

fn is_app(frame: &Frame) -> bool {
    if !frame.is_native() {
        return !crate::names::is_library_class(&frame.class);
    }
    let path = frame.file().unwrap_or("");
    let is_installed = ["/data/app", "/data/data", "/data/user", "/mnt/"]
        .iter()
        .any(|root| path.starts_with(root));
    let is_code = [".so", ".apk"].iter().any(|end| path.ends_with(end));
    is_code && (is_installed || !path.contains('/')) && !is_runtime(frame)
}

fn is_runtime(frame: &Frame) -> bool {
    const RUNTIME: &[&str] = &[
        "libc.so",
        "libc++.so",
        "libc++_shared.so",
        "libart.so",
        "libdvm.so",
        "libbase.so",
        "liblog.so",
        "libcutils.so",
        "libsigchain.so",
        "[vdso]",
        "app_process32",
        "app_process64",
    ];
    let library = frame.library();
    RUNTIME.contains(&library) || library.ends_with(".oat") || library.ends_with(".odex")
}

pub(super) fn stack(crash: &Crash) -> Option<&[Frame]> {
    match crash.kind {
        Kind::Native => Some(&crash.frames[..]),
        Kind::Anr if crash.frames.is_empty() => Some(&crash.native_frames[..]),
        _ => None,
    }
    .filter(|frames| !frames.is_empty())
}
