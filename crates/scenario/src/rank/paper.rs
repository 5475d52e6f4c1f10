//! CrashDroid's Algorithm 2.

use reenact_lcs::Query;

use super::{Evidence, Overlap, Scorer, Stack};
use crate::Scenario;

/// CrashDroid's scorer: the length of the longest common subsequence of the stack and the trace,
/// over the shortest span of the trace that holds one.
///
/// Only the innermost *m* frames count. A candidate runs the innermost, and at least *n* of them,
/// and scores at least *τ*. The paper gives no values. The defaults are 5, 1 and 0.
#[derive(Clone, Copy, Debug)]
pub struct Paper {
    frames: usize,
    shared: usize,
    threshold: f64,
}

impl Paper {
    /// With the default *m*, *n* and *τ*.
    pub fn new() -> Self {
        Self { frames: 5, shared: 1, threshold: 0.0 }
    }

    /// Sets *m*, how many of the innermost frames count.
    #[must_use]
    pub fn with_frames(self, frames: usize) -> Self {
        Self { frames, ..self }
    }

    /// Sets *n*, how many different methods of those a candidate must run.
    #[must_use]
    pub fn with_shared(self, shared: usize) -> Self {
        Self { shared, ..self }
    }

    /// Sets *τ*, the least score.
    #[must_use]
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    fn first_frame(&self, stack: &Stack) -> usize {
        stack.methods().len().saturating_sub(self.frames)
    }
}

impl Default for Paper {
    fn default() -> Self {
        Self::new()
    }
}

impl Scorer for Paper {
    fn bound(&self, stack: &Stack, overlap: &Overlap<'_>) -> Option<f64> {
        let (methods, first) = (stack.methods(), self.first_frame(stack));
        let is_new = |&frame: &usize| !methods[first..frame].contains(&methods[frame]);
        let shared =
            (first..methods.len()).filter(is_new).filter(|&frame| overlap.runs(frame)).count();
        let innermost = (first..methods.len()).next_back()?;
        (overlap.runs(innermost) && shared >= self.shared).then_some(1.0)
    }

    fn score(&self, stack: &Stack, overlap: &Overlap<'_>, scenario: &Scenario) -> Option<Evidence> {
        self.bound(stack, overlap)?;
        let profile = scenario.profile();
        let frames = &stack.methods()[self.first_frame(stack)..];
        let symbol = |method| profile.methods().iter().position(|own| own == method);
        let query: Vec<_> = frames.iter().filter_map(symbol).map(|it| it as u32).collect();
        let found = Query::new(&query).find(&profile.symbols());
        let step = profile.call(found.window().end.checked_sub(1)?)?.step();
        let (length, all, span) = (found.length(), frames.len(), found.span());
        let reason = format!("it runs {length} of {all} frames in order, within {span} calls");
        (found.score() >= self.threshold)
            .then(|| Evidence::new(found.score(), reason).at(step, step))
    }
}
