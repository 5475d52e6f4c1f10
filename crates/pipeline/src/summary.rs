//! An outcome for programs: `result.json`, version 1, and what `reenact reproduce --json` prints.

use std::path::PathBuf;

use reenact_files::Format;
use reenact_replay::{Conclusion, Miss, Tally, ToldHint};
use reenact_ui::Step;
use serde::{Deserialize, Serialize};

pub(crate) const FORMAT: Format = Format::new("result", 1, 64 << 20);

/// An [`Outcome`](reenact_replay::Outcome) that a [`Folder`](crate::Folder) holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether the crash was reproduced.
    pub verdict: Conclusion,
    /// If not, why not.
    pub reason: Option<Miss>,
    /// The message of the failure that ended the work early, if one did.
    pub failure: Option<String>,
    /// The crash in one line.
    pub title: String,
    /// The crash's signature.
    pub signature: String,
    /// The report had no trace to compare with, so the title is that of the crash that was raised.
    #[serde(default)]
    pub no_trace: bool,
    /// The app.
    pub package: String,
    /// Its version on the device.
    pub app_version: Option<String>,
    /// The device's API level.
    pub android_level: Option<u32>,
    /// The device that verified the steps, as in `jvm:27`. Empty in a result that does not say.
    #[serde(default)]
    pub device: String,
    /// What went wrong through the device's fault and not the app's.
    #[serde(default)]
    pub faults: Vec<String>,
    /// The second device that was to confirm the steps.
    pub confirmed_on: Option<String>,
    /// How many of its replays raised the crash.
    pub confirmations: Option<Tally>,
    /// Whether a clean start cleared the app's data.
    pub cleared_data: bool,
    /// The cost up to the first time that the crash was raised.
    pub search_cost: u64,
    /// That, with minimising and verifying.
    pub total_cost: u64,
    /// The steps. Unless the crash was reproduced, they are not verified.
    pub steps: Vec<Step>,
    /// Where the crash was never raised, the sentences of the steps that the app's code suggests.
    #[serde(default)]
    pub predicted: Vec<String>,
    /// What the report said besides its trace, and what came of each.
    #[serde(default)]
    pub hints: Vec<ToldHint>,
    /// The scenario of the library that was followed on the way to the crash.
    pub scenario: Option<String>,
    /// How many of the verifying replays raised the crash.
    pub replays: Tally,
    /// The script, if the crash was raised at all.
    pub script: Option<PathBuf>,
    /// The HTML report. The Markdown one is beside it.
    pub report: PathBuf,
    /// The unverified scripts of the other crashes that were met.
    pub other_crashes: Vec<PathBuf>,
    /// Where the folder's earlier result was moved, if it had one.
    pub earlier: Option<PathBuf>,
}
