//! Made-up answers with a known truth, for benchmarks and for trying settings.

use fastrand::Rng;

use crate::{Answers, AnswersBuilder};

/// A simulated crowd. One worker in five guesses; each of the others knows the answer to between
/// 55% and 95% of the tasks, and guesses the rest. Workers err independently, which people do not.
#[derive(Clone, Copy, Debug)]
pub struct SimulatedCrowd {
    tasks: usize,
    workers: usize,
    labels: usize,
    answers_per_task: usize,
    seed: u64,
}

impl SimulatedCrowd {
    /// Tasks `t0`, `t1`, …, with 2 labels and 5 answers each, from 50 workers.
    pub fn new(tasks: usize) -> Self {
        Self { tasks, workers: 50, labels: 2, answers_per_task: 5, seed: 0 }
    }

    /// The number of workers, at least 1.
    #[must_use]
    pub fn with_workers(self, workers: usize) -> Self {
        Self { workers: workers.max(1), ..self }
    }

    /// The number of labels, at least 1.
    #[must_use]
    pub fn with_labels(self, labels: usize) -> Self {
        Self { labels: labels.max(1), ..self }
    }

    /// How many different workers answer each task, if there are that many.
    #[must_use]
    pub fn with_answers_per_task(self, answers_per_task: usize) -> Self {
        Self { answers_per_task, ..self }
    }

    /// One seed gives one crowd.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Each task and its true label.
    pub fn truth(&self) -> Vec<(String, String)> {
        self.true_labels().map(|(task, label)| (task, label.to_string())).collect()
    }

    /// What the workers say.
    pub fn answers(&self) -> Answers {
        let mut rng = Rng::with_seed(!self.seed);
        let mut skill = |worker| if worker % 5 == 4 { 0.0 } else { 0.55 + 0.4 * rng.f64() };
        let mut workers: Vec<_> =
            (0..self.workers).map(|at| (format!("w{at}"), skill(at))).collect();
        let labels: Vec<_> = (0..self.labels).map(|label| label.to_string()).collect();
        let mut builder = AnswersBuilder::new();
        for (task, truth) in self.true_labels() {
            for turn in 0..self.answers_per_task.min(self.workers) {
                workers.swap(turn, below(&mut rng, self.workers - turn) + turn);
                let (worker, skill) = &workers[turn];
                let label = if rng.f64() < *skill { truth } else { below(&mut rng, self.labels) };
                builder.add(&task, worker, &labels[label]);
            }
        }
        builder.build()
    }

    fn true_labels(&self) -> impl Iterator<Item = (String, usize)> {
        let mut rng = Rng::with_seed(self.seed);
        (0..self.tasks).map(move |task| (format!("t{task}"), below(&mut rng, self.labels)))
    }
}

/// The same on 32-bit and 64-bit machines, unlike `Rng::usize`.
pub(crate) fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u64(..end as u64) as usize
}
