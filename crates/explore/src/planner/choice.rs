//! Picking the try with the most worth for its cost.

use reenact_crash::Condition;

use super::Planner;
use super::conditions::{self, Conditions, HINT_MISLEADS};
use super::device::DeviceState;
use super::notes::{Context, Target};
use super::plan::Plan;
use super::routes::{Routes, Way};
use super::worth::{Belief, History, Scale};
use crate::snapshot::ActionId;
use crate::{Goal, Turn};

/// Once something is worth trying, only this many screens are weighed, and as many again of the
/// crash's page. The others' turn comes when these are spent.
const HORIZON: usize = 512;
/// A target is given up after this many plans in a row have failed to get there.
const MOST_SETBACKS: u8 = 5;

/// These make a page start again while it is open.
const ON_THE_PAGE: [Condition; 3] =
    [Condition::Rotation, Condition::Background, Condition::ProcessDeath];

impl Planner {
    /// `None` where nothing is left to try.
    pub(super) fn best_plan(&self, turn: &Turn<'_>, device: &DeviceState) -> Option<Plan> {
        let scale = self.scale(turn.goal());
        let beliefs = self.beliefs(turn.goal());
        let others = self.devices.values().filter_map(|other| other.plan.as_ref());
        let claimed: Vec<ActionId> = others.map(|plan| plan.target.action).collect();
        let routes = Routes {
            graph: turn.graph,
            notes: &self.notes,
            trail: &device.trail,
            typed_on: device.typed.screen,
            restart_cost: turn.restart_cost as u32,
        };

        let mut best: Option<(f64, Way, Target)> = None;
        let (mut screens, mut page_screens) = (0, 0);
        let ways = routes.search(|way| {
            let screen = self.notes.screen(way.screen);
            screens += 1;
            page_screens += usize::from(screen.is_crash_page);
            if best.is_some() && screens > HORIZON && !screen.is_crash_page {
                return self.notes.found_page;
            }
            let history = History {
                changed_at: device.changed_at,
                has_sent_value: device.has_sent_value,
                progress: device.progress,
            };
            let history = if way.restarts { History::default() } else { history };
            let options = self.options(way, &beliefs, device);
            for candidate in screen.candidates.iter().filter(|it| !claimed.contains(&it.ids.action))
            {
                let known = scale.look_up(screen, candidate);
                for (belief, cost) in &options {
                    let rate = scale.worth(&known, belief, history) / cost;
                    if rate > best.map_or(0.0, |(rate, ..)| rate) {
                        let (action, context) = (candidate.ids.action, belief.context);
                        best = Some((rate, *way, Target { screen: way.screen, action, context }));
                    }
                }
            }
            best.is_none() || page_screens < HORIZON
        });
        let (_, way, target) = best?;
        if device.conditions.needs_restart_for(target.context.conditions) && !way.restarts {
            return Some(Plan::restart(target));
        }
        Some(Plan::new(&self.notes, &ways.hops(&way), way.form, target))
    }

    fn scale(&self, goal: &Goal) -> Scale<'_> {
        let hints = goal.hints();
        let crashes_on_entry = goal.expects(Condition::Enter)
            && !ON_THE_PAGE.into_iter().any(|condition| goal.expects(condition));
        // Where the page has opened without a crash, the cause lies in what was done before.
        let page_matters =
            if self.notes.found_page { !crashes_on_entry } else { goal.activity().is_some() };
        let confidence = goal.activities().first().or(hints.pages.first()).map(|(_, sure)| *sure);
        Scale {
            notes: &self.notes,
            weights: &self.weights,
            page_confidence: confidence.filter(|_| page_matters).unwrap_or(0.0),
            crashes_on_entry,
        }
    }

    /// One for each set of conditions, with no form filled in. The likeliest is first.
    fn beliefs(&self, goal: &Goal) -> Vec<Belief<'static>> {
        let surest_value = goal.hints().values.iter().map(|it| it.confidence).fold(0.0, f64::max);
        let untyped = (1.0 - surest_value).max(HINT_MISLEADS);
        let mut by_odds = conditions::by_odds(goal, &self.weights);
        by_odds.retain(|(it, _)| {
            Conditions::NONE.switches(*it).all(|it| !self.notes.refused.contains(&it))
        });
        let belief = |(rank, (conditions, odds)): (usize, (Conditions, f64))| {
            let is_main = rank == 0 || conditions == Conditions::NONE;
            Belief {
                context: Context { conditions, filling: None },
                hit: odds * untyped,
                open: if is_main { odds } else { 0.0 },
                is_main,
                form: None,
            }
        };
        by_odds.into_iter().enumerate().map(belief).collect()
    }

    /// The contexts that can be had at the end of the way, each with the cost of a try in it.
    fn options<'a>(
        &'a self,
        way: &Way,
        beliefs: &[Belief<'a>],
        device: &DeviceState,
    ) -> Vec<(Belief<'a>, f64)> {
        let notes = &self.notes;
        let mut options: Vec<_> = beliefs.iter().map(|belief| (*belief, 0)).collect();
        for &id in way.form.iter().flat_map(|&form| &notes.screen(form).fillings) {
            let form = notes.forms.get(id);
            let typing = if way.is_current_form {
                device.typed.missing(&form.filling).len()
            } else {
                form.filling.len()
            };
            let is_out_of_reach = way.is_current_form
                && device
                    .trail
                    .last()
                    .is_some_and(|&here| !notes.screen(here).fillings.contains(&id));
            if typing == 0 || !is_out_of_reach {
                let context = Context { filling: Some(id), ..beliefs[0].context };
                let belief = Belief {
                    context,
                    hit: form.hit,
                    open: form.open,
                    is_main: false,
                    form: Some(form),
                };
                options.push((belief, typing));
            }
        }
        let from = if way.restarts { Conditions::NONE } else { device.conditions };
        let with_cost = |(belief, typing): (Belief<'a>, usize)| {
            let setbacks =
                notes.setbacks.get(&(way.screen, belief.context.filling)).copied().unwrap_or(0);
            let preparing = typing + from.switches(belief.context.conditions).count();
            let cost = 1.0 + self.weights.distance * (way.cost + preparing as f64);
            (setbacks < MOST_SETBACKS).then(|| (belief, cost * f64::from(1 + setbacks)))
        };
        options.into_iter().filter_map(with_cost).collect()
    }
}
