//! The cheapest known way to each screen, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cursor::{BackHabit, Cursor};
use super::map::{Act, Map, NodeId, Target};

/// An edge that is only guessed from a like move on another screen.
const GUESSED_EDGE: f64 = 1.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstStep {
    /// It is the current screen.
    None,
    /// This slot of the current screen.
    Slot(usize),
    /// Typing this filling, which the next edge needs.
    Fill(usize),
    Back,
    Restart,
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) node: NodeId,
    pub(super) cost: f64,
    pub(super) first: FirstStep,
    /// What is typed now is still there at the end.
    pub(super) keeps_form: bool,
    /// The last screen on the way, within the activity, whose form could be filled in passing.
    pub(super) form: Option<NodeId>,
}

impl Way {
    pub(super) fn to(map: &Map, node: NodeId, cost: f64, first: FirstStep) -> Self {
        let form = (!map.nodes[node].fillings.is_empty()).then_some(node);
        Self { node, cost, first, keeps_form: first == FirstStep::None, form }
    }

    /// The same way, with this filling typed as it passes the form. `here` is where it starts.
    pub(super) fn filling(self, map: &Map, filling: usize, here: NodeId) -> Option<Self> {
        let form = self.form.filter(|&form| map.nodes[form].fillings.contains(&filling))?;
        let first = if form == here { FirstStep::Fill(filling) } else { self.first };
        let cost = self.cost + map.fillings[filling].entries.len() as f64;
        Some(Self { cost, first, keeps_form: false, ..self })
    }
}

/// Dijkstra's search over known edges, guessed edges, Back and a restart.
pub(super) struct Ways<'a> {
    map: &'a Map,
    here: NodeId,
    filling: Option<usize>,
    best: Vec<Option<Way>>,
    /// A positive float orders as its bits do.
    queue: BinaryHeap<Reverse<(u64, NodeId)>>,
}

impl<'a> Ways<'a> {
    pub(super) fn new(map: &'a Map, cursor: &Cursor, back: &BackHabit, restart_cost: f64) -> Self {
        let (best, queue) = (vec![None; map.nodes.len()], BinaryHeap::new());
        let mut ways = Self { map, here: cursor.here(), filling: cursor.filling(), best, queue };
        let mut way = Way::to(map, cursor.here(), 0.0, FirstStep::None);
        ways.offer(way);
        let mut stack = &cursor.stack[..];
        while let Some(place) = back.predict(map, stack) {
            stack = &stack[..=place];
            way = ways.extend(way, stack[place], 1.0, FirstStep::Back);
        }
        ways.offer(Way::to(map, map.start, restart_cost, FirstStep::Restart));
        ways
    }

    fn offer(&mut self, way: Way) {
        if self.best[way.node].is_none_or(|known| way.cost < known.cost) {
            self.best[way.node] = Some(way);
            self.queue.push(Reverse((way.cost.to_bits(), way.node)));
        }
    }

    fn extend(&mut self, way: Way, node: NodeId, cost: f64, step: FirstStep) -> Way {
        let first = if way.first == FirstStep::None { step } else { way.first };
        let stays = self.map.nodes[node].activity == self.map.nodes[way.node].activity;
        let mut longer = Way::to(self.map, node, way.cost + cost, first);
        if stays {
            (longer.keeps_form, longer.form) = (way.keeps_form, longer.form.or(way.form));
        }
        self.offer(longer);
        longer
    }

    fn expand(&mut self, way: Way) {
        let map = self.map;
        let node = &map.nodes[way.node];
        if let Some(Target::Node(target)) = node.odd_back {
            self.extend(way, target, 1.0, FirstStep::Back);
        }
        for (index, slot) in node.slots.iter().enumerate() {
            let made = &map.moves[slot.id];
            let keeps_form = way.keeps_form && !matches!(made.act, Act::Field);
            let way = Way { keeps_form, ..way };
            if let Some(guess) = made.like.filter(|_| slot.edges.is_empty()) {
                let cost = GUESSED_EDGE + f64::from(made.wrong_guesses);
                self.extend(way, guess, cost, FirstStep::Slot(index));
            }
            for edge in &slot.edges {
                let Target::Node(target) = edge.target else { continue };
                // An edge that often leads elsewhere costs more each time, until it is given up.
                let alike = slot.edges.iter().filter(|other| other.filling == edge.filling);
                let unreliable =
                    f64::from(alike.map(|e| e.count).sum::<u32>()) / f64::from(edge.count);
                let cost = unreliable * unreliable;
                // What was in the form is taken to matter where the move sends it, or did
                // something else without it.
                let matters =
                    slot.submits || slot.edges.iter().any(|other| other.filling.is_none());
                let needed =
                    edge.filling.filter(|&f| matters && !(keeps_form && self.filling == Some(f)));
                if let Some(way) = needed.map_or(Some(way), |f| way.filling(map, f, self.here)) {
                    self.extend(way, target, cost, FirstStep::Slot(index));
                }
            }
        }
    }
}

impl Iterator for Ways<'_> {
    type Item = Way;

    fn next(&mut self) -> Option<Way> {
        loop {
            let Reverse((cost, node)) = self.queue.pop()?;
            if let Some(way) = self.best[node].filter(|way| way.cost.to_bits() == cost) {
                self.expand(way);
                return Some(way);
            }
        }
    }
}
