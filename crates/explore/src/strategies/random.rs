use super::{back, take_up};
use crate::{Choice, Strategy, Turn};

/// A random offer or Back, blind to the trace. It starts afresh now and then, to leave dead ends.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Random;

/// On average, one restart in this many steps.
const WALK: usize = 50;

impl Random {
    /// The strategy.
    pub fn new() -> Self {
        Self
    }
}

impl Strategy for Random {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Choice {
        if !turn.is_fresh_start() && turn.pick(WALK) == Some(0) {
            return Choice::Restart;
        }
        let count = turn.offers().len();
        let offer = turn.pick(count + 1).filter(|&offer| offer < count);
        Choice::Act(offer.map_or_else(back, |offer| take_up(turn, offer)))
    }
}
