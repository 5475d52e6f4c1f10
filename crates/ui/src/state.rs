//! When two screens are the same place in an app.

use std::fmt;
use std::str::FromStr;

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
        let head = Digest::default()
            .text(self.package().unwrap_or_default())
            .text(self.activity().unwrap_or_default())
            .text(&mask_numbers(self.title().unwrap_or_default()))
            .bytes(&[page_type as u8]);
        StateId(parts.iter().fold(head, |hash, part| hash.bytes(&part.to_le_bytes())).finish())
    }
}

/// What one widget adds to the state, if anything.
fn part(widget: Widget<'_>, detail: Detail, page_type: PageType) -> Option<u64> {
    // A list scrolls only once it is long enough, so scrolling says nothing about the place.
    let control = widget.takes_touch() && !widget.is_list();
    let reads = detail >= Detail::Text && !widget.own_label().is_empty();
    if detail < Detail::Exact && !control && !reads && !widget.is_list() {
        return None;
    }
    let mut hash = Digest(Vec::with_capacity(128)).text(widget.class()).text(widget.id());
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
    } else if reads {
        hash = hash.text(&mask_numbers(widget.own_label()));
    }
    if detail >= Detail::Controls {
        let marks = [Flag::Enabled, Flag::Checked, Flag::Selected];
        hash = hash.bytes(&marks.map(|flag| u8::from(widget.is(flag))));
    }
    Some(hash.finish())
}

/// What goes into an id. Ids are stored in files, so these bytes may not change.
#[derive(Default)]
struct Digest(Vec<u8>);

impl Digest {
    fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes()).bytes(&[0xff])
    }

    fn finish(self) -> u64 {
        reenact_files::stable_hash(self.0)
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

impl FromStr for StateId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl TryFrom<String> for StateId {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<StateId> for String {
    fn from(id: StateId) -> Self {
        id.to_string()
    }
}
