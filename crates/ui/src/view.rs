//! A hierarchy as it is put together, before it becomes a [`Screen`](crate::Screen).

use crate::Rect;

/// A yes-or-no attribute of a widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "named as Android names them")]
pub enum Flag {
    Checkable,
    Checked,
    Clickable,
    Enabled,
    Focusable,
    Focused,
    Scrollable,
    LongClickable,
    Password,
    Selected,
    Visible,
    Editable,
}

/// One node of a hierarchy with its children, for code that makes screens.
///
/// ```
/// use reenact_ui::{Flag, Rect, Screen, View};
///
/// let save = View::new("android.widget.Button", Rect::new(0, 0, 200, 100))
///     .text("Save")
///     .flag(Flag::Clickable, true);
/// let root = View::new("android.widget.FrameLayout", Rect::new(0, 0, 1080, 1920));
/// let screen = Screen::new([root.package("org.example").child(save)]);
/// assert_eq!(screen.offers().len(), 1);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct View {
    pub(crate) attributes: Attributes,
    pub(crate) children: Vec<View>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes {
    pub(crate) class: String,
    pub(crate) package: String,
    pub(crate) resource_id: String,
    pub(crate) text: String,
    pub(crate) description: String,
    pub(crate) hint: String,
    pub(crate) bounds: Rect,
    flags: u16,
}

impl Attributes {
    /// Visible and enabled.
    pub(crate) fn new(class: String, bounds: Rect) -> Self {
        let mut attributes = Self { class, bounds, ..Self::default() };
        attributes.set(Flag::Visible, true);
        attributes.set(Flag::Enabled, true);
        attributes.set(Flag::Editable, attributes.has_field_class());
        attributes
    }

    /// Dumps have no editable flag, so the class tells.
    pub(crate) fn has_field_class(&self) -> bool {
        self.class.ends_with("EditText") || self.class.ends_with("AutoCompleteTextView")
    }

    pub(crate) fn is(&self, flag: Flag) -> bool {
        self.flags & (1 << flag as u16) != 0
    }

    pub(crate) fn set(&mut self, flag: Flag, on: bool) {
        self.flags = self.flags & !(1 << flag as u16) | u16::from(on) << flag as u16;
    }
}

impl View {
    /// A visible, enabled view. It is editable if its class is a kind of `EditText`.
    pub fn new(class: impl Into<String>, bounds: Rect) -> Self {
        Self { attributes: Attributes::new(class.into(), bounds), children: Vec::new() }
    }

    /// Sets the package, which children without one take too.
    pub fn package(mut self, package: impl Into<String>) -> Self {
        self.attributes.package = package.into();
        self
    }

    /// Sets the full id, as in `org.example:id/save`.
    pub fn resource_id(mut self, id: impl Into<String>) -> Self {
        self.attributes.resource_id = id.into();
        self
    }

    /// Sets the text.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.attributes.text = text.into();
        self
    }

    /// Sets the content description.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.attributes.description = description.into();
        self
    }

    /// Sets the hint of a field.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.attributes.hint = hint.into();
        self
    }

    /// Switches a flag on or off.
    pub fn flag(mut self, flag: Flag, on: bool) -> Self {
        self.attributes.set(flag, on);
        self
    }

    /// Adds a child, which lies above the earlier ones.
    pub fn child(self, child: View) -> Self {
        self.children([child])
    }

    /// Adds several children.
    pub fn children(mut self, children: impl IntoIterator<Item = View>) -> Self {
        self.children.extend(children);
        self
    }
}
