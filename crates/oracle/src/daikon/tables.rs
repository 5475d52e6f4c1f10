//! Tables from the samples of program points, with what Daikon derives from them.

use rustc_hash::FxHashMap;

use super::declaration::Variable;
use super::lines::brief;
use super::literal::{EXACT, Pool, Scalar};
use super::point::Point;
use crate::Error;
use crate::engine::{Role, Table, Traits, Type, orig};

pub(super) struct Tables {
    points: Vec<Point>,
    pool: Pool,
    plans: std::vec::IntoIter<Plan>,
    /// For each point, how many reads of its samples are to come. The last takes them.
    uses: Vec<usize>,
    filler: Filler,
}

struct Plan {
    name: String,
    /// The point whose variables the table has.
    model: usize,
    /// The points whose samples it has.
    sources: Vec<usize>,
}

impl Tables {
    /// A table may take `room` bytes, and all of them four times that.
    pub(super) fn new(points: Vec<Point>, pool: Pool, room: usize) -> Result<Self, Error> {
        let plans = plans(&points);
        let mut uses = vec![0; points.len()];
        let mut total = 0;
        for plan in &plans {
            let width = |place: usize| points[place].declaration.variables.len();
            let samples: usize = plan.sources.iter().map(|&source| points[source].samples).sum();
            let bytes =
                8 * samples * (width(plan.model) + points[plan.model].entry.map_or(0, width));
            total += bytes;
            if bytes > room || total > 4 * room {
                return Err(Error::TablesTooLarge(brief(plan.name.as_bytes())));
            }
            for &source in &plan.sources {
                uses[source] += 1;
                points[source].entry.into_iter().for_each(|entry| uses[entry] += 1);
            }
        }
        Ok(Self { points, pool, plans: plans.into_iter(), uses, filler: Filler::default() })
    }

    fn table(&mut self, Plan { model, sources, .. }: &Plan) -> Table {
        let samples = sources.iter().map(|&source| self.points[source].samples).sum();
        let mut columns = self.own_columns(*model, sources);
        let entry = self.points[*model].entry.filter(|_| samples > 0);
        let filler = &mut self.filler;
        filler.begin(samples);
        for variable in &self.points[*model].declaration.variables {
            match (&variable.constant, variable.shape) {
                (Some(spelt), Some(shape)) if samples > 0 => {
                    let key = self.pool.key(shape, spelt).unwrap_or(f64::NAN);
                    filler.add(variable, Role::Context, vec![key; samples], &self.pool);
                }
                (Some(_), _) => {}
                (None, _) => {
                    let keys = columns.next().unwrap_or_default();
                    filler.add(variable, Role::Subject, keys, &self.pool);
                }
            }
        }
        if let Some(entry) = entry.map(|entry| &self.points[entry]) {
            for (variable, series) in sampled(entry).zip(&entry.series) {
                let mut keys = Vec::with_capacity(samples);
                for &source in sources {
                    let at = |row: &Option<u32>| row.map_or(f64::NAN, |r| series.keys[r as usize]);
                    keys.extend(self.points[source].entered.iter().map(at));
                }
                filler.add(variable, Role::Given, keys, &self.pool);
            }
        }
        for &source in sources {
            for used in std::iter::once(source).chain(self.points[source].entry) {
                self.uses[used] -= 1;
                if self.uses[used] == 0 {
                    self.points[used].series.clear();
                }
            }
        }
        std::mem::take(&mut filler.table)
    }

    /// The keys of each variable that the model's samples have.
    fn own_columns(&mut self, model: usize, sources: &[usize]) -> std::vec::IntoIter<Vec<f64>> {
        if sources == [model] {
            let is_last = self.uses[model] == 1;
            let series = self.points[model].series.iter_mut();
            let take =
                |keys: &mut Vec<f64>| if is_last { std::mem::take(keys) } else { keys.clone() };
            return series.map(|series| take(&mut series.keys)).collect::<Vec<_>>().into_iter();
        }
        let wanted: Vec<&Variable> = sampled(&self.points[model]).collect();
        let (mut columns, mut samples) = (vec![Vec::new(); wanted.len()], 0);
        let is_parent = self.points[model].entry.is_none();
        for source in sources.iter().map(|&source| &self.points[source]) {
            let has: FxHashMap<&str, _> = (sampled(source).zip(&source.series))
                .map(|(it, series)| {
                    let name = it.alias.as_ref().filter(|_| is_parent).unwrap_or(&it.name);
                    (name.as_str(), (it.shape, &series.keys))
                })
                .collect();
            for (variable, column) in wanted.iter().zip(&mut columns) {
                if let Some((_, keys)) =
                    has.get(&*variable.name).filter(|it| it.0 == variable.shape)
                {
                    column.resize(samples, f64::NAN);
                    column.extend_from_slice(keys);
                }
            }
            samples += source.samples;
        }
        columns.into_iter()
    }
}

impl Iterator for Tables {
    type Item = (String, Table);

    fn next(&mut self) -> Option<Self::Item> {
        let plan = self.plans.next()?;
        let table = self.table(&plan);
        Some((plan.name, table))
    }
}

fn sampled(point: &Point) -> impl Iterator<Item = &Variable> {
    point.declaration.variables.iter().filter(|variable| variable.constant.is_none())
}

/// Each point in order, with the table of all exits of a procedure before the first of them.
fn plans(points: &[Point]) -> Vec<Plan> {
    let name = |place: usize| points[place].declaration.name.as_str();
    let places: FxHashMap<&str, usize> = (0..points.len()).map(|it| (name(it), it)).collect();
    let parent = |place: &usize| {
        let parent = *places.get(points[*place].declaration.parent.as_deref()?)?;
        let is_whole = name(parent).ends_with(":::OBJECT") || name(parent).ends_with(":::CLASS");
        (is_whole && parent != *place).then_some(parent)
    };
    let mut sources: Vec<Vec<usize>> = (0..points.len()).map(|place| vec![place]).collect();
    let mut exits = FxHashMap::<usize, Vec<usize>>::default();
    for (place, point) in points.iter().enumerate().filter(|(_, point)| point.samples > 0) {
        // An object's point, and then its class's. Older tools write their samples themselves.
        let ancestors = std::iter::successors(parent(&place), parent).take(2);
        for ancestor in ancestors.take_while(|&ancestor| points[ancestor].samples == 0) {
            sources[ancestor].push(place);
        }
        if let Some(entry) = point.entry {
            exits.entry(entry).or_default().push(place);
        }
    }
    let mut plans = Vec::new();
    for (model, sources) in sources.into_iter().enumerate() {
        let all = points[model].entry.and_then(|entry| Some((entry, exits.remove(&entry)?)));
        if let Some((entry, sources)) = all.filter(|(_, exits)| exits.len() > 1) {
            let name = name(entry).replace(":::ENTER", ":::EXIT");
            plans.extend((!places.contains_key(&*name)).then_some(Plan { name, model, sources }));
        }
        plans.push(Plan { name: name(model).to_owned(), model, sources });
    }
    plans
}

#[derive(Default)]
struct Filler {
    table: Table,
    /// The table's keys for those of the pool.
    known: Vec<Option<f64>>,
    /// The places of those that are set.
    met: Vec<usize>,
}

impl Filler {
    fn begin(&mut self, samples: usize) {
        self.table = Table::of_program(samples);
        self.met.drain(..).for_each(|place| self.known[place] = None);
    }

    fn add(&mut self, variable: &Variable, role: Role, mut keys: Vec<f64>, pool: &Pool) {
        let Some(shape) = variable.shape else { return };
        let named = |name: &str| if role == Role::Given { orig(name) } else { name.to_owned() };
        // A trace may name a variable `orig(x)` itself.
        let role = if role == Role::Subject { Role::of(&variable.name).0 } else { role };
        let [class, size_class] = variable.comparability;
        let is_address = shape.scalar == Scalar::Address;
        let mut traits = Traits { class, is_address, is_inexact: false };
        let kind = match shape.scalar {
            _ if shape.is_array => Type::List,
            Scalar::Flag => Type::Flag,
            Scalar::Number | Scalar::Address => Type::Number,
            Scalar::Text => Type::Text,
        };
        let size =
            |key: &f64| if key.is_nan() { *key } else { pool.entries[*key as usize].size as f64 };
        let sizes = shape.is_array.then(|| keys.iter().map(size).collect());
        if matches!(kind, Type::Text | Type::List) {
            self.recode(&mut keys, pool);
        } else if pool.has_inexact && keys.iter().any(|key| key.abs() >= EXACT) {
            traits.is_inexact = true;
            keys.iter_mut().filter(|key| key.is_infinite()).for_each(|key| *key = f64::NAN);
        }
        self.table.add_keys(&named(&variable.name), role, kind, traits, keys);
        if let Some(sizes) = sizes {
            let traits = Traits { class: size_class, ..Traits::default() };
            let name = named(&format!("size({})", variable.name));
            self.table.add_keys(&name, role, Type::Number, traits, sizes);
        }
    }

    fn recode(&mut self, keys: &mut [f64], pool: &Pool) {
        self.known.resize(pool.entries.len(), None);
        for key in keys.iter_mut().filter(|key| !key.is_nan()) {
            let place = *key as u32 as usize;
            *key = *self.known[place].get_or_insert_with(|| {
                self.met.push(place);
                pool.entries[place].value.as_ref().map_or(f64::NAN, |it| self.table.key_of(it))
            });
        }
    }
}
