//! What a person would call a widget.

use crate::{Flag, Widget, words};

/// A longer text is content, and would drown a sentence.
const LONGEST_NAME: usize = 60;
/// How many levels up a neighbour may be.
const NEIGHBOURHOOD: usize = 2;

impl<'a> Widget<'a> {
    /// The words on the widget: its own text or description, or else the first among its children.
    ///
    /// A field's value is not its label, so typing does not change it.
    pub fn label(self) -> &'a str {
        // A row's title says more than the description of the icon before it.
        let texts = self.subtree().filter(|part| *part == self || !part.text().is_empty());
        let mut labels = texts.chain(self.subtree()).map(Self::own_label);
        labels.find(|label| !label.is_empty()).unwrap_or_default()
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
        } else if self.parent().is_some_and(|parent| parent.children().count() > 3) {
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
        let free_text = |group: Self| {
            let owned_by_other = |text: Self| {
                let mut owners = std::iter::once(text).chain(text.ancestors());
                owners.by_ref().take_while(|owner| *owner != group).any(Self::takes_touch)
            };
            let distance = |text: &Self| {
                let (a, b) = (text.bounds().centre(), self.bounds().centre());
                // Things on one line belong together, however far apart.
                u64::from(a.x.abs_diff(b.x)) + 8 * u64::from(a.y.abs_diff(b.y))
            };
            let texts = group.subtree().skip(1).filter(|text| !text.own_label().is_empty());
            texts.filter(|text| !owned_by_other(*text)).min_by_key(distance)
        };
        let close = |group: &Self| {
            !group.is_list() && group.bounds().height() / 4 <= self.bounds().height()
        };
        let mut groups = self.ancestors().take(NEIGHBOURHOOD).take_while(close);
        groups.find_map(free_text).map_or("", Self::own_label)
    }

    /// The plain text just before a field.
    fn caption(self) -> &'a str {
        let before = self
            .parent()
            .and_then(|parent| parent.children().take_while(|sibling| *sibling != self).last());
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
        match () {
            () if self.is(Flag::Editable) => "text field",
            () if self.is(Flag::Checkable) => "option",
            () if self.is_list() => "list",
            () if self.is(Flag::Scrollable) => "page",
            () if self.row() == Some(self) => "row",
            () if class.contains("Button") => "button",
            () if class.contains("Image") => "image",
            () => "area",
        }
    }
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
