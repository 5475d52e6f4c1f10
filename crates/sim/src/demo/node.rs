//! The app's widgets and their handlers, before they have a place on the display.

use reenact_ui::Flag;

use super::PACKAGE;
use super::state::{Outcome, State};

/// A method of the app that the framework calls.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handler {
    /// Below the app's package, as in `ui.MainActivity.onCreate`.
    pub(super) method: &'static str,
    pub(super) run: Run,
}

pub(super) type Run = fn(&mut State, Event<'_>) -> Outcome;

/// What a handler is told.
#[derive(Clone, Copy)]
pub(super) struct Event<'a> {
    /// Which row or option.
    pub(super) item: usize,
    /// What was typed.
    pub(super) text: &'a str,
}

/// How a node arranges its children.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Flow {
    #[default]
    Across,
    Down,
    /// Downwards, and only those in view.
    List,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) class: &'static str,
    pub(super) id: String,
    pub(super) text: String,
    pub(super) description: &'static str,
    pub(super) hint: &'static str,
    pub(super) flags: Vec<(Flag, bool)>,
    /// In density-independent pixels.
    pub(super) height: i32,
    /// Its share of a row's width.
    pub(super) weight: i32,
    pub(super) flow: Flow,
    pub(super) children: Vec<Node>,
    pub(super) item: usize,
    pub(super) tap: Option<Handler>,
    pub(super) hold: Option<Handler>,
    pub(super) edit: Option<Handler>,
}

impl Node {
    /// An `id` with no package is the app's own.
    pub(super) fn new(class: &'static str, id: &str, height: i32) -> Self {
        let whole = id.is_empty() || id.contains(':');
        let id = if whole { id.to_owned() } else { format!("{PACKAGE}:id/{id}") };
        Self { class, id, height, weight: 1, ..Self::default() }
    }

    pub(super) fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub(super) fn weight(self, weight: i32) -> Self {
        Self { weight, ..self }
    }

    pub(super) fn item(self, item: usize) -> Self {
        Self { item, ..self }
    }

    pub(super) fn flag(mut self, flag: Flag, on: bool) -> Self {
        self.flags.push((flag, on));
        self
    }

    pub(super) fn enabled(self, on: bool) -> Self {
        Self { tap: self.tap.filter(|_| on), ..self }.flag(Flag::Enabled, on)
    }

    pub(super) fn holding(self, flow: Flow, children: impl IntoIterator<Item = Node>) -> Self {
        Self { flow, children: children.into_iter().collect(), ..self }
    }

    pub(super) fn on_tap(self, method: &'static str, run: Run) -> Self {
        Self { tap: Some(Handler { method, run }), ..self }.flag(Flag::Clickable, true)
    }

    pub(super) fn on_hold(self, method: &'static str, run: Run) -> Self {
        Self { hold: Some(Handler { method, run }), ..self }.flag(Flag::LongClickable, true)
    }

    pub(super) fn on_edit(self, method: &'static str, run: Run) -> Self {
        Self { edit: Some(Handler { method, run }), ..self }
    }
}

pub(super) fn label(id: &str, text: impl Into<String>) -> Node {
    Node::new("android.widget.TextView", id, 32).text(text)
}

pub(super) fn button(id: &str, text: &str) -> Node {
    Node::new("android.widget.Button", id, 52).text(text)
}

pub(super) fn icon(id: &str, description: &'static str) -> Node {
    Node { description, ..Node::new("android.widget.ImageButton", id, 48) }
}

/// As on a phone, an empty field reports its hint as its text.
pub(super) fn field(id: &str, hint: &'static str, value: &str) -> Node {
    let node = Node { hint, ..Node::new("android.widget.EditText", id, 56) };
    node.text(if value.is_empty() { hint } else { value }).flag(Flag::Clickable, true)
}

pub(super) fn check_box(id: &str, text: &str, on: bool) -> Node {
    checkable("android.widget.CheckBox", id, on).text(text)
}

pub(super) fn radio(id: &str, text: &str, on: bool) -> Node {
    checkable("android.widget.RadioButton", id, on).text(text)
}

pub(super) fn checkable(class: &'static str, id: &str, on: bool) -> Node {
    Node::new(class, id, 48).flag(Flag::Checkable, true).flag(Flag::Checked, on)
}

pub(super) fn radio_group(id: &str, options: impl IntoIterator<Item = Node>) -> Node {
    Node::new("android.widget.RadioGroup", id, 48).holding(Flow::Across, options)
}

pub(super) fn row(cells: impl IntoIterator<Item = Node>) -> Node {
    let row = Node::new("android.widget.LinearLayout", "", 0).holding(Flow::Across, cells);
    Node { height: row.children.iter().map(|cell| cell.height).max().unwrap_or(0), ..row }
}

pub(super) fn column(id: &str, lines: impl IntoIterator<Item = Node>) -> Node {
    let column = Node::new("android.widget.LinearLayout", id, 0).holding(Flow::Down, lines);
    Node { height: column.children.iter().map(|line| line.height).sum(), ..column }
}

/// A caption with its value beside it.
pub(super) fn figure(id: &str, caption: &str, value: impl Into<String>) -> Node {
    row([label(&format!("{id}_label"), caption).weight(2), label(id, value)])
}

pub(super) fn list(id: &str, rows: impl IntoIterator<Item = Node>) -> Node {
    Node::new("androidx.recyclerview.widget.RecyclerView", id, 0).holding(Flow::List, rows)
}
