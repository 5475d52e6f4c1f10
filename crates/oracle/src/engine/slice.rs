//! Some rows of a table, and the measures of evidence that the miners share.

use std::borrow::Cow;
use std::hash::Hasher;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::table::{Column, Role, Table};
use super::{Law, Relation, Support, Value};

/// Fewer independent groups than this justify nothing.
pub(super) const FEW: usize = 4;
/// The groups that justify a law which states only that nothing else was seen.
pub(super) const MANY: usize = 8;

/// The most variables that are compared in pairs, and the most numbers, which go in threes too.
const MOST_PAIRED: usize = 2000;
pub(super) const MOST_NUMBERS: usize = 1000;

pub(super) struct Slice<'a> {
    pub(super) table: &'a Table,
    /// Ascending.
    pub(super) rows: Vec<usize>,
    /// That of a law whose variables are never missing.
    full: Support,
    /// For each variable, whether no more laws about it are wanted. It may be shorter.
    pub(super) settled: &'a [bool],
}

impl<'a> Slice<'a> {
    pub(super) fn whole(table: &'a Table) -> Self {
        Self::new(table, (0..table.len()).collect())
    }

    pub(super) fn new(table: &'a Table, rows: Vec<usize>) -> Self {
        let mut slice = Self { table, rows, full: Support::default(), settled: &[] };
        slice.full =
            Support { samples: slice.rows.len(), runs: slice.groups(slice.rows.iter().copied()) };
        slice
    }

    pub(super) fn column(&self, place: usize) -> &'a Column {
        &self.table.columns[place]
    }

    /// Hash codes are left out, since their values mean nothing.
    pub(super) fn with_role(&self, role: Role) -> Vec<usize> {
        let has_role = |column: &Column| column.role == role && !column.traits.is_address;
        (0..self.table.columns.len()).filter(|&place| has_role(self.column(place))).collect()
    }

    /// The variables about which laws are wanted.
    pub(super) fn open_subjects(&self) -> Vec<usize> {
        let mut subjects = self.with_role(Role::Subject);
        subjects.retain(|&place| self.settled.get(place) != Some(&true));
        subjects
    }

    /// Keeps the first variables, as many as can be related to each other in good time.
    pub(super) fn limit<T>(
        &self,
        all: &mut Vec<T>,
        place: impl Fn(&T) -> usize,
        most_numbers: usize,
    ) {
        let mut numbers = 0;
        all.retain(|one| {
            let column = self.column(place(one));
            let is_number = column.is_quantity();
            numbers += usize::from(is_number);
            !is_number || numbers <= most_numbers
        });
        all.truncate(MOST_PAIRED);
    }

    /// A variable's keys in these rows, but for missing ones at the end.
    fn keys(&self, place: usize) -> Cow<'a, [f64]> {
        let column = self.column(place);
        if self.rows.len() == self.table.len() {
            return column.keys().into();
        }
        self.rows.iter().map(|&row| column.key(row)).collect()
    }

    /// For each variable a number, which is the same for two that have the same keys.
    pub(super) fn fingerprints(&self, places: &[usize]) -> Vec<u64> {
        // Most differ from all others in their first rows, and need not be read further.
        let start = Self::new(self.table, self.rows[..self.rows.len().min(16)].to_vec());
        let starts: Vec<u64> = places.iter().map(|&place| start.fingerprint(place)).collect();
        let mut counts = FxHashMap::<u64, usize>::default();
        starts.iter().for_each(|&print| *counts.entry(print).or_default() += 1);
        let is_enough = |print| counts[print] == 1 || start.rows.len() == self.rows.len();
        let whole =
            |(&place, print)| if is_enough(print) { *print } else { self.fingerprint(place) };
        places.par_iter().zip(&starts).map(whole).collect()
    }

    fn fingerprint(&self, place: usize) -> u64 {
        let keys = self.keys(place);
        let end = keys.iter().rposition(|key| !key.is_nan()).map_or(0, |last| last + 1);
        // Four hashers, so that none waits for its last multiplication.
        let mut hashers: [FxHasher; 4] = Default::default();
        let (fours, rest) = keys[..end].as_chunks::<4>();
        for four in fours {
            hashers.iter_mut().zip(four).for_each(|(hasher, &key)| hasher.write_u64(spread(key)));
        }
        let mut all = FxHasher::default();
        hashers.iter().for_each(|hasher| all.write_u64(hasher.finish()));
        rest.iter().for_each(|&key| all.write_u64(spread(key)));
        all.finish()
    }

    /// The rows that have all of these variables.
    pub(super) fn having<'s>(&'s self, places: &'s [usize]) -> impl Iterator<Item = usize> + 's {
        self.rows.iter().copied().filter(|&row| places.iter().all(|&p| self.column(p).has(row)))
    }

    pub(super) fn groups(&self, rows: impl IntoIterator<Item = usize>) -> usize {
        self.each_group(rows).count()
    }

    /// Whether the rows are of at least `wanted` groups. It reads no more of them than it must.
    pub(super) fn has_groups(&self, rows: impl IntoIterator<Item = usize>, wanted: usize) -> bool {
        self.each_group(rows).take(wanted).count() == wanted
    }

    fn each_group(&self, rows: impl IntoIterator<Item = usize>) -> impl Iterator<Item = u32> {
        let mut last = None;
        let groups = rows.into_iter().map(|row| self.table.groups[row]);
        groups.filter(move |&group| last.replace(group) != Some(group))
    }

    pub(super) fn varies(&self, place: usize) -> bool {
        let mut keys =
            self.rows.iter().map(|&row| self.column(place).key(row)).filter(|key| !key.is_nan());
        keys.next().is_some_and(|first| keys.any(|key| key != first))
    }

    /// A row for each different tuple of values, up to `most` of them.
    pub(super) fn distinct(&self, places: &[usize], most: usize) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        self.having(places).filter(|&row| seen.insert(self.tuple(places, row))).take(most).collect()
    }

    /// Each different text or list of a variable, in the order in which they first come.
    pub(super) fn pooled(&self, place: usize) -> Vec<&'a Value> {
        let mut seen = vec![false; self.table.pool_size()];
        let is_new = |key: &&f64| {
            !key.is_nan() && !std::mem::replace(&mut seen[**key as u32 as usize], true)
        };
        self.keys(place).iter().filter(is_new).map(|&key| self.table.pooled(key)).collect()
    }

    /// Whether a number never has a fraction.
    pub(super) fn is_whole(&self, place: usize) -> bool {
        // Adding 2⁵² rounds to a whole number, with no call for each key.
        const ROUNDER: f64 = (1u64 << 52) as f64;
        let has_fraction = |size: f64| (size < ROUNDER) & (size + ROUNDER - ROUNDER != size);
        !self.keys(place).iter().fold(false, |any, key| any | has_fraction(key.abs()))
    }

    /// In how many groups a variable has this key.
    pub(super) fn groups_with(&self, place: usize, key: f64) -> usize {
        if self.full.runs == self.full.samples {
            return self.keys(place).iter().filter(|&&other| other == key).count();
        }
        self.groups(self.rows.iter().copied().filter(|&row| self.column(place).key(row) == key))
    }

    /// A row for each time that a group showed a tuple of values. Staying put is not new evidence.
    pub(super) fn occasions(&self, places: &[usize]) -> Vec<usize> {
        if self.full.runs == self.full.samples {
            return self.having(places).collect();
        }
        // A group has few rows, and fewer different ones.
        let (mut group, mut seen) = (0, Vec::new());
        let fresh = |&row: &usize| {
            if std::mem::replace(&mut group, self.table.groups[row]) != group {
                seen.clear();
            }
            let tuple = self.tuple(places, row);
            !seen.contains(&tuple) && {
                seen.push(tuple);
                true
            }
        };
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
        // In lanes, which become vectors. A comparison with NaN is false, so that is passed over.
        let (mut lows, mut highs) = ([f64::INFINITY; 8], [f64::NEG_INFINITY; 8]);
        let mut take = |keys: &[f64]| {
            for ((low, high), &key) in lows.iter_mut().zip(&mut highs).zip(keys) {
                *low = if key < *low { key } else { *low };
                *high = if key > *high { key } else { *high };
            }
        };
        let keys = self.keys(place);
        let (eights, rest) = keys.as_chunks::<8>();
        eights.iter().for_each(|eight| take(eight));
        take(rest);
        (
            lows.into_iter().fold(f64::INFINITY, f64::min),
            highs.into_iter().fold(f64::NEG_INFINITY, f64::max),
        )
    }

    pub(super) fn places(&self, relation: &Relation) -> Vec<usize> {
        relation.variables().into_iter().filter_map(|name| self.table.place(name)).collect()
    }

    pub(super) fn law(&self, relation: Relation) -> Law {
        let mut places = self.places(&relation);
        places.retain(|&place| self.column(place).present() < self.table.len());
        let mut support = self.full;
        if !places.is_empty() {
            support.samples = 0;
            support.runs = self.groups(self.having(&places).inspect(|_| support.samples += 1));
        }
        Law { when: None, relation, support }
    }
}

/// A small whole number has only zeros in its low bits, which a fast hasher handles badly.
pub(super) fn spread(key: f64) -> u64 {
    let bits = key.to_bits();
    bits ^ (bits >> 32) ^ (bits >> 48)
}
