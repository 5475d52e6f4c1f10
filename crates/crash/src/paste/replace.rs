//! Replacing marks of any kind.

use std::fmt::Write;

/// Replaces at each `mark` what `read` recognises there, given as its length and its meaning.
pub(super) fn replace<T: std::fmt::Display>(
    text: &str,
    mark: char,
    read: impl Fn(&str) -> Option<(usize, T)>,
) -> Option<String> {
    let (mut result, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(mark) {
        if let Some((length, meaning)) =
            Some(at).filter(|at| *at >= done).and_then(|at| read(&text[at..]))
        {
            let _ = write!(result, "{}{meaning}", &text[done..at]);
            done = at + length;
        }
    }
    (done > 0).then(|| result + &text[done..])
}
