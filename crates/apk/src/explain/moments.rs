//! The triggers that no handler shows: turning the device, leaving a page, leaving the app.

use reenact_crash::Condition;
use reenact_ui::{Action, Orientation};

use super::Trace;
use crate::Map;
use crate::map::{Act, Cause, Note, What};
use crate::program::ClassId;

/// The frames of Android say so.
const SHOWN: f64 = 2.0;
/// A message says that the page was gone by the time its work ended.
const TOO_LATE: f64 = 1.2;
/// The same code also runs at that moment.
const POSSIBLE: f64 = 0.2;
/// Opening another activity, or coming back from it, where the trace shows only the page's side.
const BY_OTHER_PAGE: f64 = 0.65;
const ROTATE: Action = Action::Rotate { orientation: Orientation::Landscape };

impl Map<'_> {
    /// `of_frames` are the causes of the trace's code, the likeliest first.
    pub(super) fn moments(&self, trace: &Trace<'_>, of_frames: &[Cause]) -> Vec<Cause> {
        let pages = self.page_of(trace);
        // What started the task, or opened the dialog, comes before the moment that breaks it.
        let starting = of_frames.first().and_then(Cause::act);
        let starting = starting
            .filter(|it| it.action.needs_widget() && self.share_activity(&it.pages, &pages));
        let mut causes = Vec::new();
        for (action, odds, says) in trace.moments() {
            let act = Act::new(action, None, &pages);
            let what = match (&act.action, starting) {
                (Action::Relaunch { .. }, _) => What::Launch,
                (_, Some(starting)) => act.after(starting.clone()).into(),
                _ => act.into(),
            };
            causes.push(Cause::new(what, odds).noting(Note::plain(says)));
        }
        if trace.ran(&["handleLaunchActivity", "handleRelaunchActivity", "performDestroy"]) {
            return causes;
        }
        if trace.ran(&["performResume", "performRestart"]) {
            let note = Note::plain("The page is resumed when one that it opened is left");
            let back =
                |(exit, to): (Cause, _)| Cause::new(Act::back(&[to]), exit.odds * BY_OTHER_PAGE);
            causes.extend(self.exits(&pages).into_iter().map(|it| back(it).noting(note.clone())));
        } else if trace.ran(&["performPause", "performStop", "performSaveInstanceState"]) {
            let note = [Note::plain("The page is stopped when another activity opens")];
            causes.extend(self.exits(&pages).iter().map(|it| it.0.behind(BY_OTHER_PAGE, &note)));
        }
        causes
    }

    /// The innermost page of the trace, or else one that its code runs on.
    fn page_of(&self, trace: &Trace<'_>) -> Vec<ClassId> {
        let mut methods = trace.frames.iter().filter_map(|frame| frame.method);
        let by_code = || methods.find_map(|method| self.pages_at(method).first().copied());
        trace.pages.first().copied().or_else(by_code).into_iter().collect()
    }
}

impl Trace<'_> {
    /// Each with its odds and its evidence.
    fn moments(&self) -> Vec<(Action, f64, &'static str)> {
        let back = Act::back(&[]).action;
        let is_opening = self.clues.conditions().contains(&Condition::Enter);
        let has_touch = !self.clues.triggers().is_empty();
        let hinted = if is_opening || has_touch { POSSIBLE } else { TOO_LATE };
        let mut moments = Vec::new();
        for condition in self.clues.conditions() {
            moments.push(match condition {
                Condition::Rotation if self.ran(&["handleRelaunch", "onConfigurationChanged"]) => {
                    (ROTATE, SHOWN, "The trace shows a change of configuration")
                }
                Condition::Rotation => (ROTATE, hinted, "A rotation would explain the exception"),
                Condition::DarkTheme => {
                    let says = "The dark theme would explain the exception";
                    (Action::DarkMode { on: true }, POSSIBLE / 2.0, says)
                }
                Condition::ProcessDeath => {
                    (Action::ProcessDeath, TOO_LATE, "The trace restores a page's state")
                }
                Condition::Background if self.ran(&["performRestart"]) => {
                    (Action::Background, SHOWN, "The trace shows a return to the page")
                }
                Condition::Background => (
                    Action::Background,
                    hinted * 0.8,
                    "Leaving the app would explain the exception",
                ),
                Condition::Leave => (back.clone(), hinted * 0.75, "The page was left, or was gone"),
                Condition::Launch if self.ran(&["handleBindApplication"]) => (
                    Action::Relaunch { clear_data: false },
                    SHOWN,
                    "The trace shows the app's start",
                ),
                _ => continue,
            });
        }
        if self.clues.conditions().contains(&Condition::ProcessDeath) {
            moments.push((ROTATE, 1.0, "A rotation restores a page's state too"));
        }
        if is_opening {
            moments.push((
                ROTATE,
                POSSIBLE,
                "A rotation makes the page anew, and runs the same code",
            ));
        } else if !has_touch && self.clues.conditions().is_empty() && !self.pages.is_empty() {
            let misses = |text: &str| {
                ["Activity.", "Context.", "app.Fragment"].iter().any(|it| text.contains(it))
            };
            let is_gone = self.messages().any(|it| it.contains("null object") && misses(it));
            let odds = if is_gone { 1.0 } else { POSSIBLE };
            let says = "The page may have been gone when its work ended";
            moments.extend([(ROTATE, odds, says), (back, odds * 0.9, says)]);
        }
        moments
    }
}
