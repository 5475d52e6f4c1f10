//! Invariants for a value that is seen again after its screen was left.
//!
//! An outing is the transitions between two visits to a state. Some outings rightly change a
//! value, as saving a bill changes the count. So the transitions that are to blame are sought, and
//! the value is held to stay only across outings that have none but harmless ones.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Invariant;
use crate::engine::{Law, Relation, Support, Value, orig};
use crate::facts::split;
use crate::invariant::Scope;
use crate::tables::Training;
use crate::trail::Moment;

/// The runs that must show a value other than the usual one being kept, or a step being taken.
const FEWEST_RUNS: usize = 4;
/// An outing longer than this has too many possible causes to teach anything.
pub(crate) const LONGEST_OUTING: usize = 60;

struct Outing<'a> {
    group: u32,
    back: &'a Moment<'a>,
    via: Vec<usize>,
}

struct Case<'a> {
    outing: &'a Outing<'a>,
    before: Value,
    after: Value,
}

pub(crate) fn mine(training: &Training<'_>, varying: &[Vec<String>]) -> Vec<Invariant> {
    let model = &training.model;
    let mut outings = BTreeMap::<usize, Vec<Outing<'_>>>::new();
    let mut stays = BTreeMap::<usize, Vec<&Moment<'_>>>::new();
    for (run, moments) in training.runs.iter().enumerate() {
        let taken: Vec<_> = moments.iter().map(|moment| model.transition_of(moment)).collect();
        for back in moments {
            let (Some(state), Some(last)) = (back.state, back.last) else { continue };
            if last + 1 == back.at {
                stays.entry(state).or_default().push(back);
            } else if back.at - last <= LONGEST_OUTING {
                let via = taken[last + 1..=back.at].iter().flatten().copied().collect();
                let group = training.group(run, back.at);
                outings.entry(state).or_default().push(Outing { group, back, via });
            }
        }
    }
    let of_state = |(&state, outings): (&usize, &Vec<Outing<'_>>)| {
        let mut found = Vec::new();
        for variable in varying[state].iter().filter(|name| is_remembered(name)) {
            let pair = |moment: &Moment<'_>| {
                Some((moment.facts_at(moment.last?).get(variable)?, moment.facts().get(variable)?))
            };
            let cases = outings.iter().filter_map(|outing| {
                pair(outing.back).map(|(before, after)| Case { outing, before, after })
            });
            let mut here = stays.get(&state).into_iter().flatten().filter_map(|stay| pair(stay));
            let is_set_here = here.any(|(before, after)| before != after);
            let name = &model.states[state].name;
            found.extend(of_variable(name, variable, &cases.collect::<Vec<_>>(), is_set_here));
        }
        found
    };
    outings.par_iter().flat_map_iter(of_state).collect()
}

/// Scrolling and passing messages are not the app's memory.
fn is_remembered(variable: &str) -> bool {
    let attribute = split(variable).1;
    !["present", "enabled", "everywhere"].contains(&attribute)
        && !["first-", "last-", "each-"].iter().any(|part| attribute.starts_with(part))
}

fn of_variable(
    state: &str,
    variable: &str,
    cases: &[Case<'_>],
    is_set_here: bool,
) -> Vec<Invariant> {
    let mut counts = FxHashMap::<&Value, (usize, usize)>::default();
    for (order, case) in cases.iter().enumerate() {
        counts.entry(&case.after).or_insert((0, order)).0 += 1;
    }
    // A value that is forgotten falls back to the usual one, so only the others show memory.
    let usual = counts.into_iter().max_by_key(|&(_, rank)| rank).map(|(value, _)| value);
    let telling = |case: &&Case<'_>| Some(&case.before) != usual;
    let (kept, changed): (Vec<_>, Vec<_>) = cases.iter().partition(|c| c.before.agrees(&c.after));

    // A setting that is made on its own screen, and that nothing elsewhere was seen to touch.
    let anywhere = changed.is_empty() && is_set_here;
    let via = (!anywhere).then(|| harmless(&kept, &changed, &telling));
    let foreign = |case: &Case<'_>| -> Vec<usize> {
        let known = |step: &usize| via.as_ref().is_none_or(|via| via.contains(step));
        case.outing.via.iter().copied().filter(|step| !known(step)).collect()
    };
    let invariant = |relation, after, cases: &[&Case<'_>]| {
        let support = Support { samples: cases.len(), runs: runs(cases.iter().copied()) };
        let scope = Scope::Return { state: state.to_owned(), via: via.clone(), after };
        let example = cases.iter().copied().find(telling).or(cases.first().copied());
        let law = Law { when: None, relation, support };
        Invariant::new(scope, law, example.map(|case| case.outing.back))
    };

    let mut found = Vec::new();
    let quiet: Vec<_> = kept.iter().copied().filter(|case| foreign(case).is_empty()).collect();
    if runs(quiet.iter().copied().filter(telling)) >= FEWEST_RUNS {
        let relation = Relation::Equal { of: variable.to_owned(), to: orig(variable) };
        found.push(invariant(relation, None, &quiet));
    }
    let mut by_cause = BTreeMap::<usize, Vec<&Case<'_>>>::new();
    for case in cases {
        if let [cause] = foreign(case)[..] {
            by_cause.entry(cause).or_default().push(case);
        }
    }
    for (cause, cases) in by_cause {
        let step = |case: &&Case<'_>| Some(case.after.as_number()? - case.before.as_number()?);
        let counts_by = |one: &f64| cases.iter().all(|case| step(case) == Some(*one));
        let step = [1.0, -1.0].into_iter().find(counts_by);
        if let Some(step) = step.filter(|_| runs(cases.iter().copied()) >= 2 * FEWEST_RUNS) {
            let relation = Relation::shifted(variable.to_owned(), orig(variable), step);
            found.push(invariant(relation, Some(cause), &cases));
        }
    }
    found
}

fn runs<'a>(cases: impl Iterator<Item = &'a Case<'a>>) -> usize {
    cases.map(|case| case.outing.group).collect::<BTreeSet<_>>().len()
}

/// The transitions seen to leave the value alone. A change with no clear cause taints all of its
/// outing.
fn harmless<'a>(
    kept: &[&'a Case<'a>],
    changed: &[&'a Case<'a>],
    telling: &dyn Fn(&&Case<'a>) -> bool,
) -> BTreeSet<usize> {
    let tally = |cases: &mut dyn Iterator<Item = &Case<'_>>| {
        let mut counts = BTreeMap::<usize, f64>::new();
        for steps in cases.map(|case| case.outing.via.iter().collect::<BTreeSet<_>>()) {
            steps.into_iter().for_each(|&step| *counts.entry(step).or_default() += 1.0);
        }
        counts
    };
    let (innocent, guilty) =
        (tally(&mut kept.iter().copied()), tally(&mut changed.iter().copied()));
    let is_cause =
        |step: &usize| guilty[step] >= 2.0_f64.max(4.0 * innocent.get(step).unwrap_or(&0.0));
    let proven = tally(&mut kept.iter().copied().filter(telling)).into_iter();
    let mut harmless: BTreeSet<usize> =
        proven.filter(|&(_, count)| count >= 3.0).map(|(step, _)| step).collect();
    for via in changed.iter().map(|case| &case.outing.via) {
        let is_explained = via.iter().any(is_cause);
        for suspect in via.iter().filter(|step| !is_explained || is_cause(step)) {
            harmless.remove(suspect);
        }
    }
    harmless
}
