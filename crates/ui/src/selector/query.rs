//! Finding a widget by patterns and by its neighbours, as a Maestro flow does.

use regex_lite::RegexBuilder;
use serde::{Deserialize, Serialize};

use crate::{Flag, Rect, Screen, Widget};

/// The fields are named as in a flow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Query {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// Among the matches in reading order. -1 is the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    focused: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    below: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    above: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_of: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    right_of: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    child_of: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contains_child: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    contains_descendants: Vec<Self>,
}

impl Query {
    pub(super) fn name(&self) -> &str {
        self.text.as_deref().or(self.id.as_deref()).unwrap_or("a widget")
    }

    /// The best first: the nearest to its neighbour, or else one that takes touches.
    pub(super) fn all<'a>(&self, screen: &'a Screen) -> Vec<Widget<'a>> {
        let mut found: Vec<_> = screen.widgets().filter(|it| self.has_state(*it)).collect();
        if let Some(matches) = self.text.as_deref().map(matcher) {
            found.retain(|it| it.texts().any(&matches));
        }
        if let Some(matches) = self.id.as_deref().map(matcher) {
            found.retain(|it| {
                !it.id().is_empty() && (matches(it.id()) || matches(it.resource_id()))
            });
        }
        if let Some(parents) = self.child_of.as_ref().map(|it| it.all(screen)) {
            found.retain(|it| it.ancestors().any(|it| parents.contains(&it)));
        }
        if let Some(children) = self.contains_child.as_ref().map(|it| it.all(screen)) {
            found.retain(|it| it.children().any(|it| children.contains(&it)));
        }
        for inside in self.contains_descendants.iter().map(|it| it.all(screen)) {
            found.retain(|it| inside.iter().any(|part| part.ancestors().any(|up| up == *it)));
            found.reverse();
        }
        found.sort_by_key(|it| !it.takes_touch());
        self.keep_neighbours(&mut found, screen);

        let Some(index) = self.index else { return found };
        found.sort_by_key(|it| (it.bounds().top, it.bounds().left));
        let place = usize::try_from(index)
            .ok()
            .or_else(|| found.len().checked_sub(index.unsigned_abs() as usize));
        Vec::from_iter(place.and_then(|place| found.get(place).copied()))
    }

    fn has_state(&self, widget: Widget<'_>) -> bool {
        let wanted = [
            (Flag::Visible, Some(true)),
            (Flag::Enabled, self.enabled),
            (Flag::Checked, self.checked),
            (Flag::Selected, self.selected),
            (Flag::Focused, self.focused),
        ];
        !widget.bounds().is_empty()
            && wanted.iter().all(|(flag, on)| on.is_none_or(|on| on == widget.is(*flag)))
    }

    fn keep_neighbours(&self, found: &mut Vec<Widget<'_>>, screen: &Screen) {
        type Lies = fn(Rect, Rect) -> bool;
        let sides: [(_, Lies); 4] = [
            (&self.below, |own, other| own.top > other.top),
            (&self.above, |own, other| own.top < other.top),
            (&self.left_of, |own, other| own.left < other.left),
            (&self.right_of, |own, other| own.left > other.left),
        ];
        for (neighbour, lies) in sides {
            let Some(neighbours) = neighbour.as_ref().map(|it| it.all(screen)) else { continue };
            let distance = |widget: &Widget<'_>| {
                let own = widget.bounds();
                let others = neighbours.iter().map(|it| it.bounds()).filter(|it| lies(own, *it));
                let apart = |(a, b): (i32, i32)| u128::from(a.abs_diff(b)).pow(2);
                let from = own.centre();
                others
                    .map(Rect::centre)
                    .map(|to| apart((from.x, to.x)) + apart((from.y, to.y)))
                    .min()
            };
            found.retain(|it| distance(it).is_some());
            found.sort_by_cached_key(distance);
        }
    }
}

/// A pattern matches a whole text in any case, and also stands for itself.
fn matcher(pattern: &str) -> impl Fn(&str) -> bool {
    let mut whole = RegexBuilder::new(&format!(r"\A(?:{pattern})\z"));
    let regex = whole.case_insensitive(true).dot_matches_new_line(true).build().ok();
    let literal = pattern.to_lowercase();
    move |text| {
        [text, &text.replace('\n', " ")].into_iter().any(|text| {
            text.to_lowercase() == literal || regex.as_ref().is_some_and(|it| it.is_match(text))
        })
    }
}
