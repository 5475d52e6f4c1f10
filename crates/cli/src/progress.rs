//! Live progress, on a terminal only.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use reenact::replay::{Observer, Progress, Tally};

use crate::interrupt;
use crate::output::{Output, printable};

/// One line on standard error that says what is going on. It also passes on Ctrl-C.
pub(crate) struct Spinner<'a> {
    bar: ProgressBar,
    output: &'a Output,
}

impl<'a> Spinner<'a> {
    pub(crate) fn start(message: &'static str, output: &'a Output) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
        if !bar.is_hidden() {
            bar.set_message(message);
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self { bar, output }
    }

    pub(crate) fn show(&self, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_message(printable(&message()).replace('\n', " "));
        }
    }

    /// Prints a line that stays.
    pub(crate) fn note(&self, message: impl std::fmt::Display) {
        self.bar.suspend(|| self.output.note(message));
    }
}

impl Observer for Spinner<'_> {
    fn progress(&self, progress: Progress<'_>) {
        match progress {
            Progress::Searched { step, cost, screens } => {
                self.show(|| {
                    format!("Searching: {cost} actions, {screens} screens. {}", step.description())
                });
            }
            Progress::Minimising(steps) => {
                self.show(|| format!("Crash raised. Cutting down {steps} steps"))
            }
            Progress::Verifying(Tally { hits, tries }) => {
                self.show(|| format!("Verifying: {hits} of {tries} replays so far"));
            }
            Progress::OtherCrash(crash) => {
                self.note(format_args!("met another crash: {}", crash.title()))
            }
            Progress::Following(name, steps) => {
                self.show(|| format!("Trying the {steps} steps of {name}"));
            }
            Progress::Warning(warning) => self.bar.suspend(|| self.output.warn(warning)),
            Progress::DeviceLost(name, why) => self.note(format_args!("lost {name}: {why}")),
            _ => {}
        }
    }

    fn cancelled(&self) -> bool {
        interrupt::requested()
    }
}

impl Drop for Spinner<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
