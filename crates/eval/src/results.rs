//! Trials, summed up.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::plot::Chart;
use crate::statistics::{geometric_mean, mann_whitney, median};

/// One strategy on one case with one seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// The strategy's name.
    pub strategy: String,
    /// The case's name.
    pub case: String,
    /// The case's tier, or `none`.
    pub tier: String,
    /// The seed.
    pub seed: u64,
    /// The crash was raised within the budget, and the steps raise it on a clean device.
    pub reproduced: bool,
    /// The result was called reproduced, but its steps do not raise the crash on a clean device.
    pub false_claim: bool,
    /// The cost up to the first hit. For a miss, the budget.
    pub search_cost: u64,
    /// All that was spent, minimising and verifying included.
    pub total_cost: u64,
    /// How many steps the result has.
    pub steps: Option<usize>,
    /// How many the case's solution has.
    pub shortest: Option<usize>,
}

/// How a strategy did on some trials.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many trials.
    pub trials: usize,
    /// The share that were reproduced, from 0 to 1.
    pub reproduced: f64,
    /// The geometric mean of the search's cost, where a miss counts as the budget and 0 as 1.
    pub mean_cost: f64,
}

/// How a strategy did on a suite.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The strategy's name.
    pub name: String,
    /// Over all trials.
    #[serde(flatten)]
    pub score: Score,
    /// For each tier.
    pub tiers: BTreeMap<String, Score>,
    /// The median cost of minimising and verifying, among the reproduced.
    pub median_overhead: Option<f64>,
    /// The share of those that are at most one step longer than the case's solution.
    pub near_shortest: Option<f64>,
    /// How many results were falsely called reproduced.
    pub false_claims: usize,
}

/// The first strategy against another. A case counts once, with its mean cost over the seeds, as
/// seeds of one case are not independent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The first strategy's name.
    pub strategy: String,
    /// The other's.
    pub against: String,
    /// Mann-Whitney's U.
    pub u: f64,
    /// Its two-sided p-value.
    pub p: f64,
    /// Cliff's δ, from -1 to 1. Below 0, the first strategy costs less.
    pub delta: f64,
}

/// The trials of an [`Experiment`](crate::Experiment), by strategy, case and seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    trials: Vec<Trial>,
    pub(crate) budget: u64,
}

impl Results {
    /// A plot with one line for each strategy: the share reproduced by each cost, on a log axis.
    pub fn to_svg(&self) -> String {
        let most = self.budget.max(2) as f64;
        let place = |cost: f64| cost.max(1.0).ln() / most.ln();
        let ticks = (0..19).flat_map(|power| [1.0, 3.0].map(|digit| digit * 10_f64.powi(power)));
        let ticks = ticks.take_while(|&cost| cost <= most).map(|cost| (place(cost), cost));
        let mut chart = Chart::new(["Cost of the search, in actions", "Share reproduced"], ticks);
        for trials in self.by_strategy() {
            let mut costs: Vec<_> =
                trials.iter().filter(|t| t.reproduced).map(|t| t.search_cost).collect();
            costs.sort_unstable();
            let (mut points, mut share) = (Vec::new(), 0.0);
            for equal in costs.chunk_by(|a, b| a == b) {
                let (before, x) = (share, place(equal[0] as f64));
                share += equal.len() as f64 / trials.len() as f64;
                points.extend([[x, before], [x, share]]);
            }
            chart.line(&trials[0].strategy, points.into_iter().chain([[1.0, share]]));
        }
        chart.finish()
    }

    pub(crate) fn new(trials: Vec<Trial>, budget: u64) -> Self {
        Self { trials, budget }
    }

    /// Every trial.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// One for each strategy, in the order in which they were added.
    pub fn summaries(&self) -> Vec<Summary> {
        self.by_strategy().map(summarise).collect()
    }

    /// The first strategy against each of the others.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let costs = |trials: &[Trial]| -> Vec<f64> {
            trials
                .chunk_by(|a, b| a.case == b.case)
                .map(|case| score(case.iter()).mean_cost)
                .collect()
        };
        let mut strategies = self.by_strategy();
        let Some(first) = strategies.next() else { return Vec::new() };
        let compare = |other: &[Trial]| {
            let test = mann_whitney(&costs(first), &costs(other))?;
            let (strategy, against) = (first[0].strategy.clone(), other[0].strategy.clone());
            Some(Comparison { strategy, against, u: test.u, p: test.p, delta: test.delta })
        };
        strategies.filter_map(compare).collect()
    }

    /// One row for each trial. A name that a spreadsheet would take for a formula gets a `'`.
    pub fn to_csv(&self) -> String {
        let as_text = |name: &String| {
            let live = name.trim_start().starts_with(['=', '+', '-', '@'])
                || name.starts_with(['\t', '\r']);
            if live { format!("'{name}") } else { name.clone() }
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for trial in &self.trials {
            let [strategy, case, tier] = [&trial.strategy, &trial.case, &trial.tier].map(as_text);
            writer
                .serialize(Trial { strategy, case, tier, ..*trial })
                .expect("flat rows, into memory");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub(crate) fn by_strategy(&self) -> impl Iterator<Item = &[Trial]> {
        self.trials.chunk_by(|a, b| a.strategy == b.strategy)
    }
}

fn score<'a>(trials: impl Iterator<Item = &'a Trial> + Clone) -> Score {
    let costs: Vec<f64> = trials.clone().map(|trial| trial.search_cost.max(1) as f64).collect();
    let reproduced = trials.filter(|trial| trial.reproduced).count() as f64 / costs.len() as f64;
    Score { trials: costs.len(), reproduced, mean_cost: geometric_mean(&costs).unwrap_or_default() }
}

fn summarise(trials: &[Trial]) -> Summary {
    let mut tiers = BTreeMap::new();
    for tier in trials.iter().map(|trial| &trial.tier) {
        tiers
            .entry(tier.clone())
            .or_insert_with(|| score(trials.iter().filter(|t| t.tier == *tier)));
    }
    let reproduced = || trials.iter().filter(|trial| trial.reproduced);
    let overheads: Vec<f64> = reproduced().map(|t| (t.total_cost - t.search_cost) as f64).collect();
    let near: Vec<bool> = reproduced().filter_map(|t| Some(t.steps? <= t.shortest? + 1)).collect();
    let near_count = near.iter().filter(|&&near| near).count();
    Summary {
        name: trials[0].strategy.clone(),
        score: score(trials.iter()),
        tiers,
        median_overhead: median(&overheads),
        near_shortest: (!near.is_empty()).then(|| near_count as f64 / near.len() as f64),
        false_claims: trials.iter().filter(|trial| trial.false_claim).count(),
    }
}
