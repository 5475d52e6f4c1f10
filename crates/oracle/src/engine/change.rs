//! Laws of change: how each variable comes from those that were given before.

use rayon::prelude::*;

use super::arithmetic::{SUM, is_borne_out};
use super::pairs::{EQUAL_EVIDENCE, always_agree, holder};
use super::slice::{FEW, MANY, Slice};
use super::table::Type;
use super::value::{near, significant};
use super::{Formula, Relation, orig, single};

/// In nats. Less than for any two variables, since there is only one such law for each.
const UNCHANGED_EVIDENCE: f64 = 6.0;

/// A variable may come from its own past, or from one of the `givens`.
pub(super) fn mine(slice: &Slice<'_>, givens: &[usize], credulous: bool) -> Vec<Relation> {
    let of_subject = |&now: &usize| {
        let past = slice.table.place(&orig(&slice.column(now).name));
        let past = past.filter(|&past| slice.having(&[now, past]).next().is_some());
        match past {
            Some(past) if always_agree(slice, now, past) => unchanged(slice, now, past, credulous),
            Some(past) => changed(slice, now, past, givens),
            None => carried(slice, now, None, givens),
        }
    };
    slice.open_subjects().par_iter().filter_map(of_subject).collect()
}

fn unchanged(slice: &Slice<'_>, now: usize, past: usize, credulous: bool) -> Option<Relation> {
    let occasions = slice.occasions(&[now, past]);
    let justified = slice.groups(occasions.iter().copied()) >= MANY
        && slice.surprise(now, &occasions) >= UNCHANGED_EVIDENCE;
    (justified || credulous)
        .then(|| Relation::Equal { of: slice.column(now).name(), to: slice.column(past).name() })
}

fn changed(slice: &Slice<'_>, now: usize, past: usize, givens: &[usize]) -> Option<Relation> {
    let (after, before, both) = (slice.column(now), slice.column(past), [now, past]);
    let moved: Vec<usize> = slice.having(&both).filter(|&row| !after.agrees(before, row)).collect();
    let (runs, starts) = (slice.groups(moved.iter().copied()), slice.tally(past, &moved).len());
    if runs < FEW {
        return None;
    }
    let always = moved.len() == slice.having(&both).count();
    if after.kind == Type::Flag && always && starts == 2 {
        return Some(Relation::Opposite { of: after.name(), to: before.name() });
    }
    if after.kind == Type::Number && always {
        let step = |row: usize| after.key(row) - before.key(row);
        let first = significant(step(moved[0]), 9);
        if moved.iter().all(|&row| near(step(row), first, 1e-6)) {
            let telling = starts >= 3 || first.abs() == 1.0;
            return telling.then(|| Relation::shifted(after.name(), before.name(), first));
        }
    }
    if !slice.varies(now) {
        // From a single start, setting a value cannot be told from toggling or stepping it.
        let may_be_a_step = after.kind == Type::Number
            && starts == 1
            && (after.key(moved[0]) - before.key(moved[0])).abs() == 1.0;
        let is_set = starts >= 3 || !always && !may_be_a_step && (starts == 2 || runs >= MANY);
        let value = slice.table.decode(now, after.key(moved[0]));
        return is_set.then(|| Relation::Constant { of: after.name(), value });
    }
    let order = (after.kind == Type::List).then(|| single::sorted(slice, now)).flatten();
    let order = order.filter(|_| single::sorted(slice, past).is_none());
    let added = || (after.kind == Type::Number).then(|| added(slice, now, past, givens)).flatten();
    order.or_else(|| carried(slice, now, Some(past), givens)).or_else(added)
}

/// It takes the value of something given, or has it in it.
fn carried(
    slice: &Slice<'_>,
    now: usize,
    past: Option<usize>,
    givens: &[usize],
) -> Option<Relation> {
    let after = slice.column(now);
    let others = || givens.iter().copied().filter(|&given| Some(given) != past);
    let stayed = |row| past.is_some_and(|past| after.agrees(slice.column(past), row));
    let evidence = |given: usize| {
        let mut occasions = slice.occasions(&[now, given]);
        occasions.retain(|&row| !stayed(row));
        // Three different values rule out two variables that only share their habits.
        let rich = slice.tally(now, &occasions).len() >= 3;
        let enough = slice.groups(occasions.iter().copied()) >= FEW;
        let needed = if rich { UNCHANGED_EVIDENCE } else { EQUAL_EVIDENCE };
        (enough && slice.surprise(now, &occasions) >= needed).then_some((occasions.len(), given))
    };
    let sources = others().filter(|&given| always_agree(slice, now, given));
    if let Some((_, source)) = sources.filter_map(evidence).max() {
        return Some(Relation::Equal { of: after.name(), to: slice.column(source).name() });
    }
    let held_before = |given| past.is_some_and(|past| holder(slice, past, given).is_some());
    let is_text = matches!(after.kind, Type::Text | Type::List);
    others().filter(|&given| is_text && !held_before(given)).find_map(|g| holder(slice, now, g))
}

/// It grows or shrinks by something given, as a balance does.
fn added(slice: &Slice<'_>, now: usize, past: usize, givens: &[usize]) -> Option<Relation> {
    let amounts = givens.iter().filter(|&&g| g != past && slice.column(g).kind == Type::Number);
    let forms = [SUM, Formula::Linear { a: 1.0, b: -1.0, c: 0.0 }];
    amounts.flat_map(|&amount| forms.map(|form| (amount, form))).find_map(|(amount, formula)| {
        let places = [now, past, amount];
        let fits = slice.having(&places).all(|row| {
            let [result, x, y] = places.map(|place| slice.column(place).number(row));
            formula.fits(result, [x, y], 0.0) == Some(true)
        });
        (fits && is_borne_out(slice, &places, FEW + 1)).then(|| {
            let [of, past, amount] = places.map(|place| slice.column(place).name());
            Relation::Formula { of, operands: vec![past, amount], formula, slack: 0.0 }
        })
    })
}
