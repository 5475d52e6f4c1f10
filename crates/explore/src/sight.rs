//! A screen as the search knows it again: each offer has a key that holds across screens.

use std::hash::{BuildHasher, Hash};

use reenact_ui::{Action, Detail, Flag, Offer, PageType, Screen, Step, Widget, mask_numbers};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Goal;

/// A screen with no more controls than this is a prompt, whose text gives its buttons their meaning.
const PROMPT_CONTROLS: usize = 4;

pub(crate) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

#[derive(Clone, Default)]
pub(crate) struct Sight {
    pub(crate) screen: Screen,
    pub(crate) offers: Vec<Offer>,
    /// One for each offer.
    pub(crate) names: Vec<Name>,
    /// Equal for screens with the same controls in the same state.
    pub(crate) place: u64,
    pub(crate) forbidden: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name {
    /// The same action on the same widget, on any screen of the activity.
    pub(crate) key: u64,
    /// Shared by the rows of a list, which run the same code on other data.
    pub(crate) family: u64,
    /// Shared with the widget of the same id and label in other activities.
    pub(crate) twins: u64,
}

impl Name {
    pub(crate) fn alone(key: u64) -> Self {
        Self { key, family: key, twins: key }
    }
}

/// Makes sights, and remembers which widgets are forbidden.
#[derive(Default)]
pub(crate) struct Eye {
    verdicts: FxHashMap<u64, bool>,
}

impl Eye {
    pub(crate) fn see(&mut self, goal: &Goal, screen: &Screen) -> Sight {
        let mut sight = Sight::of(screen);
        let all =
            std::mem::take(&mut sight.offers).into_iter().zip(std::mem::take(&mut sight.names));
        for (offer, name) in all {
            let touched = matches!(offer.action(), Action::Tap | Action::LongPress);
            let widget = screen.widget(offer.widget()).filter(|_| touched);
            // A widget with no label is named by its surroundings, which its key does not hold.
            let forbids = |widget: Widget<'_>| match widget.label() {
                "" => goal.forbids(widget),
                _ => *self.verdicts.entry(name.key).or_insert_with(|| goal.forbids(widget)),
            };
            if widget.is_some_and(forbids) {
                sight.forbidden.push(offer.widget());
            } else {
                sight.offers.push(offer);
                sight.names.push(name);
            }
        }
        sight
    }
}

impl Sight {
    /// With every offer, forbidden or not.
    pub(crate) fn of(screen: &Screen) -> Self {
        let offers = screen.offers().to_vec();
        let names = name_offers(screen, &offers);
        let mut keys: Vec<u64> = names.iter().map(|name| name.key).collect();
        keys.sort_unstable();
        keys.dedup();
        let place = hash((screen.state(Detail::Controls), screen.fragments(), keys));
        Self { screen: screen.clone(), offers, names, place, forbidden: Vec::new() }
    }

    pub(crate) fn widget(&self, offer: usize) -> Option<Widget<'_>> {
        self.screen.widget(self.offers[offer].widget())
    }

    /// The offer that the step takes up.
    pub(crate) fn offer_of(&self, step: &Step) -> Option<usize> {
        let widget = step.target(&self.screen)?.index();
        self.offers.iter().position(|offer| {
            offer.widget() == widget && without_text(offer.action()) == without_text(step.action())
        })
    }
}

fn without_text(action: &Action) -> Option<&Action> {
    Some(action).filter(|action| !matches!(action, Action::Type { .. }))
}

fn name_offers(screen: &Screen, offers: &[Offer]) -> Vec<Name> {
    let page_type = screen.page_type();
    let widgets: Vec<Widget<'_>> =
        offers.iter().filter_map(|o| screen.widget(o.widget())).collect();
    let taps = offers.iter().filter(|offer| *offer.action() == Action::Tap).count();
    let question =
        (page_type == PageType::Dialog || taps <= PROMPT_CONTROLS).then(|| question(screen));

    // Labels that differ only in their numbers are a counter if one is on show, and rows if many.
    let kinds: Vec<u64> = (offers.iter().zip(&widgets))
        .map(|(offer, w)| {
            hash((screen.activity(), without_text(offer.action()), w.class(), w.id()))
        })
        .collect();
    let masked: Vec<u64> = (kinds.iter().zip(&widgets))
        .map(|(kind, w)| hash((kind, mask_numbers(w.label()))))
        .collect();
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    for key in &masked {
        *counts.entry(*key).or_default() += 1;
    }

    let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
    let mut numbered = |key: u64| {
        let count = seen.entry(key).or_default();
        *count += 1;
        hash((key, *count))
    };
    let name = |(index, widget): (usize, &Widget<'_>)| {
        let kind = kinds[index];
        let container = widget.ancestors().map(Widget::id).find(|id| !id.is_empty());
        let among_peers = hash((kind, container));
        if matches!(offers[index].action(), Action::Scroll { .. }) {
            // Each new stretch of a list is worth scrolling on from.
            let content: Vec<_> = widget.children().map(Widget::label).collect();
            let rows = widget.is_list() && content.len() > 1;
            let stretch = if rows { hash(content) } else { shape(*widget) };
            return Name { family: among_peers, ..Name::alone(hash((among_peers, stretch))) };
        }
        let anonymous = widget.id().is_empty() && widget.label().is_empty();
        let key = if widget.is(Flag::Editable) {
            // Typing can hide a field's hint.
            numbered(if widget.id().is_empty() { among_peers } else { kind })
        } else if anonymous {
            numbered(among_peers)
        } else if widget.label().is_empty() && is_option(*widget) {
            hash((kind, widget.row().map(Widget::label)))
        } else if counts[&masked[index]] > 1 {
            hash((kind, widget.label()))
        } else {
            masked[index]
        };
        let answers = widget.class().ends_with(".Button") && widget.row().is_none();
        // Questions that start alike differ in their subject only: "Delete Milk?", "Delete Tea?".
        let topic = question.as_deref().map(|text| text.split(' ').next());
        let (key, family) =
            if answers { (hash((key, &question)), hash((key, topic))) } else { (key, key) };
        let data = widget.row().is_some() && page_type != PageType::Menu && !is_option(*widget);
        let shared = !widget.resource_id().starts_with("android:") && !widget.id().is_empty();
        let twins =
            if shared { hash((offers[index].action(), widget.id(), widget.label())) } else { key };
        Name { key, family: if data { among_peers } else { family }, twins }
    };
    widgets.iter().enumerate().map(name).collect()
}

/// The first plain text, which tells one "OK" or "Next" from another.
fn question(screen: &Screen) -> String {
    let plain =
        |text: &Widget<'_>| !text.takes_touch() && !text.ancestors().any(Widget::takes_touch);
    let first = screen.widgets().filter(|widget| !widget.text().is_empty()).find(plain);
    mask_numbers(first.map_or("", Widget::text))
}

fn shape(widget: Widget<'_>) -> u64 {
    let parts = widget.subtree().filter(|part| part.takes_touch());
    hash(parts.map(|part| (part.id(), mask_numbers(part.label()))).collect::<Vec<_>>())
}

/// Whether it is in a row of a settings page, where each row runs code of its own.
pub(crate) fn is_option(widget: Widget<'_>) -> bool {
    let framework = |part: Widget<'_>| {
        matches!(part.resource_id(), "android:id/title" | "android:id/widget_frame")
    };
    widget.row().is_some_and(|row| row.subtree().any(framework))
}
