//! What came of playing steps once.

use reenact_crash::Crash;
use reenact_ui::{Run, Step};
use serde::Serialize;

/// How a [`Replay`] ended. Of several, the least says most: a crash is gone only if all ran clean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The expected crash was raised.
    SameCrash,
    /// The app crashed in another way.
    OtherCrash,
    /// A step could not be done, so nothing is known of the crash.
    StepFailed,
    /// Every step was done, and the app is still running.
    NoCrash,
}

/// One play of some steps from a clean start.
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) verdict: Verdict,
    pub(crate) run: Run,
    pub(crate) screenshots: Vec<Option<Vec<u8>>>,
    pub(crate) crash: Option<Crash>,
    pub(crate) failure: Option<(usize, String)>,
    pub(crate) profile: Option<Box<reenact_profile::Profile>>,
}

impl Replay {
    /// How it ended.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The screens, from the one after the set-up, with the steps as they were done.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The steps that were done, with the bounds that their widgets had.
    pub fn steps(&self) -> Vec<Step> {
        self.run.transitions().map(|(_, step, _)| step.clone()).collect()
    }

    /// The PNG or JPEG of this screen of the [run](Self::run), if one was taken.
    pub fn screenshot(&self, screen: usize) -> Option<&[u8]> {
        self.screenshots.get(screen)?.as_deref()
    }

    /// The crash that ended it.
    pub fn crash(&self) -> Option<&Crash> {
        self.crash.as_ref()
    }

    /// The index of the step that could not be done, and why not.
    pub fn failure(&self) -> Option<(usize, &str)> {
        self.failure.as_ref().map(|(index, reason)| (*index, reason.as_str()))
    }
}
