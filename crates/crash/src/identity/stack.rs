//! The places of a Java stack that tell one bug from another.

use crate::names::{self, Place};
use crate::{Exception, Frame};

/// How many of the innermost places name a bug.
pub(super) const DEPTH: usize = 3;
/// How many lines a renumbered listener may move, where no message vouches for it.
const DRIFT: u32 = 30;

/// The Java frames of a crash, without the bridges that compilers add.
pub(super) struct Stack<'a> {
    pub(super) all: Vec<Place<'a>>,
    pub(super) app: Vec<Place<'a>>,
    /// The outermost of the innermost unbroken run of the app's frames, where the run's end shows.
    pub(super) handler: Option<Place<'a>>,
    pub(super) is_whole: bool,
}

impl<'a> Stack<'a> {
    pub(super) fn of(path: Vec<&'a Frame>, chain: &[Exception]) -> Self {
        let last = chain.last().map_or(path.last().copied(), |root| root.frames.last());
        let mut is_whole = last.is_some_and(names::is_stack_bottom);
        let is_app = |place: &Place<'_>| !names::is_library_class(&place.frame.class);
        let mut all: Vec<_> =
            path.into_iter().filter(|frame| !frame.is_native()).map(Place::of).collect();
        // R8 may move a lambda's whole body into its synthetic class.
        let has_written = all.iter().any(|place| is_app(place) && !place.is_synthetic);
        all.retain(|place| !place.is_synthetic || !has_written && is_app(place));
        all.dedup_by(|a, b| a.is_like(*b));
        let mut app: Vec<_> = all.iter().copied().filter(is_app).collect();
        let run =
            all.iter().skip_while(|place| !is_app(place)).take_while(|place| is_app(place)).count();
        let mut handler = run.checked_sub(1).map(|last| app[last]).filter(|handler| {
            !all.last().is_some_and(|last| std::ptr::eq(last.frame, handler.frame))
                && (is_whole || chain.len() <= 1)
        });
        if chain.last().is_some_and(|root| root.class.ends_with("StackOverflowError"))
            && let Some(cycle) = cycle(&app)
        {
            (app, handler, is_whole) = (cycle, None, true);
        }
        Self { all, app, handler, is_whole }
    }

    /// The innermost places of the app, as far out as a page or a handler; else of anyone.
    pub(super) fn key(&self) -> Vec<Place<'a>> {
        let places = if self.app.is_empty() { &self.all } else { &self.app };
        let mut key: Vec<_> = places.iter().copied().take(DEPTH).collect();
        let is_entry = |place: &Place<'_>| place.is_page() || place.is_handler();
        if !key.iter().any(is_entry) {
            key.extend(self.app.iter().copied().find(is_entry));
        }
        key
    }

    pub(super) fn has_app_places_of(&self, other: &Self, messages_agree: Option<bool>) -> bool {
        let (mine, theirs) = (self.key(), other.key());
        let shorter = if mine.len() < theirs.len() { self } else { other };
        let mut pairs: Vec<_> = mine.iter().copied().zip(theirs.iter().copied()).collect();
        pairs.extend(self.handler.zip(other.handler));
        if mine.len() != theirs.len() && shorter.is_whole
            || !pairs.iter().all(|(a, b)| a.is_like(*b))
        {
            return false;
        }
        // `$1` against `$4` is one listener renumbered by a new build, or two listeners in one.
        let is_renumbered = |(a, b): &(Place<'_>, Place<'_>)| {
            (&a.frame.class, &a.frame.method) != (&b.frame.class, &b.frame.method)
        };
        let has_moved = |(a, b): &(Place<'_>, Place<'_>)| a.frame.line != b.frame.line;
        let (renumbered, others): (Vec<_>, Vec<_>) = pairs.into_iter().partition(is_renumbered);
        let is_one_build = !others.is_empty() && !others.iter().any(has_moved);
        let is_near = |(a, b): &(Place<'_>, Place<'_>)| {
            a.frame.line.zip(b.frame.line).is_none_or(|(a, b)| a.abs_diff(b) <= DRIFT)
        };
        !renumbered.iter().any(has_moved)
            || !is_one_build && messages_agree.unwrap_or_else(|| renumbered.iter().all(is_near))
    }

    pub(super) fn starts_like(&self, other: &Self, count: usize) -> bool {
        self.all.iter().zip(&other.all).take(count).all(|(a, b)| a.is_like(*b))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.all.iter().take(DEPTH).any(|a| other.all.iter().take(DEPTH).any(|b| a.is_like(*b)))
    }
}

/// The methods of an endless recursion, in an order that does not depend on where it overflowed.
fn cycle<'a>(places: &[Place<'a>]) -> Option<Vec<Place<'a>>> {
    let mut sorted = places.to_vec();
    sorted.sort_by_key(|place| (place.class, place.holder, place.method, place.is_lambda));
    let repeated = sorted.chunk_by(|a, b| a.is_like(*b)).filter(|run| run.len() > 1);
    Some(repeated.map(|run| run[0]).collect::<Vec<_>>()).filter(|cycle| !cycle.is_empty())
}
