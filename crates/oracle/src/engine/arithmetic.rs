//! Lines, planes, sums, products and quotients.
//!
//! There are too many triples to try each on every row. So each candidate first meets a few probe
//! rows, which refute nearly all, and only those that survive are fitted and verified.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::pairs::always_agree;
use super::probe::Probe;
use super::slice::{FEW, Slice};
use super::table::Type;
use super::value::{Number, near, significant};
use super::{Formula, Relation};

pub(super) const SUM: Formula = Formula::Linear { a: 1.0, b: 1.0, c: 0.0 };
/// Tried with the operands in one order.
const SYMMETRIC: [Formula; 3] =
    [SUM, Formula::Product { k: 1.0, c: 0.0 }, Formula::Product { k: 0.01, c: 0.0 }];
/// Tried in both orders: shares, percentages, surcharges and discounts.
const DIRECTED: [Formula; 4] = [
    Formula::Quotient { k: 1.0 },
    Formula::Quotient { k: 100.0 },
    Formula::Product { k: 0.01, c: 1.0 },
    Formula::Product { k: -0.01, c: 1.0 },
];
const PROBES: usize = 12;
/// The different samples that must fit beyond those that fix a formula's constants.
const SPARE_SAMPLES: usize = 6;

struct Fit {
    /// The result, then the operands.
    places: Vec<usize>,
    formula: Formula,
    slack: f64,
}

struct Search<'a> {
    slice: &'a Slice<'a>,
    numbers: Vec<usize>,
    /// For each column, the slacks to try, from none upwards.
    slacks: Vec<Vec<f64>>,
    /// Rows from all over the slice.
    probes: Vec<usize>,
}

pub(super) fn mine(slice: &Slice<'_>, leaders: &[usize]) -> Vec<Relation> {
    let numbers = leaders.iter().copied().filter(|&place| slice.column(place).kind == Type::Number);
    let numbers: Vec<usize> = numbers.collect();
    let mut slacks = vec![Vec::new(); slice.table.columns.len()];
    numbers.iter().for_each(|&place| slacks[place] = slacks_for(slice, place));
    let stride = (slice.rows.len() / (4 * PROBES)).max(1);
    let probes = slice.rows.iter().copied().step_by(stride).collect();
    let search = Search { slice, numbers, slacks, probes };

    let mut fits = search.for_pairs(|x, y| search.line(x, y).into_iter().collect());
    let tied: FxHashSet<_> = fits.iter().map(|fit| ordered(fit.places[0], fit.places[1])).collect();
    let is_free = |a, b| !tied.contains(&ordered(a, b)) && !always_agree(slice, a, b);
    let slack = |place: usize| search.slacks[place].last().copied().unwrap_or(0.0);
    let probe = Probe::new(slice, &search.numbers, &search.probes, slack);
    let mut triples = search.for_pairs(|x, y| {
        let mut found = search.named_forms(&probe, x, y);
        found.extend(search.planes(x, y, &is_free));
        found.retain(|fit| {
            let [z, x, y] = fit.places[..] else { return false };
            is_free(x, y) && is_free(x, z) && is_free(y, z)
        });
        found
    });
    // Of the ways to write one law, the best gives a rounded number, plainly, from earlier ones.
    triples.sort_by_key(|fit| {
        let plain =
            matches!(fit.formula, Formula::Product { c: 0.0, .. } | Formula::Quotient { .. });

        (
            fit.slack > 0.0,
            !search.is_rounded(fit.places[0]),
            fit.formula != SUM,
            !plain,
            fit.places.iter().max() != fit.places.first(),
        )
    });
    for fit in triples {
        let shared = |kept: &Fit| kept.places.iter().filter(|p| fit.places.contains(p)).count();
        // The same three variables, or a law that two others give by substitution.
        let overlaps = fits.iter().map(shared).filter(|&count| count >= 2);
        if overlaps.map(|count| count - 1).sum::<usize>() < 2 {
            fits.push(fit);
        }
    }
    let mut defined = FxHashSet::default();
    fits.retain(|fit| fit.places.len() == 3 || defined.insert(fit.places[0]));
    let relation = |Fit { places, formula, slack }| {
        let mut names = places.into_iter().map(|place| slice.column(place).name());
        let of = names.next().unwrap_or_default();
        Relation::Formula { of, operands: names.collect(), formula, slack }
    };
    fits.into_iter().map(relation).collect()
}

fn ordered(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

/// A result may have been cut off rather than rounded, or rounded to a whole number.
fn slacks_for(slice: &Slice<'_>, place: usize) -> Vec<f64> {
    let places = [place];
    let numbers = || slice.having(&places).map(|row| slice.column(place).number(row));
    let units = || numbers().map(|number| number.unit).filter(|&unit| unit > 0.0);
    let unit = if slice.column(place).is_exact() { 1.0 } else { units().fold(1.0, f64::min) };
    let (low, high) = slice.extent(place);
    let mut slacks = vec![0.0];
    slacks.extend([unit, 5.0 * unit].into_iter().filter(|&slack| slack < 1.0));
    slacks.extend(slice.is_whole(place).then_some(1.0));
    slacks.retain(|slack| 20.0 * slack <= high - low);
    slacks
}

impl Search<'_> {
    fn for_pairs(&self, find: impl Fn(usize, usize) -> Vec<Fit> + Sync) -> Vec<Fit> {
        let with_earlier = |(at, &y): (usize, &usize)| {
            self.numbers[..at].iter().flat_map(|&x| find(x, y)).collect::<Vec<_>>()
        };
        self.numbers.par_iter().enumerate().flat_map_iter(with_earlier).collect()
    }

    fn number(&self, place: usize, row: usize) -> Number {
        self.slice.column(place).number(row)
    }

    fn key(&self, place: usize, row: usize) -> f64 {
        self.slice.column(place).key(row)
    }

    /// The formula with the least slack that fits every row, if enough different rows bear it out.
    fn verify(&self, places: &[usize], formula: Formula, constants: usize) -> Option<Fit> {
        let fits = |row: usize, slack: f64| {
            let second = places.get(2).map_or(0.0.into(), |&y| self.number(y, row));
            let operands = [self.number(places[1], row), second];
            formula.fits(self.number(places[0], row), operands, slack) != Some(false)
        };
        let mut slacks = self.slacks[places[0]].iter().copied();
        let slack = slacks.find(|&slack| self.slice.having(places).all(|row| fits(row, slack)))?;
        // Whole numbers add up exactly, or not at all.
        let whole = |&p: &usize| self.slice.having(places).all(|r| self.key(p, r).fract() == 0.0);
        let adds = matches!(formula, Formula::Linear { a, .. } if a.abs() >= 1.0);
        if slack > 0.0 && adds && places.iter().all(whole) {
            return None;
        }
        // With nothing fitted, matching to the cent is striking even in a few samples.
        let is_striking = places.len() == 3 && constants == 0 && self.is_rounded(places[0]);
        is_borne_out(self.slice, places, if is_striking { FEW } else { constants + SPARE_SAMPLES })
            .then(|| Fit { places: places.to_vec(), formula, slack })
    }

    fn line(&self, x: usize, y: usize) -> Option<Fit> {
        if !self.may_be_line(x, y) || always_agree(self.slice, x, y) {
            return None;
        }
        match (self.is_rounded(x), self.is_rounded(y)) {
            (true, false) => self.line_of(x, y),
            (false, true) => self.line_of(y, x),
            _ => self.line_of(y, x).or_else(|| self.line_of(x, y)),
        }
    }

    /// A rounded number was worked out, and an exact one was more likely put in.
    fn is_rounded(&self, place: usize) -> bool {
        self.probes.iter().any(|&row| self.number(place, row).unit > 0.0)
    }

    fn may_be_line(&self, x: usize, y: usize) -> bool {
        let both = |&&row: &&usize| self.slice.column(x).has(row) && self.slice.column(y).has(row);
        let rows = || self.probes.iter().filter(both).take(PROBES).copied();
        let Some((low, high)) = self.ends(x, rows()) else { return true };
        let slope = (self.key(y, high) - self.key(y, low)) / (self.key(x, high) - self.key(x, low));
        let blur = |place: usize| {
            let unit = rows().map(|row| self.number(place, row).unit).fold(0.0, f64::max);
            unit + 2.0 * self.slacks[place].last().copied().unwrap_or(0.0)
        };
        let tolerance = blur(y) + slope.abs() * blur(x) + 1e-6;
        rows().all(|row| {
            let expected = self.key(y, low) + slope * (self.key(x, row) - self.key(x, low));
            near(self.key(y, row), expected, tolerance)
        })
    }

    /// The rows where the variable is least and greatest, if they differ.
    fn ends(&self, place: usize, rows: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
        let wider = |(low, high): (usize, usize), (row, _)| {
            let key = self.key(place, row);
            let low = if key < self.key(place, low) { row } else { low };
            (low, if key > self.key(place, high) { row } else { high })
        };
        rows.map(|row| (row, row)).reduce(wider).filter(|(low, high)| low != high)
    }

    /// Tries the shortest constants first, since rounding leaves many that fit.
    fn line_of(&self, y: usize, x: usize) -> Option<Fit> {
        let (low, high) = self.ends(x, self.slice.having(&[x, y]))?;
        let far = if self.key(x, high).abs() >= self.key(x, low).abs() { high } else { low };
        let ratio = self.key(y, far) / self.key(x, far);
        let slope = (self.key(y, high) - self.key(y, low)) / (self.key(x, high) - self.key(x, low));
        let ratios = (1..=5).map(|digits| significant(ratio, digits));
        let through_zero = ratios.chain([1.0 / (1.0 / ratio).round()]).map(|a| (a, 0.0));
        let shifted = [1, 2, 3, 4, 6, 15].into_iter().flat_map(|digits| {
            let a = significant(slope, digits);
            let c = self.key(y, low) - a * self.key(x, low);
            [c.round(), significant(c, 3), significant(c, 12)].map(|c| (a, c))
        });
        let mut lines = through_zero.chain(shifted).filter(|(a, _)| a.is_normal());
        lines.find_map(|(a, c)| {
            self.verify(&[y, x], Formula::Linear { a, b: 0.0, c }, usize::from(c != 0.0) * 2)
        })
    }

    fn named_forms(&self, probe: &Probe<'_>, x: usize, y: usize) -> Vec<Fit> {
        let forward = SYMMETRIC.into_iter().chain(DIRECTED).map(|formula| (formula, x, y));
        let mut found = Vec::new();
        for (formula, x, y) in forward.chain(DIRECTED.map(|formula| (formula, y, x))) {
            let results = probe.results(formula, x, y).filter(|&z| z != x && z != y);
            found.extend(results.filter_map(|z| self.verify(&[z, x, y], formula, 0)));
        }
        found
    }

    /// The later variables that are exactly `a·x + b·y + c`.
    fn planes(&self, x: usize, y: usize, is_free: &dyn Fn(usize, usize) -> bool) -> Vec<Fit> {
        let both = |&row: &usize| self.slice.column(x).has(row) && self.slice.column(y).has(row);
        let mut rows = self.probes.iter().copied().filter(both);
        let base = self.triangle(x, y, &mut rows);
        // A fourth row as a mix of the three: on a plane, `z` is the same mix.
        let mix = base.zip(rows.next()).map(|(base, row)| (base, row, base.weights(self, row)));
        let later = self.numbers[self.numbers.partition_point(|&z| z <= y)..].iter().copied();
        let refuted = |&z: &usize| {
            mix.is_some_and(|(base, row, weights)| {
                let terms = [0, 1, 2].map(|at| weights[at] * self.key(z, base.rows[at]));
                let size: f64 = terms.iter().map(|term| term.abs()).sum();
                // Where a value is missing this is false, and the full fit decides.
                (terms.iter().sum::<f64>() - self.key(z, row)).abs() > 1e-9 * (1.0 + size)
            })
        };
        let open = |&z: &usize| !refuted(&z) && is_free(x, y) && is_free(x, z) && is_free(y, z);
        later.filter(open).filter_map(|z| self.plane(z, x, y)).collect()
    }

    fn plane(&self, z: usize, x: usize, y: usize) -> Option<Fit> {
        let places = [z, x, y];
        let base = self.triangle(x, y, &mut self.slice.having(&places))?;
        let [(x1, y1), (x2, y2)] = base.sides;
        let [z1, z2] = [1, 2].map(|at| self.key(z, base.rows[at]) - self.key(z, base.rows[0]));
        let (a, b) = ((z1 * y2 - z2 * y1) / base.area, (x1 * z2 - x2 * z1) / base.area);
        let first = base.rows[0];
        let c = self.key(z, first) - a * self.key(x, first) - b * self.key(y, first);
        let tidy = |n: f64| if near(n, significant(n, 6), 0.0) { significant(n, 6) } else { n };
        let c = if c.abs() < 1e-7 { 0.0 } else { tidy(c) };
        if a.abs() < 1e-9 || b.abs() < 1e-9 {
            return None;
        }
        let fit = self.verify(&places, Formula::Linear { a: tidy(a), b: tidy(b), c }, 6);
        fit.filter(|fit| fit.slack == 0.0)
    }

    /// The first three rows that do not lie on a line in `x` and `y`.
    fn triangle(
        &self,
        x: usize,
        y: usize,
        rows: &mut dyn Iterator<Item = usize>,
    ) -> Option<Triangle> {
        let first = rows.next()?;
        let side = |r| (self.key(x, r) - self.key(x, first), self.key(y, r) - self.key(y, first));
        let mut sides = rows.map(|row| (row, side(row)));
        let (second, (x1, y1)) = sides.find(|(_, side)| *side != (0.0, 0.0))?;
        let (third, (x2, y2)) = sides.find(|(_, (x2, y2))| !near(x1 * y2, x2 * y1, 0.0))?;
        let (rows, area) = ([first, second, third], x1 * y2 - x2 * y1);
        Some(Triangle { places: (x, y), rows, sides: [(x1, y1), (x2, y2)], area })
    }
}

/// Enough different samples, in which each variable takes a real part.
pub(super) fn is_borne_out(slice: &Slice<'_>, places: &[usize], needed: usize) -> bool {
    let mut rows = slice.distinct(places, 256);
    rows.retain(|&row| places.iter().all(|&place| slice.column(place).key(row) != 0.0));
    let takes_part =
        |&place: &usize| rows.len() - slice.tally(place, &rows)[0].1 >= (needed / 2).min(3);
    rows.len() >= needed
        && places.iter().all(takes_part)
        && slice.groups(slice.having(places)) >= FEW
}

#[derive(Clone, Copy)]
struct Triangle {
    places: (usize, usize),
    rows: [usize; 3],
    sides: [(f64, f64); 2],
    area: f64,
}

impl Triangle {
    /// The row's barycentric coordinates.
    fn weights(&self, search: &Search<'_>, row: usize) -> [f64; 3] {
        let from_first = |place| search.key(place, row) - search.key(place, self.rows[0]);
        let (x, y) = (from_first(self.places.0), from_first(self.places.1));
        let [(x1, y1), (x2, y2)] = self.sides;
        let (second, third) = ((x * y2 - x2 * y) / self.area, (x1 * y - x * y1) / self.area);
        [1.0 - second - third, second, third]
    }
}
