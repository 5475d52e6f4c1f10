//! The ways from the launch to a crash's triggers.

use reenact_ui::Action;

use super::Trace;
use crate::map::{Cause, Reveal, What};
use crate::program::Role;
use crate::{Guess, Link, Map};

/// A link is listed if it has this share of the best one's odds.
const LEAST_SHARE: f64 = 0.05;
/// Of triggers that run the same code any will do, so the way to the first is worth most.
const NEXT_TRIGGER: f64 = 0.5;

impl Map<'_> {
    /// The likeliest steps, and whether no page of them lacks its way in.
    pub(super) fn route(
        &self,
        trigger: Option<&Cause>,
        fields: &[Cause],
        trace: &Trace<'_>,
    ) -> (Vec<Guess>, bool) {
        let Some(trigger) = trigger else { return (Vec::new(), false) };
        let mut last = self.approach(trigger);
        let pages = last[0].act().map_or(Vec::new(), |act| act.pages.clone());
        let routes = self.routes(&pages, &trace.activities);
        let way = routes.best();
        let is_whole = match way.first() {
            Some(first) => first.is_known(),
            None => matches!(trigger.what, What::Launch),
        };
        // A field is filled in just before it is sent.
        let is_here = |field: &&Cause| {
            field.act().is_some_and(|it| {
                matches!(it.reveal, Reveal::Nothing) && self.share_activity(&it.pages, &pages)
            })
        };
        let at = last.len() - 1;
        let sends = trigger
            .act()
            .is_some_and(|act| act.kind.is_some() && !matches!(act.action, Action::Type { .. }));
        last.splice(at..at, fields.iter().filter(is_here).take(sends.into()).cloned());

        let mut steps = Vec::new();
        let mut preferred = trace.activities.clone();
        for edge in way {
            steps.extend(edge.steps.iter().filter_map(|step| self.guess(step, &preferred)));
            if self.program[edge.to].role == Role::Activity {
                preferred.splice(0..0, self.activities(edge.to).iter().copied());
            }
        }
        steps.extend(last.iter().filter_map(|step| self.guess(step, &preferred)));
        (steps, is_whole)
    }

    /// The links of the good routes to the likely triggers and to the settings, each once.
    pub(super) fn links_to_all(
        &self,
        triggers: &[Cause],
        settings: &[Cause],
        trace: &Trace<'_>,
    ) -> Vec<Link> {
        let most = triggers.first().map_or(1.0, |first| first.odds);
        let shares =
            (0..).zip(triggers).map(|(rank, it)| (it, it.odds / most * NEXT_TRIGGER.powi(rank)));
        let wanted = shares.chain(settings.iter().map(|setting| (setting, setting.odds)));
        let wanted = wanted.filter(|(_, share)| *share >= LEAST_SHARE);
        let mut all: Vec<_> =
            wanted.flat_map(|(cause, share)| self.links_to(cause, share, trace)).collect();
        all.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
        let mut links: Vec<Link> = Vec::new();
        for link in all.into_iter().filter(|link| link.confidence >= LEAST_SHARE) {
            let sentences = |link: &Link| {
                link.steps.iter().map(|it| it.description.clone()).collect::<Vec<_>>()
            };
            if !links.iter().any(|it| {
                (&it.from, &it.to) == (&link.from, &link.to) && sentences(it) == sentences(&link)
            }) {
                links.push(link);
            }
        }
        links
    }

    /// The links of the good routes to the cause's widget, and that widget's own approach.
    fn links_to(&self, cause: &Cause, share: f64, trace: &Trace<'_>) -> Vec<Link> {
        let mut steps = self.approach(cause);
        let Some(pages) = steps[0].act().map(|act| act.pages.clone()) else { return Vec::new() };
        let mut links = Vec::new();
        for (edge, odds) in self.routes(&pages, &trace.activities).good() {
            links.extend(self.links_from(edge.from.as_slice(), &edge.steps, edge.to, share * odds));
        }
        steps.pop();
        if let Some(&to) =
            cause.act().and_then(|act| act.pages.first()).filter(|_| !steps.is_empty())
        {
            links.extend(self.links_from(&pages, &steps, to, share));
        }
        links
    }
}
