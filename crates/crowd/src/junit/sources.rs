//! The documented classes of the code under test.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{JavaFile, javadoc};
use crate::java::syntax::{self, NodeExt, TYPE_DECLARATIONS, one_line, simple_name};

/// Classes and methods with their Javadoc. No method's body is kept, since workers are to judge by
/// the documentation.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    by_name: FxHashMap<String, Vec<Class>>,
}

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) name: String,
    package: String,
    /// With its package and the classes around it.
    pub(super) full_name: String,
    pub(super) signature: String,
    pub(super) doc: String,
    supertypes: Vec<String>,
    /// A constructor has its class's name.
    methods: Vec<Method>,
}

#[derive(Clone, Debug)]
pub(super) struct Method {
    name: String,
    parameters: usize,
    is_variadic: bool,
    pub(super) returns: String,
    pub(super) signature: String,
    pub(super) doc: String,
}

impl Sources {
    /// No classes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the file's classes.
    pub fn add(&mut self, file: &JavaFile) {
        syntax::walk(file.root(), |node| {
            if TYPE_DECLARATIONS.contains(&node.kind()) {
                let class = Class::read(node, file);
                let namesakes = self.by_name.entry(class.name.clone()).or_default();
                namesakes.retain(|earlier| earlier.full_name != class.full_name);
                namesakes.push(class);
            }
            node.kind() != "block"
        });
    }

    /// The class that `file` means by a simple name.
    pub(super) fn class(&self, name: &str, file: &JavaFile) -> Option<&Class> {
        let namesakes = self.by_name.get(name)?;
        match file.imports.iter().find(|import| simple_name(import) == name) {
            Some(import) => namesakes.iter().find(|class| class.full_name == *import),
            None => {
                let imported =
                    |class: &&Class| file.imports.contains(&format!("{}.*", class.package));
                let local = namesakes.iter().find(|class| class.package == file.package);
                local.or(namesakes.iter().find(imported)).or(self.nearest(name, ""))
            }
        }
    }

    /// The class with that name in the package, or else the only one.
    pub(super) fn nearest(&self, name: &str, package: &str) -> Option<&Class> {
        let namesakes = self.by_name.get(name)?;
        let only = namesakes.first().filter(|_| namesakes.len() == 1);
        namesakes.iter().find(|class| class.package == package).or(only)
    }

    pub(super) fn returned<'a>(&'a self, class: &Class, method: &Method) -> Option<&'a Class> {
        self.nearest(simple_name(&method.returns), &class.package)
    }

    /// The methods that a call could mean, in `class` and then in its supertypes.
    pub(super) fn methods<'a>(
        &'a self,
        class: &'a Class,
        name: &str,
        arguments: usize,
    ) -> Vec<(&'a Class, &'a Method)> {
        let (mut lineage, mut found, mut next) = (vec![class], Vec::new(), 0);
        while let Some(&class) = lineage.get(next) {
            next += 1;
            let takes = |it: &Method| {
                it.parameters == arguments || (it.is_variadic && it.parameters <= arguments + 1)
            };
            found.extend(
                class
                    .methods
                    .iter()
                    .filter(|it| it.name == name && takes(it))
                    .map(|it| (class, it)),
            );
            for parent in class.supertypes.iter().filter_map(|it| self.nearest(it, &class.package))
            {
                if !lineage.iter().any(|seen| std::ptr::eq(*seen, parent)) {
                    lineage.push(parent);
                }
            }
        }
        found
    }
}

impl Class {
    fn read(node: Node<'_>, file: &JavaFile) -> Self {
        let source = file.text.as_str();
        let around =
            node.ancestors(file.root()).filter(|it| TYPE_DECLARATIONS.contains(&it.kind()));
        let mut path: Vec<_> =
            [node].into_iter().chain(around).map(|it| it.field_text("name", source)).collect();
        path.extend((!file.package.is_empty()).then_some(file.package.as_str()));
        path.reverse();
        let clauses =
            ["superclass", "super_interfaces", "extends_interfaces"].map(|it| node.part(it));
        let supertypes =
            clauses.into_iter().flatten().flat_map(|it| it.part("type_list").unwrap_or(it).parts());
        let is_method =
            |it: &Node<'_>| matches!(it.kind(), "method_declaration" | "constructor_declaration");
        Self {
            name: node.field_text("name", source).to_owned(),
            package: file.package.clone(),
            full_name: path.join("."),
            signature: signature(node, source),
            doc: doc(node, source),
            supertypes: supertypes.map(|it| simple_name(it.text(source)).to_owned()).collect(),
            methods: syntax::members(node)
                .into_iter()
                .filter(is_method)
                .map(|it| Method::read(it, source))
                .collect(),
        }
    }
}

impl Method {
    fn read(node: Node<'_>, source: &str) -> Self {
        let parameters = node.field("parameters").map(Node::parts).unwrap_or_default();
        Self {
            name: node.field_text("name", source).to_owned(),
            parameters: parameters.len(),
            is_variadic: parameters.last().is_some_and(|it| it.kind() == "spread_parameter"),
            returns: node.field_text("type", source).to_owned(),
            signature: signature(node, source),
            doc: doc(node, source),
        }
    }
}

/// From after the modifiers to before the body.
fn signature(declaration: Node<'_>, source: &str) -> String {
    let start = declaration.part("modifiers").map_or(declaration.start_byte(), |it| it.end_byte());
    let end = declaration.field("body").map_or(declaration.end_byte(), |it| it.start_byte());
    one_line(source.get(start..end).unwrap_or_default().trim_end_matches(';'))
}

fn doc(declaration: Node<'_>, source: &str) -> String {
    let before = std::iter::successors(declaration.prev_sibling(), Node::prev_sibling);
    let mut comments = before.take_while(|it| it.is_comment()).map(|it| it.text(source));
    comments.find(|it| it.starts_with("/**")).map(javadoc::plain_text).unwrap_or_default()
}
