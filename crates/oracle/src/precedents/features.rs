//! A screen as a set of small facts that do not depend on its layout.

use std::sync::Arc;

use reenact_files::stable_hash;
use reenact_ui::{Flag, PageType, Screen, Widget};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::changing::{has_digit, has_id, is_dated, is_picker, masked};
use crate::keys::id_or_class;
use crate::reading::read;
use crate::relabel::{Kept, Relabel};

/// Stands for what the user has typed, wherever it shows.
const TYPED: &str = "‹typed›";
const POPUP: &str = "a popup of ";
const TURNED: &str = " on its side";
const SCROLL_BAR: &str = "a scroll bar";
const PROGRESS: &str = "a progress indicator";
const LONGEST_TEXT: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features {
    /// As in `MainActivity` or `a popup of MainActivity`.
    pub(crate) page: Arc<str>,
    /// In the order of their ids.
    pub(super) all: Vec<Arc<Feature>>,
    /// Stands for the page and all of its features.
    pub(super) id: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Feature {
    pub(super) id: u64,
    /// Stands for the widget and the aspect, whatever the value.
    pub(super) slot: u64,
    /// Its id or else its class, after those of the list that it is in. Many widgets may share it.
    pub(super) widget: Arc<str>,
    pub(super) aspect: Aspect,
    pub(super) value: String,
}

/// A widget's name, and an aspect of it.
pub(crate) type Slot = (Arc<str>, Aspect);

/// In the order in which they best describe a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Aspect {
    Text,
    Description,
    Hint,
    Presence,
    Input,
    /// Whether it is enabled, checked and takes touches.
    State,
    /// The numbers that `Text` masks.
    Number,
    /// How many such widgets there are, if several.
    Count,
}

impl Aspect {
    /// Data that the screen does not show is mostly seen in these.
    pub(super) fn is_quantity(self) -> bool {
        matches!(self, Self::Number | Self::Count)
    }
}

impl Feature {
    pub(super) fn new(widget: Arc<str>, aspect: Aspect, value: String) -> Arc<Self> {
        let slot = stable_hash(widget.bytes().chain([0xff, aspect as u8]));
        let id = stable_hash(slot.to_le_bytes().into_iter().chain(value.bytes()));
        Arc::new(Self { id, slot, widget, aspect, value })
    }

    /// The list that its widget is in, or else the widget.
    pub(super) fn holder(&self) -> &str {
        self.widget.split('/').next().unwrap_or_default()
    }

    pub(super) fn with_value(&self, value: String) -> Arc<Self> {
        Self::new(Arc::clone(&self.widget), self.aspect, value)
    }
}

impl Features {
    pub(crate) fn of(screen: &Screen) -> Self {
        let mut all = Vec::new();
        let mut counts = FxHashMap::<Arc<str>, usize>::default();
        for (widget, name) in named(screen) {
            let name: Arc<str> = name.into();
            *counts.entry(Arc::clone(&name)).or_default() += 1;
            let mut add = |aspect, value| all.push(Feature::new(Arc::clone(&name), aspect, value));
            describe(widget, &mut add);
        }
        for (name, count) in counts {
            if count > 1 {
                all.push(Feature::new(Arc::clone(&name), Aspect::Count, count.to_string()));
            }
            all.push(Feature::new(name, Aspect::Presence, String::new()));
        }
        let activity = screen.activity().or(screen.package()).unwrap_or("the screen");
        let activity = activity.rsplit('.').next().unwrap_or_default();
        let popup = if screen.page_type() == PageType::General { "" } else { POPUP };
        if !popup.is_empty() && screen.widgets().any(|widget| widget.is(Flag::Scrollable)) {
            all.push(Feature::new(SCROLL_BAR.into(), Aspect::Presence, String::new()));
        }
        if screen.is_busy() {
            all.push(Feature::new(PROGRESS.into(), Aspect::Presence, String::new()));
        }
        let turned = if screen.rotation() % 2 == 1 { TURNED } else { "" };
        Self::new(format!("{popup}{activity}{turned}").into(), all)
    }

    pub(super) fn new(page: Arc<str>, mut all: Vec<Arc<Feature>>) -> Self {
        all.sort_unstable_by_key(|feature| feature.id);
        all.dedup_by_key(|feature| feature.id);
        let id = stable_hash(page.bytes());
        let id = all.iter().fold(id, |id, feature| id.rotate_left(7).wrapping_add(feature.id));
        Self { page, all, id }
    }

    /// Without what this run's input has put on the screen: its texts, and with `numbers` all of those.
    pub(super) fn without_input(self: &Arc<Self>, texts: &[String], numbers: bool) -> Arc<Self> {
        if texts.is_empty() && !numbers {
            return Arc::clone(self);
        }
        let general = |feature: &Arc<Feature>| match generalised(&feature.value, texts) {
            None if numbers && feature.aspect == Aspect::Number => None,
            None => Some(Arc::clone(feature)),
            Some(value) => Some(feature.with_value(value)),
        };
        Self::new(Arc::clone(&self.page), self.all.iter().filter_map(general).collect()).into()
    }

    pub(super) fn has(&self, feature: &Feature) -> bool {
        self.all.binary_search_by_key(&feature.id, |own| own.id).is_ok()
    }

    pub(super) fn in_slot(&self, slot: u64) -> impl Iterator<Item = &Arc<Feature>> {
        self.all.iter().filter(move |feature| feature.slot == slot)
    }

    pub(super) fn is_popup(&self) -> bool {
        self.page.starts_with(POPUP)
    }

    /// A menu or a dialog gets the room that there is where it opens, and scrolls the rest.
    pub(crate) fn is_cramped(&self) -> bool {
        self.all.iter().any(|feature| &*feature.widget == SCROLL_BAR)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.all.iter().any(|feature| &*feature.widget == PROGRESS)
    }

    /// The page, whichever way the phone is held.
    pub(super) fn place(&self) -> &str {
        self.page.strip_suffix(TURNED).unwrap_or(&self.page)
    }

    /// Without its package.
    pub(crate) fn activity(&self) -> &str {
        self.place().strip_prefix(POPUP).unwrap_or(self.place())
    }

    /// The names of the widgets that have this masked text.
    pub(crate) fn showing(&self, text: &str) -> impl Iterator<Item = &str> {
        self.all.iter().filter(move |it| it.value == text).map(|it| &*it.widget)
    }

    pub(super) fn relabelled(&self, relabel: &Relabel, kept: &Kept) -> Self {
        let relabelled = |feature: &Arc<Feature>| match feature.aspect {
            _ if kept.has(self.activity(), &feature.widget) => Arc::clone(feature),
            Aspect::State => feature.with_value(relabel.in_name(&feature.value)),
            Aspect::Number => Arc::clone(feature),
            _ if feature.value == relabel.old => feature.with_value(relabel.new.clone()),
            _ => Arc::clone(feature),
        };
        Self::new(Arc::clone(&self.page), self.all.iter().map(relabelled).collect())
    }
}

/// The text with a mark in the place of each typed one, or `None` if it has none.
pub(super) fn generalised(text: &str, typed: &[String]) -> Option<String> {
    let mut shown = typed.iter().filter(|it| it.len() <= text.len() && text.contains(*it));
    let first = text.replace(shown.next()?, TYPED);
    Some(shown.fold(first, |text, typed| text.replace(typed, TYPED)))
}

/// The widgets that say or do something, each with its name.
pub(crate) fn named(screen: &Screen) -> Vec<(Widget<'_>, String)> {
    // For each widget, the list that its children are in, and whether they are part of a picker.
    let mut within = Vec::<(Option<Widget<'_>>, bool)>::new();
    let mut named = Vec::new();
    for widget in screen.widgets() {
        let (list, in_picker) = widget.parent().map_or((None, false), |it| within[it.index()]);
        let inner = if widget.is_list() { Some(widget) } else { list };
        within.push((inner, in_picker || is_picker(widget)));
        let says = [widget.id(), widget.text(), widget.description()] != [""; 3];
        let shows = widget.class().ends_with("TextView") || widget.class().ends_with("ImageView");
        // Whether a passing message still shows is a matter of timing.
        let is_passing = || widget.subtree().take(3).any(|it| it.id().starts_with("snackbar"));
        if !in_picker
            && widget.is(Flag::Visible)
            && (says || shows || widget.takes_touch())
            && !is_passing()
        {
            let name = match list {
                Some(list) => [id_or_class(list), "/", id_or_class(widget)].concat(),
                None => id_or_class(widget).to_owned(),
            };
            named.push((widget, name));
        }
    }
    named
}

fn describe(widget: Widget<'_>, add: &mut impl FnMut(Aspect, String)) {
    let is_field = widget.is(Flag::Editable);
    let is_unread = widget.is(Flag::Password) || is_field && widget.text() == widget.hint();
    let text = if is_unread { "" } else { short(widget.text()) };
    let label = masked(text);
    if widget.takes_touch() || widget.is(Flag::Checkable) || !widget.is(Flag::Enabled) {
        add(Aspect::State, state(widget, if is_field { "" } else { &label }));
    }
    if has_digit(text) && !is_dated(widget.id(), text) {
        numbers(text).into_iter().for_each(|numbers| add(Aspect::Number, numbers));
    }
    if is_field {
        add(Aspect::Input, label);
    } else if !text.is_empty()
        || widget.class().ends_with("TextView")
        || widget.class().ends_with("Button")
    {
        add(Aspect::Text, label);
    }
    for (aspect, text) in
        [(Aspect::Description, widget.description()), (Aspect::Hint, widget.hint())]
    {
        if !text.is_empty() {
            add(aspect, masked(short(text)));
        }
    }
}

/// As in `3, 12.50`, or `None` for a text that has a time or an id in it too.
fn numbers(text: &str) -> Option<String> {
    let reading = read(text);
    let numbers: Vec<_> = reading.numbers.iter().flatten().map(ToString::to_string).collect();
    (reading.pattern.matches('#').count() == numbers.len() && !has_id(text))
        .then(|| numbers.join(", "))
}

/// As in `“Save” enabled clickable`.
fn state(widget: Widget<'_>, label: &str) -> String {
    let mut state = if label.is_empty() { String::new() } else { ["“", label, "” "].concat() };
    state += if widget.is(Flag::Enabled) { "enabled" } else { "disabled" };
    let flags = [
        (Flag::Checked, ", checked"),
        (Flag::Clickable, ", clickable"),
        (Flag::LongClickable, ", long-clickable"),
    ];
    state.extend(flags.into_iter().filter(|(flag, _)| widget.is(*flag)).map(|(_, word)| word));
    state
}

pub(super) fn short(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TEXT)]
}
