//! All that held at a point of a program, as Daikon states it.
//!
//! The other miners keep only what chance would not give. Here one sample is enough for a constant
//! or an equality, `orig(x)` is a variable like any other, and nothing is rounded.

mod one;
mod two;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::one::Summary;
use super::slice::{MOST_NUMBERS, Slice};
use super::{Relation, Role, arithmetic};

/// Formulas are sought in this many samples, and then checked on all.
const SAMPLES: usize = 512;

pub(super) fn mine(slice: &Slice<'_>) -> Vec<Relation> {
    let places = (0..slice.table.columns.len()).into_par_iter();
    let summaries: Vec<Summary> = places.filter_map(|place| Summary::of(slice, place)).collect();
    let (mut leaders, mut relations) = equal_classes(slice, &summaries);
    let is_subject = |summary: &&Summary| slice.column(summary.place).role == Role::Subject;
    let is_leader = |summary: &Summary| leaders.binary_search_by_key(&summary.place, |it| it.place);
    let stated = summaries.iter().filter(is_subject);
    let stated = stated.filter(|it| it.is_plain_constant() || is_leader(it).is_ok());
    relations.extend(stated.flat_map(|summary| summary.laws(slice)));
    slice.limit(&mut leaders, |summary| summary.place, MOST_NUMBERS);
    let paired = two::mine(slice, &leaders);
    let formulas = formulas(slice, &leaders, &paired);
    relations.extend(paired.into_iter().chain(formulas));
    relations
}

/// The first of each set of identical variables, and the laws that tie the rest to it.
fn equal_classes<'a>(
    slice: &Slice<'_>,
    summaries: &'a [Summary],
) -> (Vec<&'a Summary>, Vec<Relation>) {
    let (mut firsts, mut leaders, mut relations) = (FxHashMap::default(), Vec::new(), Vec::new());
    let places: Vec<usize> = summaries.iter().map(|summary| summary.place).collect();
    let prints: FxHashMap<_, _> = places.iter().copied().zip(slice.fingerprints(&places)).collect();
    for summary in summaries {
        let print = prints[&summary.place];
        let column = slice.column(summary.place);
        let class = (column.kind, column.traits, column.role == Role::Context, print);
        let leader: usize = *firsts.entry(class).or_insert(summary.place);
        let now = slice.table.place(Role::of(&column.name).1).filter(|&now| now != summary.place);
        let is_twin = |&now: &usize| {
            slice.column(now).kind == column.kind && prints.get(&now) == Some(&print)
        };
        let twin = now.filter(is_twin).unwrap_or(leader);
        if twin == summary.place || !slice.column(twin).has_keys_of(column) {
            leaders.push(summary);
            continue;
        }
        let [own, twins] = [column, slice.column(twin)].map(|column| column.name());
        match (column.role, slice.column(twin).role) {
            (Role::Given, Role::Subject) => relations.push(Relation::Equal { of: twins, to: own }),
            // Their values say that two constants are equal.
            (Role::Subject, _) if !summary.is_plain_constant() => {
                relations.push(Relation::Equal { of: own, to: twins });
            }
            _ => {}
        }
    }
    (leaders, relations)
}

fn formulas(slice: &Slice<'_>, leaders: &[&Summary], paired: &[Relation]) -> Vec<Relation> {
    let is_rich = |summary: &&&Summary| {
        let column = slice.column(summary.place);
        column.is_quantity() && summary.has_many_values()
    };
    let mut classes = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for summary in leaders.iter().filter(is_rich) {
        classes.entry(slice.column(summary.place).traits.class).or_default().push(summary.place);
    }
    let rows = slice.rows.iter().copied().step_by(slice.rows.len().div_ceil(SAMPLES).max(1));
    let some = Slice::new(slice.table, rows.collect());
    let is_line = |it: &&Relation| matches!(it, Relation::Formula { .. });
    let lines: Vec<_> = paired.iter().filter(is_line).map(|line| slice.places(line)).collect();
    let stands = |relation: &Relation| {
        let Relation::Formula { formula, slack, .. } = relation else { return false };
        let places = slice.places(relation);
        let fits = |row: usize| {
            let number =
                |at: usize| places.get(at).map_or(0.0.into(), |&p| slice.column(p).number(row));
            formula.fits(number(0), [number(1), number(2)], *slack) == Some(true)
        };
        places.iter().any(|&place| slice.column(place).role == Role::Subject)
            && !lines.iter().any(|line| line.iter().all(|place| places.contains(place)))
            && slice.having(&places).all(fits)
    };
    let classes = classes.values().filter(|places| places.len() > 1);
    let found = classes.flat_map(|places| arithmetic::mine(&some, places));
    found.filter(stands).collect()
}
