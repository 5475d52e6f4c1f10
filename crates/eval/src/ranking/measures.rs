//! The ROC curve, and the scripts replayed until the crash.

use rayon::prelude::*;
use reenact_scenario::{Paper, Scorer};
use serde::Serialize;

use super::{Query, Task};
use crate::plot::{Chart, QUARTERS};
use crate::statistics::{mann_whitney, median};

/// How often the scenarios with equal scores are put in a new order, for each query.
const SHUFFLES: usize = 100;
const ROC_STEPS: usize = 100;

/// How one scorer did on a [`Task`]. A scenario that it gives no score comes last.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// The scorer's.
    pub name: String,
    /// The area under the ROC curve, as the mean over the queries. Chance is 0.5.
    pub auc: f64,
    /// Scripts replayed until the crash: the median over the queries and the shuffles of ties.
    pub median_replays: f64,
    /// Their mean.
    pub mean_replays: f64,
    /// The share of those in which the first script was right.
    pub first_try: f64,
    /// The mean true positive rate at each false positive rate, from 0 to 1 in hundredths.
    pub roc: Vec<f64>,
}

impl Task {
    /// Ranks the scenarios against every stack. The result does not depend on the number of threads.
    pub fn measure(&self, name: impl Into<String>, scorer: &dyn Scorer) -> Measures {
        let each = self.queries.par_iter().enumerate().map(|(seed, query)| {
            let mut scores = vec![f64::NEG_INFINITY; query.is_right.len()];
            for (at, evidence) in self.scenarios.rank(&query.stack, scorer) {
                scores[at] = evidence.score();
            }
            let groups = groups(&scores, query);
            (auc(&scores, query), roc(&groups), replays(&groups, seed as u64))
        });
        let each: Vec<_> = each.collect();
        let mean = |sum: f64| sum / each.len() as f64;
        let replays: Vec<_> = each.iter().flat_map(|it| &it.2).copied().collect();
        Measures {
            name: name.into(),
            auc: mean(each.iter().map(|it| it.0).sum()),
            median_replays: median(&replays).unwrap_or_default(),
            mean_replays: replays.iter().sum::<f64>() / replays.len() as f64,
            first_try: replays.iter().filter(|&&it| it == 1.0).count() as f64
                / replays.len() as f64,
            roc: (0..=ROC_STEPS).map(|step| mean(each.iter().map(|it| it.1[step]).sum())).collect(),
        }
    }

    /// The measures of [`Paper`] with the *m* and *n* that give the best AUC on this very task.
    ///
    /// The paper gives no values, so this is the fairest case for it. A *τ* above 0 only cuts the
    /// curve short.
    pub fn best_paper(&self) -> Measures {
        let pairs =
            [1, 2, 3, 5, 10, 64].into_iter().flat_map(|m| (1..=m.min(3)).map(move |n| (m, n)));
        let measure = |(m, n)| {
            self.measure(format!("paper, m={m} n={n}"), &Paper::new().with_frames(m).with_shared(n))
        };
        pairs.map(measure).max_by(|a, b| a.auc.total_cmp(&b.auc)).expect("some pairs")
    }
}

/// The ROC curves as SVG, one line for each.
pub fn roc_plot<'a>(measures: impl IntoIterator<Item = &'a Measures>) -> String {
    let ticks = QUARTERS.into_iter().map(|share| (share, share));
    let mut chart = Chart::new(["False positive rate", "True positive rate"], ticks);
    for Measures { name, auc, roc, .. } in measures {
        let points =
            roc.iter().enumerate().map(|(step, &rate)| [step as f64 / ROC_STEPS as f64, rate]);
        chart.line(&format!("{name} ({auc:.3})"), points);
    }
    chart.finish()
}

fn auc(scores: &[f64], query: &Query) -> f64 {
    let of = |kind| {
        (scores.iter().zip(&query.is_right))
            .filter(|it| *it.1 == kind)
            .map(|it| *it.0)
            .collect::<Vec<_>>()
    };
    let (right, wrong) = (of(true), of(false));
    mann_whitney(&right, &wrong).map_or(0.5, |test| test.u / (right.len() * wrong.len()) as f64)
}

/// Whether each scenario is right, in groups of one score, the highest first.
fn groups(scores: &[f64], query: &Query) -> Vec<Vec<bool>> {
    let mut all: Vec<_> = scores.iter().copied().zip(query.is_right.iter().copied()).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.chunk_by(|a, b| a.0 == b.0).map(|tied| tied.iter().map(|it| it.1).collect()).collect()
}

/// A group of ties is a straight piece of the curve.
fn roc(groups: &[Vec<bool>]) -> Vec<f64> {
    let count = |group: &Vec<bool>, kind| group.iter().filter(|&&it| it == kind).count() as f64;
    let [wrong, right] =
        [false, true].map(|kind| groups.iter().map(|it| count(it, kind)).sum::<f64>());
    let rate = |step: usize| {
        let (mut allowed, mut found) = (wrong * step as f64 / ROC_STEPS as f64, 0.0);
        for group in groups {
            if count(group, false) > allowed {
                return (found + count(group, true) * allowed / count(group, false)) / right;
            }
            allowed -= count(group, false);
            found += count(group, true);
        }
        1.0
    };
    (0..=ROC_STEPS).map(rate).collect()
}

fn replays(groups: &[Vec<bool>], seed: u64) -> Vec<f64> {
    let first =
        groups.iter().position(|group| group.contains(&true)).expect("a query has a right one");
    let before: usize = groups[..first].iter().map(Vec::len).sum();
    let (mut tied, mut random) = (groups[first].clone(), fastrand::Rng::with_seed(seed));
    let shuffled = |_| {
        random.shuffle(&mut tied);
        (before + 1 + tied.iter().take_while(|&&is_right| !is_right).count()) as f64
    };
    (0..SHUFFLES).map(shuffled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_are_a_slope_and_cost_replays_by_chance() {
        let groups = [vec![false], vec![true, false, false, true], vec![false]];
        let curve = roc(&groups);
        assert_eq!(
            [curve[0], curve[25], curve[50], curve[75], curve[100]],
            [0.0, 0.0, 0.5, 1.0, 1.0]
        );
        // One wrong script, and then the first of two right ones among four: 5/3 on average.
        let mean = replays(&groups, 1).iter().sum::<f64>() / SHUFFLES as f64;
        assert!((mean - (1.0 + 5.0 / 3.0)).abs() < 0.25, "{mean}");
        assert_eq!(roc(&[vec![true], vec![false]])[0], 1.0);
    }
}
