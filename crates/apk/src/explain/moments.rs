//! The triggers that no handler shows: turning the device, leaving a page, leaving the app.

use reenact_crash::Condition;
use reenact_ui::{Action, Orientation};

use super::Trace;
use crate::Map;
use crate::map::{Act, Cause, Note, What};

/// The frames of Android say so.
const SHOWN: f64 = 2.0;
/// A message says that the page was gone by the time its work ended.
const TOO_LATE: f64 = 1.0;
/// The same code also runs at that moment.
const POSSIBLE: f64 = 0.2;

impl Map<'_> {
    pub(super) fn moments(&self, trace: &Trace<'_>) -> Vec<Cause> {
        let on_page = trace
            .frames
            .iter()
            .find_map(|it| Some(self.pages_at(it.method?)).filter(|it| !it.is_empty()));
        let pages = match (&trace.pages[..], &on_page) {
            ([], Some(pages)) => &pages[..],
            (pages, _) => pages,
        };
        let pages = &pages[..pages.len().min(1)];
        let is_opening = trace.clues.conditions().contains(&Condition::Enter);
        let has_touch = !trace.clues.triggers().is_empty();
        let hinted = if is_opening || has_touch { POSSIBLE } else { TOO_LATE };
        let rotate = Action::Rotate { orientation: Orientation::Landscape };

        let mut causes = Vec::new();
        let mut add = |what: What, odds, says: &'static str| {
            causes.push(Cause::new(what, odds).noting(Note::plain(says)))
        };
        let on = |action| What::Act(Act::new(action, None, pages));
        for condition in trace.clues.conditions() {
            match condition {
                Condition::Rotation
                    if trace.ran(&["handleRelaunchActivity", "onConfigurationChanged"]) =>
                {
                    add(on(rotate.clone()), SHOWN, "The trace shows a change of configuration");
                }
                Condition::Rotation => {
                    add(on(rotate.clone()), hinted, "A rotation would explain the exception")
                }
                Condition::DarkTheme => add(
                    on(Action::DarkMode { on: true }),
                    POSSIBLE / 2.0,
                    "The dark theme would explain the exception",
                ),
                Condition::ProcessDeath => {
                    add(on(rotate.clone()), TOO_LATE, "The trace restores a page's state");
                    add(
                        on(Action::ProcessDeath),
                        TOO_LATE * 0.9,
                        "The trace restores a page's state",
                    );
                }
                Condition::Background if trace.ran(&["performRestart"]) => {
                    add(on(Action::Background), SHOWN, "The trace shows a return to the page");
                }
                Condition::Background => add(
                    on(Action::Background),
                    hinted * 0.8,
                    "Leaving the app would explain the exception",
                ),
                Condition::Leave => {
                    add(Act::back(pages).into(), hinted * 0.9, "The page was left or was gone")
                }
                Condition::Launch if trace.ran(&["handleBindApplication"]) => {
                    add(What::Launch, SHOWN, "The trace shows the app's start")
                }
                _ => {}
            }
        }
        if is_opening {
            add(
                on(rotate),
                POSSIBLE / 2.0,
                "A rotation makes the page anew, and runs the same code",
            );
        }
        if trace.ran(&["performResume", "performRestart"]) && !trace.ran(&["handleLaunchActivity"])
        {
            causes.extend(self.returns_to(pages));
        }
        causes
    }

    /// Back from the activities that these pages open.
    fn returns_to(&self, pages: &[crate::program::ClassId]) -> Vec<Cause> {
        let around = self.activities_of(pages);
        let is_from_here = |cause: &Cause| {
            cause.act().is_some_and(|act| {
                self.activities_of(&act.pages).iter().any(|it| around.contains(it))
            })
        };
        let others = self.declared.activities.iter().filter(|it| !around.contains(it));
        let opened: Vec<_> =
            others.filter(|&&it| self.openers(it).iter().any(is_from_here)).collect();
        let back = |&&activity: &&_| {
            Cause::new(Act::back(&[activity]), 2.0 * POSSIBLE * crate::map::share(opened.len()))
                .noting(Note::plain("The page is resumed when one that it opened is left"))
        };
        opened.iter().map(back).collect()
    }
}
