//! The Android levels that can be run, and the choice among them.

use std::ops::RangeInclusive;

use reenact_device::Error;

/// Below these Robolectric cannot lay out text, and above them it needs a newer JDK.
const LEVELS: RangeInclusive<u32> = 26..=35;
/// The last level that still has Apache HTTP, which old apps rely on.
const FOR_OLD_APPS: u32 = 27;
/// Robolectric's build of the framework, for each of the levels.
const BUILDS: [&str; 10] = [
    "8.0.0_r4-robolectric-r1",
    "8.1.0-robolectric-4611349",
    "9-robolectric-4913185-2",
    "10-robolectric-5803371",
    "11-robolectric-6757853",
    "12-robolectric-7732740",
    "12.1-robolectric-8229987",
    "13-robolectric-9030017",
    "14-robolectric-10818077",
    "15-robolectric-13954326",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u32);

impl Level {
    pub(crate) fn new(number: u32) -> Result<Self, Error> {
        if !LEVELS.contains(&number) {
            let (first, last) = LEVELS.into_inner();
            let problem = format!("the JVM runs Android levels {first} to {last}, not {number}");
            return Err(Error::Setup(problem));
        }
        Ok(Self(number))
    }

    /// The nearest to the one that the app was written for.
    pub(crate) fn for_target(target: u32) -> Self {
        Self(target.clamp(FOR_OLD_APPS, *LEVELS.end()))
    }

    /// That very level where it can be run.
    pub(crate) fn nearest(number: u32) -> Self {
        Self::new(number).unwrap_or(Self::for_target(number))
    }

    pub(crate) fn number(self) -> u32 {
        self.0
    }

    /// The Maven version of its `android-all-instrumented`.
    pub(crate) fn version(self) -> String {
        format!("{}-i7", BUILDS[(self.0 - LEVELS.start()) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_app_gets_the_level_nearest_to_its_target() {
        assert_eq!([4, 27, 31, 36].map(|it| Level::for_target(it).number()), [27, 27, 31, 35]);
        assert_eq!(Level::for_target(34).version(), "14-robolectric-10818077-i7");
    }

    #[test]
    fn a_reported_level_is_run_or_else_the_nearest_that_suits() {
        assert_eq!([19, 26, 33, 37].map(|it| Level::nearest(it).number()), [27, 26, 33, 35]);
    }

    #[test]
    fn a_level_that_cannot_be_run_is_refused() {
        let refusal = Level::new(19).unwrap_err().to_string();
        assert_eq!(refusal, "the JVM runs Android levels 26 to 35, not 19");
    }
}
