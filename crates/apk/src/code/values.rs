//! What origins mean: numbers, resources, texts, views and the keys of settings.

use super::{Analysis, Call, Operand, Origin, Run, Site};
use crate::dex::Op;
use crate::program::{ClassId, FieldId, MethodId};
use crate::resources::ResourceId;

/// How many calls and arrays may be wrapped around a value.
const MAX_WRAPPERS: usize = 3;

impl Analysis<'_> {
    pub(crate) fn ints(&self, operand: impl Into<Option<Operand>>) -> Vec<i32> {
        ints(&self.origins(operand))
    }

    /// The resources of one kind, such as `id` or `layout`, among constants.
    pub(crate) fn resources(&self, origins: &[Origin], kind: &str) -> Vec<ResourceId> {
        let ids = ints(origins).into_iter().filter_map(ResourceId::of);
        ids.filter(|&id| self.table.kind(id) == Some(kind)).collect()
    }

    /// The resources of one kind that a call is given.
    pub(crate) fn resources_in(&self, call: Call<'_>, kind: &str) -> Vec<ResourceId> {
        let numbers = call.parameters().filter(|it| &*self.program[it.0].name == "int");
        numbers.flat_map(|(_, operand)| self.resources(&self.origins(operand), kind)).collect()
    }

    /// The ids of the views or menu items. Whatever is found by an id counts, so `findViewById`,
    /// view binding, ButterKnife and an app's own helpers need no cases of their own.
    pub(crate) fn view_ids(&self, origins: &[Origin]) -> Vec<ResourceId> {
        let mut ids = Vec::new();
        for call in self.calls_among(origins) {
            match call.name {
                "getListView" | "getExpandableListView" => ids.push(ResourceId::LIST),
                // The id is that of the row or of the container.
                "inflate" | "getChildAt" | "add" => {}
                _ => ids.extend(self.resources_in(call, "id")),
            }
        }
        distinct(ids)
    }

    /// The ids that a value is compared with: `R.id.save`, `saveButton` or `saveButton.getId()`.
    pub(crate) fn compared_ids(&self, origins: &[Origin]) -> Vec<ResourceId> {
        let mut ids = self.resources(origins, "id");
        ids.extend(self.view_ids(origins));
        for call in self.calls_among(origins).filter(|call| call.name == "getId") {
            ids.extend(self.view_ids(&self.origins(call.receiver())));
        }
        distinct(ids)
    }

    /// The keys of preferences, whether the value is a key or a preference that was found by one.
    pub(crate) fn keys(&self, origins: &[Origin]) -> Vec<String> {
        let mut keys = self.texts(origins);
        for call in self.calls_among(origins) {
            // An app's helper or an obfuscator gives `findPreference` other names.
            let returns = &self.program[self.program.prototype(call.callee).returns].name;
            if call.name == "findPreference" || returns.ends_with("Preference") {
                keys.extend(self.texts(&self.origins(call.parameter(0))));
            } else if call.name == "getKey" {
                let found = self.origins(call.receiver());
                let finders = self.calls_among(&found).filter(|it| it.name == "findPreference");
                keys.extend(finders.flat_map(|it| self.texts(&self.origins(it.parameter(0)))));
            }
        }
        distinct(keys)
    }

    /// The texts that the value may be. An array, a list or an adapter gives its items in order.
    pub(crate) fn texts(&self, origins: &[Origin]) -> Vec<String> {
        self.texts_inside(origins, MAX_WRAPPERS)
    }

    pub(crate) fn text(&self, operand: impl Into<Option<Operand>>) -> Option<String> {
        self.texts(&self.origins(operand)).into_iter().find(|text| !text.is_empty())
    }

    /// The classes that the value may be an instance of.
    pub(crate) fn instances(&self, origins: &[Origin]) -> Vec<ClassId> {
        let class = |origin: &Origin| match origin {
            Origin::New(class, _) | Origin::This(class) => Some(*class),
            _ => None,
        };
        distinct(origins.iter().filter_map(class).collect())
    }

    /// The number that a `new` gives its constructor for a field. R8 merges many lambdas into one
    /// class, and data binding many listeners, and both tell them apart in this way.
    pub(crate) fn constructed_with(&self, new: Run, field: FieldId) -> Option<i32> {
        let constructor = self.constructor(new)?;
        let put = self.uses.puts(field).iter().find(|put| put.method == constructor.callee)?;
        let Op::Put { from, .. } = self.op(*put) else { return None };
        match self.ints(constructor.run.entering(*put).operand(from))[..] {
            [only]
                if self
                    .uses
                    .puts(field)
                    .iter()
                    .all(|it| &*self.program[it.method].name == "<init>") =>
            {
                Some(only)
            }
            _ => None,
        }
    }

    /// The resources of one kind that the method's code names.
    pub(crate) fn resources_named(&self, method: MethodId, kind: &str) -> Vec<ResourceId> {
        let constants: Vec<_> = self.sites_of(method).filter_map(|it| self.constant(it)).collect();
        self.resources(&constants, kind)
    }

    /// The text that the instruction loads, as a string or as a resource.
    pub(crate) fn constant_text(&self, site: Site) -> Option<String> {
        self.texts(&[self.constant(site)?]).pop()
    }

    pub(super) fn constant(&self, site: Site) -> Option<Origin> {
        let program = self.program;
        match self.op(site) {
            Op::Int { value, .. } => Some(Origin::Int(value)),
            Op::String { string, .. } => {
                Some(Origin::Text(program.string_in(site.method, string)?.into()))
            }
            Op::Get { field, .. } => {
                program.int_constant(program.field_in(site.method, field)?).map(Origin::Int)
            }
            _ => None,
        }
    }

    pub(crate) fn calls_among(&self, origins: &[Origin]) -> impl Iterator<Item = Call<'_>> {
        origins.iter().filter_map(|origin| match origin {
            Origin::Call(run) => self.call(*run),
            _ => None,
        })
    }

    /// The operands that fill an array, in order.
    pub(super) fn elements(&self, array: Run) -> Vec<Operand> {
        if let Op::FilledArray { elements } = self.op(array.site) {
            return elements.iter().map(|register| array.operand(register)).collect();
        }
        let later = self.sites_of(array.site.method).skip(array.site.at as usize);
        let element = |run: Run| match self.op(run.site) {
            Op::ArrayPut { from, array: filled, .. } => {
                let is_same = self.local_source(run.operand(filled)) == Some(array.site.at);
                is_same.then_some(run.operand(from))
            }
            _ => None,
        };
        later.filter_map(|site| element(array.at(site.at))).take(64).collect()
    }

    fn texts_inside(&self, origins: &[Origin], depth: usize) -> Vec<String> {
        let inside = |operand: Operand| match depth.checked_sub(1) {
            Some(depth) => self.texts_inside(&self.origins(operand), depth),
            None => Vec::new(),
        };
        let mut texts = Vec::new();
        for origin in origins.iter().take_while(|_| self.fuel.spend(64)) {
            match origin {
                Origin::Text(text) => texts.push(text.to_string()),
                Origin::Int(value) => {
                    texts.extend(
                        ResourceId::of(*value).into_iter().flat_map(|it| self.table.texts(it)),
                    );
                }
                Origin::Array(run) => {
                    let first = |element| inside(element).into_iter().next().unwrap_or_default();
                    texts.extend(self.elements(*run).into_iter().map(first));
                }
                Origin::Call(run) => {
                    texts.extend(
                        self.call(*run)
                            .and_then(|it| self.wrapped(it))
                            .into_iter()
                            .flat_map(inside),
                    );
                }
                Origin::New(class, run) if self.program[*class].name.ends_with("ArrayAdapter") => {
                    let items = self.constructor(*run).and_then(|call| call.operands().last());
                    texts.extend(items.into_iter().flat_map(inside));
                }
                _ => {}
            }
            texts.truncate(256);
        }
        texts
    }

    /// The operand whose text a library call gives back.
    fn wrapped(&self, call: Call<'_>) -> Option<Operand> {
        let is_resource = |it: &(ClassId, Operand)| &*self.program[it.0].name == "int";
        match call.name {
            _ if self.program.is_followed(call.callee) => None,
            "getString" | "getText" | "getStringArray" | "getTextArray" | "stringResource" => {
                call.parameters().next().filter(is_resource).map(|(_, operand)| operand)
            }
            "createFromResource" => call.parameter(1),
            "toString" | "valueOf" | "asList" | "listOf" | "fromHtml" | "toUpperCase" => {
                call.operands().next()
            }
            _ => None,
        }
    }
}

pub(crate) fn ints(origins: &[Origin]) -> Vec<i32> {
    let int = |origin: &Origin| if let Origin::Int(value) = origin { Some(*value) } else { None };
    distinct(origins.iter().filter_map(int).collect())
}

/// The items in their order, each once.
pub(crate) fn distinct<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.retain(|item| seen.insert(item.clone()));
    items
}
