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
    text_codes: FxHashMap<Arc<str>, u32>,
    list_codes: FxHashMap<Value, u32>,
    /// For each row. Rows of one group are adjacent.
    pub(super) groups: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) name: Arc<str>,
    pub(super) role: Role,
    pub(super) kind: Type,
    /// A number, 0 or 1 for a flag, or else a place in the pool. NaN or past the end is missing.
    keys: Vec<f64>,
    /// Past the end, numbers are exact.
    units: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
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
        let (role, name) = (Role::of(name).0, Arc::from(name));
        self.places.insert(Arc::clone(&name), self.columns.len());
        self.columns.push(Column { name, role, kind, keys: Vec::new(), units: Vec::new() });
        self.columns.len() - 1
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
            (Repr::Text(text), Type::Text) => self.key_of_text(text),
            (Repr::List(_), Type::List) => {
                f64::from(*self.list_codes.entry(value.clone()).or_insert_with(|| {
                    self.pool.push(value.clone());
                    self.pool.len() as u32 - 1
                }))
            }
            _ => return,
        };
        self.set_key(place, key);
    }

    /// What stands for this text in every column.
    pub(crate) fn key_of_text(&mut self, text: &str) -> f64 {
        let code = self.text_codes.get(text).copied().unwrap_or_else(|| {
            let (text, code) = (Arc::<str>::from(text), self.pool.len() as u32);
            self.text_codes.insert(Arc::clone(&text), code);
            self.pool.push(Value(Repr::Text(text)));
            code
        });
        code.into()
    }

    /// Sets an exact number, 0 or 1 for a flag, or the key of a text. NaN is missing.
    #[inline]
    pub(crate) fn set_key(&mut self, place: usize, key: f64) {
        let (keys, row) = (&mut self.columns[place].keys, self.groups.len() - 1);
        if keys.len() != row {
            keys.resize(row, f64::NAN);
        }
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
        self.has_role(Role::Given)
    }

    fn has_role(&self, role: Role) -> bool {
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

    pub(super) fn pooled(&self, key: f64) -> &Value {
        &self.pool[key as usize]
    }
}

impl Column {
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
