//! What a person would call a widget.

use std::sync::OnceLock;

use crate::boxes::Boxes;
use crate::{Flag, Rect, Screen, Widget, words};

/// A longer text is content, and would drown a sentence.
const LONGEST_NAME: usize = 60;
/// How many levels up a neighbour may be.
const NEIGHBOURHOOD: usize = 2;

impl<'a> Widget<'a> {
    /// The words on the widget: its own text or description, or else the first among its children.
    ///
    /// A field's value is not its label, so typing does not change it.
    pub fn label(self) -> &'a str {
        let own = self.own_label();
        if !own.is_empty() || self.children().next().is_none() {
            return own;
        }
        let screen = self.screen();
        let sources = screen.tree.cache.label_sources.get_or_init(|| label_sources(screen));
        Self::new(screen, sources[self.index()]).own_label()
    }

    /// A name for sentences and for matching, never empty.
    ///
    /// It is the [label](Self::label) where there is one. An icon takes the text beside it, or else
    /// the words of its id. Failing all that, the name is the kind of widget.
    pub fn name(self) -> String {
        let id = words(self.id()).join(" ");
        let (label, beside) = (self.label(), self.neighbour_label());
        let sources = if self.is(Flag::Editable) {
            let shown = if self.is(Flag::Password) { "" } else { self.text() };
            [label, self.caption(), &id, shown]
        } else if self.parent().is_some_and(|parent| parent.children().nth(3).is_some()) {
            // Among many siblings, as in a toolbar, the text beside an icon is seldom about it.
            [label, &id, beside, ""]
        } else {
            [label, beside, &id, ""]
        };
        let readable = |text: &&str| text.chars().any(|c| !c.is_whitespace() && !is_glyph(c));
        match sources.into_iter().find(readable) {
            Some(name) => shorten(name),
            None => self.kind().to_owned(),
        }
    }

    /// The nearest text around it that is no other control's label.
    pub(crate) fn neighbour_label(self) -> &'a str {
        // Things on one line belong together, however far apart.
        let distance = |across, down| u64::from(across) + 8 * u64::from(down);
        let free_text = |group: Self| {
            let nearest = group.free_texts().nearest(self.bounds().centre(), distance)?;
            Some(Self::new(self.screen(), nearest))
        };
        let close = |group: &Self| {
            !group.is_list() && group.bounds().height() / 4 <= self.bounds().height()
        };
        let mut groups = self.ancestors().take(NEIGHBOURHOOD).take_while(close);
        groups.find_map(free_text).map_or("", Self::own_label)
    }

    /// The centres of the texts below it that lie in no control below it.
    fn free_texts(self) -> &'a Boxes {
        let screen = self.screen();
        let blank = || screen.widgets().map(|_| OnceLock::new()).collect();
        screen.tree.cache.free_texts.get_or_init(blank)[self.index()].get_or_init(|| {
            let inside = |index| (index < self.node().end).then(|| Self::new(screen, index));
            let outside_controls = std::iter::successors(inside(self.index() + 1), |part| {
                inside(if part.takes_touch() { part.node().end } else { part.index() + 1 })
            });
            let texts = outside_controls.filter(|w| !w.takes_touch() && !w.own_label().is_empty());
            Boxes::new(texts.map(|text| (text.index(), Rect::at(text.bounds().centre()))))
        })
    }

    /// The plain text just before a field.
    fn caption(self) -> &'a str {
        let Some(parent) = self.parent() else { return "" };
        let previous = Self::new(self.screen(), self.index() - 1);
        let mut upwards = std::iter::once(previous).chain(previous.ancestors());
        let before = upwards.find(|widget| widget.parent() == Some(parent));
        before.filter(|text| !text.takes_touch()).map_or("", Self::own_label)
    }

    pub(crate) fn own_label(self) -> &'a str {
        let shown = if self.is(Flag::Editable) { self.hint() } else { self.text() };
        // An icon font's character says nothing; the description does.
        let shown = shown.trim();
        if shown.chars().all(is_glyph) { self.description().trim() } else { shown }
    }

    /// Its own text, hint and description, where it has them.
    pub(crate) fn texts(self) -> impl Iterator<Item = &'a str> {
        [self.text(), self.hint(), self.description()].into_iter().filter(|it| !it.is_empty())
    }

    pub(crate) fn kind(self) -> &'static str {
        let class = self.simple_class();
        if self.is(Flag::Editable) {
            "text field"
        } else if self.is(Flag::Checkable) {
            "option"
        } else if self.is_list() {
            "list"
        } else if self.is(Flag::Scrollable) {
            "page"
        } else if self.row() == Some(self) {
            "row"
        } else if class.contains("Button") {
            "button"
        } else if class.contains("Image") {
            "image"
        } else {
            "area"
        }
    }
}

/// For each widget, the first one below it with a label of its own, or else itself.
fn label_sources(screen: &Screen) -> Vec<usize> {
    let mut sources = vec![0; screen.widgets().len()];
    let mut next_text = usize::MAX;
    let mut next_label = usize::MAX;
    for widget in screen.widgets().rev() {
        // A row's title says more than the description of the icon before it.
        let below = [next_text, next_label].into_iter().find(|&next| next < widget.node().end);
        sources[widget.index()] = below.unwrap_or(widget.index());
        if !widget.own_label().is_empty() {
            next_label = widget.index();
            if !widget.text().is_empty() {
                next_text = widget.index();
            }
        }
    }
    sources
}

fn is_glyph(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

fn shorten(text: &str) -> String {
    let line = text.replace(is_glyph, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_NAME) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}
