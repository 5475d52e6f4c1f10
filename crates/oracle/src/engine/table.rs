//! Samples of named variables, stored by column.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::value::{Number, Repr, Value};

/// Samples of named variables. A sample may lack any of them.
///
/// A variable's type is that of its first value. A later value of another type counts as missing,
/// and so does a number that is not finite.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    places: FxHashMap<Arc<str>, usize>,
    /// The texts and lists, each once.
    pool: Vec<Value>,
    codes: FxHashMap<Value, u32>,
    /// For each row. Rows of one group are adjacent.
    pub(super) groups: Vec<u32>,
    /// Whether it is of a program point, whose exit has laws of its state as well as of change.
    is_of_program: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) name: Arc<str>,
    pub(super) role: Role,
    pub(super) kind: Type,
    pub(super) traits: Traits,
    /// How many rows have a value.
    present: usize,
    /// A number, 0 or 1 for a flag, or else a place in the pool. NaN or past the end is missing.
    keys: Vec<f64>,
    /// Past the end, numbers are exact.
    units: Vec<f64>,
}

/// What a program's trace knows of a variable, beside its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Traits {
    /// Variables of different classes are not compared.
    pub(crate) class: Option<i32>,
    /// Its numbers only tell objects apart, and 0 is null.
    pub(crate) is_address: bool,
    /// Some value was too large for a key, or not finite.
    pub(crate) is_inexact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Flag,
    Number,
    Text,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Subject,
    Given,
    Context,
}

impl Role {
    /// A variable's role, and its name without the mark of that role.
    pub(crate) fn of(name: &str) -> (Self, &str) {
        let inner = |mark| name.strip_prefix(mark)?.strip_suffix(')');
        let given = inner("orig(").map(|inner| (Self::Given, inner));
        let marked = given.or_else(|| inner("context(").map(|inner| (Self::Context, inner)));
        marked.unwrap_or((Self::Subject, name))
    }
}

pub(crate) fn orig(name: &str) -> String {
    format!("orig({name})")
}

pub(crate) fn context(name: &str) -> String {
    format!("context({name})")
}

impl Table {
    /// A table with no samples.
    pub fn new() -> Self {
        Self::default()
    }

    /// A table of independent samples, whose variables come [whole](Self::add_keys).
    pub(crate) fn of_program(samples: usize) -> Self {
        Self { groups: (0..samples as u32).collect(), is_of_program: true, ..Self::default() }
    }

    /// Adds a sample that is independent of the others.
    pub fn push<N: AsRef<str>>(&mut self, sample: impl IntoIterator<Item = (N, Value)>) {
        self.begin_row(self.groups.len() as u32);
        for (name, value) in sample {
            self.set(name.as_ref(), &value);
        }
    }

    /// How many samples it has.
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// Whether it has no samples.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The names of its variables, in the order in which they first came.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| &*column.name)
    }

    /// A variable's value in one sample.
    pub fn get(&self, variable: &str, sample: usize) -> Option<Value> {
        self.value(self.place(variable)?, sample)
    }

    /// Starts a sample. Samples of one `group` are not independent evidence.
    pub(crate) fn begin_row(&mut self, group: u32) {
        self.groups.push(group);
    }

    pub(crate) fn set(&mut self, name: &str, value: &Value) {
        let place = self.place(name).unwrap_or_else(|| self.add_column(name, value));
        self.set_at(place, value);
    }

    /// Adds a variable of the same type as `like`, and gives its place.
    pub(crate) fn add_column(&mut self, name: &str, like: &Value) -> usize {
        let kind = match like.0 {
            Repr::Flag(_) => Type::Flag,
            Repr::Number(_) => Type::Number,
            Repr::Text(_) => Type::Text,
            Repr::List(_) => Type::List,
        };
        self.add_keys(name, Role::of(name).0, kind, Traits::default(), Vec::new());
        self.columns.len() - 1
    }

    /// Adds a variable with all its values. NaN is missing.
    pub(crate) fn add_keys(
        &mut self,
        name: &str,
        role: Role,
        kind: Type,
        traits: Traits,
        keys: Vec<f64>,
    ) {
        let present = keys.iter().filter(|key| !key.is_nan()).count();
        let name = Arc::from(name);
        self.places.insert(Arc::clone(&name), self.columns.len());
        self.columns.push(Column { name, role, kind, traits, present, keys, units: Vec::new() });
    }

    pub(crate) fn set_at(&mut self, place: usize, value: &Value) {
        let key = match (&value.0, self.columns[place].kind) {
            (Repr::Flag(flag), Type::Flag) => f64::from(u8::from(*flag)),
            (Repr::Number(Number { value, unit }), Type::Number) if value.is_finite() => {
                if *unit > 0.0 {
                    let units = &mut self.columns[place].units;
                    units.resize(self.groups.len() - 1, 0.0);
                    units.push(*unit);
                }
                *value
            }
            (Repr::Text(_), Type::Text) | (Repr::List(_), Type::List) => self.key_of(value),
            _ => return,
        };
        self.set_key(place, key);
    }

    /// What stands for this text or list in every column.
    pub(crate) fn key_of(&mut self, value: &Value) -> f64 {
        let code = self.codes.get(value).copied().unwrap_or_else(|| {
            self.codes.insert(value.clone(), self.pool.len() as u32);
            self.pool.push(value.clone());
            self.pool.len() as u32 - 1
        });
        code.into()
    }

    fn set_key(&mut self, place: usize, key: f64) {
        let (Column { keys, present, .. }, row) = (&mut self.columns[place], self.groups.len() - 1);
        *present += usize::from(keys.len() <= row);
        keys.resize(row, f64::NAN);
        if keys.capacity() == row {
            // Doubling would leave up to half of a large table's memory unused.
            keys.reserve_exact(if row < 1 << 14 { row.max(4) } else { row / 4 });
        }
        keys.push(key);
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The names of the variables, other than conditions, that have more than one value.
    pub(crate) fn varying(&self) -> Vec<String> {
        let whole = super::Slice::whole(self);
        let subjects = whole.with_role(Role::Subject).into_iter();
        subjects.filter(|&place| whole.varies(place)).map(|p| self.columns[p].name()).collect()
    }

    pub(crate) fn is_of_change(&self) -> bool {
        !self.is_of_program && self.has_role(Role::Given)
    }

    pub(super) fn has_role(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    pub(super) fn value(&self, place: usize, row: usize) -> Option<Value> {
        let column = &self.columns[place];
        let key = Some(column.key(row)).filter(|key| !key.is_nan())?;
        Some(match column.kind {
            Type::Number => Value(Repr::Number(column.number(row))),
            _ => self.decode(place, key),
        })
    }

    pub(super) fn decode(&self, place: usize, key: f64) -> Value {
        match self.columns[place].kind {
            Type::Flag => Value::from(key != 0.0),
            Type::Number => Value::from(key),
            Type::Text | Type::List => self.pooled(key).clone(),
        }
    }

    pub(super) fn pool_size(&self) -> usize {
        self.pool.len()
    }

    pub(super) fn pooled(&self, key: f64) -> &Value {
        &self.pool[key as usize]
    }
}

impl Column {
    /// The first rows' keys. The rest are missing.
    pub(super) fn keys(&self) -> &[f64] {
        &self.keys
    }

    /// Whether no number was rounded.
    pub(super) fn is_exact(&self) -> bool {
        self.units.is_empty()
    }

    pub(super) fn present(&self) -> usize {
        self.present
    }

    pub(super) fn has_keys_of(&self, other: &Self) -> bool {
        let same = |all, (a, b): (&f64, &f64)| all & ((a == b) | (a.is_nan() & b.is_nan()));
        self.present == other.present && self.keys.iter().zip(&other.keys).fold(true, same)
    }

    /// Whether it is a number whose size means something, unlike a hash code's.
    pub(super) fn is_quantity(&self) -> bool {
        self.kind == Type::Number && !self.traits.is_address
    }

    pub(super) fn is_comparable_to(&self, other: &Self) -> bool {
        let classes = self.traits.class.zip(other.traits.class);
        (self.kind, self.traits.is_address) == (other.kind, other.traits.is_address)
            && classes.is_none_or(|(own, others)| own == others)
    }

    pub(super) fn key(&self, row: usize) -> f64 {
        self.keys.get(row).copied().unwrap_or(f64::NAN)
    }

    pub(super) fn has(&self, row: usize) -> bool {
        !self.key(row).is_nan()
    }

    pub(super) fn number(&self, row: usize) -> Number {
        Number { value: self.key(row), unit: self.units.get(row).copied().unwrap_or(0.0) }
    }

    /// Whether the two agree in a row that has both.
    pub(super) fn agrees(&self, other: &Self, row: usize) -> bool {
        self.number(row).agrees(other.number(row))
    }

    pub(super) fn name(&self) -> String {
        self.name.to_string()
    }
}
