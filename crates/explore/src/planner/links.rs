//! Which of the hinted links lead to the crash's pages.

use petgraph::algo::dijkstra;
use petgraph::graphmap::DiGraphMap;

use crate::goal::simple_name;
use crate::hints::Subject;
use crate::{ActionHint, Hints};

/// Stands for every page of the crash at once.
const CRASH: &str = "";
/// A link's odds against one that is a page nearer to the crash.
const FARTHER: f64 = 0.7;

/// The links that are on a route to the crash, each with its odds.
pub(super) struct Links<'a>(Vec<(&'a ActionHint, f64)>);

impl<'a> Links<'a> {
    pub(super) fn to_crash(hints: &'a Hints) -> Self {
        let pages = hints.pages.iter().map(|(page, _)| (CRASH, simple_name(page)));
        let links = hints.links.iter().filter(|(action, ..)| !action.page.is_empty());
        let links = links.map(|(action, to, _)| (simple_name(to), simple_name(&action.page)));
        let mut backward: DiGraphMap<&str, ()> = pages.chain(links).collect();
        backward.add_node(CRASH);
        let distances = dijkstra(&backward, CRASH, None, |_| 1);
        let on_route = hints.links.iter().filter(|(action, ..)| action.names_action());
        let with_odds = on_route.filter_map(|(action, to, confidence)| {
            let there = *distances.get(simple_name(to))?;
            let here = distances.get(simple_name(&action.page)).filter(|_| !action.page.is_empty());
            here.is_none_or(|here| there <= *here)
                .then(|| (action, confidence * FARTHER.powi(there - 1)))
        });
        Self(with_odds.collect())
    }

    /// How surely the action is one of them, from 0 to 1.
    pub(super) fn fit(&self, subject: &Subject<'_>) -> f64 {
        self.0.iter().map(|(link, odds)| odds * subject.fit(link).powi(2)).fold(0.0, f64::max)
    }
}
