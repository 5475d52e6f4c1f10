//! Why a scenario is a candidate.

/// A [`Scorer`](crate::Scorer)'s finding on one scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    score: f64,
    reason: String,
    /// The indices of the first and last steps that match. `None` inside is the launch.
    steps: Option<[Option<usize>; 2]>,
    is_near: bool,
}

impl Evidence {
    /// A match of the scenario as a whole. `reason` finishes "It is a candidate because …".
    pub fn new(score: f64, reason: impl Into<String>) -> Self {
        Self { score, reason: reason.into(), steps: None, is_near: false }
    }

    /// Sets the indices of the first and the last step that match. `None` is the app's launch.
    #[must_use]
    pub fn at(self, first: Option<usize>, last: Option<usize>) -> Self {
        Self { steps: Some([first, last.max(first)]), ..self }
    }

    /// Says that the scenario is not expected to raise the crash, only to pass near it.
    #[must_use]
    pub fn near(self) -> Self {
        Self { is_near: true, ..self }
    }

    /// Higher is better. Only scores of one scorer for one stack can be compared.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// Why it matched, in words.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The index of the first step that matches, if the match is at a step.
    pub fn step(&self) -> Option<usize> {
        self.steps?[0]
    }

    /// Whether it only passes [near](Self::near).
    pub fn is_near(&self) -> bool {
        self.is_near
    }

    /// The scenario's steps, cut after the first that matches: the shortest way to the place.
    pub fn prefix<'a, T>(&self, steps: &'a [T]) -> &'a [T] {
        self.cut(steps, 0)
    }

    /// The scenario's steps, cut after the last that matches: all that is worth replaying.
    pub fn worth_replaying<'a, T>(&self, steps: &'a [T]) -> &'a [T] {
        self.cut(steps, 1)
    }

    fn cut<'a, T>(&self, steps: &'a [T], end: usize) -> &'a [T] {
        let count = self.steps.map(|it| it[end].map_or(0, |step| step.saturating_add(1)));
        count.and_then(|count| steps.get(..count)).unwrap_or(steps)
    }
}
