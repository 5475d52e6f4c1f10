//! Prints a crash as logcat does in its `threadtime` format.

use std::fmt::Write;

use super::PACKAGE;
use super::traces::{Trace, frames};

/// What differs between two occurrences of one crash.
#[derive(Clone, Copy)]
pub(super) struct Process {
    pid: u32,
    day: &'static str,
    second: u32,
}

impl Process {
    /// On the phone of the user who reported the crash.
    pub(super) const REPORTED: Self = Self { pid: 18_342, day: "03-14", second: 70_867 };

    pub(super) fn live(launches: u32, ticks: u32) -> Self {
        Self { pid: 4000 + launches % 300 * 37, day: "04-02", second: 36_000 + ticks % 50_000 }
    }
}

pub(super) fn print(trace: Trace, process: Process) -> String {
    let Process { pid, day, second } = process;
    let (writer, thread, tag, text) = match trace {
        Trace::Java { thread, text } => {
            let head = format!("FATAL EXCEPTION: {thread}\nProcess: {PACKAGE}, PID: {pid}\n");
            let tid = if thread == "main" { pid } else { pid + 29 };
            (pid, tid, "E AndroidRuntime", head + &expand(text))
        }
        Trace::Anr(text) => (612, pid + 41, "E ActivityManager", text.to_owned()),
        Trace::Native(text) => (pid + 53, pid + 53, "F DEBUG   ", text.to_owned()),
    };
    let text = text
        .replace('~', PACKAGE)
        .replace("%pid", &pid.to_string())
        .replace("%hash", &format!("{:07x}", pid.wrapping_mul(0x9e37_79b9) >> 4));
    let time = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    text.lines().fold(String::new(), |mut log, line| {
        let _ = writeln!(log, "{day} {time}.{:03} {writer:5} {thread:5} {tag}: {line}", pid % 997);
        log
    })
}

/// Indented lines are frames, and `+name` stands for the framework's frames of that name.
fn expand(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.is_empty()).map(|line| {
        match (line.strip_prefix(' '), line.trim().strip_prefix('+')) {
            (_, Some(name)) => expand(frames(name)),
            (Some(more), _) if more.starts_with("...") => format!("\t{more}\n"),
            (Some(frame), _) => format!("\tat {frame}\n"),
            (None, _) => format!("{line}\n"),
        }
    });
    lines.collect()
}
