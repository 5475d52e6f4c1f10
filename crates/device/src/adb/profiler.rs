//! Method traces through `am profile`.
//!
//! The shell cannot read the clock that a trace uses, so each step gets a trace of its own. Two
//! files take turns: the next trace begins before the last is fetched.

use std::io::Write;

use super::batch::Reply;
use super::{Shell, quote};
use crate::Error;

pub(super) const FILES: [&str; 2] =
    ["/data/local/tmp/reenact-0.trace", "/data/local/tmp/reenact-1.trace"];
/// Android 7 has no `--streaming`.
const STREAMS_SINCE: u32 = 26;
/// How often a file that is still empty is looked at, and one that still grows.
const LOOKS_WHILE_EMPTY: u32 = 15;
const LOOKS_WHILE_GROWING: u32 = 300;

/// A trace that is being written.
#[derive(Clone, Copy)]
pub(super) struct Profiler {
    file: usize,
    streaming: &'static str,
}

impl Profiler {
    pub(super) fn new(api_level: u32) -> Self {
        Self { file: 0, streaming: if api_level >= STREAMS_SINCE { " --streaming" } else { "" } }
    }

    /// The options that make `am start` trace a new process from its first call.
    pub(super) fn launch_options(self) -> String {
        format!(" --start-profiler {}{}", FILES[self.file], self.streaming)
    }

    /// Copies the trace so far into `sink`, and begins the next.
    pub(super) fn take(
        &mut self,
        shell: &Shell,
        package: &str,
        sink: &mut dyn Write,
    ) -> Result<(), Error> {
        let (done, package) = (FILES[self.file], quote(package));
        self.file = 1 - self.file;
        // Both fail once the app has crashed, which has ended its trace already.
        shell.batch([
            &format!("am profile stop {package}"),
            &format!("am profile start{} {package} {}", self.streaming, FILES[self.file]),
        ])?;
        if wait_until_written(shell, done)? {
            shell.pull(done, sink)?;
        }
        shell.run(&["rm", "-f", done]).map(drop)
    }
}

/// Stopping returns before the app has written all of the file. False if there is nothing in it.
fn wait_until_written(shell: &Shell, file: &str) -> Result<bool, Error> {
    let size = format!("stat -c %s {file}");
    for look in 1..=LOOKS_WHILE_GROWING {
        let [before, _, after] = shell.batch([&size, "sleep 0.2", &size])?;
        match after.value() {
            None => return Ok(false),
            Some("0") if look >= LOOKS_WHILE_EMPTY => return Ok(false),
            Some("0") => {}
            size if size == before.value() => break,
            Some(_) => {}
        }
    }
    Ok(true)
}

/// Why `am start` would not trace the app, if that is what it said.
pub(super) fn refusal(started: &Reply, package: &str) -> Option<Error> {
    [&started.text, &started.errors].iter().any(|said| said.contains("not debuggable")).then(|| {
        Error::Refused(format!(
            "{package} is not debuggable, so its methods cannot be traced. Install a debug build, \
             or one whose manifest has <profileable android:shell=\"true\"/>"
        ))
    })
}
