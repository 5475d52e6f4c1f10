//! The cheapest known way to each screen, nearest first.

use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;

use super::notes::{Hop, Kind, Notes};
use super::trail::predict_back;
use crate::AppGraph;
use crate::graph::ScreenId;

/// Costs are counted in tenths of an action.
const ACTION: u32 = 10;
/// An edge that is only guessed from the same action on another screen.
const GUESS: u32 = 13;
/// What each wrong turn adds to a hop, and after how many it is given up.
const WRONG_TURN: u32 = 20;
const MOST_WRONG_TURNS: u8 = 4;

/// A screen, as it is reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    /// This place in the trail, by Back alone. From there it is known where Back goes on to.
    OnTrail(usize),
    Screen(ScreenId),
}

/// The end of a cheapest way.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) screen: ScreenId,
    /// In actions.
    pub(super) cost: f64,
    pub(super) restarts: bool,
    /// The screen whose form could be filled in on the way, and would still hold its text here.
    pub(super) form: Option<ScreenId>,
    /// That form is the one that the device is in.
    pub(super) is_current_form: bool,
    stop: Stop,
    last_hop: Option<(Stop, Hop)>,
}

pub(super) struct Routes<'a> {
    pub(super) graph: &'a AppGraph,
    pub(super) notes: &'a Notes,
    pub(super) trail: &'a [ScreenId],
    /// The screen that the device last typed on, while the text is still there.
    pub(super) typed_on: Option<ScreenId>,
    pub(super) restart_cost: u32,
}

/// The ways that have been found, by their ends.
#[derive(Default)]
pub(super) struct Ways(FxHashMap<Stop, Way>);

impl Routes<'_> {
    /// Shows `visit` each way, the cheapest first, for as long as it returns true.
    pub(super) fn search(&self, mut visit: impl FnMut(&Way) -> bool) -> Ways {
        let mut ways = Ways::default();
        let successors = |stop: &Stop| self.hops(*stop).into_iter().map(|(_, to, cost)| (to, cost));
        for reached in dijkstra_reach(&Stop::OnTrail(self.trail.len() - 1), successors) {
            let from = reached.parent.and_then(|parent| ways.0.get(&parent));
            let way = self.extend(from, reached.node, reached.total_cost);
            ways.0.insert(reached.node, way);
            if !visit(&way) {
                break;
            }
        }
        ways
    }

    fn screen(&self, stop: Stop) -> ScreenId {
        match stop {
            Stop::OnTrail(place) => self.trail[place],
            Stop::Screen(screen) => screen,
        }
    }

    fn extend(&self, from: Option<&Way>, stop: Stop, cost: u32) -> Way {
        let screen = self.screen(stop);
        let notes = self.notes.screen(screen);
        let mut way = Way {
            screen,
            cost: f64::from(cost) / f64::from(ACTION),
            restarts: false,
            form: (!notes.fillings.is_empty()).then_some(screen),
            is_current_form: from.is_none(),
            stop,
            last_hop: None,
        };
        let Some(from) = from else { return Way { form: way.form.or(self.typed_on), ..way } };
        let hops = self.hops(from.stop).into_iter().filter(|(_, to, _)| *to == stop);
        let hop = hops.min_by_key(|(.., cost)| *cost).map_or(Hop::Restart, |(hop, ..)| hop);
        way.last_hop = Some((from.stop, hop));
        way.restarts = from.restarts || hop == Hop::Restart;
        let before = self.notes.screen(from.screen);
        let keeps_form = matches!(hop, Hop::Action(action) if notes.is_transient && !before.is_transient
            || before.candidate(action).is_some_and(|it| it.kind == Kind::Field));
        if keeps_form && way.form.is_none() {
            (way.form, way.is_current_form) = (from.form, from.is_current_form);
        }
        way
    }

    /// Known edges, guessed edges, Back and a restart, each with its end and its cost.
    fn hops(&self, stop: Stop) -> Vec<(Hop, Stop, u32)> {
        let (notes, from) = (self.notes, self.screen(stop));
        let screen = notes.screen(from);
        let edges: Vec<_> = self.graph.edges(from).collect();
        let mut hops = Vec::new();
        for candidate in
            screen.candidates.iter().filter(|it| !matches!(it.kind, Kind::Back | Kind::Device))
        {
            let action = candidate.ids.action;
            let known = edges.iter().filter(|(known, _)| *known == action);
            let mut targets: Vec<_> = known.map(|(_, to)| (*to, ACTION)).collect();
            if targets.is_empty() {
                let done = &notes.actions[&action];
                targets.extend(
                    done.guess.map(|to| (to, GUESS + ACTION * u32::from(done.wrong_guesses))),
                );
            }
            for (to, cost) in targets {
                let typing = notes.gates.get(&(action, to)).map_or(0, Vec::len) as u32;
                hops.push((Hop::Action(action), Stop::Screen(to), cost + ACTION * typing));
            }
        }
        if let Some(Some(to)) = screen.odd_back {
            hops.push((Hop::Back, Stop::Screen(to), ACTION));
        }
        if let Stop::OnTrail(place) = stop {
            let back = predict_back(notes, &self.trail[..=place]);
            hops.extend(back.map(|place| (Hop::Back, Stop::OnTrail(place), ACTION)));
        }
        hops.retain_mut(|(hop, to, cost)| {
            let wrong =
                notes.wrong_turns.get(&(from, *hop, self.screen(*to))).copied().unwrap_or(0);
            *cost += WRONG_TURN * u32::from(wrong);
            wrong < MOST_WRONG_TURNS && self.screen(*to) != from
        });
        if stop == Stop::OnTrail(self.trail.len() - 1) {
            hops.push((Hop::Restart, Stop::Screen(notes.start), ACTION * self.restart_cost));
        }
        hops
    }
}

impl Ways {
    /// The hops of a way, each between two screens.
    pub(super) fn hops(&self, way: &Way) -> Vec<(ScreenId, Hop, ScreenId)> {
        let mut hops = Vec::new();
        let mut end = way;
        while let Some((stop, hop)) = end.last_hop {
            let before = &self.0[&stop];
            hops.push((before.screen, hop, end.screen));
            end = before;
        }
        hops.reverse();
        hops
    }
}
