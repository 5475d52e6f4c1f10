//! The two scorers of CrashTranslator that need no model.

use reenact_ui::{Offer, Screen};

use super::each_widget;
use crate::goal::simple_name;
use crate::lexicon::{Term, plain_terms};
use crate::{Aim, Goal, Scorer};

pub(crate) const RANKED: usize = 5;

/// The paper's page-reaching scorer, with words in place of its language model.
///
/// The five widgets that share most words with the crash page's name score 1 / (rank + 2).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PageReaching;

impl Scorer for PageReaching {
    fn name(&self) -> &str {
        "page-reaching"
    }

    fn aim(&self) -> Aim {
        Aim::Reach
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let page = goal.activity().or(goal.pages().first().map(|page| page.class()));
        let page =
            plain_terms(simple_name(page.filter(|_| !goal.is_crash_page(screen)).unwrap_or("")));
        let shares =
            each_widget(screen, offers, |widget| overlap(&page, &plain_terms(&widget.name())));
        let mut ranked: Vec<usize> =
            (0..offers.len()).filter(|&offer| shares[offer] > 0.0).collect();
        ranked.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let mut widgets: Vec<usize> =
            ranked.into_iter().map(|offer| offers[offer].widget()).collect();
        widgets.dedup();
        by_rank(offers, &widgets)
    }
}

/// 1 / (rank + 2) for the first offer of each of the five best widgets.
pub(crate) fn by_rank(offers: &[Offer], widgets: &[usize]) -> Vec<f64> {
    let mut scores = vec![0.0; offers.len()];
    for (rank, widget) in (1..).zip(widgets.iter().take(RANKED)) {
        if let Some(offer) = offers.iter().position(|offer| offer.widget() == *widget) {
            scores[offer] = 1.0 / f64::from(rank + 2);
        }
    }
    scores
}

/// The paper's widget-hitting scorer: the share of a widget's words that a method of the trace has
/// too, after stemming or as an abbreviation.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WidgetHitting;

impl Scorer for WidgetHitting {
    fn name(&self) -> &str {
        "widget-hitting"
    }

    fn aim(&self) -> Aim {
        Aim::Hit
    }

    fn score(&mut self, goal: &Goal, screen: &Screen, offers: &[Offer]) -> Vec<f64> {
        let methods = goal.clues().map_or(&[][..], |clues| clues.methods());
        let methods: Vec<_> = methods.iter().map(|method| plain_terms(method.name())).collect();
        each_widget(screen, offers, |widget| {
            let names = [plain_terms(&widget.name()), plain_terms(widget.id())];
            let pairs = names.iter().flat_map(|name| methods.iter().map(move |m| overlap(name, m)));
            pairs.fold(0.0, f64::max)
        })
    }
}

/// The share of `these` that are among `those`.
fn overlap(these: &[Term], those: &[Term]) -> f64 {
    let shared = these.iter().filter(|term| those.iter().any(|other| term.spells(other)));
    shared.count() as f64 / these.len().max(1) as f64
}
