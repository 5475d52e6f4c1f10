//! Laws that hold only under a condition.
//!
//! With many conditions to choose from, one will by luck leave out the few samples that refute a
//! near-law. So a condition is accepted only if it explains them: had they fallen at random, some
//! would almost surely have met it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::slice::{FEW, MANY, Slice};
use super::table::Type;
use super::{Condition, Formula, Law, Miner, Relation, Role, Test, orig};

const MOST_CONDITIONS: usize = 96;
/// In nats, for a law that is striking by itself, such as a formula.
const EXPLAINS: f64 = 5.0;
/// For one that only says what was seen.
const EXPLAINS_FULLY: f64 = 20.0;

pub(super) fn mine(miner: &Miner, whole: &Slice<'_>, known: &[Law]) -> Vec<Law> {
    let settled = known.iter().filter(|law| defines(&law.relation));
    let settled = settled.filter(|law| !matches!(law.relation, Relation::Whole { .. }));
    let settled: FxHashSet<&str> = settled.map(|law| law.relation.subject()).collect();
    let is_settled: Vec<bool> =
        whole.table.columns.iter().map(|it| settled.contains(&*it.name)).collect();
    let under = |(when, rows): (Condition, Vec<usize>)| {
        let mut slice = Slice::new(whole.table, rows);
        slice.settled = &is_settled;
        let mut relations = miner.relations(&slice);
        relations.retain(|relation| {
            let open = !settled.contains(relation.subject()) && relation.subject() != when.of;
            open && defines(relation) && explains(&when, relation, &slice, whole)
        });
        let law = |relation| Law { when: Some(narrowed(&when, &slice)), ..slice.law(relation) };
        relations.into_iter().map(law).collect::<Vec<_>>()
    };
    let found: Vec<Law> = splits(whole).into_par_iter().flat_map_iter(under).collect();

    // Of the conditions under which one law holds, the widest is the likeliest cause.
    let (mut laws, mut places) = (Vec::<Law>::new(), FxHashMap::default());
    for law in found {
        let place = *places.entry(format!("{:?}", law.relation)).or_insert(laws.len());
        match laws.get_mut(place) {
            Some(kept) if kept.support.samples < law.support.samples => *kept = law,
            Some(_) => {}
            None => laws.push(law),
        }
    }
    laws
}

/// If "above 0" was only ever 1, then clearing a count cannot be told from lowering it.
fn narrowed(when: &Condition, slice: &Slice<'_>) -> Condition {
    let place = slice.table.place(&when.of).filter(|&place| !slice.varies(place));
    let only = place.and_then(|place| slice.table.value(place, *slice.rows.first()?));
    Condition { of: when.of.clone(), test: only.map_or(when.test.clone(), Test::Is) }
}

/// Whether it leaves its subject little freedom.
fn defines(relation: &Relation) -> bool {
    use Relation::{AtMost, NonEmpty, OneOf, Range};
    !matches!(relation, OneOf { .. } | Range { .. } | NonEmpty { .. } | AtMost { .. })
}

/// Each condition with the rows that meet it, leaving out those that repeat another's rows.
fn splits(whole: &Slice<'_>) -> Vec<(Condition, Vec<usize>)> {
    let table = whole.table;
    let first = if table.is_of_change() { Role::Given } else { Role::Subject };
    let mut places = [whole.with_role(first), whole.with_role(Role::Context)].concat();
    places.sort_by_key(|&place| whole.column(place).kind != Type::Flag);
    let mut seen = FxHashSet::default();
    let conditions = places.into_iter().flat_map(|place| {
        tests(whole, place).into_iter().map(move |test| {
            let meets = |&row: &usize| table.value(place, row).is_some_and(|v| test.passes(&v));
            let rows: Vec<usize> = whole.rows.iter().copied().filter(meets).collect();
            (Condition { of: whole.column(place).name(), test }, rows)
        })
    });
    conditions
        .filter(|(_, rows)| rows.len() < whole.rows.len())
        .filter(|(_, rows)| whole.groups(rows.iter().copied()) >= FEW && seen.insert(rows.clone()))
        .take(MOST_CONDITIONS)
        .collect()
}

fn tests(whole: &Slice<'_>, place: usize) -> Vec<Test> {
    let column = whole.column(place);
    let rows = whole.distinct(&[place], 6);
    let each = || rows.iter().filter_map(|&row| whole.table.value(place, row)).map(Test::Is);
    match column.kind {
        Type::Flag => each().collect(),
        Type::Text => {
            let few = each().filter(|_| rows.len() <= 5);
            std::iter::once(Test::IsNot("".into())).chain(few).collect()
        }
        Type::Number => {
            let (low, high) = whole.extent(place);
            let mut tests = vec![Test::Above(0.0)];
            if column.role == Role::Given {
                tests.extend([Test::Above(low), Test::Below(high)]);
            }
            tests.extend(each().filter(|_| rows.len() <= 4));
            tests
        }
        Type::List => Vec::new(),
    }
}

fn explains(when: &Condition, relation: &Relation, slice: &Slice<'_>, whole: &Slice<'_>) -> bool {
    let places = whole.places(relation);
    let inside = slice.having(&places).count();
    let fails =
        |&row: &usize| relation.holds(&|name| whole.table.get(name, row), &[]) == Some(false);
    let refuting = whole.groups(whole.having(&places).filter(fails));
    let share = inside as f64 / whole.having(&places).count() as f64;
    let evidence = -(1.0 - share).ln() * refuting as f64;
    let runs = slice.groups(slice.having(&places));
    let is_flag = places.first().is_some_and(|&place| whole.column(place).kind == Type::Flag);
    let is_positive = when.test == Test::Above(0.0) && !whole.table.is_of_change();
    let is_own_past = |name: &str| name == orig(relation.subject());
    match relation {
        // An option that rounds the result: without it, a stricter law holds.
        Relation::Formula { slack: 1.0.., .. } if matches!(when.test, Test::Is(_)) => true,
        _ if refuting == 0 => false,
        Relation::Whole { .. } => evidence >= EXPLAINS && matches!(when.test, Test::Is(_)),
        // Flags agree by luck in too many parts of a table.
        Relation::Opposite { to, .. } | Relation::Equal { to, .. }
            if is_flag && !is_own_past(to) =>
        {
            false
        }
        // A counter that stops at its end, or a formula that an input out of range switches off.
        Relation::Formula { formula: Formula::Linear { c: 1.0 | -1.0, .. }, .. }
            if is_own_past(&when.of) =>
        {
            true
        }
        Relation::Formula { operands, .. } if is_positive && operands.contains(&when.of) => true,
        Relation::Equal { to, .. } if is_own_past(to) => {
            runs >= 2 * MANY && evidence >= EXPLAINS_FULLY
        }
        Relation::Constant { .. } | Relation::Opposite { .. } => {
            runs >= 2 * MANY && evidence >= EXPLAINS_FULLY
        }
        _ => evidence >= EXPLAINS,
    }
}
