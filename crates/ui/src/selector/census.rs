//! How each widget compares with the others of its screen, worked out once for all of them.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::OnceLock;

use super::{container, context, label_for};
use crate::{Action, Flag, Screen, Widget, mask_numbers};

/// The comparisons for one kind of action, by widget index. Each is made when first asked for.
#[derive(Default)]
pub(crate) struct Census {
    same_id: OnceLock<Vec<bool>>,
    same_label: OnceLock<Vec<bool>>,
    same_masked_label: OnceLock<Vec<bool>>,
    same_masked_context: OnceLock<Vec<bool>>,
    places: OnceLock<Vec<usize>>,
}

fn census<'a>(widget: Widget<'a>, action: &Action) -> &'a Census {
    &widget.screen().tree.cache.census[usize::from(action.is_stroke())]
}

/// Whether another visible widget has its id.
pub(super) fn shares_id(widget: Widget<'_>, action: &Action) -> bool {
    let all = || shared(widget.screen(), |_| true, Widget::id);
    census(widget, action).same_id.get_or_init(all)[widget.index()]
}

/// Whether another that takes the action has its id and label.
pub(super) fn has_twin(widget: Widget<'_>, action: &Action) -> bool {
    let all = || shared(widget.screen(), |w| w.takes(action), |w| (w.id(), label_for(w, action)));
    census(widget, action).same_label.get_or_init(all)[widget.index()]
}

/// The same, whatever the numbers in the label and, if asked, in the context.
pub(super) fn has_numbered_twin(widget: Widget<'_>, action: &Action, in_context: bool) -> bool {
    let census = census(widget, action);
    let known = if in_context { &census.same_masked_context } else { &census.same_masked_label };
    let all = || {
        shared(
            widget.screen(),
            |w| w.takes(action),
            |w| {
                let near = if in_context { context(w) } else { "" };
                (w.id(), mask_numbers(label_for(w, action)), mask_numbers(near))
            },
        )
    };
    known.get_or_init(all)[widget.index()]
}

/// How many visible widgets of its class, id and container come before it.
pub(super) fn place(widget: Widget<'_>, action: &Action) -> usize {
    let all = || {
        let mut seen = HashMap::new();
        let places = widget.screen().widgets().map(|w| {
            let count = seen.entry((w.class(), w.id(), w.takes(action), container(w))).or_insert(0);
            std::mem::replace(count, *count + usize::from(w.is(Flag::Visible)))
        });
        places.collect()
    };
    census(widget, action).places.get_or_init(all)[widget.index()]
}

/// For each widget, whether another one that is visible and a `rival` has its key.
fn shared<'a, K: Hash + Eq>(
    screen: &'a Screen,
    rival: impl Fn(Widget<'a>) -> bool,
    key: impl Fn(Widget<'a>) -> K,
) -> Vec<bool> {
    let own_count = |widget: Widget<'a>| usize::from(widget.is(Flag::Visible) && rival(widget));
    let keys: Vec<K> = screen.widgets().map(key).collect();
    let mut counts = HashMap::<&K, usize>::new();
    for (widget, key) in screen.widgets().zip(&keys) {
        *counts.entry(key).or_default() += own_count(widget);
    }
    let is_shared = |(widget, key)| counts[key] > own_count(widget);
    screen.widgets().zip(&keys).map(is_shared).collect()
}
