//! Templates, and the escaping that each kind of output needs.

use std::fmt::Write;

use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use serde::Serialize;

/// Renders a template, which may extend `page.html`. Its name's ending picks the escaping.
pub(crate) fn render(name: &'static str, source: &'static str, context: impl Serialize) -> String {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.set_formatter(|out, state, value| {
        let text = value.to_string();
        let escaped = match state.auto_escape() {
            _ if value.is_safe() => text,
            AutoEscape::None => markdown(&text),
            _ => markup(&text),
        };
        Ok(out.write_str(&escaped)?)
    });
    templates.add_filter("fenced", |text: &str| minijinja::Value::from_safe_string(fenced(text)));
    templates
        .add_filter("breakable", |text: &str| minijinja::Value::from_safe_string(breakable(text)));
    let page = include_str!("../templates/page.html");
    let added = templates
        .add_template("page.html", page)
        .and_then(|()| templates.add_template(name, source));
    let rendered = added.and_then(|()| templates.get_template(name)?.render(context));
    rendered.expect("the templates are part of the crate, and tested")
}

/// Text for HTML or XML, without the characters that XML cannot hold.
pub(crate) fn markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' | '\'' => drop(write!(escaped, "&#{};", u32::from(c))),
            '\t' | '\n' => escaped.push(c),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text for a heading. A name that is wider than a phone may break after its `.` and `$`.
fn breakable(text: &str) -> String {
    const WIDEST: usize = 28;
    let word = |word: &str| match word.len() {
        0..=WIDEST => markup(word),
        _ => markup(word).replace('.', ".<wbr>").replace('$', "$<wbr>"),
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Text for the middle of a line of Markdown.
fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                escaped.extend(['\\', c])
            }
            '&' | '<' | '>' => escaped.push_str(&markup(&c.to_string())),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A block of code, in a fence that nothing inside it can close.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

/// The words as a POSIX shell command, each quoted where it has to be.
///
/// ```
/// assert_eq!(reenact_report::shell_command(["cat", "it's $HOME"]), r"cat 'it'\''s $HOME'");
/// ```
pub fn shell_command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quote = |word: &str| {
        let plain = |c: char| c.is_alphanumeric() || "_-./:=@+,".contains(c);
        if !word.is_empty() && word.chars().all(plain) {
            word.to_owned()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
