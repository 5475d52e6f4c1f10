//! Restoring the names in an exception's message.

use super::index::Index;
use crate::message;

/// Restores the classes, methods and fields that a message names.
///
/// `a` and `is` are classes in a large mapping, so a name without a package is restored only
/// where the runtime's own wording shows it to be one.
pub(super) fn restore(index: &Index, text: &str) -> String {
    const CAST: &str = " cannot be cast to ";
    let (mut result, mut done) = (String::new(), 0);
    for (start, token) in message::tokens(text) {
        let (before, after) = (&text[..start], &text[start + token.len()..]);
        let is_signature = text.starts_with("Attempt to ") || text.starts_with(": Attempt to ");
        let in_signature = is_signature
            && before.ends_with(['\'', '('])
            && !after.starts_with(" on ")
            && !after.starts_with(" in ");
        let is_class = token.contains('.') && !matches!(token, "e.g" | "i.e" | "a.m" | "p.m")
            || before.ends_with(CAST)
            || after.starts_with(CAST) && (before.is_empty() || before.ends_with(": "))
            || in_signature;
        let member = || {
            let (class, member) = token.rsplit_once('.')?;
            let is_call = after.starts_with('(');
            match index.remap_method(class, member).filter(|_| is_call) {
                Some((class, method)) => Some(format!("{class}.{method}")),
                None if is_call || is_signature || class.contains('.') => {
                    let tables = index.tables(class)?;
                    let field = tables.field(member).filter(|_| !is_call);
                    Some(format!("{}.{}", index.remap_class(class)?, field.unwrap_or(member)))
                }
                None => None,
            }
        };
        let class =
            || index.remap_class(token).filter(|_| !after.starts_with('(')).map(str::to_owned);
        let is_in_path = before.ends_with(['/', '@']) && !before.contains('{');
        if let Some(restored) = (is_class && !is_in_path).then(|| class().or_else(member)).flatten()
        {
            result.extend([&text[done..start], &restored]);
            done = start + token.len();
        }
    }
    result + &text[done..]
}
