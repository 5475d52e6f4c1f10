//! What searches have learned of an app: its screens, and the steps between them.

mod guide;
mod store;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use reenact_ui::{Screen, Step};
use rustc_hash::FxHashMap;

use crate::sight::Sight;

/// The screens of one app that have been seen, and the steps that led from one to another.
///
/// It is a memory, not a promise. Where the app has changed it costs actions, but every result is
/// still verified on the device.
#[derive(Clone, Debug, Default)]
pub struct AppGraph {
    graph: DiGraph<Screen, Edge>,
    places: FxHashMap<u64, NodeIndex>,
    start: Option<NodeIndex>,
}

#[derive(Clone, Debug)]
struct Edge {
    step: Step,
    /// Seen on the device since the graph was loaded.
    fresh: bool,
}

impl AppGraph {
    /// A graph that knows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// One example of each screen.
    pub fn screens(&self) -> impl Iterator<Item = &Screen> {
        self.graph.node_weights()
    }

    /// The screen of the last clean start.
    pub fn start(&self) -> Option<&Screen> {
        self.start.map(|node| &self.graph[node])
    }

    /// Each step, between the screen that it was done on and the screen that followed.
    pub fn transitions(&self) -> impl Iterator<Item = (&Screen, &Step, &Screen)> {
        let edges = self.graph.edge_references();
        edges.map(|e| (&self.graph[e.source()], &e.weight().step, &self.graph[e.target()]))
    }

    /// Adds the screens and steps of `other` that this lacks. Where the two disagree, this one holds.
    pub fn merge(&mut self, other: &Self) {
        let nodes: Vec<_> = other.screens().map(|screen| self.node(&Sight::of(screen))).collect();
        let is_new = |edge: &petgraph::graph::EdgeReference<'_, Edge>| {
            let mut known = self.graph.edges(nodes[edge.source().index()]);
            !known.any(|known| known.weight().step.is_same_move(&edge.weight().step))
        };
        for edge in other.graph.edge_references().filter(is_new).collect::<Vec<_>>() {
            let (from, to) = (nodes[edge.source().index()], nodes[edge.target().index()]);
            self.graph.add_edge(from, to, Edge { step: edge.weight().step.clone(), fresh: false });
        }
        self.start = self.start.or(other.start.map(|start| nodes[start.index()]));
    }

    pub(crate) fn note_start(&mut self, sight: &Sight) {
        self.start = Some(self.node(sight));
    }

    pub(crate) fn note(&mut self, before: &Sight, step: &Step, after: &Sight) {
        let (from, to) = (self.node(before), self.node(after));
        let alike: Vec<_> = (self.graph.edges(from))
            .filter(|edge| edge.weight().step.is_same_move(step))
            .map(|edge| (edge.id(), edge.target(), edge.weight().fresh))
            .collect();
        if alike.iter().any(|&(_, target, fresh)| fresh && target == to) {
            return;
        }
        // What the device does now replaces what an earlier build did.
        let mut stale: Vec<_> =
            alike.iter().filter(|(.., fresh)| !fresh).map(|(id, ..)| *id).collect();
        stale.sort_unstable();
        for id in stale.into_iter().rev() {
            self.graph.remove_edge(id);
        }
        self.graph.add_edge(from, to, Edge { step: step.clone(), fresh: true });
    }

    fn node(&mut self, sight: &Sight) -> NodeIndex {
        *self.places.entry(sight.place).or_insert_with(|| self.graph.add_node(sight.screen.clone()))
    }

    fn find(&self, screen: &Screen) -> Option<NodeIndex> {
        self.places.get(&Sight::of(screen).place).copied()
    }
}
