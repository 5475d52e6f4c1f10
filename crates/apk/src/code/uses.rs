//! Where followed code uses each method, field, class, resource and string.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Site;
use crate::bytes::Budget;
use crate::dex::Op;
use crate::program::{ClassId, FieldId, MethodId, Program};
use crate::resources::{ResourceId, Table};

/// In 16-bit units, with strings counted by their length. The app's own packages come first.
const MAX_CODE: usize = 24_000_000;

#[derive(Default)]
pub(crate) struct Uses {
    pub(crate) instructions: usize,
    pub(crate) is_cut_short: bool,
    calls: FxHashMap<MethodId, Vec<Site>>,
    /// By each library type among their parameters.
    takers: FxHashMap<ClassId, Vec<MethodId>>,
    callees_by_name: FxHashMap<Arc<str>, Vec<MethodId>>,
    puts: FxHashMap<FieldId, Vec<Site>>,
    news: FxHashMap<ClassId, Vec<Site>>,
    singletons: FxHashMap<ClassId, Vec<Site>>,
    class_constants: FxHashMap<ClassId, Vec<Site>>,
    resources: FxHashMap<ResourceId, Vec<Site>>,
    strings: FxHashMap<Box<str>, Vec<Site>>,
}

impl Uses {
    pub(super) fn of(program: &Program, table: &Table) -> Self {
        let mut classes = program.defined().to_vec();
        // `R` only lists resources.
        classes
            .retain(|&it| program[it].is_followed && !program[it].simple_name().starts_with("R$"));
        classes.sort_by_key(|&class| !program[class].is_own);
        let mut uses = Self::default();
        let budget = Budget::new(MAX_CODE);
        for &method in classes.iter().flat_map(|&class| &program[class].methods) {
            let Some(code) = program.code(method) else { continue };
            if !budget.spend(code.len()) {
                break;
            }
            for (at, instruction) in (0..).zip(code.instructions()) {
                uses.instructions += 1;
                uses.note(program, table, Site { method, at }, instruction.op, &budget);
            }
        }
        uses.is_cut_short = budget.is_spent();
        uses
    }

    fn note(
        &mut self,
        program: &Program,
        table: &Table,
        site: Site,
        op: Op,
        budget: &Budget,
    ) -> Option<()> {
        let resource = |value| ResourceId::of(value).filter(|&id| table.kind(id).is_some());
        let sites = match op {
            Op::Call { method, .. } => {
                let callee = program.method_in(site.method, method)?;
                self.calls.entry(callee).or_insert_with(|| {
                    let parameters = program.prototype(callee).parameters.iter();
                    for &kind in parameters.filter(|&&kind| !program[kind].is_followed) {
                        let takers = self.takers.entry(kind).or_default();
                        takers.extend((takers.last() != Some(&callee)).then_some(callee));
                    }
                    let name = program[callee].name.clone();
                    self.callees_by_name.entry(name).or_default().push(callee);
                    Vec::new()
                })
            }
            Op::Put { field, .. } => {
                self.puts.entry(program.field_in(site.method, field)?).or_default()
            }
            Op::New { class, .. } => {
                self.news.entry(program.class_in(site.method, class)?).or_default()
            }
            Op::Class { class, .. } => {
                self.class_constants.entry(program.class_in(site.method, class)?).or_default()
            }
            Op::Int { value, .. } => self.resources.entry(resource(value)?).or_default(),
            // The fields of a library module's `R` are not final, so code reads them.
            Op::Get { field, .. } => {
                let field = program.field_in(site.method, field)?;
                match program.int_constant(field) {
                    Some(value) => self.resources.entry(resource(value)?).or_default(),
                    // A lambda that captures nothing is made once, and read where it is written.
                    None if &*program[field].name == "INSTANCE" => {
                        self.singletons.entry(program[field].kind).or_default()
                    }
                    None => return None,
                }
            }
            Op::String { string, .. } => {
                let text = program.string_in(site.method, string)?;
                if !self.strings.contains_key(&*text) && budget.spend(text.len() / 8) {
                    self.strings.insert((*text).into(), Vec::new());
                }
                self.strings.get_mut(&*text)?
            }
            _ => return None,
        };
        sites.push(site);
        Some(())
    }

    /// The methods that are called and take a library's type.
    pub(crate) fn takers(&self, kind: ClassId) -> &[MethodId] {
        self.takers.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn calls(&self, method: MethodId) -> &[Site] {
        listed(&self.calls, &method)
    }

    pub(crate) fn calls_named(&self, name: &str) -> impl Iterator<Item = Site> {
        self.callees_named(name).iter().flat_map(|&callee| self.calls(callee)).copied()
    }

    pub(crate) fn callees_named(&self, name: &str) -> &[MethodId] {
        self.callees_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn puts(&self, field: FieldId) -> &[Site] {
        listed(&self.puts, &field)
    }

    pub(crate) fn news(&self, class: ClassId) -> &[Site] {
        listed(&self.news, &class)
    }

    pub(crate) fn singletons(&self, class: ClassId) -> &[Site] {
        listed(&self.singletons, &class)
    }

    pub(crate) fn class_constants(&self, class: ClassId) -> &[Site] {
        listed(&self.class_constants, &class)
    }

    pub(crate) fn resource(&self, id: ResourceId) -> &[Site] {
        listed(&self.resources, &id)
    }

    pub(crate) fn string(&self, text: &str) -> &[Site] {
        self.strings.get(text).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn strings(&self) -> impl Iterator<Item = (&str, &[Site])> {
        self.strings.iter().map(|(text, sites)| (&**text, sites.as_slice()))
    }
}

fn listed<'a, K: Eq + Hash>(map: &'a FxHashMap<K, Vec<Site>>, key: &K) -> &'a [Site] {
    map.get(key).map_or(&[], Vec::as_slice)
}
