//! A state file's flat list of views, as a screen.

use serde::Deserialize;

use crate::view::Attributes;
use crate::{Flag, Rect, Screen};

#[derive(Deserialize)]
pub(super) struct RawState {
    pub(super) state_str: String,
    pub(super) views: Vec<RawView>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RawView {
    pub(super) view_str: Option<String>,
    class: Option<String>,
    package: Option<String>,
    resource_id: Option<String>,
    text: Option<String>,
    content_description: Option<String>,
    bounds: [[i32; 2]; 2],
    parent: Option<i64>,
    children: Vec<usize>,
    visible: Option<bool>,
    enabled: Option<bool>,
    checkable: Option<bool>,
    checked: Option<bool>,
    clickable: Option<bool>,
    editable: Option<bool>,
    focusable: Option<bool>,
    focused: Option<bool>,
    is_password: Option<bool>,
    long_clickable: Option<bool>,
    scrollable: Option<bool>,
    selected: Option<bool>,
}

impl RawState {
    /// The screen, and for each of its widgets the place in `views`.
    pub(super) fn screen(&self, package: &str) -> Result<(Screen, Vec<usize>), String> {
        if self.views.len() > Screen::MAX_NODES {
            return Err(format!("it has more than {} views", Screen::MAX_NODES));
        }
        self.check_parents()?;
        let (mut nodes, mut order) = (Vec::new(), Vec::new());
        let mut seen = vec![false; self.views.len()];
        for root in 0..self.views.len() {
            if seen[root] || self.views[root].parent().is_some() {
                continue;
            }
            let mut pending = vec![(root, None, 0)];
            while let Some((number, parent, depth)) = pending.pop() {
                let view = self.views.get(number).ok_or_else(|| missing(number))?;
                if std::mem::replace(&mut seen[number], true) {
                    return Err(cycle(number));
                }
                if depth == Screen::MAX_DEPTH {
                    return Err(too_deep());
                }
                let here = Some(nodes.len());
                pending.extend(view.children.iter().rev().map(|&child| (child, here, depth + 1)));
                nodes.push((view.attributes(package), parent));
                order.push(number);
            }
        }
        match seen.iter().position(|seen| !seen) {
            Some(stray) => Err(format!("view {stray} is not among its parent's children")),
            None => Ok((Screen::from_nodes(nodes), order)),
        }
    }

    fn check_parents(&self) -> Result<(), String> {
        // For each view, the first climb that passed through it.
        let mut climbed = vec![None; self.views.len()];
        for start in 0..self.views.len() {
            let mut next = Some(start);
            while let Some(number) = next {
                match climbed.get(number).ok_or_else(|| missing(number))? {
                    Some(climb) if *climb == start => return Err(cycle(number)),
                    Some(_) => break,
                    None => climbed[number] = Some(start),
                }
                next = self.views[number].parent();
            }
        }
        Ok(())
    }
}

fn cycle(view: usize) -> String {
    format!("its views form a cycle, at view {view}")
}

fn missing(view: usize) -> String {
    format!("it refers to view {view}, which it does not have")
}

fn too_deep() -> String {
    format!("its views are nested more than {} deep", Screen::MAX_DEPTH)
}

impl RawView {
    pub(super) fn bounds(&self) -> Rect {
        let [[left, top], [right, bottom]] = self.bounds;
        Rect::new(left, top, right, bottom)
    }

    fn parent(&self) -> Option<usize> {
        usize::try_from(self.parent?).ok()
    }

    fn attributes(&self, package: &str) -> Attributes {
        let text = |value: &Option<String>| value.clone().unwrap_or_default();
        let mut node = Attributes::new(text(&self.class), self.bounds());
        node.package = self.package.clone().unwrap_or_else(|| package.to_owned());
        node.resource_id = text(&self.resource_id);
        node.text = text(&self.text);
        node.description = text(&self.content_description);
        let flags = [
            (Flag::Visible, self.visible),
            (Flag::Enabled, self.enabled),
            (Flag::Checkable, self.checkable),
            (Flag::Checked, self.checked),
            (Flag::Clickable, self.clickable),
            (Flag::Editable, self.editable),
            (Flag::Focusable, self.focusable),
            (Flag::Focused, self.focused),
            (Flag::Password, self.is_password),
            (Flag::LongClickable, self.long_clickable),
            (Flag::Scrollable, self.scrollable),
            (Flag::Selected, self.selected),
        ];
        for (flag, value) in flags {
            node.set(flag, value.unwrap_or(node.is(flag)));
        }
        node
    }
}
