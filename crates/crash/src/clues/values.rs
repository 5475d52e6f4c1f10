//! The names and the input that messages give away.

use super::{Evidence, add, matches};
use crate::message::between;

const LONGEST_VALUE: usize = 200;

pub(super) fn names(evidence: &Evidence<'_>) -> Vec<String> {
    const RESOURCES: &[&str] = &[
        "id", "layout", "string", "drawable", "color", "menu", "xml", "attr", "style", "dimen",
        "array",
    ];
    const KEYS: &[(&str, &str)] = &[
        ("with id '", "'"),
        ("Required view '", "'"),
        ("lateinit property ", " has not"),
        ("Required argument \"", "\""),
        ("column '", "'"),
        ("Could not find method ", "("),
        ("Could not find a method ", "("),
        ("Key ", " is missing"),
        ("Key ", " expected"),
    ];
    const ENDS: &[&str] = &[
        ", parameter ",
        "no such column: ",
        "no such table: ",
        "constraint failed: ",
        "No value for ",
        "androidx.navigation/",
        "matches route ",
    ];
    let is_name_char = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = Vec::new();
    for message in &evidence.messages {
        let after = |mark: String, is_part: fn(char) -> bool| {
            let starts: Vec<_> =
                message.match_indices(&mark).map(|(at, _)| &message[at + mark.len()..]).collect();
            starts.into_iter().filter_map(move |rest| rest.split(|c| !is_part(c)).next())
        };
        let marks = RESOURCES.iter().flat_map(|kind| {
            [format!(":{kind}/"), format!("@{kind}/"), format!("res/{kind}/"), format!("R.{kind}.")]
        });
        let resources = marks.flat_map(|mark| after(mark, |c| c.is_alphanumeric() || c == '_'));
        let keys = KEYS.iter().flat_map(|(start, end)| between(message, start, end));
        let ends = ENDS.iter().flat_map(|mark| {
            after((*mark).to_owned(), |c| c.is_alphanumeric() || c == '_' || c == '.')
        });
        // Kotlin quotes the expression: `binding.title must not be null`.
        let expression = message
            .strip_suffix(" must not be null")
            .filter(|expression| expression.chars().all(|c| is_name_char(c) || c == '.'));
        let found = resources
            .chain(keys)
            .chain(ends)
            .chain(expression.and_then(|expression| expression.rsplit('.').next()));
        for name in found.filter(|name| {
            name.contains(char::is_alphabetic) && !name.contains(char::is_whitespace)
        }) {
            if name.len() <= LONGEST_VALUE && names.len() < 32 {
                add(&mut names, name.trim_end_matches('.').to_owned());
            }
        }
    }
    names
}

pub(super) fn inputs(evidence: &Evidence<'_>) -> Vec<String> {
    let mut inputs = Vec::new();
    let quoted = evidence.messages.iter().flat_map(|message| quoted(message));
    for value in quoted.chain(edge_values(evidence).iter().copied()) {
        if value.len() <= LONGEST_VALUE && !value.contains(char::is_control) {
            add(&mut inputs, value.to_owned());
        }
    }
    inputs
}

/// The text that a parser of the standard library refused.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    const AROUND: &[(&str, &str)] = &[
        ("For input string: \"", "\""),
        ("Invalid int: \"", "\""),
        ("Invalid long: \"", "\""),
        ("Invalid double: \"", "\""),
        ("Invalid float: \"", "\""),
        ("Unparseable date: \"", "\""),
        ("Unparseable number: \"", "\""),
        ("Invalid format: \"", "\""),
        ("Value out of range. Value:\"", "\""),
        ("Invalid URL host: \"", "\""),
        ("unable to parse '", "' as"),
        ("Text '", "' could not be parsed"),
        ("Invalid number format: '", "'"),
    ];
    const AFTER: &[&str] =
        &["no protocol: ", "Invalid BigInteger: ", "Invalid UUID string: ", "unexpected url: "];
    let first_line = message.lines().next().unwrap_or("");
    let around = AROUND
        .iter()
        .filter_map(move |(start, end)| Some(first_line.split_once(start)?.1.rsplit_once(end)?.0));
    let after = AFTER.iter().filter_map(move |start| Some(first_line.split_once(start)?.1));
    let uri = first_line
        .split_once(" at index ")
        .and_then(|(_, rest)| rest.split_once(": "))
        .filter(|(index, _)| index.parse::<u32>().is_ok());
    let pattern = first_line.contains(" near index ").then(|| message.lines().nth(1)).flatten();
    let empty = first_line.ends_with("empty String").then_some("");
    // A missing value was not typed.
    around
        .chain(after)
        .chain(uri.map(|(_, uri)| uri))
        .chain(pattern)
        .chain(empty)
        .filter(|value| *value != "null")
}

/// What typically raises an exception of this kind.
fn edge_values(evidence: &Evidence<'_>) -> &'static [&'static str] {
    let has = |signs: &[&str]| evidence.path.iter().take(8).any(|frame| matches(frame, signs));
    if evidence.threw(&["NumberFormatException"]) {
        let is_decimal = has(&["parseDouble", "parseFloat", "BigDecimal."]);
        // One past the largest `int`, and one past the largest `long`.
        if is_decimal {
            &["", ".", "-", "1,5", "a"]
        } else {
            &["", "2147483648", "9223372036854775808", "1.5", "-", "a"]
        }
    } else if evidence.threw(&["ArithmeticException"]) {
        &["0", "3"]
    } else if evidence.threw(&["StringIndexOutOfBounds"])
        || evidence.says(&["Char sequence is empty"])
    {
        &["", "a", " "]
    } else if evidence.threw(&["PatternSyntaxException"]) {
        &["(", "[", "*", "\\"]
    } else if evidence.threw(&["SQLite"]) && evidence.says(&["syntax error", "unrecognized token"])
    {
        &["'", "\""]
    } else if evidence.threw(&["URISyntax", "MalformedURL"])
        || has(&["HttpUrl.", "java.net.URI.create", "URLDecoder."])
    {
        &["", "a b", "%", "http://"]
    } else if evidence.threw(&["IllegalFormat", "FormatConversion", "MissingFormat"]) {
        &["%", "%s"]
    } else if evidence.threw(&["ParseException", "DateTimeException"])
        || has(&["parseColor", "Base64.", "Base32."])
    {
        &["", "a", "0", "!"]
    } else if evidence.threw(&["NegativeArraySize"])
        || evidence.says(&["must be positive", "must be > 0", "less than zero", "Illegal Capacity"])
    {
        &["0", "-1"]
    } else if evidence.says(&["contains a path separator", "File name too long"]) {
        &["a/b"]
    } else {
        &[]
    }
}
