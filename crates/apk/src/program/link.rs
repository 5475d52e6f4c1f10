//! Joins dex files into a [`Program`].

use std::sync::Arc;

use reenact_crash::{Mapping, is_library_class};
use rustc_hash::FxHashMap;

use super::{
    Class, ClassId, Definition, Field, FieldId, File, Method, MethodId, Program, Prototype,
    PrototypeId, Role, Signature, role, top_level_name,
};
use crate::bytes::Budget;
use crate::dex::{ClassDefinition, Dex};
use crate::error::Damage;
use crate::manifest::Manifest;

/// The memory that the names, classes, methods and fields of all files may take.
const MAX_BYTES: usize = 320 << 20;
/// About what a class, a method or a field takes, with its place in a hash table.
const ITEM_BYTES: usize = 96;
/// No shrinker makes up a longer name.
const LONGEST_MADE_UP: usize = 3;

struct Linker<'a> {
    program: Program,
    mapping: Option<&'a Mapping>,
    names: FxHashMap<Arc<str>, u32>,
    prototype_ids: FxHashMap<Prototype, PrototypeId>,
    field_ids: FxHashMap<(ClassId, Arc<str>, ClassId), FieldId>,
    memory: Budget,
}

impl Program {
    pub(crate) fn new(
        dexes: Vec<(String, Dex)>,
        manifest: &Manifest,
        mapping: Option<&Mapping>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut linker = Linker {
            program: Self::default(),
            mapping,
            names: FxHashMap::default(),
            prototype_ids: FxHashMap::default(),
            field_ids: FxHashMap::default(),
            memory: Budget::new(MAX_BYTES),
        };
        for (name, dex) in dexes {
            match linker.add(dex) {
                Ok(0) => {}
                Ok(count) => warnings.push(format!("{name} has {count} damaged classes")),
                Err(damage) => warnings.push(format!("{name} is left out: {damage}")),
            }
        }
        linker.resolve_inherited();
        if let Some(mapping) = mapping {
            linker.restore_methods(mapping);
        }
        let mut program = linker.program;
        program.classify(manifest);
        warnings.extend(program.doubt(manifest, mapping.is_some()));
        program
    }

    fn classify(&mut self, manifest: &Manifest) {
        let launcher = manifest.launcher.as_deref().and_then(|it| Some(it.rsplit_once('.')?.0));
        let packages: Vec<_> = launcher.into_iter().chain([&*manifest.package]).collect();
        let is_under = |class: &str, package: &str| {
            class.strip_prefix(package).is_some_and(|rest| rest.starts_with('.'))
        };
        for class in self.classes.iter_mut().filter(|class| class.is_defined) {
            let name = &*class.name;
            class.is_followed =
                !is_library_class(name) || packages.iter().any(|it| is_under(name, it));
            class.is_own =
                class.is_followed && packages.iter().any(|it| is_under(name, vendor(it)));
        }
        // R8 moves the app's static helpers into a library's classes.
        for at in 0..self.defined.len() {
            let class = self.defined[at];
            let takes_own = |&method: &MethodId| {
                self.is_static(method)
                    && self.prototype(method).parameters.iter().any(|&it| self[it].is_own)
            };
            if !self[class].is_followed && self[class].methods.iter().any(takes_own) {
                self.classes[class.0 as usize].is_followed = true;
            }
        }
        for at in 0..self.defined.len() {
            let class = self.defined[at];
            if self[class].is_followed {
                self.classes[class.0 as usize].role = role::of(self, class);
                self.classes[class.0 as usize].top_level =
                    self.class_named(&top_level_name(&self[class].name));
            }
        }
        for activity in &manifest.activities {
            if let Some(class) = self.class_named(activity) {
                self.classes[class.0 as usize].role = Role::Activity;
            }
        }
    }

    /// Why the code as a whole will give few hints.
    fn doubt(&self, manifest: &Manifest, has_mapping: bool) -> Option<String> {
        if let Some(launcher) =
            manifest.launcher.as_ref().filter(|it| self.class_named(it).is_none())
        {
            return Some(format!(
                "the code of {launcher} is not in the APK; it may be packed, or a split is missing"
            ));
        }
        let followed =
            || self.defined.iter().map(|&class| &self[class]).filter(|it| it.is_followed);
        let is_renamed = |class: &&Class| {
            let name = class.simple_name().split('$').next().unwrap_or_default();
            matches!(name.len(), 1..=3)
                && name != "R"
                && !name[..].ends_with(char::is_uppercase)
                && (name.len() < 3 || name.starts_with(char::is_lowercase))
        };
        let (renamed, all) = (followed().filter(is_renamed).count(), followed().count());
        (renamed * 4 > all).then(|| {
            let remedy = match has_mapping {
                true => "the mapping may be of another build",
                false => "the build's mapping would give more hints",
            };
            format!("{renamed} of {all} classes have obfuscated names; {remedy}")
        })
    }
}

impl Linker<'_> {
    /// Gives the number of damaged classes.
    fn add(&mut self, dex: Dex) -> Result<usize, Damage> {
        // Names overlap in no honest file, so reading them all takes a few times its length.
        let work = Budget::new(4096 + 8 * dex.len());
        let file = self.read_tables(dex, &work).ok_or(if self.memory.is_spent() {
            "the app has more classes and methods than fit in memory"
        } else {
            "its tables of names are damaged"
        })?;
        let mut damaged = 0;
        for definition in file.dex.classes(&work) {
            if definition.and_then(|it| self.define(&file, &it)).is_none() {
                damaged += 1;
            }
        }
        self.program.files.push(file);
        Ok(damaged)
    }

    fn read_tables(&mut self, dex: Dex, work: &Budget) -> Option<File> {
        let mut classes = Vec::new();
        for descriptor in dex.types() {
            let descriptor = descriptor.filter(|it| work.spend(it.len()))?;
            classes.push(self.class(&descriptor)?);
        }
        let class = |row: u32| classes.get(row as usize).copied();
        let mut prototypes = Vec::new();
        for prototype in dex.prototypes() {
            let (returns, rows) = prototype.filter(|it| work.spend(it.1.len()))?;
            let mut parameters = Vec::new();
            for row in rows {
                let kind = class(row.into())?;
                let is_wide = matches!(&*self.program[kind].name, "long" | "double");
                parameters.extend(std::iter::repeat_n(kind, 1 + usize::from(is_wide)));
            }
            let prototype = Prototype { parameters: parameters.into(), returns: class(returns)? };
            prototypes.push(self.prototype(prototype)?);
        }
        let name = |row| dex.string(row).filter(|name| work.spend(name.len()));
        let mut methods = Vec::new();
        for member in dex.methods() {
            let prototype = *prototypes.get(usize::from(member.shape))?;
            methods.push(self.method(
                class(member.class.into())?,
                &name(member.name)?,
                prototype,
            )?);
        }
        let mut fields = Vec::new();
        for member in dex.fields() {
            let kind = class(member.shape.into())?;
            fields.push(self.field(class(member.class.into())?, &name(member.name)?, kind)?);
        }
        Some(File { dex, classes, methods, fields })
    }

    fn define(&mut self, file: &File, definition: &ClassDefinition) -> Option<()> {
        let program = &mut self.program;
        let number = program.files.len() as u32;
        let class = |row: u32| file.classes.get(row as usize).copied();
        let id = class(definition.class)?;
        if program[id].is_defined {
            return Some(());
        }
        self.memory.spend(8 * definition.interfaces.len()).then_some(())?;
        for &(row, constant) in &definition.fields {
            let field = &mut program.fields[file.fields.get(row as usize)?.0 as usize];
            field.is_declared = true;
            field.constant = constant.map(|constant| (number, constant));
        }
        let mut methods = Vec::new();
        for it in &definition.methods {
            let method = *file.methods.get(it.method as usize)?;
            if program[method].class != id || program[method].definition.is_some() {
                return None;
            }
            program.methods[method.0 as usize].definition = Some(Definition {
                file: number,
                row: it.method,
                code: it.code,
                is_static: it.is_static,
            });
            methods.push(method);
        }
        let parent = class(definition.parent);
        let interfaces: Vec<_> =
            definition.interfaces.iter().filter_map(|&row| class(row.into())).collect();
        for supertype in parent.iter().chain(&interfaces) {
            program.classes[supertype.0 as usize].children.push(id);
        }
        let class = &mut program.classes[id.0 as usize];
        *class = Class { parent, interfaces, methods, is_defined: true, ..std::mem::take(class) };
        program.defined.push(id);
        Some(())
    }

    /// Code names a member by the class that it is used on, which may only inherit it.
    fn resolve_inherited(&mut self) {
        let mut files = std::mem::take(&mut self.program.files);
        let program = &self.program;
        for file in &mut files {
            for id in file.methods.iter_mut().filter(|id| program[**id].definition.is_none()) {
                *id = program.dispatch(program[*id].class, program[*id].signature).unwrap_or(*id);
            }
            for id in file.fields.iter_mut().filter(|id| !program[**id].is_declared) {
                let Field { class, name, kind, .. } = &program[*id];
                let of = |class| self.field_ids.get(&(class, name.clone(), *kind)).copied();
                let mut inherited = program.lineage(*class).filter_map(of);
                *id = inherited.find(|&field| program[field].is_declared).unwrap_or(*id);
            }
        }
        self.program.files = files;
    }

    fn restore_methods(&mut self, mapping: &Mapping) {
        for number in 0..self.program.methods.len() {
            let id = MethodId(number as u32);
            let stored = self.program.stored_name(id).zip(self.program.signature(id));
            // A callback keeps its name, where the mapping would give that of a method inlined into it.
            let stored = stored.filter(|((_, name), _)| name.len() <= LONGEST_MADE_UP);
            let restored =
                stored.and_then(|((class, name), it)| mapping.method(&class, &name, &it));
            if let Some((name, _)) = restored.and_then(|(_, name)| self.name(&name)) {
                self.program.methods[number].name = name;
            }
        }
    }

    fn class(&mut self, descriptor: &str) -> Option<ClassId> {
        let stored = class_name(descriptor);
        let name = self.mapping.and_then(|mapping| mapping.class(&stored)).unwrap_or(stored);
        if let Some(&id) = self.program.class_ids.get(name.as_str()) {
            return Some(id);
        }
        self.memory.spend(2 * ITEM_BYTES + name.len()).then_some(())?;
        let (id, name) = (ClassId(self.program.classes.len() as u32), Arc::<str>::from(name));
        self.program.class_ids.insert(name.clone(), id);
        self.program.classes.push(Class { name, ..Class::default() });
        Some(id)
    }

    fn prototype(&mut self, prototype: Prototype) -> Option<PrototypeId> {
        if let Some(&id) = self.prototype_ids.get(&prototype) {
            return Some(id);
        }
        self.memory.spend(ITEM_BYTES + 8 * prototype.parameters.len()).then_some(())?;
        let id = PrototypeId(self.program.prototypes.len() as u32);
        self.prototype_ids.insert(prototype.clone(), id);
        self.program.prototypes.push(prototype);
        Some(id)
    }

    fn method(&mut self, class: ClassId, name: &str, prototype: PrototypeId) -> Option<MethodId> {
        let (name, number) = self.name(name)?;
        let signature = Signature { name: number, prototype };
        self.memory.spend(ITEM_BYTES).then_some(())?;
        let Program { methods, method_ids, .. } = &mut self.program;
        Some(*method_ids.entry((class, signature)).or_insert_with(|| {
            methods.push(Method { class, name, signature, definition: None });
            MethodId(methods.len() as u32 - 1)
        }))
    }

    fn field(&mut self, class: ClassId, name: &str, kind: ClassId) -> Option<FieldId> {
        let (name, _) = self.name(name)?;
        self.memory.spend(ITEM_BYTES).then_some(())?;
        let fields = &mut self.program.fields;
        Some(*self.field_ids.entry((class, name.clone(), kind)).or_insert_with(|| {
            fields.push(Field { class, name, kind, is_declared: false, constant: None });
            FieldId(fields.len() as u32 - 1)
        }))
    }

    fn name(&mut self, name: &str) -> Option<(Arc<str>, u32)> {
        if let Some((name, &number)) = self.names.get_key_value(name) {
            return Some((name.clone(), number));
        }
        self.memory.spend(ITEM_BYTES / 2 + name.len()).then_some(())?;
        let (name, number) = (Arc::<str>::from(name), self.names.len() as u32);
        self.names.insert(name.clone(), number);
        Some((name, number))
    }
}

/// `[Lorg/example/Bill;` is `org.example.Bill[]`.
pub(super) fn class_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match element {
        "V" => "void",
        "Z" => "boolean",
        "B" => "byte",
        "S" => "short",
        "C" => "char",
        "I" => "int",
        "J" => "long",
        "F" => "float",
        "D" => "double",
        _ => element.strip_prefix('L').and_then(|it| it.strip_suffix(';')).unwrap_or(element),
    };
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}

/// The part of a package that an app's modules share: `org.example` of `org.example.notes.ui`.
fn vendor(package: &str) -> &str {
    let hosts = ["com.google.", "com.android.", "com.github.", "io.github.", "net.sourceforge."];
    let segments = if hosts.iter().any(|host| package.starts_with(host)) { 3 } else { 2 };
    package.match_indices('.').nth(segments - 1).map_or(package, |(end, _)| &package[..end])
}
