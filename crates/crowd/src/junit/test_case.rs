//! Finding a file's tests, and what each of them asserts.

use tree_sitter::Node;

use super::JavaFile;
use crate::java::assertion::root_call;
use crate::java::syntax::{self, NodeExt, TYPE_DECLARATIONS, annotations};
use crate::review::{Kind, digest};

const TEST_ANNOTATIONS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];

pub(super) struct TestCase<'t> {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) method: Node<'t>,
    /// The classes around it, outermost first.
    pub(super) classes: Vec<Node<'t>>,
    /// In the order of the text. None lies inside another.
    pub(super) checks: Vec<Check<'t>>,
}

#[derive(Clone, Copy)]
pub(super) struct Check<'t> {
    /// What is marked for the worker.
    pub(super) node: Node<'t>,
    /// For an expected exception, its type and how it is expected.
    pub(super) expects: Option<(Node<'t>, Expectation<'t>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Expectation<'t> {
    /// `try { …; fail(); } catch (T e) { … }`
    Fail { attempt: Node<'t>, catch: Node<'t> },
    /// `assertThrows(T.class, code)`
    AssertThrows { call: Node<'t>, code: Node<'t> },
    /// `@Test(expected = T.class)`
    Annotation,
    /// `thrown.expect(T.class)`
    Rule,
}

impl TestCase<'_> {
    pub(super) fn question_id(&self, check: usize) -> String {
        format!("{}#{}", self.id, check + 1)
    }
}

impl Check<'_> {
    pub(super) fn kind(&self) -> Kind {
        if self.expects.is_some() { Kind::Throws } else { Kind::Assertion }
    }
}

pub(super) fn find(file: &JavaFile) -> Vec<TestCase<'_>> {
    let (source, mut tests) = (file.text.as_str(), Vec::new());
    syntax::walk(file.root(), |method| {
        if method.kind() != "method_declaration" {
            return true;
        }
        if is_test(method, source) && !method.has_error() {
            let mut classes: Vec<_> = method
                .ancestors(file.root())
                .filter(|it| TYPE_DECLARATIONS.contains(&it.kind()))
                .collect();
            classes.reverse();
            let names = classes.iter().chain([&method]).map(|it| it.field_text("name", source));
            let title = names.collect::<Vec<_>>().join(".");
            let content = file.package.bytes().chain(method.text(source).bytes());
            let hash = digest(content.filter(|byte| !byte.is_ascii_whitespace()));
            let id = format!("{title}-{:06x}", (hash ^ (hash >> 24) ^ (hash >> 48)) & 0xff_ffff);
            let id = crate::table::canonical(id.into()).into_owned();
            tests.push(TestCase { id, title, method, classes, checks: checks(method, source) });
        }
        false
    });
    tests
}

pub(super) fn is_test(method: Node<'_>, source: &str) -> bool {
    annotations(method, source).iter().any(|(name, _)| TEST_ANNOTATIONS.contains(name))
}

fn checks<'t>(method: Node<'t>, source: &str) -> Vec<Check<'t>> {
    let mut checks = Vec::new();
    syntax::walk(method, |node| {
        let check = match node.kind() {
            "assert_statement" => Some(Check { node, expects: None }),
            "element_value_pair" if node.field_text("key", source) == "expected" => {
                let expected = node.field("value").and_then(class_of);
                expected.map(|it| Check { node, expects: Some((it, Expectation::Annotation)) })
            }
            "method_invocation" => call_check(node, source),
            _ => None,
        };
        checks.extend(check);
        check.is_none()
    });
    checks
}

fn call_check<'t>(node: Node<'t>, source: &str) -> Option<Check<'t>> {
    let call = root_call(node);
    let (name, arguments) = (call.field_text("name", source), call.arguments());
    if !name.starts_with("assert") && !matches!(name, "fail" | "expect" | "expectThrows") {
        return None;
    }
    let stands_alone = stands_alone(node);
    let expects = match name {
        // These only wrap other assertions.
        "assertAll" | "assertTimeout" | "assertTimeoutPreemptively" => return None,
        "assertThrows" | "assertThrowsExactly" | "expectThrows" => {
            // JUnit 4 takes a message first.
            let place = arguments.iter().position(|it| it.kind() == "class_literal");
            let parts =
                place.and_then(|at| Some((class_of(arguments[at])?, *arguments.get(at + 1)?)));
            if let Some((expected, code)) = parts {
                let expects = Some((expected, Expectation::AssertThrows { call, code }));
                return Some(Check { node: call, expects });
            }
            None
        }
        "expect" if call == node && arguments.len() == 1 => {
            Some((class_of(arguments[0])?, Expectation::Rule))
        }
        "fail" if call == node && is_static(call, source) => expected_by_fail(node, source),
        "fail" | "expect" => return None,
        _ => None,
    };
    stands_alone.then_some(Check { node, expects })
}

/// Whether the call is a statement or the whole body of a lambda, so that its value is not used.
pub(super) fn stands_alone(call: Node<'_>) -> bool {
    call.parent()
        .is_some_and(|it| matches!(it.kind(), "expression_statement" | "lambda_expression"))
}

/// `job.fail()` is the code under test.
fn is_static(call: Node<'_>, source: &str) -> bool {
    let receiver = syntax::simple_name(call.field_text("object", source));
    receiver.is_empty() || receiver.starts_with(char::is_uppercase)
}

fn expected_by_fail<'t>(call: Node<'t>, source: &str) -> Option<(Node<'t>, Expectation<'t>)> {
    let (statement, block) = (call.parent()?, call.parent()?.parent()?);
    let attempt = block.parent().filter(|it| it.kind().starts_with("try_"))?;
    if attempt.field("body") != Some(block) || block.parts().last() != Some(&statement) {
        return None;
    }
    let fails = |statement: &Node<'_>| {
        let calls_fail =
            statement.parts().first().is_some_and(|it| it.field_text("name", source) == "fail");
        calls_fail || statement.kind() == "throw_statement"
    };
    let accepts =
        |catch: &Node<'_>| catch.field("body").is_some_and(|it| !it.parts().iter().any(fails));
    let catch =
        attempt.parts().into_iter().filter(|it| it.kind() == "catch_clause").find(accepts)?;
    let expected = catch.part("catch_formal_parameter")?.part("catch_type")?;
    Some((expected, Expectation::Fail { attempt, catch }))
}

/// The `T` of `T.class`.
fn class_of(literal: Node<'_>) -> Option<Node<'_>> {
    literal.parts().first().copied().filter(|_| literal.kind() == "class_literal")
}
