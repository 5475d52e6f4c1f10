//! What held of one variable.

use crate::engine::relation::is_sorted;
use crate::engine::slice::Slice;
use crate::engine::{Relation, Type, Value, single};

/// Up to this many different values are listed.
const LISTED: usize = 3;
/// Daikon takes a bound outside of these for an accident of the inputs.
const TELLING_BOUNDS: std::ops::RangeInclusive<f64> = -1.0..=2.0;
/// A reference is null by chance in one sample of three, so this many leave one chance in 100.
const NEVER_NULL_SAMPLES: usize = 12;

pub(super) struct Summary {
    pub(super) place: usize,
    /// The first different keys, ascending. There is one more than is listed, if there are more.
    pub(super) few: Vec<f64>,
    pub(super) extent: (f64, f64),
    is_address: bool,
}

impl Summary {
    /// `None` for a variable of which nothing can be said.
    pub(super) fn of(slice: &Slice<'_>, place: usize) -> Option<Self> {
        let column = slice.column(place);
        if column.present() == 0 || column.traits.is_inexact {
            return None;
        }
        let (low, high) = slice.extent(place);
        let mut few = vec![low];
        few.extend((high != low).then_some(high));
        if low < high && column.kind != Type::Flag {
            let mut inner = column.keys().iter().filter(|&&key| (low < key) & (key < high));
            let third = inner.next().copied();
            few.extend(third.into_iter().chain(inner.find(|&&key| Some(key) != third).copied()));
            few.sort_by(f64::total_cmp);
        }
        Some(Self { place, few, extent: (low, high), is_address: column.traits.is_address })
    }

    pub(super) fn has_many_values(&self) -> bool {
        self.few.len() > LISTED
    }

    /// Whether a law gives its only value.
    pub(super) fn is_plain_constant(&self) -> bool {
        self.few.len() == 1 && (!self.is_address || self.few[0] == 0.0)
    }

    pub(super) fn laws(&self, slice: &Slice<'_>) -> Vec<Relation> {
        let column = slice.column(self.place);
        let (of, decode) = (column.name(), |&key: &f64| slice.table.decode(self.place, key));
        let few: Vec<Value> = self.few.iter().map(decode).collect();
        match column.kind {
            Type::List => self.list_laws(slice, few),
            _ if self.is_address => {
                let is_never_null = || !column.keys().contains(&0.0);
                reference(of, &few, column.present() >= NEVER_NULL_SAMPLES && is_never_null())
                    .into_iter()
                    .collect()
            }
            Type::Flag if few.len() > 1 => Vec::new(),
            _ if !self.has_many_values() => vec![listed(of, few)],
            Type::Number => {
                let mut laws = single::of_variable(slice, self.place, false);
                let (min, max) = self.telling_bounds(column.keys());
                match laws.first_mut() {
                    Some(Relation::Range { min: low, max: high, .. }) => {
                        (*low, *high) = (min.or(*low), max.or(*high));
                    }
                    _ => laws.extend(min.or(max).map(|_| Relation::Range { of, min, max })),
                }
                laws
            }
            _ => single::of_variable(slice, self.place, false),
        }
    }

    /// The bounds that the laws of a number give it.
    pub(super) fn stated_extent(&self, slice: &Slice<'_>) -> (f64, f64) {
        if !self.has_many_values() {
            return self.extent;
        }
        let (min, max) = self.telling_bounds(slice.column(self.place).keys());
        (min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY))
    }

    fn telling_bounds(&self, keys: &[f64]) -> (Option<f64>, Option<f64>) {
        let is_telling = |bound: &f64| {
            TELLING_BOUNDS.contains(bound)
                && keys.iter().filter(|&key| key == bound).nth(2).is_some()
        };
        (Some(self.extent.0).filter(is_telling), Some(self.extent.1).filter(is_telling))
    }

    fn list_laws(&self, slice: &Slice<'_>, few: Vec<Value>) -> Vec<Relation> {
        let column = slice.column(self.place);
        let all = slice.pooled(self.place);
        let lists = || all.iter().filter_map(|list| list.as_list());
        let elements = || lists().flatten();
        let mut different: Vec<Value> = Vec::new();
        for element in elements() {
            if different.len() <= LISTED && !different.contains(element) {
                different.push(element.clone());
            }
        }
        let of = column.name();
        let each = |law| Relation::Each { law: Box::new(law) };
        if self.is_address && !different.is_empty() {
            let is_never_null = column.present() >= NEVER_NULL_SAMPLES
                && elements().all(|element| element.as_number() != Some(0.0));
            let whole =
                (few.len() == 1).then(|| Relation::Same { of: of.clone(), value: few[0].clone() });
            return whole
                .into_iter()
                .chain(reference(of, &different, is_never_null).map(each))
                .collect();
        }
        // A null among texts is kept as a number, which no law should show.
        if elements().any(|it| it.as_text().is_some())
            && elements().any(|it| it.as_text().is_none())
        {
            return Vec::new();
        }
        if !self.has_many_values() {
            return vec![listed(of, few)];
        }
        let mut laws = Vec::new();
        let numbers = || elements().filter_map(Value::as_number);
        let telling = |bound: Option<f64>| bound.filter(|bound| TELLING_BOUNDS.contains(bound));
        let (min, max) = (telling(numbers().reduce(f64::min)), telling(numbers().reduce(f64::max)));
        if different.len() <= LISTED {
            laws.push(each(listed(of.clone(), different)));
        } else if min.or(max).is_some() {
            laws.push(each(Relation::Range { of: of.clone(), min, max }));
        }
        let has_step = lists().any(|list| list.windows(2).any(|two| two[0] != two[1]));
        if has_step && numbers().next().is_some() {
            let order =
                [false, true].into_iter().find(|&down| lists().all(|it| is_sorted(it, down)));
            laws.extend(order.map(|descending| Relation::Sorted { of, descending }));
        }
        laws
    }
}

fn listed(of: String, mut values: Vec<Value>) -> Relation {
    values.sort_by(|a, b| {
        let numbers = a.as_number().partial_cmp(&b.as_number());
        a.as_text().cmp(&b.as_text()).then(numbers.unwrap_or(std::cmp::Ordering::Equal))
    });
    match <[Value; 1]>::try_from(values) {
        Ok([value]) => Relation::Constant { of, value },
        Err(values) => Relation::OneOf { of, values },
    }
}

fn reference(of: String, values: &[Value], is_never_null: bool) -> Option<Relation> {
    match values {
        [value] => Some(Relation::Same { of, value: value.clone() }),
        _ => is_never_null.then_some(Relation::NotNull { of }),
    }
}
