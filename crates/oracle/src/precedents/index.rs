//! What the training runs show together: which features follow from the past, and what each page has.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::visits::{Case, cases};
use super::{Feature, Slot, Visit};

#[derive(Debug, Default)]
pub(super) struct Index {
    pub(super) by_step: FxHashMap<u64, Vec<Case>>,
    /// The features that one step, with one [past](Case::past), has both shown and not shown. They
    /// depend on something that the screen does not tell.
    pub(super) unsteady: FxHashSet<u64>,
    /// By [place](super::Features::place).
    pub(super) pages: BTreeMap<Arc<str>, Page>,
}

#[derive(Debug, Default)]
pub(super) struct Page {
    pub(super) runs: Runs,
    /// All that it has shown, by [`Feature::slot`].
    pub(super) slots: FxHashMap<u64, Slot>,
    /// The [holders](Feature::holder) that a step has been seen to change, and so show the app's data.
    pub(super) changeable: FxHashSet<String>,
}

/// Counts the runs in which something was seen. They come in order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Runs {
    pub(super) count: usize,
    last: Option<usize>,
}

impl Runs {
    fn add(&mut self, run: usize) {
        self.count += usize::from(self.last.replace(run) != Some(run));
    }

    pub(super) fn of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> usize {
        let mut runs = Self::default();
        cases.into_iter().for_each(|case| runs.add(case.run));
        runs.count
    }
}

impl Index {
    pub(super) fn new(runs: &[Vec<Visit>]) -> Self {
        let mut index = Self::default();
        for case in runs.iter().enumerate().flat_map(|(run, visits)| cases(run, visits)) {
            let page = index.pages.entry(case.after.place().into()).or_default();
            page.runs.add(case.run);
            for feature in &case.after.all {
                page.slots
                    .entry(feature.slot)
                    .or_insert_with(|| (Arc::clone(&feature.widget), feature.aspect));
            }
            if let Some(last) = case.last.as_ref().filter(|_| case.may_write) {
                for feature in last.all.iter().filter(|it| !case.after.has(it)) {
                    page.changeable.insert(feature.holder().to_owned());
                }
            }
            index.by_step.entry(case.step).or_default().push(case);
        }
        for cases in index.by_step.values() {
            let mut by_page = BTreeMap::<&str, Vec<&Case>>::new();
            cases.iter().for_each(|case| by_page.entry(case.after.place()).or_default().push(case));
            index
                .unsteady
                .extend(by_page.values().flat_map(|cases| unsteady(cases)).map(|it| it.id));
        }
        index
    }
}

fn unsteady<'a>(cases: &[&'a Case]) -> Vec<&'a Feature> {
    let mut counts = FxHashMap::<u64, (&Feature, usize)>::default();
    for feature in cases.iter().flat_map(|case| &case.after.all) {
        counts.entry(feature.id).or_insert((feature, 0)).1 += 1;
    }
    let disagree = |feature: &&Feature| {
        let mut outcomes = FxHashMap::default();
        cases.iter().any(|case| {
            let shown = case.after.has(feature);
            *outcomes.entry(case.past(feature)).or_insert(shown) != shown
        })
    };
    let varying = counts.into_values().filter(|&(_, count)| count < cases.len());
    varying.map(|(feature, _)| feature).filter(disagree).collect()
}
