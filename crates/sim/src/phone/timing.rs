//! How long Android takes, and when it reports a hang.
//!
//! The phone's clock moves on by these times, but nobody waits for them.

use std::time::Duration;

use super::handset::{Handset, Life};

/// Starting `input`, as measured on phones.
pub(super) const INPUT: Duration = Duration::from_millis(230);
/// Starting `uiautomator`, without its wait.
pub(super) const DUMPER: Duration = Duration::from_millis(1150);
/// `DumpCommand.java` wants this much quiet, and gives up after the longer time.
pub(super) const QUIET: Duration = Duration::from_secs(1);
pub(super) const NEVER_QUIET: Duration = Duration::from_secs(10);
/// What `dumpsys` allows a service, unless `-t` says otherwise.
pub(super) const DUMPSYS: Duration = Duration::from_secs(10);
/// What it waits for an app that does not answer.
pub(super) const FROZEN_APP: Duration = Duration::from_secs(5);
/// How long an input event may go unanswered.
const ANR: Duration = Duration::from_secs(5);

/// A main thread that is blocked. A click is posted, so its tap was answered before that.
pub(super) struct Hang {
    report: String,
    /// When it is reported, once another event waits for an answer.
    due: Option<Duration>,
}

impl Hang {
    /// A service's or a broadcast's ANR needs no input.
    pub(super) fn of(log: &str) -> Option<Self> {
        log.contains("Input dispatching timed out")
            .then(|| Self { report: log.to_owned(), due: None })
    }
}

impl Handset {
    /// Moves the clock on.
    pub(super) fn spend(&mut self, time: Duration) {
        self.spent += time;
        let now = self.spent;
        if let Some(hang) = self.hang.take_if(|hang| hang.due.is_some_and(|due| due <= now)) {
            self.log_lines(&hang.report);
            self.leave(Life::Crashed);
        }
    }

    /// Whether the app is blocked, so that an event which is sent now goes unanswered.
    pub(super) fn holds_up_input(&mut self) -> bool {
        let Some(hang) = &mut self.hang else { return false };
        hang.due.get_or_insert(self.spent + ANR);
        true
    }
}
