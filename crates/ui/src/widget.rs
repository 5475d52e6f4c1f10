//! One node of a screen.

use std::fmt;

use crate::screen::Node;
use crate::{Flag, Rect, Screen};

/// A node of a [`Screen`]. An attribute that it lacks is the empty string.
#[derive(Clone, Copy)]
pub struct Widget<'a> {
    screen: &'a Screen,
    index: usize,
}

impl<'a> Widget<'a> {
    pub(crate) fn new(screen: &'a Screen, index: usize) -> Self {
        Self { screen, index }
    }

    pub(crate) fn node(self) -> &'a Node {
        &self.screen.tree.nodes[self.index]
    }

    pub(crate) fn screen(self) -> &'a Screen {
        self.screen
    }

    /// Its place in document order.
    pub fn index(self) -> usize {
        self.index
    }

    /// As in `android.widget.Button`.
    pub fn class(self) -> &'a str {
        &self.node().attributes.class
    }

    /// As in `Button`.
    pub fn simple_class(self) -> &'a str {
        self.class().rsplit('.').next().unwrap_or_default()
    }

    /// The app that draws it.
    pub fn package(self) -> &'a str {
        &self.node().attributes.package
    }

    /// As in `org.example:id/save`.
    pub fn resource_id(self) -> &'a str {
        &self.node().attributes.resource_id
    }

    /// As in `save`: the part of the id that debug and release builds share.
    pub fn id(self) -> &'a str {
        let id = self.resource_id();
        id.split_once(":id/").map_or(id, |(_, name)| name)
    }

    /// The text on show. In a field that is the value, or on older Android the hint.
    pub fn text(self) -> &'a str {
        &self.node().attributes.text
    }

    /// The content description.
    pub fn description(self) -> &'a str {
        &self.node().attributes.description
    }

    /// A field's hint, in recent dumps.
    pub fn hint(self) -> &'a str {
        &self.node().attributes.hint
    }

    /// Where it is on the display.
    pub fn bounds(self) -> Rect {
        self.node().attributes.bounds
    }

    /// Whether the flag is set.
    pub fn is(self, flag: Flag) -> bool {
        self.node().attributes.is(flag)
    }

    /// `None` for a window.
    pub fn parent(self) -> Option<Self> {
        self.node().parent.map(|index| Self::new(self.screen, index))
    }

    /// From its parent up to its window.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |widget| widget.parent())
    }

    /// In document order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index| (index < self.node().end).then(|| Self::new(self.screen, index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.node().end))
    }

    /// Itself and everything below it, in document order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().end).map(move |index| Self::new(self.screen, index))
    }

    /// Whether a touch stops here. Rows of a `ListView` or `GridView` take touches with no flag.
    pub fn takes_touch(self) -> bool {
        [Flag::Clickable, Flag::LongClickable, Flag::Checkable, Flag::Editable]
            .into_iter()
            .any(|flag| self.is(flag))
            || self.parent().is_some_and(Self::is_adapter_view)
    }

    /// Whether its children are rows made from data.
    pub fn is_list(self) -> bool {
        // Compose's lazy lists and Flutter's are plain views that scroll.
        self.is_adapter_view()
            || self.class().ends_with("RecyclerView")
            || self.is(Flag::Scrollable) && self.class() == "android.view.View"
    }

    /// The row of a list that it is, or lies in.
    pub fn row(self) -> Option<Self> {
        std::iter::once(self)
            .chain(self.ancestors())
            .find(|widget| widget.parent().is_some_and(Self::is_list))
    }

    pub(crate) fn is_adapter_view(self) -> bool {
        self.class().ends_with("ListView") || self.class().ends_with("GridView")
    }
}

impl PartialEq for Widget<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.node(), other.node())
    }
}

impl Eq for Widget<'_> {}

impl fmt::Debug for Widget<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{} {} {:?}", self.index, self.simple_class(), self.name())
    }
}
