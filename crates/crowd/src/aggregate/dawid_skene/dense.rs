//! Dawid-Skene for a few labels: one pass a round, with every confusion matrix in memory.

use super::{FLOOR, Progress, log_priors};
use crate::Answers;
use crate::aggregate::slots::{Slots, normalise};
use crate::answers::Vote;

/// Stands for a number of labels that is known only at run time.
pub(super) const ANY: usize = 0;

pub(super) fn fit<const WIDTH: usize>(answers: &Answers, slots: &Slots) -> Vec<f32> {
    let width = if WIDTH == ANY { answers.labels.len() } else { WIDTH };
    let row = |vote: &Vote| (vote.worker as usize * width + vote.label as usize) * width;
    let mut beliefs = slots.shares(answers);
    // By worker, label given and true label.
    let mut counts = vec![0.0; answers.workers.len() * width * width];
    let mut logs = vec![0.0; counts.len()];
    let mut priors: Option<Vec<f32>> = None;
    let mut progress = Progress::new(answers);
    loop {
        let (mut totals, mut score) = (vec![0.0; width], 0.0);
        for (task, beliefs) in beliefs.chunks_exact_mut(width).enumerate() {
            let votes = answers.of(task);
            if let Some(priors) = priors.as_ref().filter(|_| answers.gold_of(task).is_none()) {
                beliefs.copy_from_slice(&priors[..width]);
                for vote in votes {
                    let logs = &logs[row(vote)..][..width];
                    beliefs.iter_mut().zip(logs).for_each(|(weight, log)| *weight += log);
                }
                score += f64::from(normalise(beliefs));
            }
            add(&mut totals[..width], beliefs);
            votes.iter().for_each(|vote| add(&mut counts[row(vote)..][..width], beliefs));
        }
        let priors = priors.insert(log_priors(&totals, answers.tasks.len()));
        let matrices = counts.chunks_exact_mut(width * width);
        for (counts, logs) in matrices.zip(logs.chunks_exact_mut(width * width)) {
            score += estimate(counts, logs, &mut totals, priors);
        }
        if progress.has_ended(score) {
            return beliefs;
        }
    }
}

#[inline]
fn add(sums: &mut [f64], beliefs: &[f32]) {
    sums.iter_mut().zip(beliefs).for_each(|(sum, &belief)| *sum += f64::from(belief));
}

/// Turns one worker's counts into log chances and clears them. Returns their part of the score.
fn estimate(counts: &mut [f64], logs: &mut [f32], totals: &mut [f64], priors: &[f32]) -> f64 {
    let width = totals.len();
    let was_given = |row: &[f64]| row.iter().any(|&count| count > 0.0);
    totals.fill(0.0);
    for row in counts.chunks_exact(width).filter(|row| was_given(row)) {
        totals.iter_mut().zip(row).for_each(|(total, count)| *total += count.max(FLOOR));
    }
    let mut score = 0.0;
    let rows = counts.chunks_exact(width).zip(logs.chunks_exact_mut(width));
    for (row, logs) in rows.filter(|(row, _)| was_given(row)) {
        for truth in 0..width {
            let count = row[truth].max(FLOOR);
            logs[truth] = ((count / totals[truth]) as f32).ln();
            score += count * f64::from(logs[truth] + priors[truth]);
        }
    }
    counts.fill(0.0);
    score
}
