//! When two screens are the same place in an app.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Flag, PageType, Screen, Widget, mask_numbers};

/// How much of a screen its [`StateId`] depends on. Each level adds to the one before.
///
/// None depends on pixels, focus or rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// The activity, the title, and which kinds of control there are, with their labels outside
    /// lists. Clocks, counters, typed text and the rows of a list do not count.
    #[default]
    Layout,
    /// Also the labels of rows, and which controls are enabled, checked or selected.
    Controls,
    /// Also every other text, with numbers masked, and whether each field is empty.
    Text,
    /// Also the numbers, what is typed, and the order and count of everything.
    Exact,
}

/// A screen's abstract state: the same on every machine. In text, 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct StateId(u64);

impl Screen {
    /// The abstract state. Screens with equal ids are the same place, at this detail.
    pub fn state(&self, detail: Detail) -> StateId {
        let page_type = self.page_type();
        let mut parts: Vec<u64> = self
            .widgets()
            .filter(|widget| widget.is(Flag::Visible))
            .filter_map(|widget| part(widget, detail, page_type))
            .collect();
        if detail < Detail::Exact {
            parts.sort_unstable();
            parts.dedup();
        }
        let head = Fnv::new()
            .text(self.package().unwrap_or_default())
            .text(self.activity().unwrap_or_default())
            .text(&mask_numbers(self.title().unwrap_or_default()))
            .bytes(&[page_type as u8]);
        StateId(parts.iter().fold(head, |hash, part| hash.bytes(&part.to_le_bytes())).0)
    }
}

/// What one widget adds to the state, if anything.
fn part(widget: Widget<'_>, detail: Detail, page_type: PageType) -> Option<u64> {
    // A list scrolls only once it is long enough, so scrolling says nothing about the place.
    let control = widget.takes_touch() && !widget.is_list();
    let mut hash = Fnv::new().text(widget.class()).text(widget.id());
    if detail == Detail::Exact {
        hash = hash.text(widget.text()).text(widget.description());
    } else if control {
        let data = widget.row().is_some() && page_type != PageType::Menu;
        if detail >= Detail::Controls || !data && !widget.is(Flag::Checkable) {
            hash = hash.text(&mask_numbers(widget.label()));
        }
        if detail >= Detail::Text && widget.is(Flag::Editable) {
            hash =
                hash.bytes(&[u8::from(widget.text().is_empty() || widget.text() == widget.hint())]);
        }
    } else if detail >= Detail::Text && !widget.own_label().is_empty() {
        hash = hash.text(&mask_numbers(widget.own_label()));
    } else if !widget.is_list() {
        return None;
    }
    if detail >= Detail::Controls {
        let marks = [Flag::Enabled, Flag::Checked, Flag::Selected];
        hash = hash.bytes(&marks.map(|flag| u8::from(widget.is(flag))));
    }
    Some(hash.0)
}

/// FNV-1a. Ids are stored in files, so the standard hasher, which may change, will not do.
#[derive(Clone, Copy)]
struct Fnv(u64);

impl Fnv {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn bytes(self, bytes: &[u8]) -> Self {
        Self(
            bytes
                .iter()
                .fold(self.0, |hash, &b| (hash ^ u64::from(b)).wrapping_mul(0x100_0000_01b3)),
        )
    }

    fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes()).bytes(&[0xff])
    }
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl TryFrom<String> for StateId {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

impl From<StateId> for String {
    fn from(id: StateId) -> Self {
        id.to_string()
    }
}
