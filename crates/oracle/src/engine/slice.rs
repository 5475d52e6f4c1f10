//! Some rows of a table, and the measures of evidence that the miners share.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::table::{Column, Role, Table};
use super::{Law, Relation, Support};

/// Fewer independent groups than this justify nothing.
pub(super) const FEW: usize = 4;
/// The groups that justify a law which states only that nothing else was seen.
pub(super) const MANY: usize = 8;

pub(super) struct Slice<'a> {
    pub(super) table: &'a Table,
    pub(super) rows: Vec<usize>,
}

impl<'a> Slice<'a> {
    pub(super) fn whole(table: &'a Table) -> Self {
        Self { table, rows: (0..table.len()).collect() }
    }

    pub(super) fn column(&self, place: usize) -> &'a Column {
        &self.table.columns[place]
    }

    pub(super) fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.table.columns.len()).filter(|&place| self.column(place).role == role).collect()
    }

    /// The rows that have all of these variables.
    pub(super) fn having<'s>(&'s self, places: &'s [usize]) -> impl Iterator<Item = usize> + 's {
        self.rows.iter().copied().filter(|&row| places.iter().all(|&p| self.column(p).has(row)))
    }

    pub(super) fn groups(&self, rows: impl IntoIterator<Item = usize>) -> usize {
        let mut last = None;
        let groups = rows.into_iter().map(|row| self.table.groups[row]);
        groups.filter(|&group| last.replace(group) != Some(group)).count()
    }

    pub(super) fn varies(&self, place: usize) -> bool {
        self.distinct(&[place], 2).len() == 2
    }

    /// A row for each different tuple of values, up to `most` of them.
    pub(super) fn distinct(&self, places: &[usize], most: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        self.having(places).filter(|&row| seen.insert(self.tuple(places, row))).take(most).collect()
    }

    /// A row for each time that a group showed a tuple of values. Staying put is not new evidence.
    pub(super) fn occasions(&self, places: &[usize]) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let fresh = |&row: &usize| seen.insert((self.table.groups[row], self.tuple(places, row)));
        self.having(places).filter(fresh).collect()
    }

    fn tuple(&self, places: &[usize], row: usize) -> u64 {
        let mut hasher = FxHasher::default();
        for &place in places {
            hasher.write_u64(spread(self.column(place).key(row)));
        }
        hasher.finish()
    }

    /// How often each value comes in `rows`, the commonest first.
    pub(super) fn tally(&self, place: usize, rows: &[usize]) -> Vec<(f64, usize)> {
        let mut counts = FxHashMap::<u64, (f64, usize)>::default();
        for key in rows.iter().map(|&row| self.column(place).key(row)) {
            counts.entry(spread(key)).or_insert((key, 0)).1 += 1;
        }
        let mut tally: Vec<_> = counts.into_values().collect();
        tally.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.total_cmp(&b.0)));
        tally
    }

    /// Minus the log of the chance that an unrelated variable with the same distribution would
    /// match this one in all of `rows`. Zero where it is nearly constant.
    pub(super) fn surprise(&self, place: usize, rows: &[usize]) -> f64 {
        let tally = self.tally(place, rows);
        let usual = tally.first().map_or(f64::NAN, |&(key, _)| key);
        let unusual = rows.iter().copied().filter(|&row| self.column(place).key(row) != usual);
        if self.groups(unusual) < 3 {
            return 0.0;
        }
        let all = rows.len() as f64;
        tally.iter().map(|&(_, count)| count as f64 * (all / count as f64).ln()).sum()
    }

    pub(super) fn extent(&self, place: usize) -> (f64, f64) {
        let keys = self.rows.iter().map(|&row| self.column(place).key(row));
        // `min` and `max` pass over NaN.
        keys.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), k| (low.min(k), high.max(k)))
    }

    pub(super) fn places(&self, relation: &Relation) -> Vec<usize> {
        relation.variables().into_iter().filter_map(|name| self.table.place(name)).collect()
    }

    pub(super) fn law(&self, relation: Relation) -> Law {
        let places = self.places(&relation);
        let (samples, runs) = (self.having(&places).count(), self.groups(self.having(&places)));
        Law { when: None, relation, support: Support { samples, runs } }
    }
}

/// A small whole number has only zeros in its low bits, which a fast hasher handles badly.
pub(super) fn spread(key: f64) -> u64 {
    let bits = key.to_bits();
    bits ^ (bits >> 32) ^ (bits >> 48)
}
