//! A task from one real trace.

use std::collections::HashMap;

use reenact_profile::{Call, Profile};
use reenact_replay::Script;
use reenact_scenario::{Scenario, Stack};

use super::Task;
use crate::Error;

const WINDOWS: usize = 50;
const QUERIES: usize = 200;
/// A crash's stack has the code that failed and something that called it.
const LEAST_DEPTH: usize = 2;

impl Task {
    /// Cuts a trace into 50 windows, which stand for scenarios, and draws up to 200 of its distinct
    /// call stacks. A window is right if the whole stack occurs in it.
    ///
    /// Each frame of a query is dropped with the chance `dropped`, as by inlining, but one stays.
    pub fn from_trace(profile: &Profile, dropped: f64, seed: u64) -> Result<Self, Error> {
        let size = profile.calls().len().div_ceil(WINDOWS).max(1);
        let window = |start| {
            Scenario::new(Script::new("", Vec::new()))
                .with_profile(profile.window(start..start + size))
        };
        let scenarios = (0..profile.calls().len()).step_by(size).map(window).collect();

        // Each distinct stack, with its first call and the windows that it occurs in.
        let mut stacks: Vec<(Call<'_>, Vec<usize>)> = Vec::new();
        let (mut known, mut stack_of) = (HashMap::new(), Vec::<usize>::new());
        for call in profile.calls() {
            let below = call.caller().map(|caller| stack_of[caller.index()]);
            let own = *known.entry((below, call.symbol())).or_insert_with(|| {
                stacks.push((call, Vec::new()));
                stacks.len() - 1
            });
            stack_of.push(own);
            if stacks[own].1.last() != Some(&(call.index() / size)) {
                stacks[own].1.push(call.index() / size);
            }
        }
        let mut random = fastrand::Rng::with_seed(seed);
        stacks.retain(|(call, _)| call.stack().nth(LEAST_DEPTH - 1).is_some());
        random.shuffle(&mut stacks);
        let query = |(call, right): (Call<'_>, Vec<usize>)| {
            let mut chance = || f64::from(random.u32(..)) / f64::from(u32::MAX);
            let mut kept: Vec<_> = call.stack().filter(|_| chance() >= dropped).collect();
            kept.extend(kept.is_empty().then_some(call));
            (Stack::new(kept.iter().rev().map(|call| call.method().clone())), right)
        };
        Self::new(scenarios, stacks.into_iter().take(QUERIES).map(query))
    }
}
