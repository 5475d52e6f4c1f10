//! Dawid and Skene's model, fitted by expectation maximisation from the vote shares.

mod dense;
mod sparse;

use super::slots::Slots;
use crate::Answers;

// These three, and the score that decides when to stop, are crowd-kit's, so that results compare.
const MAX_ROUNDS: usize = 100;
/// The least gain in score for each answer that earns another round.
const TOLERANCE: f64 = 1e-5;
/// The least count of any cell, so that nothing is impossible.
const FLOOR: f64 = 1e-10;
/// The most cells, over all workers, that are kept in memory: 48 MB.
const MAX_CELLS: usize = 4_000_000;

pub(super) fn fit(answers: &Answers, slots: &Slots) -> Vec<f32> {
    let width = answers.labels.len();
    if !matches!(slots, Slots::Every(_)) || answers.workers.len() * width * width > MAX_CELLS {
        return sparse::fit(answers, slots);
    }
    // A width that the compiler knows makes the inner loops several times as fast.
    match width {
        0 => Vec::new(),
        2 => dense::fit::<2>(answers, slots),
        3 => dense::fit::<3>(answers, slots),
        4 => dense::fit::<4>(answers, slots),
        5 => dense::fit::<5>(answers, slots),
        _ => dense::fit::<{ dense::ANY }>(answers, slots),
    }
}

fn log_priors(totals: &[f64], tasks: usize) -> Vec<f32> {
    totals.iter().map(|total| (total / tasks as f64).max(FLOOR).ln() as f32).collect()
}

struct Progress {
    rounds: usize,
    last_score: f64,
    least_gain: f64,
}

impl Progress {
    fn new(answers: &Answers) -> Self {
        Self { rounds: 0, last_score: 0.0, least_gain: TOLERANCE * answers.len() as f64 }
    }

    /// Takes the score before each round: the evidence lower bound, but with the prior counted
    /// once for each answer rather than for each task.
    fn has_ended(&mut self, score: f64) -> bool {
        let stalled = self.rounds > 1 && score - self.last_score < self.least_gain;
        (self.rounds, self.last_score) = (self.rounds + 1, score);
        stalled || self.rounds > MAX_ROUNDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SimulatedCrowd;

    #[test]
    fn both_layouts_give_the_same_beliefs() {
        for labels in [2, 3, 7] {
            let answers = SimulatedCrowd::new(200).with_workers(9).with_labels(labels).answers();
            let slots = Slots::every(&answers).unwrap();
            let pairs = fit(&answers, &slots).into_iter().zip(sparse::fit(&answers, &slots));
            let widest_gap =
                pairs.map(|(dense, sparse)| (dense - sparse).abs()).fold(0.0, f32::max);
            assert!(widest_gap < 1e-3, "{labels} labels: {widest_gap}");
        }
    }
}
