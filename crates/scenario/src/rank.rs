//! Ordering scenarios by how well they fit a stack.

mod call_path;
mod evidence;
mod hints;
mod overlap;
mod paper;
mod stack;

use std::borrow::Borrow;

pub use call_path::CallPath;
pub use evidence::Evidence;
pub use overlap::Overlap;
pub use paper::Paper;
pub use stack::Stack;

use crate::index::{Digest, Index};
use crate::{Entry, Scenario};

/// Says how well a scenario fits a crash.
///
/// ```
/// use reenact_scenario::{Evidence, Overlap, Scenario, Scorer, Stack};
///
/// /// The share of the stack's methods that a scenario runs at all.
/// struct Shared;
///
/// impl Scorer for Shared {
///     fn score(&self, stack: &Stack, overlap: &Overlap<'_>, _: &Scenario) -> Option<Evidence> {
///         let (shared, all) = (overlap.shared(), stack.methods().len());
///         (shared > 0).then(|| Evidence::new(shared as f64 / all as f64, "it runs some of them"))
///     }
/// }
/// ```
pub trait Scorer: Sync {
    /// The evidence for a scenario, or `None` if it is no candidate. A higher score is better.
    fn score(&self, stack: &Stack, overlap: &Overlap<'_>, scenario: &Scenario) -> Option<Evidence>;

    /// A number that the [score](Self::score) cannot exceed, or `None` if there will be no score.
    ///
    /// It is asked before the scenario is read, so the tighter it is, the fewer are.
    fn bound(&self, stack: &Stack, overlap: &Overlap<'_>) -> Option<f64> {
        let _ = (stack, overlap);
        Some(f64::INFINITY)
    }
}

impl<S: Scorer + ?Sized> Scorer for Box<S> {
    fn score(&self, stack: &Stack, overlap: &Overlap<'_>, scenario: &Scenario) -> Option<Evidence> {
        (**self).score(stack, overlap, scenario)
    }

    fn bound(&self, stack: &Stack, overlap: &Overlap<'_>) -> Option<f64> {
        (**self).bound(stack, overlap)
    }
}

/// A scenario of a library that may raise a crash.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name in the library.
    pub name: String,
    /// The scenario.
    pub scenario: Scenario,
    /// Why it is one.
    pub evidence: Evidence,
}

/// Scenarios in memory, to be ranked as a [`Library`](crate::Library)'s are.
#[derive(Debug)]
pub struct Collection {
    scenarios: Vec<Scenario>,
    index: Index,
}

impl Collection {
    /// Indexes the scenarios.
    pub fn new(scenarios: Vec<Scenario>) -> Self {
        let mut index = Index::default();
        for scenario in &scenarios {
            let entry = index.adopt(Digest::of(scenario, String::new(), 0));
            index.entries.push(entry);
        }
        Self { scenarios, index }
    }

    /// The scenarios, as they were given.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// The place and the evidence of every candidate, the best first.
    pub fn rank(&self, stack: &Stack, scorer: &dyn Scorer) -> Vec<(usize, Evidence)> {
        let ranked = self.index.rank(stack, scorer, usize::MAX, |at, _| Some(&self.scenarios[at]));
        ranked.into_iter().map(|(at, _, evidence)| (at, evidence)).collect()
    }
}

impl Index {
    /// Branch and bound: scenarios are read in the order of their bounds, until none can get in.
    pub(crate) fn rank<S: Borrow<Scenario>>(
        &self,
        stack: &Stack,
        scorer: &dyn Scorer,
        top: usize,
        mut read: impl FnMut(usize, &Entry) -> Option<S>,
    ) -> Vec<(usize, S, Evidence)> {
        let table = overlap::Table::new(self, stack);
        let bounded = table
            .overlaps()
            .filter_map(|(at, overlap)| Some((scorer.bound(stack, &overlap)?, at, overlap)));
        let mut queue: Vec<_> = bounded.collect();
        queue.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Vec<(usize, S, Evidence)> = Vec::new();
        for (bound, at, overlap) in queue {
            let place = |score: f64| {
                best.partition_point(|(own, _, it)| {
                    score.total_cmp(&it.score()).then(own.cmp(&at)).is_lt()
                })
            };
            if place(bound) >= top {
                break;
            }
            let Some(scenario) = read(at, &self.entries[at]) else { continue };
            let evidence = scorer.score(stack, &overlap, scenario.borrow());
            if let Some(evidence) = evidence.filter(|it| !it.score().is_nan()) {
                best.insert(place(evidence.score()), (at, scenario, evidence));
                best.truncate(top);
            }
        }
        best
    }
}
