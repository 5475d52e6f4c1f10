//! A test as a task: its code, with the fields, set-up and helpers that it needs.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::links::Scope;
use super::test_case::{TestCase, is_test};
use super::{JavaFile, Sources};
use crate::java::syntax::{self, NodeExt, annotations, one_line};
use crate::review::task::Link;
use crate::review::{Question, Task};

const SET_UP: [&str; 4] = ["Before", "BeforeEach", "BeforeClass", "BeforeAll"];

/// The fields of each class and its methods that are no tests, found once for all its tests.
pub(super) type Helpers<'a> = FxHashMap<Node<'a>, Vec<Node<'a>>>;

pub(super) fn task<'a>(
    file: &'a JavaFile,
    test: &TestCase<'a>,
    sources: &'a Sources,
    helpers: &mut Helpers<'a>,
) -> Task {
    let source = file.text.as_str();
    let mut task = Task { id: test.id.clone(), title: test.title.clone(), ..Task::default() };
    task.file = Some(file.path.clone()).filter(|path| !path.is_empty());
    let mut scope = Scope::new(file, sources);
    for member in context(test, source, helpers).into_iter().chain([test.method]) {
        if !task.code.is_empty() {
            task.code += if member.kind() == "field_declaration" { "\n" } else { "\n\n" };
        }
        let copy = Copy::append(source, member, &mut task.code);
        for (name, doc) in scope.links(member) {
            let place = task.docs.iter().position(|known| *known == doc).unwrap_or(task.docs.len());
            task.docs.extend((place == task.docs.len()).then_some(doc));
            task.links.push(Link { span: copy.span(name), doc: place });
        }
        if member == test.method {
            for (index, check) in test.checks.iter().enumerate() {
                let span = copy.span(check.node);
                let text = match check.expects {
                    Some((expected, _)) => one_line(expected.text(source)),
                    None => task.code[span.clone()].to_owned(),
                };
                let id = test.question_id(index);
                task.questions.push(Question { id, kind: check.kind(), text, span: Some(span) });
            }
        }
    }
    task
}

/// The set-up methods, and the fields and helpers that they or the test name. Fields come first.
fn context<'t>(test: &TestCase<'t>, source: &str, helpers: &mut Helpers<'t>) -> Vec<Node<'t>> {
    let names_in = |node, kind| syntax::descendants(node, &[kind]).into_iter();
    let is_helper = |it: &Node<'_>| {
        matches!(it.kind(), "field_declaration" | "method_declaration") && !is_test(*it, source)
    };
    let mut unused: Vec<Node<'t>> = Vec::new();
    for &class in &test.classes {
        let find = || syntax::members(class).into_iter().filter(is_helper).collect();
        unused.extend(helpers.entry(class).or_insert_with(find).iter());
    }
    let (mut named, mut shown, mut fresh) = (FxHashSet::default(), Vec::new(), vec![test.method]);
    while !fresh.is_empty() {
        named.extend(
            fresh.iter().flat_map(|it| names_in(*it, "identifier")).map(|it| it.text(source)),
        );
        let is_needed = |member: &mut Node<'t>| {
            let declared =
                member.parts().into_iter().filter(|it| it.kind() == "variable_declarator");
            declared.chain([*member]).any(|it| named.contains(it.field_text("name", source)))
                || annotations(*member, source).iter().any(|(name, _)| SET_UP.contains(name))
        };
        fresh = unused.extract_if(.., is_needed).collect();
        shown.extend(&fresh);
    }
    shown.sort_by_key(|it: &Node<'_>| (it.kind() != "field_declaration", it.start_byte()));
    shown
}

/// Where a member's lines went in the listing.
struct Copy {
    /// The start of each line's kept part, in the source and in the listing.
    lines: Vec<(usize, usize)>,
}

impl Copy {
    /// Copies a member without its indentation or carriage returns.
    fn append(source: &str, member: Node<'_>, listing: &mut String) -> Self {
        let depth = syntax::indentation(source, member.start_byte()).map_or(0, str::len);
        let (mut lines, mut at) = (Vec::new(), member.start_byte());
        for line in member.text(source).split_inclusive('\n') {
            let cut =
                line.bytes().take(depth).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            lines.push((at + cut, listing.len()));
            *listing += &line[cut..].replace("\r\n", "\n");
            at += line.len();
        }
        Self { lines }
    }

    fn span(&self, node: Node<'_>) -> Range<usize> {
        let moved = |at: usize| {
            let (from, to) = self.lines[self.lines.partition_point(|line| line.0 <= at) - 1];
            to + at - from
        };
        moved(node.start_byte())..moved(node.end_byte())
    }
}
