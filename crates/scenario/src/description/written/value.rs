//! The text to type, where a report gives an example or only says what it is like.

use super::super::grammar::quoted;
use super::{has, spaced};

const EXAMPLES: [&str; 7] = ["e.g.", "e.g", "for example", "such as", " say ", " like ", "i.e."];
const GIVING: [&str; 5] = [" to ", " as ", " with ", " = ", " of "];
const MOST_DIGITS: usize = 400;

/// Each kind of text, with the words for it.
const KINDS: [(&str, &str); 9] = [
    ("", "empty|blank|nothing"),
    ("-1", "negative"),
    ("0", "zero"),
    ("1.5", "decimal|fraction|float"),
    ("99999999999", "large|huge|big"),
    ("'\"/\\%<&", "special|symbol|symbols|apostrophe|quote|quotes|slash"),
    ("😀", "emoji"),
    (" ", "space|spaces|whitespace"),
    ("xx", "invalid|malformed|wrong|incorrect|non numeric|letters"),
];

pub(super) fn told_in(text: &str) -> Option<String> {
    let words = spaced(text);
    let after = |marks: &[&str]| {
        marks
            .iter()
            .find_map(|mark| Some(text.rsplit_once(mark)?.1.trim_start_matches([' ', ',', ':'])))
    };
    let quote = |rest: &str| quoted(rest).ok().map(|(_, quote)| quote.to_owned());
    let word =
        |rest: &str| Some(rest.split(' ').next()?.trim_end_matches(['.', ',', ')']).to_owned());
    let example = after(&EXAMPLES)
        .and_then(|rest| quote(rest).or_else(|| word(rest)))
        .filter(|it| !it.is_empty());
    let number =
        || text.split(' ').filter_map(word).find(|it| it.parse::<f64>().is_ok_and(f64::is_finite));
    let kind =
        || KINDS.iter().find(|(_, names)| has(&words, names)).map(|(text, _)| (*text).to_owned());
    let has_quotes = text.contains(['"', '“', '`']);
    example
        .or_else(|| after(&GIVING).and_then(quote))
        .or_else(|| by_length(&words))
        .or_else(|| {
            after(&GIVING).and_then(word).filter(|it| it.contains(|c: char| c.is_ascii_digit()))
        })
        .or_else(|| (!has_quotes).then(|| number().or_else(kind)).flatten())
}

/// As in “an 11 digit number”, “more than 50 characters” and “a very long name”.
fn by_length(words: &str) -> Option<String> {
    let all: Vec<_> = words.split_whitespace().collect();
    let counted = all.windows(2).find_map(|pair| {
        let unit = ["1", "a"][usize::from(!pair[1].starts_with("digit"))];
        let is_unit = ["digit", "char", "letter"].iter().any(|it| pair[1].starts_with(it));
        let more = usize::from(has(words, "than|over|above|exceeding"));
        Some(
            unit.repeat(pair[0].parse::<usize>().ok().filter(|_| is_unit)?.min(MOST_DIGITS) + more),
        )
    });
    counted.or_else(|| has(words, "a long|very long|too long").then(|| "a".repeat(MOST_DIGITS)))
}

/// The words for the field in `age to 7`, `7 into the age field` or `a name, e.g. Ada`.
pub(super) fn field_in(object: &str) -> &str {
    let end = GIVING
        .iter()
        .take(4)
        .chain(&EXAMPLES)
        .chain(&[","])
        .filter_map(|mark| object.find(mark))
        .min();
    let object = &object[..end.unwrap_or(object.len())];
    let field = [" into ", " in "].iter().find_map(|word| Some(object.rsplit_once(word)?.1));
    let mut field = field.unwrap_or(object).trim();
    for word in ["a ", "an ", "any ", "invalid ", "valid "] {
        field = field.strip_prefix(word).unwrap_or(field);
    }
    field
}
