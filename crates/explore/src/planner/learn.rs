//! Bringing the map up to date after a step.

use reenact_ui::{Action, Detail, Key, Screen};
use rustc_hash::FxHashMap;

use super::Planner;
use super::context::{BLOCKING, Context, bit_of, switches_on};
use super::cursor::{Cursor, has_in_field};
use super::map::{Act, Edge, Map, NodeId, Target};
use crate::sight::{Eye, Sight};
use crate::{AppGraph, Effect, Goal, Transition};

/// High, since a family has few members to learn from.
const LEARNING_RATE: f64 = 0.4;
/// The reward for a screen that is of a known kind, but has new rows. A feed has no end.
const NEW_ROWS: f64 = 0.4;
/// No family is ever quite given up.
const Q_FLOOR: f64 = 0.05;

impl Planner {
    pub(super) fn digest(&mut self, transition: &Transition<'_>, cursor: &mut Cursor) {
        let (here, action, effect) =
            (cursor.here(), transition.step().action(), transition.effect());
        let map = &mut self.map;
        let (known_moves, known_families) = (map.moves.len(), map.families.len());
        let target = match effect {
            Effect::Stayed => {
                Target::Node(map.node(transition.goal(), transition.after, &mut self.scorers))
            }
            _ => Target::Lost,
        };
        if let Some((slot, intended)) = cursor.doing.take() {
            let reward = match () {
                () if map.families.len() > known_families => 1.0,
                () if map.moves.len() > known_moves && matches!(action, Action::Scroll { .. }) => {
                    NEW_ROWS
                }
                () => 0.0,
            };
            // Offline, a move that does nothing has not shown what it does otherwise.
            let shown = cursor.device & BLOCKING == 0 || target != Target::Node(here);
            map.note_try(here, slot, cursor.context(), intended);
            map.note_depth(here, slot, transition.depth());
            if shown {
                map.note_edge(here, slot, target, cursor.filling(), transition.before, reward);
            }
        }
        let bit = bit_of(action);
        if effect == Effect::Refused {
            self.contexts.0.iter_mut().for_each(|belief| belief.context.device &= !bit);
        } else {
            cursor.device = cursor.device & !bit | if switches_on(action) { bit } else { 0 };
        }
        if *action == (Action::Key { key: Key::BACK }) {
            self.back.learn(map, &cursor.stack, target);
            cursor.stack.pop_if(|_| !matches!(target, Target::Lost));
        }
        if let (Action::Type { text, .. }, Some(form)) = (action, &mut cursor.form) {
            form.echo =
                (!text.is_empty() && has_in_field(transition.after(), text)).then(|| text.clone());
        }
        cursor.claim =
            cursor.claim.filter(|&claim| map.moves[claim].tries.get(cursor.context()) == 0);
        if let Target::Node(node) = target {
            cursor.arrive(map, node, transition.after());
        }
    }

    /// Takes a stored graph's edges as known. No move counts as tried for the crash.
    pub(super) fn remember(&mut self, goal: &Goal, graph: &AppGraph) {
        let mut eye = Eye::default();
        let mut sights: FxHashMap<*const Screen, (Sight, NodeId)> = FxHashMap::default();
        for screen in graph.screens() {
            let sight = eye.see(goal, screen);
            let node = self.map.node(goal, &sight, &mut self.scorers);
            sights.insert(screen, (sight, node));
        }
        for (before, step, after) in graph.transitions() {
            let ((sight, from), (_, to)) =
                (&sights[&std::ptr::from_ref(before)], &sights[&std::ptr::from_ref(after)]);
            let key = sight.offer_of(step).map(|offer| sight.names[offer].key);
            if let Some(slot) = key.and_then(|key| self.map.slot_of(*from, key)) {
                // The form was most likely filled in when its button led on.
                let node = &self.map.nodes[*from];
                let filling =
                    node.fillings.clone().next().filter(|_| from != to && node.slots[slot].submits);
                self.map.note_edge(
                    *from,
                    slot,
                    Target::Node(*to),
                    filling,
                    sight,
                    f64::from(from != to),
                );
            }
        }
    }
}

impl Map {
    /// A try under harmless conditions, or with a form filled in, is a try without them too.
    fn note_try(&mut self, node: NodeId, slot: usize, actual: Context, intended: Context) {
        let plain = Context { device: actual.device & BLOCKING, filling: None };
        let mut contexts = vec![actual];
        for context in [Context { filling: None, ..actual }, plain, intended] {
            if !contexts.contains(&context) {
                contexts.push(context);
            }
        }
        let slot = &mut self.nodes[node].slots[slot];
        let made = &mut self.moves[slot.id];
        if let Some(filling) = actual.filling.filter(|_| !matches!(made.act, Act::Field))
            && made.tries.get(actual) == 0
        {
            self.fillings[filling as usize].futile = 0;
        }
        for context in contexts {
            if made.tries.get(context) == 0 {
                self.families[made.family].tries.add(context);
            }
            made.tries.add(context);
            slot.tries.add(context);
        }
    }

    /// A move that runs part of the crash's stack is a condition, a row or a neighbour away from it.
    fn note_depth(&mut self, node: NodeId, slot: usize, depth: f64) {
        let node = &mut self.nodes[node];
        let family = &mut self.families[self.moves[node.slots[slot].id].family];
        family.depth = family.depth.max(depth);
        node.affinity = node.affinity.max(depth);
    }

    fn note_edge(
        &mut self,
        node: NodeId,
        slot: usize,
        target: Target,
        filling: Option<usize>,
        before: &Sight,
        reward: f64,
    ) {
        let landed = match target {
            Target::Node(landed) => Some(landed),
            Target::Lost => None,
        };
        let enters_page =
            !self.nodes[node].on_page && landed.is_some_and(|n| self.nodes[n].on_page);
        let leaves = landed.is_none_or(|n| self.nodes[n].activity != self.nodes[node].activity);
        let page_of = |target| match target {
            Target::Node(node) => Some(self.nodes[node].page),
            Target::Lost => None,
        };
        let known = &self.nodes[node].slots[slot];

        let moved = landed != Some(node);
        let earlier =
            known.edges.iter().find(|e| e.filling == filling && e.target != Target::Node(node));
        let conflict =
            earlier.filter(|e| moved && page_of(e.target) != page_of(target)).map(|e| e.text);
        if earlier.is_some() {
            self.retaken += 1;
            self.dropped += u32::from(!moved);
        }

        let slot = &mut self.nodes[node].slots[slot];
        let made = &mut self.moves[slot.id];
        let family = &mut self.families[made.family];
        if made.seen == 0 {
            family.q = (family.q + LEARNING_RATE * (reward - family.q)).max(Q_FLOOR);
        }
        if leaves {
            self.exits.insert(made.twins);
        }
        made.fruitful |= reward > 0.0;
        family.enters_page |= enters_page;
        made.seen = made.seen.saturating_add(1);
        made.idle &= !moved;
        made.spoiled = target == Target::Lost && made.like.is_none();
        // Back depends on the way here, and the rest on the device, so they are no edges.
        if matches!(made.act, Act::Back | Act::Flip(_)) {
            return;
        }
        if slot.edges.is_empty() && made.like.is_some() && !moved {
            made.wrong_guesses = made.wrong_guesses.saturating_add(1);
        }
        if moved && !(slot.submits && filling.is_some()) && !slot.toggles {
            made.like = made.like.or(landed);
        }
        let mut edges = slot.edges.iter_mut();
        if let Some(edge) = edges.find(|edge| edge.target == target && edge.filling == filling) {
            edge.count += 1;
            return;
        }
        let text = before.screen.state(Detail::Text);
        // One move led to two pages from screens that read differently: they were two states.
        if let Some(earlier) = conflict.filter(|earlier| *earlier != text)
            && self.refined.insert(before.place)
        {
            self.node_ids.insert((before.place, Some(earlier)), node);
        } else {
            slot.edges.push(Edge { target, count: 1, filling, text });
        }
    }
}
