//! The classes of all dex files as one program, with its hierarchy.

mod link;
mod role;

use std::borrow::Cow;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::role::Role;
use crate::dex::{Code, Constant, Dex};

/// No real hierarchy is deeper or wider, and a damaged one may have cycles.
const MAX_DEPTH: usize = 24;
const MAX_RELATIVES: usize = 256;

#[derive(Default)]
pub(crate) struct Program {
    files: Vec<File>,
    classes: Vec<Class>,
    methods: Vec<Method>,
    fields: Vec<Field>,
    prototypes: Vec<Prototype>,
    defined: Vec<ClassId>,
    class_ids: FxHashMap<Arc<str>, ClassId>,
    method_ids: FxHashMap<(ClassId, Signature), MethodId>,
}

/// A dex file, and what the rows of its tables are in the whole program.
struct File {
    dex: Dex,
    classes: Vec<ClassId>,
    methods: Vec<MethodId>,
    fields: Vec<FieldId>,
}

/// Any type that code names, whether or not the APK defines it.
#[derive(Default)]
pub(crate) struct Class {
    pub(crate) name: Arc<str>,
    pub(crate) parent: Option<ClassId>,
    pub(crate) interfaces: Vec<ClassId>,
    /// The classes that extend or implement it.
    pub(crate) children: Vec<ClassId>,
    pub(crate) methods: Vec<MethodId>,
    /// Of a followed class that is written inside another.
    top_level: Option<ClassId>,
    pub(crate) is_defined: bool,
    /// It is defined, and is not of a well-known library. Only such code is followed.
    pub(crate) is_followed: bool,
    /// It lies in the app's own packages.
    pub(crate) is_own: bool,
    pub(crate) role: Role,
}

pub(crate) struct Method {
    pub(crate) class: ClassId,
    pub(crate) name: Arc<str>,
    pub(crate) signature: Signature,
    pub(crate) definition: Option<Definition>,
}

#[derive(Clone, Copy)]
pub(crate) struct Definition {
    file: u32,
    row: u32,
    code: u32,
    pub(crate) is_static: bool,
}

/// What a method shares with those that it overrides. The name is the one in the dex file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    name: u32,
    prototype: PrototypeId,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Prototype {
    /// By slot, without the receiver: a `long` or a `double` stands twice.
    pub(crate) parameters: Box<[ClassId]>,
    pub(crate) returns: ClassId,
}

pub(crate) struct Field {
    pub(crate) class: ClassId,
    pub(crate) name: Arc<str>,
    pub(crate) kind: ClassId,
    is_declared: bool,
    /// With the file whose strings it names.
    constant: Option<(u32, Constant)>,
}

macro_rules! ids {
    ($($id:ident: $list:ident $item:ty,)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $id(u32);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ClassId: classes Class,
    MethodId: methods Method,
    FieldId: fields Field,
    PrototypeId: prototypes Prototype,
}

impl Class {
    /// Without its package.
    pub(crate) fn simple_name(&self) -> &str {
        simple_name(&self.name)
    }
}

pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// The top-level class that a class is written in. A lambda of an older D8 is named
/// `a.-$$Lambda$Editor$hash`.
fn top_level_name(class: &str) -> Cow<'_, str> {
    let (package, simple) = class.split_at(class.len() - simple_name(class).len());
    match simple.strip_prefix("-$$Lambda$") {
        Some(rest) => format!("{package}{}", rest.split('$').next().unwrap_or(rest)).into(),
        None => class[..package.len() + simple.find('$').unwrap_or(simple.len())].into(),
    }
}

impl Program {
    pub(crate) fn defined(&self) -> &[ClassId] {
        &self.defined
    }

    pub(crate) fn class_named(&self, name: &str) -> Option<ClassId> {
        self.class_ids.get(name).copied().filter(|&class| self[class].is_defined)
    }

    pub(crate) fn top_level(&self, class: ClassId) -> ClassId {
        self[class].top_level.unwrap_or(class)
    }

    /// The class and its superclasses.
    pub(crate) fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self[class].parent).take(MAX_DEPTH)
    }

    /// The class, and all that it extends or implements.
    pub(crate) fn supertypes(&self, class: ClassId) -> Vec<ClassId> {
        self.relatives(class, |class| class.parent.iter().chain(&class.interfaces))
    }

    /// The class, and all that extend or implement it.
    pub(crate) fn subtypes(&self, class: ClassId) -> Vec<ClassId> {
        self.relatives(class, |class| class.children.iter())
    }

    pub(crate) fn extends(&self, class: ClassId, base: ClassId) -> bool {
        self.lineage(class).any(|ancestor| ancestor == base)
    }

    /// Whether one is, or extends, the other.
    pub(crate) fn are_related(&self, one: ClassId, other: ClassId) -> bool {
        self.extends(one, other) || self.extends(other, one)
    }

    /// The method that `class` defines, or that code names on it.
    pub(crate) fn method_of(&self, class: ClassId, signature: Signature) -> Option<MethodId> {
        self.method_ids.get(&(class, signature)).copied()
    }

    /// The method that runs on an instance of `class`.
    pub(crate) fn dispatch(&self, class: ClassId, signature: Signature) -> Option<MethodId> {
        let mut methods = self.lineage(class).filter_map(|class| self.method_of(class, signature));
        methods.find(|&method| self[method].definition.is_some())
    }

    pub(crate) fn prototype(&self, method: MethodId) -> &Prototype {
        &self[self[method].signature.prototype]
    }

    pub(crate) fn is_static(&self, method: MethodId) -> bool {
        self[method].definition.is_some_and(|definition| definition.is_static)
    }

    /// Whether calls of it lead into code that is followed.
    pub(crate) fn is_followed(&self, method: MethodId) -> bool {
        self[method].definition.is_some() && self[self[method].class].is_followed
    }

    pub(crate) fn signature(&self, method: MethodId) -> Option<String> {
        let definition = self[method].definition?;
        self.files[definition.file as usize].dex.signature(definition.row)
    }

    /// The class and name of a method as the dex file has them.
    pub(crate) fn stored_name(&self, method: MethodId) -> Option<(String, String)> {
        let definition = self[method].definition?;
        let (class, name) = self.files[definition.file as usize].dex.method_name(definition.row)?;
        Some((link::class_name(&class), name.into_owned()))
    }

    pub(crate) fn code(&self, method: MethodId) -> Option<Code<'_>> {
        let definition = self[method].definition.filter(|definition| definition.code != 0)?;
        self.files[definition.file as usize].dex.code(definition.code)
    }

    /// What a row stands for in the code of `method`.
    pub(crate) fn class_in(&self, method: MethodId, row: u16) -> Option<ClassId> {
        self.file(method)?.classes.get(usize::from(row)).copied()
    }

    pub(crate) fn method_in(&self, method: MethodId, row: u16) -> Option<MethodId> {
        self.file(method)?.methods.get(usize::from(row)).copied()
    }

    pub(crate) fn field_in(&self, method: MethodId, row: u16) -> Option<FieldId> {
        self.file(method)?.fields.get(usize::from(row)).copied()
    }

    pub(crate) fn string_in(&self, method: MethodId, row: u32) -> Option<Cow<'_, str>> {
        self.file(method)?.dex.short_string(row)
    }

    pub(crate) fn int_constant(&self, field: FieldId) -> Option<i32> {
        match self[field].constant? {
            (_, Constant::Int(value)) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn string_constant(&self, field: FieldId) -> Option<Cow<'_, str>> {
        match self[field].constant? {
            (file, Constant::String(row)) => self.files[file as usize].dex.short_string(row),
            _ => None,
        }
    }

    fn file(&self, method: MethodId) -> Option<&File> {
        Some(&self.files[self[method].definition?.file as usize])
    }

    fn relatives<'a, I: Iterator<Item = &'a ClassId>>(
        &'a self,
        class: ClassId,
        next: impl Fn(&'a Class) -> I,
    ) -> Vec<ClassId> {
        let mut found = vec![class];
        let mut done = 0;
        while done < found.len() && found.len() < MAX_RELATIVES {
            for relative in next(&self[found[done]]).take(MAX_RELATIVES) {
                if !found.contains(relative) {
                    found.push(*relative);
                }
            }
            done += 1;
        }
        found
    }
}
