//! Finding a widget again, on another run or another screen size.

mod census;
mod query;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::query::Query;
use crate::{Action, Flag, Screen, Widget, mask_numbers};
pub(crate) use census::Census;
use census::{has_numbered_twin, has_twin, place, shares_id};

/// What identifies a widget, with no pixels.
///
/// The `id` and `label` decide. The other fields only choose among widgets that share both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    #[serde(skip_serializing_if = "String::is_empty")]
    class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    label: String,
    /// For a widget that has twins: the label of its row, or the text beside it.
    #[serde(skip_serializing_if = "String::is_empty")]
    near: String,
    /// The id of the nearest ancestor that has one.
    #[serde(skip_serializing_if = "String::is_empty")]
    within: String,
    /// Its place among the widgets of that class and id within that ancestor.
    #[serde(skip_serializing_if = "is_default")]
    index: usize,
    /// The app gave the id to this widget alone, so the label may change.
    #[serde(skip_serializing_if = "is_default")]
    unique_id: bool,
    /// Others differed from it only in their numbers, so those are no counter.
    #[serde(skip_serializing_if = "is_default")]
    numbered: bool,
    /// In place of all of the above.
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<Box<Query>>,
    /// Where the rest finds no field, the field that has the focus is meant.
    #[serde(skip_serializing_if = "is_default")]
    or_focused: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Selector {
    /// The widget with this id, as in `save`.
    pub fn by_id(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// The widget with this [label](Widget::label).
    pub fn by_label(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Describes `widget` as the target of `action`.
    pub fn of(widget: Widget<'_>, action: &Action) -> Self {
        let label = label_for(widget, action);
        let in_row = widget.row().is_some_and(|row| row != widget);
        let needs_context = in_row && label.is_empty() || has_twin(widget, action);
        let near = if needs_context { context(widget) } else { "" };
        let numbered = (mask_numbers(label) != label || mask_numbers(near) != near)
            && has_numbered_twin(widget, action, !near.is_empty());
        let own_id = !widget.id().is_empty() && !widget.resource_id().starts_with("android:");
        Self {
            class: widget.class().to_owned(),
            id: widget.id().to_owned(),
            label: label.to_owned(),
            near: near.to_owned(),
            within: container(widget).to_owned(),
            index: place(widget, action),
            numbered,
            unique_id: own_id && widget.row().is_none() && !shares_id(widget, action),
            ..Self::default()
        }
    }

    /// The widget's class, or the empty string.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The widget's [id](Widget::id), or the empty string.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The widget's [label](Widget::label), or the empty string.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The widget at the same place whatever it reads, for rows whose content differs on each run.
    #[must_use]
    pub fn by_position(&self) -> Self {
        Self { label: String::new(), near: String::new(), ..self.clone() }
    }

    /// The enabled widget of `screen` that fits best as the target of `action`.
    ///
    /// Counters and times in the label may have changed, and so may the label of a widget with an
    /// id of its own. A row that is gone is not replaced by its neighbour.
    pub fn find<'a>(&self, screen: &'a Screen, action: &Action) -> Option<Widget<'a>> {
        let found = self.find_shown(screen, action).filter(|it| it.is(Flag::Enabled));
        if !self.or_focused {
            return found;
        }
        let is_field = |it: &Widget<'_>| {
            [Flag::Editable, Flag::Visible, Flag::Enabled].map(|flag| it.is(flag)) == [true; 3]
        };
        let fields = || screen.widgets().filter(is_field);
        let named = found.and_then(|it| it.subtree().find(is_field));
        let only = || fields().next().filter(|_| fields().count() == 1);
        named.or_else(|| fields().find(|it| it.is(Flag::Focused))).or_else(only)
    }

    /// The same, enabled or not.
    pub(crate) fn find_shown<'a>(&self, screen: &'a Screen, action: &Action) -> Option<Widget<'a>> {
        if let Some(query) = &self.query {
            return query.all(screen).first().copied();
        }
        if self.or_focused && self.name().is_none() {
            return None;
        }
        let fits: Vec<_> = screen
            .widgets()
            .filter(|widget| widget.is(Flag::Visible) && !widget.bounds().is_empty())
            .filter_map(|widget| Some((self.fit(widget, action)?, widget)))
            .collect();
        let best = fits.iter().map(|(fit, _)| *fit).min()?;
        let equals = fits.iter().filter(|(fit, _)| *fit == best).map(|(_, widget)| *widget);
        let by_position = self.label.is_empty() && self.near.is_empty();
        if best >= Fit::OtherNumbers && equals.clone().filter(|w| w.takes(action)).count() > 1 {
            // "Item 3" among "Item 1" and "Item 2" is missing, not renumbered.
            return None;
        }
        let found = equals.min_by_key(|&widget| {
            (
                !widget.takes(action),
                container(widget) != self.within,
                widget.class() != self.class,
                place(widget, action).abs_diff(self.index),
            )
        })?;
        let misplaced = by_position && !self.unique_id && place(found, action) != self.index;
        (!misplaced).then_some(found)
    }

    fn fit(&self, widget: Widget<'_>, action: &Action) -> Option<Fit> {
        let same_id = widget.id() == self.id;
        // A selector written by hand may give a label alone.
        let any_id = self.id.is_empty() && self.class.is_empty();
        let same_kind = any_id || same_id && (!self.id.is_empty() || widget.class() == self.class);
        let renamed = !same_kind && widget.class() == self.class && !self.label.is_empty();
        if !same_kind && !renamed {
            return None;
        }
        if !self.near.is_empty() && !self.reads_as(context(widget), &self.near) {
            return None;
        }
        if self.label.is_empty() {
            // With no id either, only the surroundings say which widget this is.
            let known = !self.id.is_empty() || container(widget) == self.within;
            return known.then_some(Fit::Exact);
        }
        let label = label_for(widget, action);
        match (same_kind, label == self.label) {
            (true, true) => Some(Fit::Exact),
            (false, true) => Some(Fit::OtherId),
            (false, false) => None,
            _ if self.reads_as(label, &self.label) => Some(Fit::OtherNumbers),
            _ if any_id && widget.texts().any(|it| self.reads_as(it, &self.label)) => {
                Some(Fit::OtherLabel)
            }
            _ => (self.unique_id && widget.row().is_none()).then_some(Fit::OtherLabel),
        }
    }

    /// Themes change the case of labels, and time their counters.
    fn reads_as(&self, found: &str, wanted: &str) -> bool {
        let plain = |text: &str| {
            if self.numbered { text.to_lowercase() } else { mask_numbers(text).to_lowercase() }
        };
        found == wanted || plain(found) == plain(wanted)
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.name().is_none() && !self.or_focused
    }

    fn name(&self) -> Option<&str> {
        let own = [&self.label, &self.id, &self.class].into_iter().find(|name| !name.is_empty());
        own.map(String::as_str).or(self.query.as_deref().map(Query::name))
    }
}

/// From the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    OtherNumbers,
    OtherLabel,
    OtherId,
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            None if self.or_focused => f.write_str("the field that has the focus"),
            name => write!(f, "“{}”", name.unwrap_or_default()),
        }
    }
}

/// A container's label would be its first row's, which scrolling changes.
fn label_for<'a>(widget: Widget<'a>, action: &Action) -> &'a str {
    if widget.is_list() || action.is_stroke() && widget.is(Flag::Scrollable) {
        widget.own_label()
    } else {
        widget.label()
    }
}

fn context(widget: Widget<'_>) -> &str {
    match widget.row().filter(|row| *row != widget) {
        Some(row) => row.label(),
        None => widget.neighbour_label(),
    }
}

fn container(widget: Widget<'_>) -> &str {
    widget.ancestors().map(Widget::id).find(|id| !id.is_empty()).unwrap_or_default()
}
