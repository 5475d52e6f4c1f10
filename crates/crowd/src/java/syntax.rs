//! Walking tree-sitter's Java trees, without recursion, since generated code nests deeply.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

const MAX_DEPTH: usize = 4000;
/// In the parser's hundreds of steps, each of which takes memory. Enough for 8 MiB of usual code.
const MAX_WORK: usize = 50_000;

pub(crate) const TYPE_DECLARATIONS: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

/// A tree with error nodes where the text is not Java, unless the text is past a limit.
pub(crate) fn parse(text: &str) -> Result<Tree, &'static str> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_java::LANGUAGE.into())
        .expect("a grammar for this tree-sitter");
    let mut work = 0;
    let mut meter = |_: &ParseState| {
        work += 1;
        if work > MAX_WORK { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut meter);
    let mut from = |start: usize, _| text.as_bytes().get(start..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut from, None, Some(options));
    let tree = tree.ok_or("the code takes more than the limit of 5 million steps to parse")?;
    if is_too_deep(tree.root_node()) {
        return Err("the code nests deeper than the limit of 4,000 levels");
    }
    Ok(tree)
}

fn is_too_deep(root: Node<'_>) -> bool {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth <= MAX_DEPTH {
        // A node with few below it cannot reach the limit.
        if depth + cursor.node().descendant_count() > MAX_DEPTH && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}

/// Visits `root` and all below it in the order of the text, but not below a node for which
/// `visit` returns false.
pub(crate) fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

pub(crate) fn descendants<'t>(root: Node<'t>, kinds: &[&str]) -> Vec<Node<'t>> {
    let mut found = Vec::new();
    walk(root, |node| {
        found.extend(kinds.contains(&node.kind()).then_some(node));
        true
    });
    found
}

pub(crate) trait NodeExt<'t> {
    fn text(self, source: &str) -> &str;
    fn field(self, name: &str) -> Option<Node<'t>>;
    /// The text of a field, or none.
    fn field_text<'s>(self, name: &str, source: &'s str) -> &'s str;
    /// The named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    fn part(self, kind: &str) -> Option<Node<'t>>;
    fn arguments(self) -> Vec<Node<'t>>;
    /// The nodes around it, the nearest first.
    fn ancestors(self, root: Node<'t>) -> impl Iterator<Item = Node<'t>>;
    fn is_comment(&self) -> bool;
}

impl<'t> NodeExt<'t> for Node<'t> {
    fn text(self, source: &str) -> &str {
        source.get(self.byte_range()).unwrap_or_default()
    }

    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name)
    }

    fn field_text<'s>(self, name: &str, source: &'s str) -> &'s str {
        self.field(name).map_or("", |node| node.text(source))
    }

    fn parts(self) -> Vec<Node<'t>> {
        self.named_children(&mut self.walk()).filter(|child| !child.is_comment()).collect()
    }

    fn part(self, kind: &str) -> Option<Node<'t>> {
        self.named_children(&mut self.walk()).find(|child| child.kind() == kind)
    }

    fn arguments(self) -> Vec<Node<'t>> {
        self.field("arguments").map(Node::parts).unwrap_or_default()
    }

    fn ancestors(self, root: Node<'t>) -> impl Iterator<Item = Node<'t>> {
        // `parent` starts from the root each time, so going up would take quadratic time.
        let down = std::iter::successors(Some(root), |it| it.child_with_descendant(self));
        down.take_while(|it| *it != self).collect::<Vec<_>>().into_iter().rev()
    }

    fn is_comment(&self) -> bool {
        matches!(self.kind(), "line_comment" | "block_comment")
    }
}

/// The annotations of a declaration, each with its simple name.
pub(crate) fn annotations<'t, 's>(
    declaration: Node<'t>,
    source: &'s str,
) -> Vec<(&'s str, Node<'t>)> {
    let modifiers = declaration.part("modifiers").map(Node::parts).unwrap_or_default();
    modifiers.into_iter().map(|it| (simple_name(it.field_text("name", source)), it)).collect()
}

/// The members of a class or the like.
pub(crate) fn members(declaration: Node<'_>) -> Vec<Node<'_>> {
    let body = declaration.field("body");
    let body = body.map(|body| body.part("enum_body_declarations").unwrap_or(body));
    body.map(Node::parts).unwrap_or_default()
}

/// `List` of `java.util.List<a.B>`.
pub(crate) fn simple_name(name: &str) -> &str {
    let raw = name.split('<').next().unwrap_or(name);
    raw.rsplit('.').next().unwrap_or(raw).trim()
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The white space before `at` on its line, if there is nothing else there.
pub(crate) fn indentation(source: &str, at: usize) -> Option<&str> {
    let before = source[..at].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r'])).then(|| &source[before.len()..at])
}
