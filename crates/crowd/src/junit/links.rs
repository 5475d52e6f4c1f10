//! Which documentation each name in a test opens.
//!
//! Types come from declarations and return types. There is no inference of generics, so a call
//! on a value of a type variable has no link rather than a wrong one.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::sources::{Class, Method};
use super::{JavaFile, Sources};
use crate::java::syntax::{self, NodeExt, simple_name};
use crate::review::task::Doc;

/// How long a chain of calls is followed.
const MAX_CHAIN: usize = 32;
const UNDOCUMENTED: &str = "(No documentation.)";

pub(super) struct Scope<'a> {
    file: &'a JavaFile,
    sources: &'a Sources,
    variables: FxHashMap<&'a str, Option<&'a Class>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(file: &'a JavaFile, sources: &'a Sources) -> Self {
        Self { file, sources, variables: FxHashMap::default() }
    }

    /// The names in a member that have documentation, in order. Its variables stay in scope.
    pub(super) fn links(&mut self, member: Node<'a>) -> Vec<(Node<'a>, Doc)> {
        let source = self.file.text.as_str();
        let mut links = Vec::new();
        syntax::walk(member, |node| {
            match node.kind() {
                "local_variable_declaration" | "field_declaration" => {
                    let declarators =
                        node.parts().into_iter().filter(|it| it.kind() == "variable_declarator");
                    declarators.for_each(|declarator| self.declare(node, declarator));
                }
                "formal_parameter" | "enhanced_for_statement" | "resource" => {
                    self.declare(node, node)
                }
                "type_identifier" => {
                    links.extend(self.class(node.text(source)).map(|it| (node, class_doc(it))))
                }
                "object_creation_expression" => links.extend(self.constructor(node)),
                "method_invocation" => {
                    let methods = self.methods(node, MAX_CHAIN);
                    links.extend(node.field("name").zip(method_doc(&methods)));
                    let holder = node
                        .field("object")
                        .filter(|it| !self.variables.contains_key(it.text(source)));
                    links.extend(
                        holder.and_then(|it| Some((it, class_doc(self.class(it.text(source))?)))),
                    );
                }
                _ => {}
            }
            true
        });
        // A constructor was found before its type's name, and stays.
        links.sort_by_key(|(name, _)| name.start_byte());
        links.dedup_by_key(|(name, _)| name.start_byte());
        links
    }

    fn declare(&mut self, declaration: Node<'a>, declarator: Node<'a>) {
        let source = self.file.text.as_str();
        let made = declarator.field("value").and_then(|value| self.type_of(value, MAX_CHAIN));
        let declared = self.class(simple_name(declaration.field_text("type", source)));
        self.variables.insert(declarator.field_text("name", source), declared.or(made));
    }

    fn class(&self, name: &str) -> Option<&'a Class> {
        self.sources.class(name, self.file)
    }

    fn type_of(&self, expression: Node<'a>, depth: usize) -> Option<&'a Class> {
        let (source, depth) = (self.file.text.as_str(), depth.checked_sub(1)?);
        let named = |name| self.variables.get(name).copied().unwrap_or_else(|| self.class(name));
        match expression.kind() {
            "identifier" => named(expression.text(source)),
            "field_access" if expression.field_text("object", source) == "this" => {
                named(expression.field_text("field", source))
            }
            "field_access" => self.class(expression.field_text("field", source)),
            "object_creation_expression" | "cast_expression" => {
                self.class(simple_name(expression.field_text("type", source)))
            }
            "parenthesized_expression" => self.type_of(*expression.parts().first()?, depth),
            "method_invocation" => {
                let &(class, method) = self.methods(expression, depth).first()?;
                self.sources.returned(class, method)
            }
            _ => None,
        }
    }

    fn methods(&self, call: Node<'a>, depth: usize) -> Vec<(&'a Class, &'a Method)> {
        let name = call.field_text("name", &self.file.text);
        let of = |class| self.sources.methods(class, name, call.arguments().len());
        if let Some(receiver) = call.field("object") {
            return self.type_of(receiver, depth).map(of).unwrap_or_default();
        }
        let imports = self.file.imports.iter().filter_map(|import| import.rsplit_once('.'));
        let holders = imports.filter(|(_, member)| [name, "*"].contains(member));
        let classes = holders.filter_map(|(holder, _)| {
            let (package, class) = holder.rsplit_once('.')?;
            self.sources.nearest(class, package).filter(|class| class.full_name == holder)
        });
        classes.map(of).find(|methods| !methods.is_empty()).unwrap_or_default()
    }

    fn constructor(&self, creation: Node<'a>) -> Option<(Node<'a>, Doc)> {
        let written = creation.field("type")?;
        let class = self.class(simple_name(written.text(&self.file.text)))?;
        let names = syntax::descendants(written, &["type_identifier"]);
        let name = names.into_iter().find(|it| it.text(&self.file.text) == class.name)?;
        let mut constructors = self.sources.methods(class, &class.name, creation.arguments().len());
        constructors.retain(|(_, constructor)| !constructor.doc.is_empty());
        Some((name, method_doc(&constructors)?))
    }
}

fn class_doc(class: &Class) -> Doc {
    let text = if class.doc.is_empty() { UNDOCUMENTED } else { &class.doc };
    Doc { title: class.signature.clone(), text: text.to_owned() }
}

/// The overloads in the nearest class that has any, with what they inherit.
fn method_doc(methods: &[(&Class, &Method)]) -> Option<Doc> {
    const INHERIT: &str = "{@inheritDoc}";
    let &(nearest, first) = methods.first()?;
    let (own, above): (Vec<_>, Vec<_>) = methods.iter().partition(|it| std::ptr::eq(it.0, nearest));
    let text = |method: &Method| {
        let documented = above.iter().map(|it: &&(_, &Method)| it.1);
        let documented = documented.filter(|it| !it.doc.is_empty() && !it.doc.contains(INHERIT));
        // Among overloads, only the same signature is sure to be the overridden method.
        let mut overridden =
            documented.filter(|it| own.len() == 1 || it.signature == method.signature);
        let inherited = overridden.next().map_or(UNDOCUMENTED, |it| &it.doc);
        if method.doc.is_empty() {
            inherited.to_owned()
        } else {
            method.doc.replace(INHERIT, inherited)
        }
    };
    let others = own[1..].iter().map(|(_, it)| format!("\n\n{}\n{}", it.signature, text(it)));
    let title = format!("{}: {}", nearest.name, first.signature);
    Some(Doc { title, text: text(first) + &others.collect::<String>() })
}
