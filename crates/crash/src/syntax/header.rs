//! The line that names an exception.

use crate::message;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header<'a> {
    pub(crate) class: &'a str,
    pub(crate) message: &'a str,
    pub(crate) label: Label,
}

/// What stands before the class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Label {
    None,
    /// A reporter's word for an exception that may have been handled.
    Reported,
    /// A reporter's word for an exception that was not.
    Fatal,
    Cause,
    Suppressed,
}

const LABELS: &[(&str, Label)] = &[
    ("Caused by", Label::Cause),
    ("Suppressed", Label::Suppressed),
    ("Fatal Exception", Label::Fatal),
    ("STACK_TRACE", Label::Fatal),
    ("Non-fatal Exception", Label::Reported),
    ("Unhandled Exception", Label::Reported),
    ("Exception", Label::Reported),
];

impl Header<'_> {
    /// Whether the class is named like an exception. An obfuscated one is not.
    pub(crate) fn is_unmistakable(&self) -> bool {
        is_throwable(self.class)
    }
}

pub(crate) fn is_throwable(class: &str) -> bool {
    let name = crate::names::simple(class);
    let is_named =
        name.contains("Exception") || name.ends_with("Error") || name.ends_with("Throwable");
    let is_word = matches!(class, "Exception" | "Error" | "Exceptions");
    is_named && !is_word && (name.starts_with(char::is_uppercase) || name.contains('$'))
}

/// The header that a line starts with.
pub(crate) fn at_start(line: &str) -> Option<Header<'_>> {
    let text = line.trim_start_matches([' ', '\t', '`', '*', '"']);
    let labelled = |(word, label): &(&str, Label)| {
        let rest = text
            .get(..word.len())
            .filter(|start| start.eq_ignore_ascii_case(word))
            .map(|_| &text[word.len()..])?;
        let rest = match rest.strip_prefix(" in thread \"") {
            Some(thread) => thread.split_once('"')?.1,
            None => rest,
        };
        let class = rest.trim_start_matches([' ', '\t', ':', '=', '*', '`', '"']);
        let header = class_and_message(class, *label).filter(|_| class.len() < rest.len())?;
        // "Caused by something" is prose.
        let has_colon = rest.trim_start().starts_with([':', '=']) && *label != Label::Reported;
        (header.class.contains('.')
            || header.is_unmistakable()
            || has_colon
            || header.class.len() <= 4 && text.starts_with(word) && class.contains(':'))
        .then_some(header)
    };
    LABELS.iter().find_map(labelled).or_else(|| class_and_message(text, Label::None))
}

/// The first unmistakable header in a line, whatever stands before it.
pub(crate) fn anywhere(line: &str) -> Option<Header<'_>> {
    message::tokens(line).find_map(|(start, token)| {
        // A lost line end leaves the digits of a process id, or a thread's name, before the class.
        let glued = ["java.", "android.", "kotlin."].iter().find_map(|root| {
            token.strip_prefix("main").is_some_and(|class| class.starts_with(root)).then_some(4)
        });
        let glued = glued.or_else(|| platform_class_in(token).filter(|_| start > 0));
        let skip = glued.or(token.find(|c: char| !c.is_ascii_digit() && c != '.'))?;
        let is_class = token[skip..].contains('.') || token.ends_with("Exception") && skip == 0;
        if !is_class || !is_throwable(token) {
            return None;
        }
        class_and_message(&line[start + skip..], Label::None)
    })
}

/// Where one of Java's or Android's own exceptions starts in a word that the last line has run into.
fn platform_class_in(token: &str) -> Option<usize> {
    #[rustfmt::skip]
    const PACKAGES: [&str; 16] = [
        "java.lang.", "java.io.", "java.util.", "java.net.", "java.nio.", "java.security.",
        "java.text.", "java.time.", "android.app.", "android.content.", "android.database.",
        "android.os.", "android.system.", "android.util.", "android.view.", "kotlin.",
    ];
    let at = PACKAGES.iter().filter_map(|package| token.find(package)).min()?;
    (at > 0 && !token[..at].ends_with('.')).then_some(at)
}

fn class_and_message(text: &str, label: Label) -> Option<Header<'_>> {
    let end = text.find(|c: char| !(c.is_alphanumeric() || matches!(c, '.' | '$' | '_')));
    let (class, rest) = text.split_at(end.unwrap_or(text.len()));
    let is_segment = |segment: &str| segment.starts_with(|c: char| !c.is_ascii_digit());
    if !class.split('.').all(is_segment) {
        return None;
    }
    let message = match rest.trim_start_matches(['`', '*', ' ', '\t']) {
        "" | "\"" => "",
        rest if rest.starts_with("://") => return None,
        rest if rest.starts_with(':') => &rest[1..],
        rest if label != Label::None && class.contains('.') && is_throwable(class) => rest,
        _ => return None,
    };
    Some(Header { class, message: message.trim(), label })
}
