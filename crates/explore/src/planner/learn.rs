//! Bringing the notes up to date after a step.

use reenact_ui::{Action, Key};

use super::conditions::Conditions;
use super::device::DeviceState;
use super::notes::{Context, Kind, Notes, Target};
use super::trail::learn_back;
use super::weights::Weights;
use crate::graph::ScreenId;
use crate::snapshot::ActionIds;
use crate::{AppGraph, Effect, Transition};

/// One row of a list may lead elsewhere than its peers, so no family is given up.
const LEAST_Q: f64 = 0.5;
/// The reward for a scroll that brings new rows but no new kind of control. A feed has no end.
const NEW_ROWS: f64 = 0.4;
/// Agreeing to what a hinted step has opened, against that step.
const IN_THE_WAY: f64 = 0.5;

/// A step, in the planner's terms.
struct Done {
    from: ScreenId,
    /// The place of its candidate on that screen.
    index: usize,
    ids: ActionIds,
    kind: Kind,
    /// `None` after a crash, a refusal, or in another app.
    to: Option<ScreenId>,
}

pub(super) fn from_step(
    transition: &Transition<'_>,
    device: &mut DeviceState,
    notes: &mut Notes,
    weights: &Weights,
) {
    let Some(from) = transition.graph.find(transition.before) else { return };
    let to =
        transition.graph.find(transition.after).filter(|_| transition.effect() == Effect::Stayed);
    let action = transition.step().action();
    let ids = transition.before.ids_of(transition.step());
    device.arrive(notes, from, transition.before);
    notes.steps += 1;

    let target = device.plan.take_if(|plan| plan.is_done() || to.is_none()).map(|mut plan| {
        plan.check_hop(to, notes);
        (plan.is_done(), plan.target)
    });
    let candidates = &notes.screen(from).candidates;
    let index = candidates.iter().position(|candidate| candidate.ids.action == ids.action);
    let done = index.map(|index| Done { from, index, ids, kind: candidates[index].kind, to });
    let tried =
        target.filter(|(is_try, target)| *is_try && target.action == ids.action).map(|it| it.1);
    if let Some((_, target)) = target {
        let is_new = |done: &Done| notes.actions[&done.ids.action].tries.get(target.context) == 0;
        if tried.is_some()
            && done.as_ref().is_some_and(|done| from == target.screen || is_new(done))
        {
            notes.setbacks.remove(&(target.screen, target.context.filling));
        } else {
            notes.note_setback(target);
        }
    }
    let filling = tried.and_then(|target| target.context.filling);
    device.has_sent_value = filling.is_some_and(|id| notes.forms.get(id).has_hinted_value())
        && done.as_ref().is_some_and(|done| done.kind == Kind::Submit)
        && notes.screen(from).is_transient
        && to.is_some_and(|to| !notes.screen(to).is_transient);
    if let Some(done) = done {
        note_try(&done, tried, device, notes);
        note_outcome(&done, transition, device, notes, weights);
        device.progress.pass(done.from, done.index, tried.is_some(), notes);
        pass_link_on(&done, notes);
    }

    if transition.effect() == Effect::Refused {
        notes.refused.extend((!action.needs_widget()).then(|| action.clone()));
        return;
    }
    device.conditions = device.conditions.after(action);
    match action {
        Action::Key { key: Key::BACK } => {
            learn_back(notes, &device.trail, to);
            device.trail.pop();
        }
        Action::Relaunch { .. } => device.trail.clear(),
        Action::Type { .. } => {
            device.typed.add(ids.action, action, transition.before, transition.after);
            device.typed.screen = Some(from);
        }
        _ => {}
    }
    if let Some(to) = to {
        device.arrive(notes, to, transition.after);
    }
}

/// A try under harmless conditions is a try without them too, and so is one beside a filled form.
fn note_try(done: &Done, target: Option<Target>, device: &mut DeviceState, notes: &mut Notes) {
    let fillings = device.typed.screen.iter().flat_map(|&form| &notes.screen(form).fillings);
    let is_in = |id: &_| device.typed.missing(&notes.forms.get(*id).filling).is_empty();
    let mut fillings: Vec<_> = fillings.copied().filter(is_in).map(Some).collect();
    if fillings.is_empty() || done.kind != Kind::Submit {
        fillings.push(None);
    }
    let mut contexts = Vec::from_iter(target.map(|target| target.context));
    for filling in fillings {
        for conditions in [device.conditions, device.conditions.blocking()] {
            let context = Context { conditions, filling };
            contexts.extend((!contexts.contains(&context)).then_some(context));
        }
    }

    let sends = done.kind == Kind::Submit
        && (notes.screen(done.from).is_transient || !device.typed.entries.is_empty());
    let candidate = &mut notes.screens[done.from.index()].candidates[done.index];
    let action = notes.actions.entry(done.ids.action).or_default();
    let is_first = contexts.iter().any(|&context| candidate.tries.get(context) == 0);
    if is_first && (sends || done.kind == Kind::Toggle) {
        device.changed_at = notes.steps;
    }
    for context in contexts {
        action.tries.add(context);
        // Passing by on the way elsewhere does not use up the second try.
        if target.is_some() || candidate.tries.get(context) == 0 {
            candidate.tries.add(context);
        }
    }
    action.done_at = notes.steps;
    notes.tried_positions.extend(candidate.position);
    notes.fruitless_tries += f64::from(target.is_some());
}

fn note_outcome(
    done: &Done,
    transition: &Transition<'_>,
    device: &DeviceState,
    notes: &mut Notes,
    weights: &Weights,
) {
    let &Done { from, ids, kind, to, .. } = done;
    let depth = transition.depth();
    let (before, after) = (notes.screen(from), to.map(|to| notes.screen(to)));
    let enters_page = !before.is_crash_page && after.is_some_and(|it| it.is_crash_page);
    let has_opened = notes.families.len() > notes.known_families;
    let has_new_rows = kind == Kind::Scroll && notes.actions.len() > notes.known_actions;
    let reward = if has_opened { 1.0 } else { NEW_ROWS * f64::from(has_new_rows) };
    if has_opened {
        notes.fruitless_tries *= weights.relief;
    }
    if !notes.actions[&ids.action].is_known && to == Some(from) {
        notes.idle_twins.insert(ids.twin);
    }
    let family = notes.families.entry(ids.family).or_default();
    family.depth = family.depth.max(depth);
    family.enters_page |= enters_page;

    // Offline, an action that does nothing has not shown what it does otherwise.
    let has_moved = to != Some(from);
    if !has_moved && device.conditions.blocking() != Conditions::NONE {
        return;
    }
    let action = notes.actions.entry(ids.action).or_default();
    if !action.is_known {
        family.tried += 1;
        family.q = (family.q + weights.learning_rate * (reward - family.q)).max(LEAST_Q);
    }
    let edges = || transition.graph.edges(from).filter(|(known, _)| *known == ids.action);
    let has_led_on = edges().any(|(_, known)| known != from && (!has_moved || action.has_moved));
    if has_led_on
        && *transition.step().action() == Action::Tap
        && device.typed.entries.is_empty()
        && kind != Kind::Submit
    {
        notes.repeated_taps += 1;
        notes.lost_taps += u32::from(!has_moved);
    }
    if !has_moved && action.guess.is_some() && edges().count() == 1 {
        action.wrong_guesses = action.wrong_guesses.saturating_add(1);
    }
    if let Some(to) = to.filter(|_| has_moved && kind != Kind::Field) {
        let needs_form = kind == Kind::Submit || action.is_known && !action.has_moved;
        if device.typed.entries.is_empty() {
            notes.gates.remove(&(ids.action, to));
        } else if needs_form && action.guess != Some(to) {
            notes.gates.entry((ids.action, to)).or_insert_with(|| device.typed.entries.clone());
        }
    }
    let is_gated = to.is_some_and(|to| notes.gates.contains_key(&(ids.action, to)));
    if has_moved && !is_gated && kind != Kind::Toggle {
        action.guess = action.guess.or(to);
    }
    action.is_known = true;
    action.has_moved |= has_moved;
    action.has_opened |= reward > 0.0;
    action.is_spoiled = to.is_none() && action.guess.is_none();
}

/// A prompt or a dialog that a hinted step has opened is in the way, so agreeing to it goes on.
/// So does sending a dialog that such a step has typed into.
fn pass_link_on(done: &Done, notes: &mut Notes) {
    let taken = &notes.screen(done.from).candidates[done.index];
    let link = taken.waypoints.iter().map(|(_, fit)| *fit).fold(taken.link, f64::max);
    let Some(to) = done.to.filter(|&to| to != done.from || done.kind == Kind::Field) else {
        return;
    };
    let screen = &mut notes.screens[to.index()];
    let is_foreseen =
        screen.candidates.iter().any(|it| it.link > link * IN_THE_WAY || !it.waypoints.is_empty());
    if screen.is_prompt || screen.is_transient && (!is_foreseen || done.kind == Kind::Field) {
        let agreeing = screen.candidates.iter_mut().filter(|it| it.kind == Kind::Submit);
        agreeing.for_each(|candidate| candidate.link = candidate.link.max(link * IN_THE_WAY));
    }
}

/// Takes a stored graph's edges as known. No action counts as tried for the crash.
pub(super) fn from_graph(graph: &AppGraph, notes: &mut Notes) {
    for from in (0..notes.screens.len()).map(ScreenId::new) {
        for (id, to) in graph.edges(from) {
            let screen = &notes.screens[from.index()];
            let Some(candidate) = screen.candidate(id) else { continue };
            let action = notes.actions.entry(id).or_default();
            action.is_known = true;
            if to == from {
                continue;
            }
            (action.has_moved, action.has_opened) = (true, true);
            notes.families.entry(candidate.ids.family).or_default().enters_page |=
                !screen.is_crash_page && notes.screens[to.index()].is_crash_page;
            // The form was most likely filled in when its button led on.
            match screen.fillings.first().filter(|_| candidate.kind == Kind::Submit) {
                Some(&valid) => {
                    drop(notes.gates.insert((id, to), notes.forms.get(valid).filling.clone()))
                }
                None => action.guess = action.guess.or(Some(to)),
            }
        }
    }
}
