//! An app as it was read.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use reenact_crash::{Mapping, is_app_class};
use rustc_hash::FxHashSet;

use crate::manifest::Manifest;
use crate::program::{ClassId, MethodId, Program};
use crate::resources::{Document, ResourceId, Table};
use crate::{Error, Reader};

/// An app's manifest, code and resources. A [`Map`](crate::Map) says what they mean.
pub struct Apk {
    pub(crate) manifest: Manifest,
    pub(crate) program: Program,
    pub(crate) table: Table,
    /// Of one resource's files, the one for a plain phone comes first.
    pub(crate) documents: Vec<(ResourceId, Document)>,
    pub(crate) mapping: Option<Arc<Mapping>>,
    pub(crate) warnings: Vec<String>,
}

/// A class that an APK defines.
#[derive(Clone, Copy)]
pub struct Class<'a> {
    program: &'a Program,
    id: ClassId,
}

/// A method that a class defines.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    program: &'a Program,
    id: MethodId,
}

impl Apk {
    /// Reads an APK, or a folder with an APK and its splits. A [`Reader`] has more options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::new().open([path])
    }

    /// The application id.
    pub fn package(&self) -> &str {
        &self.manifest.package
    }

    /// The version name.
    pub fn version(&self) -> Option<&str> {
        self.manifest.version.as_deref()
    }

    /// The activity that a launcher starts. For an alias, it is the alias's target.
    pub fn launcher(&self) -> Option<&str> {
        self.manifest.launcher.as_deref()
    }

    /// Every activity of the manifest.
    pub fn activities(&self) -> &[String] {
        &self.manifest.activities
    }

    /// Every class, those of libraries too. Of two with one name, Android loads the first.
    pub fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        self.program.defined().iter().map(|&id| Class { program: &self.program, id })
    }

    /// How many methods a trace of [the app's own classes](reenact_crash::is_app_class) could name.
    /// Overloads count as one, and those with no code not at all.
    pub fn own_methods(&self) -> usize {
        let count = |class: Class<'_>| {
            let with_code = class.methods().filter(|method| self.program.code(method.id).is_some());
            with_code.map(Method::name).collect::<FxHashSet<_>>().len()
        };
        self.classes().filter(|class| is_app_class(class.name(), self.package())).map(count).sum()
    }

    /// What is damaged, missing or obfuscated, and so gives fewer hints.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl<'a> Class<'a> {
    /// As in `org.example.Editor$1`, restored if there is a mapping.
    pub fn name(self) -> &'a str {
        &self.program[self.id].name
    }

    /// Its own methods, without those that it inherits.
    pub fn methods(self) -> impl Iterator<Item = Method<'a>> {
        self.program[self.id].methods.iter().map(move |&id| Method { program: self.program, id })
    }
}

impl<'a> Method<'a> {
    /// As in `onClick`, restored if there is a mapping.
    pub fn name(self) -> &'a str {
        &self.program[self.id].name
    }

    /// As the dex file has it: `(Landroid/view/View;)V`.
    pub fn signature(self) -> String {
        self.program.signature(self.id).unwrap_or_default()
    }

    /// The line table as the dex file has it: each address at which a line starts, in 16-bit units,
    /// with that line.
    pub fn lines(self) -> Vec<(u32, u32)> {
        self.program.code(self.id).map(|code| code.lines()).unwrap_or_default()
    }
}

impl fmt::Debug for Apk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Apk").field("package", &self.package()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Class").field(&self.name()).finish()
    }
}

impl fmt::Debug for Method<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Method").field(&self.name()).finish()
    }
}
