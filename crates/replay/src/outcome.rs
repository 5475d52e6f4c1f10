//! All that a search for one crash came to.

use reenact_crash::Crash;
use reenact_ui::{Screen, Step};
use serde::{Deserialize, Serialize};

use crate::{Proof, Replay, Script, Tally};

/// The result of trying to reproduce a crash, as reports show it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The crash that was given. Where none was, the one that the search raised, if any.
    pub crash: Crash,
    /// Whether a trace was given to compare with.
    pub had_trace: bool,
    /// The app.
    pub package: String,
    /// Its version on the device.
    pub app_version: Option<String>,
    /// The device's API level.
    pub android_level: Option<u32>,
    /// The name of the device that verified the steps, or else of the first.
    pub device: String,
    /// Whether a clean start cleared the app's data, or only restarted it.
    pub cleared_data: bool,
    /// Why the crash was not reproduced. `None` where it was.
    pub miss: Option<Miss>,
    /// The message of the failure that ended the work early, if one did.
    pub failure: Option<String>,
    /// The steps that were played after every launch.
    pub set_up: Vec<Step>,
    /// The steps that raised the crash. With a [miss](Self::miss) they are not verified.
    pub script: Option<Script>,
    /// The name of the known steps, such as a scenario's, that the search followed on its way to
    /// the crash.
    pub lead: Option<String>,
    /// A replay that raised it, with the screens and the device's own trace.
    pub replay: Option<Replay>,
    /// How many of the verifying replays raised it.
    pub replays: Tally,
    /// The cost up to the first time that the crash was raised, or of the whole search.
    pub search_cost: u64,
    /// That, with minimising and verifying.
    pub total_cost: u64,
    /// How much of the app the search saw.
    pub coverage: Coverage,
    /// The other crashes that it met.
    pub other_crashes: Vec<OtherCrash>,
    /// The devices' [faults](reenact_device::Device::faults), which are not the app's.
    pub faults: Vec<String>,
    /// The name of a second device that was to confirm the steps, and its replays.
    pub confirmation: Option<(String, Proof)>,
    /// Where the crash was never raised, the sentences of the steps that the app's code suggests.
    pub predicted: Vec<String>,
    /// What the report said besides its trace, and what came of each.
    pub hints: Vec<ToldHint>,
}

impl Outcome {
    /// A search that has found nothing yet.
    pub fn new(crash: Crash, package: impl Into<String>, device: impl Into<String>) -> Self {
        Self {
            had_trace: !crash.is_unknown(),
            crash,
            package: package.into(),
            app_version: None,
            android_level: None,
            device: device.into(),
            cleared_data: false,
            miss: Some(Miss::Exhausted),
            failure: None,
            set_up: Vec::new(),
            script: None,
            lead: None,
            replay: None,
            replays: Tally::default(),
            search_cost: 0,
            total_cost: 0,
            coverage: Coverage::default(),
            other_crashes: Vec::new(),
            faults: Vec::new(),
            confirmation: None,
            predicted: Vec::new(),
            hints: Vec::new(),
        }
    }

    /// The answer in a word.
    pub fn conclusion(&self) -> Conclusion {
        let last = self.confirmation.as_ref().map_or(self.replays, |(_, proof)| proof.tally());
        match self.miss {
            Some(_) => Conclusion::NotReproduced,
            None if last.hits < last.tries => Conclusion::Flaky,
            None => Conclusion::Reproduced,
        }
    }

    /// The crash as the last replay raised it.
    pub fn raised(&self) -> Option<&Crash> {
        let confirmed = self.confirmation.as_ref().and_then(|(_, proof)| proof.hit());
        confirmed.or(self.replay.as_ref())?.crash()
    }

    /// The [script](Self::script)'s steps, or none.
    pub fn steps(&self) -> &[Step] {
        self.script.as_ref().map_or(&[], Script::steps)
    }
}

/// Whether a crash was reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conclusion {
    /// Every replay raised it.
    Reproduced,
    /// Some replays raised it.
    Flaky,
    /// No replay did. A [`Miss`] says why.
    NotReproduced,
}

/// Why a crash was not reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Miss {
    /// The actions or the time ran out.
    Budget,
    /// The strategy had nothing left to try.
    Exhausted,
    /// The search raised the crash, but no replay did.
    Unverified,
    /// The observer asked to stop.
    Interrupted,
    /// The last device failed.
    DeviceLost,
}

/// A written step, a breadcrumb or a state of the device that a report told of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToldHint {
    /// In the report's words, or in a sentence where it had none.
    pub text: String,
    /// What came of it.
    pub used: HintUse,
}

impl ToldHint {
    /// A hint with its use.
    pub fn new(text: impl Into<String>, used: HintUse) -> Self {
        Self { text: text.into(), used }
    }
}

/// What came of a [`ToldHint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HintUse {
    /// One of the verified steps does it.
    InSteps,
    /// The search did it, but no verified step does.
    Tried,
    /// The search did not find it, or had no need to.
    NotUsed,
}

/// How much of an app a search saw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// How many different screens.
    pub screens: usize,
    /// The first screen of each activity, in the order in which they were reached.
    pub reached: Vec<Screen>,
    /// The app's known activities that were not reached.
    pub unreached: Vec<String>,
    /// The class of the page that the trace names, and whether it was reached, if that can be told.
    pub crash_page: Option<(String, Option<bool>)>,
    /// The names of the widgets that were passed over as never to be touched.
    pub avoided: Vec<String>,
    /// Whether the search was allowed to open the manifest's links.
    pub links_allowed: bool,
}

/// A crash that a search met on its way.
#[derive(Clone, Debug)]
pub struct OtherCrash {
    crash: Crash,
    steps: Vec<Step>,
}

impl OtherCrash {
    /// The crash that ended `run`, with the run's loops taken out.
    pub fn new(crash: Crash, run: &reenact_ui::Run) -> Self {
        Self { crash, steps: crate::loops::remove_loops(run, crate::loops::Keep::Input) }
    }

    /// What the device printed.
    pub fn crash(&self) -> &Crash {
        &self.crash
    }

    /// Steps that should raise it. They are not verified.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
