//! How far a device has come along the ways that hints describe, and what the next steps are worth.

use super::conditions::Conditions;
use super::notes::{Candidate, Kind, Notes, Waypoint};
use crate::Hints;
use crate::graph::ScreenId;
use crate::hints::{LEAST_FIT, MOST_WAYS, NEXT_WAY, Subject};

/// A waypoint against the one before it, and against its own last pass.
const SKIP: f64 = 0.3;
/// Back and turning can be done anywhere, so they must wait until the steps before them are found.
const SKIP_TO_EVENT: f64 = 0.02;
/// One that was passed over, and then turns up.
const LATE: f64 = 0.4;
/// A step that is told twice is mostly done to the same widget. This outweighs the seed's tie-break.
const SAME_WIDGET: f64 = 1.15;
const MOST_TRIES: u8 = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// For each way, the place of its next waypoint.
    next: [usize; MOST_WAYS],
    /// What waypoints have switched on, as a rotation does. The next ones are done under it.
    pub(super) conditions: Conditions,
}

/// The waypoints that an action fits, with how well.
pub(super) fn fitting(hints: &Hints, subject: &Subject<'_>) -> Vec<(Waypoint, f64)> {
    let ways = hints.ways.iter().enumerate();
    let all = ways.flat_map(|(way, hints)| {
        hints.iter().enumerate().map(move |(place, hint)| (Waypoint { way, place }, hint))
    });
    all.map(|(waypoint, hint)| (waypoint, subject.fit(hint)))
        .filter(|it| it.1 > LEAST_FIT)
        .collect()
}

impl Progress {
    /// How surely the action is the next step of a way, from 0 to about 1.
    pub(super) fn odds(self, candidate: &Candidate, notes: &Notes) -> f64 {
        if candidate.waypoints.is_empty() {
            return 0.0;
        }
        let tries = notes.actions[&candidate.ids.action].tries_as_waypoint;
        let odds = |&(waypoint, fit): &(Waypoint, f64)| {
            let passes = notes.passes.get(&waypoint).copied().unwrap_or(0);
            let by_tries = match (passes, tries) {
                (0, 1..) => SAME_WIDGET,
                _ => SKIP.powi(passes + i32::from(tries.min(2))),
            };
            fit * fit
                * self.nearness(waypoint, candidate, passes)
                * by_tries
                * NEXT_WAY.powi(waypoint.way as i32)
        };
        if tries < MOST_TRIES {
            candidate.waypoints.iter().map(odds).fold(0.0, f64::max)
        } else {
            0.0
        }
    }

    fn nearness(self, waypoint: Waypoint, candidate: &Candidate, passes: i32) -> f64 {
        let is_event = candidate.event.is_some() && candidate.kind != Kind::Scroll;
        match waypoint.place.checked_sub(self.next[waypoint.way]) {
            Some(0) => 1.0,
            Some(skipped) if is_event => SKIP_TO_EVENT * SKIP.powi(skipped as i32 - 1),
            Some(skipped) => SKIP.powi(skipped as i32),
            None if passes == 0 && !is_event => LATE,
            None => 0.0,
        }
    }

    /// Notes that a screen's candidate was done, as a try or on the way to one.
    pub(super) fn pass(&mut self, screen: ScreenId, index: usize, is_try: bool, notes: &mut Notes) {
        let candidate = &notes.screens[screen.index()].candidates[index];
        let mut has_passed = false;
        for way in 0..MOST_WAYS {
            let own = candidate.waypoints.iter().filter(|(waypoint, _)| waypoint.way == way);
            let near = own.map(|&(it, fit)| {
                (
                    it,
                    fit * fit
                        * self.nearness(it, candidate, notes.passes.get(&it).copied().unwrap_or(0)),
                )
            });
            // A step that was taken for another reason does not skip ahead.
            let least = if is_try { SKIP_TO_EVENT * SKIP } else { SKIP };
            if let Some((waypoint, _)) =
                near.filter(|it| it.1 >= least).max_by(|one, other| one.1.total_cmp(&other.1))
            {
                self.next[way] = waypoint.place + 1;
                *notes.passes.entry(waypoint).or_default() += 1;
                has_passed = true;
            }
        }
        if let Some(event) = candidate.event.as_ref().filter(|_| has_passed) {
            self.conditions = self.conditions.after(event.action());
        }
        // A try counts even where the way to it has passed later waypoints, or it would never end.
        if has_passed || is_try && !candidate.waypoints.is_empty() {
            let action = notes.actions.entry(candidate.ids.action).or_default();
            action.tries_as_waypoint = action.tries_as_waypoint.saturating_add(1);
        }
    }
}
