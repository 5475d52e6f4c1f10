//! Builds the model: groups screens into states, and tables the transitions.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::Method;
use crate::facts::{Facts, Head};
use crate::model::{Model, State, Transition};
use crate::trail::{Moment, Trail, options_of};

/// A set of widgets at least this like a state's is a variant of it.
const SAME_STATE: f64 = 0.7;
/// A list that showed this many different sets of rows holds data.
const DATA_VARIANTS: usize = 3;

/// The model, as yet without transitions.
pub(crate) fn states(trails: &[Trail], method: Method) -> Model {
    let screens = || trails.iter().flat_map(|trail| &trail.entries).map(|(_, facts)| &**facts);
    let mut shapes = BTreeMap::<(&Head, &str), (usize, &Facts)>::new();
    for facts in screens() {
        shapes.entry((&facts.head, &facts.shape)).or_insert((0, facts)).0 += 1;
    }
    let mut shapes: Vec<_> = shapes.into_values().collect();
    shapes.sort_by_key(|&(count, _)| std::cmp::Reverse(count));

    // Each state is measured by its commonest shape, so that it cannot drift from one page to another.
    let mut founders = Vec::<State>::new();
    let mut model = Model { method, ..Model::default() };
    for (_, facts) in shapes {
        let akin = founders.iter().enumerate().filter(|(_, founder)| founder.head == facts.head);
        let best = akin.map(|(place, founder)| (founder.likeness(facts), place));
        match best.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| method != Method::Paper) {
            Some((SAME_STATE.., place)) => widen(&mut model.states[place], facts),
            _ => {
                founders.push(found(facts));
                model.states.push(found(facts));
            }
        }
    }
    name(&mut model.states);

    let mut variants = BTreeMap::<(usize, &str), FxHashSet<&str>>::new();
    let mut seen = FxHashSet::default();
    for facts in screens().filter(|&facts| seen.insert(std::ptr::from_ref(facts))) {
        let Some(place) = model.state_of(facts) else { continue };
        observe(&mut model.states[place], facts);
        for (list, rows) in &facts.lists {
            variants.entry((place, list)).or_default().insert(rows);
        }
    }
    for ((place, list), _) in variants.into_iter().filter(|(_, rows)| rows.len() >= DATA_VARIANTS) {
        model.states[place].data_lists.insert(list.to_owned());
    }
    model.defaults = defaults(&model, trails);
    let moves = trails.iter().flat_map(|trail| &trail.entries).flat_map(|(made, _)| made);
    let typed = moves.filter_map(|made| made.typed.as_ref()?.number.as_ref()?.as_number());
    model.typed = typed.map(|n| (n, n)).reduce(|(low, high), (n, _)| (low.min(n), high.max(n)));
    model
}

fn found(facts: &Facts) -> State {
    State {
        head: facts.head.clone(),
        shapes: [facts.shape.clone()].into(),
        widgets: facts.widgets.keys().map(|name| (name.to_string(), true)).collect(),
        ..State::default()
    }
}

fn widen(state: &mut State, facts: &Facts) {
    state.shapes.insert(facts.shape.clone());
    for (name, always) in &mut state.widgets {
        *always &= facts.widgets.contains_key(&**name);
    }
    for name in facts.widgets.keys() {
        state.widgets.entry(name.to_string()).or_insert(false);
    }
}

fn observe(state: &mut State, facts: &Facts) {
    state.orientations[usize::from(facts.sideways)] = true;
    for situation in &facts.situation {
        if !state.situations.contains(situation) {
            state.situations.insert(situation.clone());
        }
    }
    for (name, number) in facts.values.iter().filter_map(|(n, v)| Some((n, v.as_number()?))) {
        match state.extents.get_mut(&**name) {
            Some((low, high)) => (*low, *high) = (low.min(number), high.max(number)),
            None => drop(state.extents.insert(name.to_string(), (number, number))),
        }
    }
}

/// As in `the menu of MainActivity`. The commonest of several alike has no number.
fn name(states: &mut [State]) {
    let mut taken = BTreeSet::new();
    for state in states {
        let Head { package, activity, overlay, heading } = &state.head;
        let simple = activity.rsplit('.').next().unwrap_or_default();
        let page = [simple, package, "the screen"].into_iter().find(|name| !name.is_empty());
        let page = page.unwrap_or_default();
        let name = match (&**overlay, &**heading) {
            ("", _) => page.to_owned(),
            (_, "") => format!("the {overlay} of {page}"),
            _ => format!("the “{heading}” {overlay} of {page}"),
        };
        let mut names = std::iter::once(name.clone()).chain((2..).map(|n| format!("{name} ({n})")));
        state.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
}

fn defaults(model: &Model, trails: &[Trail]) -> BTreeMap<String, bool> {
    // For each option: how many more runs began with it on than off, and which ways it was seen.
    let mut options = BTreeMap::<String, (i64, [bool; 2])>::new();
    for trail in trails {
        let mut seen = FxHashSet::default();
        for (_, facts) in &trail.entries {
            let state = model.state_of(facts).into_iter();
            for (name, on) in state.flat_map(|state| options_of(model, state, facts)) {
                let (lead, ways) = options.entry(name.clone()).or_default();
                ways[usize::from(on)] = true;
                *lead += i64::from(seen.insert(name)) * if on { 1 } else { -1 };
            }
        }
    }
    let varying = options.into_iter().filter(|(_, (_, ways))| *ways == [true; 2]);
    varying.map(|(name, (lead, _))| (name, lead > 0)).collect()
}

pub(crate) fn transitions(runs: &[Vec<Moment<'_>>]) -> Vec<Transition> {
    let mut table = BTreeMap::<(usize, &str, usize), (Transition, Option<usize>)>::new();
    for (run, moments) in runs.iter().enumerate() {
        for moment in moments {
            let (Some((from, action)), Some(to)) = (&moment.from, moment.state) else { continue };
            let (known, last_run) = table.entry((*from, action, to)).or_insert_with(|| {
                let (from, action) = (*from, action.clone());
                (Transition { from, action, to, goes_back: true, ..Transition::default() }, None)
            });
            known.runs += usize::from(last_run.replace(run) != Some(run));
            known.situations.insert(moment.situation());
            known.goes_back &= moment.went_back;
        }
    }
    table.into_values().map(|(transition, _)| transition).collect()
}
