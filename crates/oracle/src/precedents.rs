//! What the same step did on the same screen in training.
//!
//! Invariants need many runs, and say little of a page that shows the app's data. But an app mostly
//! answers one step on one screen in one way. So the training runs are kept as sets of features,
//! and a screen departs from them if it lacks a feature that all such precedents had, or has one
//! that none had.

mod compare;
mod features;
mod index;
mod store;
mod visits;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(crate) use self::compare::{Comparison, Departure};
pub(crate) use self::features::{Aspect, Feature, Features, Slot, named};
use self::index::Index;
pub(crate) use self::visits::{Visit, Visitor};
use crate::relabel::{Kept, Relabel};

/// More than this many features, summed over the screens, are not kept: the file must stay small.
const MOST_FEATURES: usize = 2_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "store::Stored", try_from = "store::Stored")]
pub(crate) struct Precedents {
    runs: Vec<Vec<Visit>>,
    /// Learning has no need of it, so the first check makes it.
    index: Arc<OnceLock<Index>>,
}

impl Precedents {
    pub(crate) fn new(runs: impl IntoIterator<Item = Vec<Visit>>) -> Self {
        let mut size = 0;
        let fits = |run: &Vec<Visit>| {
            size += run.iter().map(|visit| visit.screen.all.len() + 1).sum::<usize>();
            size <= MOST_FEATURES
        };
        Self { runs: runs.into_iter().take_while(fits).collect(), index: Arc::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Takes one more run. If there are too many, the oldest goes.
    pub(crate) fn add(&mut self, run: Vec<Visit>) {
        let mut newest_first = Self::new([run].into_iter().chain(self.runs.drain(..).rev()));
        newest_first.runs.reverse();
        *self = newest_first;
    }

    /// Puts the new label in the place of the old one, except where that is kept.
    pub(crate) fn relabel(&mut self, relabel: &Relabel, kept: &Kept) {
        for run in &mut self.runs {
            let mut activity = String::new();
            for visit in run {
                if !kept.has(&activity, visit.step.split("” ").nth(1).unwrap_or_default()) {
                    visit.step = relabel.in_name(&visit.step).into();
                }
                visit.screen = visit.screen.relabelled(relabel, kept).into();
                visit.screen.activity().clone_into(&mut activity);
            }
        }
        self.index = Arc::default();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.runs))
    }

    /// Each page, with what it has shown and the number of runs that saw it.
    pub(crate) fn pages(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = Slot>, usize)> {
        self.index()
            .pages
            .iter()
            .map(|(name, page)| (&**name, page.slots.values().cloned(), page.runs.count))
    }

    /// One for each visit.
    pub(crate) fn compare(&self, visits: &[Visit]) -> Vec<Comparison> {
        visits::cases(0, visits).iter().map(|case| compare::compare(self.index(), case)).collect()
    }
}
