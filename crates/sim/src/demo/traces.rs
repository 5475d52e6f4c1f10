//! What each planted crash prints. `~` is the app's package; see `logcat` for the rest.

use super::crashes::Crash;

#[derive(Clone, Copy)]
pub(super) enum Trace {
    Java { thread: &'static str, text: &'static str },
    Anr(&'static str),
    Native(&'static str),
}

pub(super) fn of(crash: Crash) -> Trace {
    let text = section(include_str!("traces.txt"), &format!("{crash:?}"));
    match crash {
        Crash::Anr => Trace::Anr(text),
        Crash::Native => Trace::Native(text),
        Crash::Offline => Trace::Java { thread: "DefaultDispatcher-worker-1", text },
        Crash::Late => Trace::Java { thread: "pool-2-thread-1", text },
        _ => Trace::Java { thread: "main", text },
    }
}

/// A run of the framework's frames that several traces share.
pub(super) fn frames(name: &str) -> &'static str {
    section(include_str!("frames.txt"), name)
}

/// The lines below `[name]`, up to the next empty one.
fn section(file: &'static str, name: &str) -> &'static str {
    let (_, rest) = file.split_once(&format!("[{name}]")).expect("the file has each section");
    let rest = rest.trim_start_matches(['\r', '\n']);
    let end = rest.find("\n\n").or_else(|| rest.find("\n\r\n"));
    &rest[..end.unwrap_or(rest.len())]
}
