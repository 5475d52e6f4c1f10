//! The widget that the hints name.

use reenact_ui::{Offer, Screen};

use super::each;
use crate::hints::Subject;
use crate::scorer::from_odds;
use crate::{Aim, Goal, Scorer};

/// Where a widget is named for sure, one that does not fit the name is this likely.
const UNLIKE: f64 = 0.3;
/// The score of a perfect match, above that.
const GAIN: f64 = 1.1;

/// Favours widgets whose label or id means what a [hinted trigger](crate::Hints::with_trigger) is
/// called. A trace names its handler, and its messages may name a view.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HandlerWords;

impl Scorer for HandlerWords {
    fn name(&self) -> &str {
        "handler"
    }

    fn aim(&self) -> Aim {
        Aim::Hit
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let named = || goal.hints().triggers.iter().filter(|(hint, _)| hint.names_widget());
        let is_sure = named().any(|(_, confidence)| *confidence >= 1.0);
        let floor = if is_sure { from_odds(UNLIKE) } else { 0.0 };
        let page_type = screen.page_type();
        each(screen, offers, |offer, widget| {
            let subject = Subject::new(screen, page_type, offer.action(), Some(widget));
            let fits = named().map(|(hint, confidence)| confidence * subject.fit(hint));
            floor + GAIN * fits.fold(0.0, f64::max)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{goal, scores, screen};
    use crate::{ActionHint, Hints};

    fn scored(hint: ActionHint) -> Vec<f64> {
        let goal = goal(Hints::new().with_trigger(hint, 1.0));
        scores(&mut HandlerWords, &goal, &screen("Main", &["Remove note", "Delete note", "Play"]))
    }

    #[test]
    fn the_same_words_beat_a_synonym_which_beats_the_rest() {
        let scores = scored(ActionHint::new().with_label("onDeleteNoteClicked"));
        assert!(scores[1] > scores[0] && scores[0] > 0.0 && scores[2] < 0.0, "{scores:?}");
    }

    #[test]
    fn a_hint_for_another_page_favours_nothing() {
        let scores = scored(ActionHint::new().with_label("Play").with_page("EditActivity"));
        assert_eq!(scores, [scores[0]; 3]);
    }
}
