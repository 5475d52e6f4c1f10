use reenact_crash::Crash;
use reenact_ui::Step;

use crate::Tally;

/// Hears how long work is going, and can stop it. `()` does neither.
pub trait Observer: Sync {
    /// Called often, from any thread.
    fn progress(&self, progress: Progress<'_>) {
        let _ = progress;
    }

    /// Asked before each action. Once it is true, the work ends with what it has.
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Something that an [`Observer`] is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The search begins to follow this many known steps, which have this name.
    Following(&'a str, usize),
    /// Something went wrong that the work can do without.
    Warning(&'a str),
    /// The search did a step.
    Searched {
        /// The step.
        step: &'a Step,
        /// The cost so far.
        cost: u64,
        /// How many different screens have been seen.
        screens: usize,
    },
    /// The search met, for the first time, a crash that it is not looking for.
    OtherCrash(&'a Crash),
    /// The device of this name failed for good.
    DeviceLost(&'a str, &'a reenact_device::Error),
    /// The fewest steps that are known to raise the crash are now this many.
    Minimising(usize),
    /// The steps are being verified, with this count so far.
    Verifying(Tally),
}
