//! One UI hierarchy, as a flat tree in document order.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::boxes::Boxes;
use crate::selector::Census;
use crate::view::Attributes;
use crate::{Flag, Offer, Rect, View, Widget};

/// What a device shows at one moment. Clones are cheap.
#[derive(Clone, Default)]
pub struct Screen {
    pub(crate) tree: Arc<Tree>,
    activity: Option<Arc<str>>,
    fragments: Arc<[String]>,
    rotation: u8,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) cache: Cache,
}

/// What is worked out for the whole screen on first use, so that asking about each of its widgets
/// does not take quadratic time. Pairs are for touches, then for strokes.
#[derive(Default)]
pub(crate) struct Cache {
    bounds: OnceLock<Rect>,
    pub(crate) offers: OnceLock<Vec<Offer>>,
    /// The visible widgets that take the action.
    pub(crate) takers: [OnceLock<Boxes>; 2],
    pub(crate) census: [Census; 2],
    /// For each widget, the one whose own label it goes by.
    pub(crate) label_sources: OnceLock<Vec<usize>>,
    /// For each widget, the centres of the texts in it that are no control's label.
    pub(crate) free_texts: OnceLock<Vec<OnceLock<Boxes>>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) attributes: Attributes,
    pub(crate) parent: Option<usize>,
    /// One past the last descendant.
    pub(crate) end: usize,
}

impl Screen {
    /// The most bytes that a screen's file may have.
    pub const MAX_BYTES: u64 = 32 << 20;
    pub(crate) const MAX_NODES: usize = 20_000;
    pub(crate) const MAX_DEPTH: usize = 512;

    /// A screen of one or more windows, the last on top.
    pub fn new(windows: impl IntoIterator<Item = View>) -> Self {
        let mut nodes: Vec<(Attributes, Option<usize>)> = Vec::new();
        let mut pending: Vec<_> = windows.into_iter().map(|view| (view, None::<usize>)).collect();
        pending.reverse();
        while let Some((View { mut attributes, children }, parent)) = pending.pop() {
            if let Some(parent) = parent.filter(|_| attributes.package.is_empty()) {
                attributes.package.clone_from(&nodes[parent].0.package);
            }
            pending.extend(children.into_iter().rev().map(|child| (child, Some(nodes.len()))));
            nodes.push((attributes, parent));
        }
        Self::from_nodes(nodes)
    }

    /// `nodes` are in document order, each with its parent's index.
    pub(crate) fn from_nodes(nodes: Vec<(Attributes, Option<usize>)>) -> Self {
        let mut nodes: Vec<Node> = (1..)
            .zip(nodes)
            .map(|(end, (attributes, parent))| Node { attributes, parent, end })
            .collect();
        for index in (0..nodes.len()).rev() {
            if let Some(parent) = nodes[index].parent {
                nodes[parent].end = nodes[parent].end.max(nodes[index].end);
            }
        }
        Self { tree: Arc::new(Tree { nodes, cache: Cache::default() }), ..Self::default() }
    }

    /// Sets the activity's full class name, which dumps do not hold.
    #[must_use]
    pub fn with_activity(mut self, activity: impl AsRef<str>) -> Self {
        self.activity = Some(activity.as_ref()).filter(|name| !name.is_empty()).map(Arc::from);
        self
    }

    /// Sets the class names, simple or full, of the fragments on show.
    #[must_use]
    pub fn with_fragments(mut self, fragments: impl IntoIterator<Item = String>) -> Self {
        self.fragments = fragments.into_iter().collect();
        self
    }

    /// Sets the display's rotation, in quarter turns.
    #[must_use]
    pub fn with_rotation(mut self, quarter_turns: u8) -> Self {
        self.rotation = quarter_turns % 4;
        self
    }

    /// The activity's full class name, where it is known.
    pub fn activity(&self) -> Option<&str> {
        self.activity.as_deref()
    }

    /// The fragments on show, where they are known.
    pub fn fragments(&self) -> &[String] {
        &self.fragments
    }

    /// Quarter turns from the display's natural orientation.
    pub fn rotation(&self) -> u8 {
        self.rotation
    }

    /// The first widget's package, or `None` for an empty screen.
    pub fn package(&self) -> Option<&str> {
        self.widgets().map(Widget::package).find(|package| !package.is_empty())
    }

    /// The area that the windows cover together.
    pub fn bounds(&self) -> Rect {
        let all = || self.windows().map(Widget::bounds).reduce(Rect::union).unwrap_or_default();
        *self.tree.cache.bounds.get_or_init(all)
    }

    /// Every node, in document order.
    pub fn widgets(&self) -> impl DoubleEndedIterator<Item = Widget<'_>> + ExactSizeIterator {
        (0..self.tree.nodes.len()).map(|index| Widget::new(self, index))
    }

    /// The node at this place in document order.
    pub fn widget(&self, index: usize) -> Option<Widget<'_>> {
        (index < self.tree.nodes.len()).then(|| Widget::new(self, index))
    }

    /// The nodes with no parent.
    pub fn windows(&self) -> impl Iterator<Item = Widget<'_>> {
        std::iter::successors(self.widget(0), |window| self.widget(window.node().end))
    }

    /// The screen as a dump would give it: no hidden nodes, and fields known by their class alone.
    #[must_use]
    pub fn to_dumped(&self) -> Self {
        let mut nodes = Vec::new();
        // For each old node, the new node that takes its children.
        let mut heirs: Vec<Option<usize>> = Vec::new();
        for Node { attributes, parent, .. } in &self.tree.nodes {
            let parent = parent.and_then(|parent| heirs[parent]);
            let visible = attributes.is(Flag::Visible);
            heirs.push(if visible { Some(nodes.len()) } else { parent });
            if visible {
                let mut attributes = attributes.clone();
                attributes.set(Flag::Editable, attributes.has_field_class());
                nodes.push((attributes, parent));
            }
        }
        Self { tree: Self::from_nodes(nodes).tree, ..self.clone() }
    }

    /// The screen with the bounds that `change` gives for each widget.
    #[must_use]
    pub fn map_bounds(&self, mut change: impl FnMut(Widget<'_>) -> Rect) -> Self {
        let mut nodes = self.tree.nodes.clone();
        for (node, widget) in nodes.iter_mut().zip(self.widgets()) {
            node.attributes.bounds = change(widget);
        }
        Self { tree: Arc::new(Tree { nodes, cache: Cache::default() }), ..self.clone() }
    }

    /// The screen with `change` applied to every text, description and hint.
    #[must_use]
    pub fn map_text(&self, mut change: impl FnMut(&str) -> String) -> Self {
        let mut nodes = self.tree.nodes.clone();
        for Node { attributes, .. } in &mut nodes {
            for text in [&mut attributes.text, &mut attributes.description, &mut attributes.hint] {
                if !text.is_empty() {
                    *text = change(text);
                }
            }
        }
        Self { tree: Arc::new(Tree { nodes, cache: Cache::default() }), ..self.clone() }
    }
}

impl PartialEq for Screen {
    fn eq(&self, other: &Self) -> bool {
        (&self.activity, &self.fragments, self.rotation)
            == (&other.activity, &other.fragments, other.rotation)
            && (Arc::ptr_eq(&self.tree, &other.tree) || self.tree.nodes == other.tree.nodes)
    }
}

impl Eq for Screen {}

impl fmt::Debug for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Screen")
            .field("activity", &self.activity)
            .field("widgets", &self.tree.nodes.len())
            .finish_non_exhaustive()
    }
}
