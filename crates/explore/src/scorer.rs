use reenact_ui::{Offer, Screen};

use crate::Goal;

/// Judges the offers of one screen. A strategy asks once for each screen that is new to it.
///
/// ```
/// use reenact_explore::{Aim, Goal, Planner, Scorer};
/// use reenact_ui::{Offer, Screen};
///
/// /// Believes that the way on is at the bottom of the screen.
/// struct Bottom;
///
/// impl Scorer for Bottom {
///     fn name(&self) -> &str { "bottom" }
///     fn aim(&self) -> Aim { Aim::Explore }
///     fn score(&mut self, _: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
///         let height = f64::from(screen.bounds().bottom);
///         offers.iter().map(|offer| 0.2 * f64::from(offer.point().y) / height).collect()
///     }
/// }
///
/// let strategy = Planner::new().with_scorer(Bottom);
/// ```
pub trait Scorer: Send {
    /// The name by which experiments switch it off.
    fn name(&self) -> &str;

    /// Which question its scores answer.
    fn aim(&self) -> Aim;

    /// One score for each offer: 0 for no opinion, 1 for as good as sure, below 0 for unlikely.
    ///
    /// [`Paper`](crate::strategies::Paper) adds the scores. [`Planner`](crate::Planner) takes them
    /// as logarithms of odds, where 1 is a hundred times as likely as 0.
    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64>;
}

/// What a [`Scorer`] says of an offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// It opens something new, whatever the crash.
    Explore,
    /// It leads toward the crash's page.
    Reach,
    /// It raises the crash.
    Hit,
}

const SURE: f64 = 100.0;

/// The score that makes an offer this many times as likely.
pub(crate) fn from_odds(factor: f64) -> f64 {
    factor.log(SURE)
}

pub(crate) fn to_odds(score: f64) -> f64 {
    SURE.powf(score.clamp(-4.0, 4.0))
}

/// The summed scores of the scorers with this aim. A missing or non-finite score is no opinion.
pub(crate) fn sum(
    scorers: &mut [Box<dyn Scorer>],
    aim: Aim,
    goal: &Goal,
    screen: &Screen,
    offers: &[Offer],
) -> Vec<f64> {
    let mut sums = vec![0.0; offers.len()];
    for scorer in scorers.iter_mut().filter(|scorer| scorer.aim() == aim) {
        for (sum, score) in sums.iter_mut().zip(scorer.score(goal, screen, offers)) {
            *sum += if score.is_finite() { score } else { 0.0 };
        }
    }
    sums
}
