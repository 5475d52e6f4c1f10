//! The edits that carry out one decision.

use std::ops::Range;

use tree_sitter::Node;

use super::test_case::{Check, Expectation, stands_alone};
use super::{JavaFile, Sources, exceptions};
use crate::java::assertion::root_call;
use crate::java::syntax::{self, NodeExt, indentation, simple_name};

const JUNIT_4: &str = "org.junit.Assert";
const JUNIT_5: &str = "org.junit.jupiter.api.Assertions";
const IN_BOTH: &str = "fail assertTrue assertFalse assertNull assertNotNull assertEquals \
    assertNotEquals assertSame assertNotSame assertArrayEquals assertThrows";
const IN_JUNIT_5: &str = "assertIterableEquals assertLinesMatch assertInstanceOf \
    assertThrowsExactly assertDoesNotThrow";

pub(super) struct Edit {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Rewrite {
    pub(super) edits: Vec<Edit>,
    /// Indentation to drop, wherever no edit lies.
    pub(super) dedents: Vec<Range<usize>>,
}

pub(super) struct Rewriter<'a> {
    pub(super) file: &'a JavaFile,
    pub(super) sources: &'a Sources,
}

impl Rewriter<'_> {
    pub(super) fn replace(&self, check: &Check<'_>, fix: &str) -> Result<Rewrite, String> {
        let (source, node) = (self.file.text.as_str(), check.node);
        let Some((expected, how)) = check.expects else {
            let is_statement = node.kind() == "assert_statement";
            let mut code = self.qualified(node, fix)?;
            if is_statement {
                code.push(';');
            } else if is_assert_statement(fix)
                && node.parent().is_some_and(|it| it.kind() == "lambda_expression")
            {
                code = format!("{{ {code}; }}");
            }
            return Ok(vec![edit(node.byte_range(), self.file.spell(&code))].into());
        };
        let unknown =
            || format!("{fix} is not a known type; name its sources, or its package in the fix");
        let name = exceptions::name_in(self.file, fix, self.sources).ok_or_else(unknown)?;
        let (old, new) = (simple_name(expected.text(source)), self.file.spell(&name));
        let mut edits = vec![edit(expected.byte_range(), new.clone())];
        match how {
            // EvoSuite's message names the type too.
            Expectation::Fail { attempt, catch } => {
                let mut others = attempt
                    .parts()
                    .into_iter()
                    .filter(|it| it.kind() == "catch_clause" && *it != catch);
                let catches_it = |it: Node<'_>| {
                    let types =
                        it.part("catch_formal_parameter").and_then(|it| it.part("catch_type"));
                    types.is_some_and(|it| {
                        it.parts().iter().any(|it| simple_name(it.text(source)) == simple_name(fix))
                    })
                };
                if others.any(catches_it) {
                    return Err(format!("another clause already catches {fix}"));
                }
                for message in
                    node.arguments().into_iter().filter(|it| it.kind() == "string_literal")
                {
                    let text = message.text(source).replace(old, simple_name(&new));
                    edits.push(edit(message.byte_range(), text));
                }
            }
            Expectation::AssertThrows { call, .. } => {
                let declarator = call.parent().filter(|it| it.kind() == "variable_declarator");
                let declared = declarator.and_then(|it| it.parent()?.field("type"));
                let declared =
                    declared.filter(|it| !["var", "Throwable"].contains(&it.text(source)));
                let declared = declared
                    .filter(|it| it.text(source) != "Exception" || !fix.ends_with("Exception"));
                edits.extend(declared.map(|it| edit(it.byte_range(), new)));
            }
            Expectation::Annotation | Expectation::Rule => {}
        }
        Ok(edits.into())
    }

    pub(super) fn remove(&self, check: &Check<'_>) -> Result<Rewrite, String> {
        let node = check.node;
        Ok(match check.expects.map(|(_, how)| how) {
            None => vec![self.without(node)].into(),
            Some(Expectation::Fail { attempt, catch }) => self.without_fail(node, attempt, catch),
            Some(Expectation::AssertThrows { call, code }) => {
                self.without_assert_throws(call, code)?
            }
            Some(Expectation::Annotation) => {
                let pairs = node.parent().map(Node::parts).unwrap_or_default();
                let place = pairs.iter().position(|pair| *pair == node).unwrap_or_default();
                let range = match (pairs.get(place + 1), pairs[..place].last()) {
                    (Some(next), _) => node.start_byte()..next.start_byte(),
                    (_, Some(previous)) => previous.end_byte()..node.end_byte(),
                    _ => node.parent().unwrap_or(node).byte_range(),
                };
                vec![edit(range, "")].into()
            }
            // The rule's other expectations would still demand an exception.
            Some(Expectation::Rule) => {
                let source = self.file.text.as_str();
                let block = node.parent().and_then(|it| it.parent()).unwrap_or(node);
                let calls = block.parts().into_iter().filter_map(|it| it.part("method_invocation"));
                let is_sibling = |call: &Node<'_>| {
                    *call != node
                        && call.field_text("object", source) == node.field_text("object", source)
                        && call.field_text("name", source).starts_with("expect")
                };
                calls
                    .filter(is_sibling)
                    .chain([node])
                    .map(|it| self.without(it))
                    .collect::<Vec<_>>()
                    .into()
            }
        })
    }

    /// The fix, with the class before it that this file needs.
    fn qualified(&self, original: Node<'_>, fix: &str) -> Result<String, String> {
        let (source, name) = (self.file.text.as_str(), fix.split(['(', ' ']).next().unwrap_or(fix));
        let call = root_call(original);
        let (old_name, old_holder) =
            (call.field_text("name", source), call.field_text("object", source));
        let junit = if self.is_junit_5() { JUNIT_5 } else { JUNIT_4 };
        let lists = |list: &str, name| list.split_whitespace().any(|it| it == name);
        let is_junit =
            |name| lists(IN_BOTH, name) || (self.is_junit_5() && lists(IN_JUNIT_5, name));
        let methods = syntax::descendants(self.file.root(), &["method_declaration"]);
        let holder = if is_assert_statement(fix) {
            ""
        } else if name == old_name
            || (is_junit(name) && is_junit(old_name) && !old_holder.is_empty())
        {
            old_holder
        } else if self.file.imports.iter().any(|import| simple_name(import) == name)
            || (is_junit(name) && self.file.imports.contains(&format!("{junit}.*")))
            || methods.iter().any(|it| it.field_text("name", source) == name)
        {
            ""
        } else if is_junit(name) {
            junit
        } else {
            return Err(format!("this file does not import {name}"));
        };
        Ok(if holder.is_empty() { fix.to_owned() } else { format!("{holder}.{fix}") })
    }

    fn is_junit_5(&self) -> bool {
        self.file.text.contains("org.junit.jupiter")
    }

    /// Drops an assertion, and leaves an empty block where Java needs something.
    fn without(&self, assertion: Node<'_>) -> Edit {
        let statement = assertion
            .parent()
            .filter(|it| it.kind() == "expression_statement")
            .unwrap_or(assertion);
        match statement.parent().map(|it| it.kind()) {
            Some("block" | "switch_block_statement_group") => {
                edit(self.with_its_line(statement.byte_range()), "")
            }
            _ => edit(statement.byte_range(), "{}"),
        }
    }

    /// Unwraps a plain `try`. Where checked exceptions or scopes could make that fail to compile,
    /// the `catch` fails the test instead.
    fn without_fail(&self, fail: Node<'_>, attempt: Node<'_>, catch: Node<'_>) -> Rewrite {
        let source = self.file.text.as_str();
        let body = attempt.field("body").unwrap_or(attempt);
        let (fail_line, statements) = (self.without(fail), body.parts());
        let opening = self.with_its_line(attempt.start_byte()..body.start_byte() + 1);
        let outer = indentation(source, attempt.start_byte());
        let is_plain = attempt.parts().len() == 2
            && self.may_throw(attempt)
            && attempt.parent().is_some_and(|it| it.kind() == "block")
            && statements.iter().all(|it| it.kind() != "local_variable_declaration")
            && source[opening.clone()].ends_with('\n')
            && source[fail_line.range.clone()].ends_with('\n');
        let Some(outer) = outer.filter(|_| is_plain) else {
            let name =
                catch.part("catch_formal_parameter").map_or("", |it| it.field_text("name", source));
            let cause = if name == "_" { String::new() } else { format!(", {name}") };
            let throw =
                format!("throw new AssertionError(\"No exception should be thrown\"{cause});");
            let handler = catch.field("body").unwrap_or(catch);
            let inner = indentation(source, statements[0].start_byte());
            let block = match outer.zip(inner) {
                Some((outer, inner)) => {
                    let end = if source.contains("\r\n") { "\r\n" } else { "\n" };
                    format!("{{{end}{inner}{throw}{end}{outer}}}")
                }
                None => format!("{{ {throw} }}"),
            };
            return vec![fail_line, edit(handler.byte_range(), block)].into();
        };
        let closing =
            fail_line.range.start..self.with_its_line(body.end_byte() - 1..attempt.end_byte()).end;
        let inner = indentation(source, statements[0].start_byte()).map_or(0, str::len);
        let (step, mut at, mut dedents) =
            (inner.saturating_sub(outer.len()), opening.end, Vec::new());
        for line in source[opening.end..closing.start].split_inclusive('\n') {
            if line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count() >= step {
                dedents.push(at..at + step);
            }
            at += line.len();
        }
        // Indentation is content in a text block.
        dedents.retain(|_| !body.text(source).contains("\"\"\""));
        Rewrite { edits: vec![edit(opening, ""), edit(closing, "")], dedents }
    }

    /// The code still runs, and now must not throw.
    fn without_assert_throws(&self, call: Node<'_>, code: Node<'_>) -> Result<Rewrite, String> {
        if !stands_alone(call) {
            return Err("the test goes on to use the exception".into());
        }
        let source = self.file.text.as_str();
        let around = |kept: Node<'_>, before: String, after: &str, whole: Node<'_>| {
            let after = edit(kept.end_byte()..whole.end_byte(), after);
            Ok(vec![edit(whole.start_byte()..kept.start_byte(), before), after].into())
        };
        if self.is_junit_5() {
            // Without the cast, a reference to an overloaded method is ambiguous.
            let cast = if code.kind() == "method_reference" {
                "(org.junit.jupiter.api.function.Executable) "
            } else {
                ""
            };
            return around(code, self.qualified(call, "assertDoesNotThrow(")? + cast, ")", call);
        }
        let statement = call.parent().filter(|it| it.kind() == "expression_statement");
        let statement =
            statement.ok_or("JUnit 4 cannot say inside a lambda that nothing is thrown")?;
        let expression = code
            .field("body")
            .filter(|it| code.kind() == "lambda_expression" && it.kind() != "block");
        if let Some(expression) = expression.filter(|_| self.may_throw(call)) {
            return around(expression, String::new(), ";", statement);
        }
        let name =
            (0..).map(|n| "unexpected".to_owned() + &"_".repeat(n)).find(|it| !source.contains(it));
        let name = name.unwrap_or_default();
        let catch =
            format!("; }} catch (Throwable {name}) {{ throw new AssertionError({name}); }}");
        match expression {
            Some(expression) => around(expression, "try { ".into(), &catch, statement),
            None => around(
                code,
                "try { ((org.junit.function.ThrowingRunnable) ".into(),
                &format!(").run(){catch}"),
                statement,
            ),
        }
    }

    /// Whether checked exceptions may leave this place.
    fn may_throw(&self, node: Node<'_>) -> bool {
        let owner = node
            .ancestors(self.file.root())
            .find(|it| matches!(it.kind(), "method_declaration" | "lambda_expression"));
        let thrown = owner.and_then(|it| it.part("throws")).map(Node::parts).unwrap_or_default();
        thrown
            .iter()
            .any(|it| matches!(simple_name(it.text(&self.file.text)), "Throwable" | "Exception"))
    }

    /// The whole lines, if the range has them to itself.
    fn with_its_line(&self, range: Range<usize>) -> Range<usize> {
        let source = self.file.text.as_str();
        let after = source[range.end..].trim_start_matches([' ', '\t']);
        let next_line = after.strip_prefix("\r\n").or(after.strip_prefix('\n'));
        match (indentation(source, range.start), next_line) {
            (Some(before), Some(rest)) => range.start - before.len()..source.len() - rest.len(),
            _ => range,
        }
    }
}

impl From<Vec<Edit>> for Rewrite {
    fn from(edits: Vec<Edit>) -> Self {
        Self { edits, dedents: Vec::new() }
    }
}

pub(super) fn edit(range: Range<usize>, text: impl Into<String>) -> Edit {
    Edit { range, text: text.into() }
}

fn is_assert_statement(fix: &str) -> bool {
    fix.strip_prefix("assert").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
