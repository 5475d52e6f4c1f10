//! The vocabulary of clues.

use serde::Serialize;

use crate::names::PageKind;

/// A class that stands for something on the screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Page {
    pub(super) class: String,
    pub(super) kind: PageKind,
}

impl Page {
    /// The full name, without any inner class.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// What the class is.
    pub fn kind(&self) -> PageKind {
        self.kind
    }
}

/// A method of the app, under the name that its author gave it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Method {
    pub(super) class: String,
    pub(super) name: String,
}

impl Method {
    /// The class's full name, without anonymous and synthetic classes.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The method's name; for a lambda, that of the method that holds it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// The kind of action that ran the crashing code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trigger {
    /// A tap.
    Click,
    /// A long press.
    LongClick,
    /// An item of an options, context, popup or navigation menu.
    MenuItem,
    /// Opening a menu.
    MenuOpen,
    /// A row of a settings screen.
    Preference,
    /// A button of a dialog.
    DialogButton,
    /// A row of a list or of a drop-down.
    ListRow,
    /// A check box, switch or radio button.
    Toggle,
    /// Typing.
    TextChange,
    /// The keyboard's Enter, Done or Search key.
    EditorAction,
    /// The Back key or gesture.
    Back,
    /// Scrolling a list.
    Scroll,
    /// A swipe: turning a page, pulling to refresh, dismissing a row or dragging a slider.
    Swipe,
    /// Choosing a tab.
    Tab,
    /// A touch that says no more of itself.
    Touch,
    /// A key other than Back, Enter and Menu, or one of which the trace says no more.
    Key,
}

/// The moment, or the state of the device, in which the crash came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Condition {
    /// The app's start.
    Launch,
    /// A page's creation.
    Enter,
    /// A page's end.
    Leave,
    /// A rotation, or another change of configuration.
    Rotation,
    /// Leaving the app, or returning to it.
    Background,
    /// Restoring state after the system ended the process.
    ProcessDeath,
    /// The dark theme.
    DarkTheme,
    /// No network.
    Offline,
    /// A permission that the app does not have.
    PermissionDenied,
    /// Returning from another activity with its result.
    ActivityResult,
    /// An intent from outside the app.
    DeepLink,
}
