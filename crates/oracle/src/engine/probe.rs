//! Finds the variables that may be a formula's result, from a few rows.

use super::Formula;
use super::slice::Slice;
use super::value::{Number, near};

/// The rows that a candidate meets after the first.
const FURTHER: usize = 4;

/// The variables by their value in one row, so that a predicted result finds its own candidates.
pub(super) struct Probe<'a> {
    slice: &'a Slice<'a>,
    row: usize,
    further: [usize; FURTHER],
    /// Ascending. They are those of the first candidates; the rest are missing in the row.
    keys: Vec<f64>,
    candidates: Vec<Candidate>,
    /// The most by which a result may differ from its formula.
    reach: f64,
}

struct Candidate {
    place: usize,
    further: [Number; FURTHER],
    slack: f64,
}

impl<'a> Probe<'a> {
    /// `slack` gives the most that a variable may be allowed as a result.
    pub(super) fn new(
        slice: &'a Slice<'a>,
        numbers: &[usize],
        rows: &[usize],
        slack: impl Fn(usize) -> f64,
    ) -> Self {
        let number = |place: usize, row| slice.column(place).number(row);
        let filled =
            |&row: &usize| numbers.iter().filter(|&&z| number(z, row).value.abs() > 0.0).count();
        let row = rows.iter().copied().max_by_key(filled).unwrap_or(0);
        let further =
            std::array::from_fn(|at| rows.get(at * rows.len() / FURTHER).map_or(0, |&it| it));
        let (mut present, missing): (Vec<usize>, Vec<usize>) =
            numbers.iter().partition(|&&z| slice.column(z).has(row));
        present.sort_by(|&a, &b| number(a, row).value.total_cmp(&number(b, row).value));
        let keys = present.iter().map(|&z| number(z, row).value).collect();
        let reach = 1.001 + present.iter().map(|&z| number(z, row).unit).fold(0.0, f64::max);
        let candidate = |place| Candidate {
            place,
            further: further.map(|row| number(place, row)),
            slack: slack(place),
        };
        let candidates = present.into_iter().chain(missing).map(candidate).collect();
        Self { slice, row, further, keys, candidates, reach }
    }

    /// The variables that no probed row rules out as the result.
    pub(super) fn results(
        &self,
        formula: Formula,
        x: usize,
        y: usize,
    ) -> impl Iterator<Item = usize> {
        let operands = move |row| [x, y].map(|place| self.slice.column(place).number(row));
        let range =
            formula.apply(operands(self.row)).map_or(0..self.keys.len(), |(value, blur)| {
                let reach = self.reach + blur + 1e-12 * value.abs();
                let start = self.keys.partition_point(|&key| key < value - reach);
                start
                    ..start
                        + self.keys[start..].iter().take_while(|&&key| key < value + reach).count()
            });
        let mut predicted = None;
        let may_fit = move |candidate: &&Candidate| {
            let predict = |row| {
                let [x, y] = operands(row);
                let lost = 1e-13 * (x.value.abs() + y.value.abs());
                formula.apply([x, y]).map(|(value, blur)| (value, blur + lost))
            };
            let predicted = predicted.get_or_insert_with(|| self.further.map(predict));
            predicted.iter().zip(candidate.further).all(|(predicted, Number { value, unit })| {
                predicted.is_none_or(|(expected, blur)| {
                    value.is_nan() || near(value, expected, blur + unit + candidate.slack)
                })
            })
        };
        let near_or_missing =
            self.candidates[range].iter().chain(&self.candidates[self.keys.len()..]);
        near_or_missing.filter(may_fit).map(|candidate| candidate.place)
    }
}
