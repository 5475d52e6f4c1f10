//! A worker's fix: is it one assertion, and which other fixes say the same?

use tree_sitter::Node;

use super::syntax::{self, NodeExt, simple_name};
use crate::fix::Fix;

const NOT_ONE: &str = "it is not one assertion";
/// Classes whose name before an assertion adds nothing.
const HOLDERS: [&str; 5] = ["Assert", "Assertions", "MatcherAssert", "TestCase", "Truth"];

/// The fix's text has no comments, line breaks, class before it or semicolon after it.
pub(crate) fn parse_assertion(typed: &str) -> Result<Fix, &'static str> {
    let source = format!("{typed}\n;");
    let tree = syntax::parse(&source)?;
    if tree.root_node().has_error() {
        return Err("it does not parse as Java");
    }
    let [statement] = tree.root_node().parts()[..] else { return Err(NOT_ONE) };
    if !syntax::descendants(statement, &["block", "class_body", "switch_block"]).is_empty() {
        return Err("it holds statements of its own");
    }
    let mut tokens = tokens(statement);
    tokens.pop();
    if !tokens.iter().all(|token| is_plain(token.text(&source))) {
        return Err("it has a line break or an odd escape inside quotes");
    }
    let mut meaning = None;
    if statement.kind() != "assert_statement" {
        let outer = statement
            .part("method_invocation")
            .filter(|_| statement.kind() == "expression_statement");
        let outer = outer.ok_or(NOT_ONE)?;
        let call = root_call(outer);
        let name = call.field("name").ok_or(NOT_ONE)?;
        if !is_assertion(call, outer, &source) {
            return Err(NOT_ONE);
        }
        tokens.retain(|token| token.start_byte() >= name.start_byte());
        meaning =
            (call == outer).then(|| call_meaning(name.text(&source), call.arguments(), &source));
    }
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_apart = index > 0 && tokens[index - 1].end_byte() < token.start_byte();
        text.extend(is_apart.then_some(' '));
        text += token.text(&source);
    }
    Ok(Fix { text, meaning: meaning.unwrap_or_else(|| spelled(&tokens, &source)) })
}

/// The `a()` of `a().b().c()`.
pub(crate) fn root_call(mut call: Node<'_>) -> Node<'_> {
    while let Some(inner) = call.field("object").filter(|it| it.kind() == "method_invocation") {
        call = inner;
    }
    call
}

fn is_assertion(call: Node<'_>, outer: Node<'_>, source: &str) -> bool {
    let (name, holder) = (call.field_text("name", source), call.field_text("object", source));
    let is_path = holder.chars().all(|c| c.is_alphanumeric() || c == '.' || c.is_whitespace());
    let least_arguments = match name {
        "fail" => 0,
        _ if name.ends_with("Equals") || name.ends_with("Same") => 2,
        _ => 1,
    };
    (name == "fail"
        || name.strip_prefix("assert").is_some_and(|it| it.starts_with(char::is_uppercase)))
        && (holder.is_empty() || (is_path && HOLDERS.contains(&simple_name(holder))))
        && (call == outer || name.starts_with("assertThat"))
        && call.arguments().len() >= least_arguments
}

/// `assertEquals(true, x)` is `assertTrue(x)`, and so on.
fn call_meaning(name: &str, arguments: Vec<Node<'_>>, source: &str) -> String {
    let (mut name, mut arguments) =
        (name, arguments.into_iter().map(unwrapped).collect::<Vec<_>>());
    let special = |(place, argument): (usize, &Node<'_>)| match (name, argument.kind()) {
        ("assertEquals", "true") => Some((place, "assertTrue")),
        ("assertEquals", "false") => Some((place, "assertFalse")),
        ("assertEquals" | "assertSame", "null_literal") => Some((place, "assertNull")),
        ("assertNotEquals" | "assertNotSame", "null_literal") => Some((place, "assertNotNull")),
        _ => None,
    };
    if arguments.len() == 2
        && let Some((place, shorter)) = arguments.iter().enumerate().find_map(special)
    {
        arguments.remove(place);
        name = shorter;
    }
    if let ("assertTrue" | "assertFalse", [argument]) = (name, &mut arguments[..])
        && argument.field_text("operator", source) == "!"
        && let Some(operand) = argument.field("operand")
    {
        *argument = unwrapped(operand);
        name = if name == "assertTrue" { "assertFalse" } else { "assertTrue" };
    }
    let arguments: Vec<_> = arguments.into_iter().map(|it| spelled(&tokens(it), source)).collect();
    format!("{name} ( {} )", arguments.join(" , "))
}

fn unwrapped(mut expression: Node<'_>) -> Node<'_> {
    while let ("parenthesized_expression", &[inner]) = (expression.kind(), &expression.parts()[..])
    {
        expression = inner;
    }
    expression
}

fn tokens(root: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = Vec::new();
    syntax::walk(root, |node| {
        let is_token = node.child_count() == 0 || node.kind() == "string_literal";
        tokens.extend((is_token && !node.is_comment()).then_some(node));
        !is_token
    });
    tokens
}

fn spelled(tokens: &[Node<'_>], source: &str) -> String {
    tokens.iter().map(|token| token.text(source)).collect::<Vec<_>>().join(" ")
}

/// Whether `javac` ends the token where tree-sitter does. It expands `\u0022` before it looks for
/// quotes, so a string could otherwise smuggle in statements.
fn is_plain(token: &str) -> bool {
    let mut rest = token;
    while let Some((_, escape)) = rest.split_once('\\') {
        let is_harmless = match escape.strip_prefix('u') {
            Some(digits) => digits
                .get(..4)
                .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
                .and_then(|digits| u16::from_str_radix(digits, 16).ok())
                .is_some_and(|unit| !matches!(unit, 0x0a | 0x0d | 0x22 | 0x27 | 0x5c)),
            None => escape.starts_with(|c| "btnfrs\"'\\01234567".contains(c)),
        };
        if !is_harmless {
            return false;
        }
        rest = &escape[1..];
    }
    !token.contains(['\n', '\r'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(typed: &str) -> String {
        parse_assertion(typed).unwrap().meaning
    }

    #[test]
    fn equivalent_code_means_the_same() {
        for other in [
            "assertTrue ( s . empty( ) ) ;",
            "org.junit.Assert.assertTrue(s.empty()); // it is new",
            "assertEquals(true,\n /* why */ (s.empty()))",
            "assertEquals(s.empty(), true)",
            "assertFalse(!s.empty())",
        ] {
            assert_eq!(meaning(other), meaning("assertTrue(s.empty())"), "{other}");
        }
    }

    #[test]
    fn different_code_does_not() {
        for (one, other) in [
            (r#"assertEquals("a b", s)"#, r#"assertEquals("a  b", s)"#),
            ("assertEquals(1, n)", "assertEquals(1L, n)"),
            ("assertTrue(a - -b > 0)", "assertTrue(a-- > b)"),
            ("assertFalse(!a || b)", "assertTrue(a || b)"),
        ] {
            assert_ne!(meaning(one), meaning(other));
        }
    }

    #[test]
    fn the_text_is_one_line_without_comments() {
        for (typed, text) in [
            ("Assert.assertEquals(\"//\",\n   s); // so", r#"assertEquals("//", s)"#),
            (r"assertEquals('\u0000', c)", r"assertEquals('\u0000', c)"),
            ("assertThat(list).hasSize(2);", "assertThat(list).hasSize(2)"),
            ("assert n > 0;", "assert n > 0"),
        ] {
            assert_eq!(parse_assertion(typed).unwrap().text, text);
        }
    }

    #[test]
    fn anything_but_one_assertion_is_refused() {
        for typed in [
            "",
            "it should be true",
            "assertTrue(a",
            "assertEquals(1)",
            "assertTrue(a); assertTrue(b)",
            "assertTrue(a); } void other() {",
            "cleanUp()",
            "helper().assertTrue(a)",
            "make(x).Assert.assertTrue(a)",
            "if (a) assertTrue(b)",
            "assertNotNull(new Object() {{ cleanUp(); }})",
            "assertAll(() -> { cleanUp(); })",
            "assertEquals(\"a\nb\", s)",
            r#"assertEquals("\u0022, s); cleanUp(); f(\u0022", s)"#,
            r#"assertEquals("\uu0022", s)"#,
        ] {
            assert!(parse_assertion(typed).is_err(), "{typed}");
        }
    }
}
