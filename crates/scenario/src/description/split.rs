//! Cutting text into sentences, and those into one clause for each action.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while_m_n};
use nom::character::complete::{one_of, space0, space1};
use nom::combinator::{fail, not, opt, recognize};
use nom::multi::many1_count;
use nom::{IResult, Parser};

use super::grammar::quoted;
use super::verbs::{Predicate, Verb, begins_an_action};

const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "etc", "vs", "approx", "no"];

/// Each clause, with the line that its sentence starts on.
pub(super) fn sentences(text: &str) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    for paragraph in paragraphs(text) {
        for (start, clause) in clauses(&paragraph.text) {
            let breaks = paragraph.breaks.partition_point(|&at| at <= start);
            found.push((paragraph.line + breaks, clause.to_owned()));
        }
    }
    found
}

/// Each sentence, with its clauses together.
pub(super) fn whole_sentences(text: &str) -> Vec<String> {
    let paragraphs = paragraphs(text);
    paragraphs.iter().flat_map(|paragraph| paragraph.text.split(". ").map(Into::into)).collect()
}

/// Whether the line's list marker is a number, if it has one.
pub(super) fn list_mark(line: &str) -> Option<bool> {
    marker(line).ok().map(|(_, mark)| mark.contains(|c: char| c.is_ascii_digit()))
}

/// Lines that an editor wrapped, joined again.
struct Paragraph {
    line: usize,
    text: String,
    /// Where each further line starts.
    breaks: Vec<usize>,
    in_quotes: bool,
}

fn paragraphs(text: &str) -> Vec<Paragraph> {
    let (mut all, mut may_go_on) = (Vec::<Paragraph>::new(), false);
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.replace(['\u{a0}', '\u{202f}', '\t'], " ");
        let content = content.replace(['\0', '\u{200b}', '\u{feff}'], "");
        let content = content.trim_start_matches(['>', ' ']).trim_end();
        let is_heading = content.starts_with("```")
            || content.starts_with('#') && content.trim_start_matches('#').starts_with(' ');
        let (words, marker) =
            opt(alt((odd_marker, marker))).parse(content).unwrap_or((content, None));
        if words.is_empty() || is_heading {
            may_go_on = false;
            continue;
        }
        let goes_on = |last: &&mut Paragraph| {
            let is_cut = last.in_quotes || ends_in_mid_sentence(&last.text);
            let is_whole = words.starts_with(char::is_uppercase) || begins_an_action(words);
            may_go_on && marker.is_none() && !starts_a_sentence(words) && (is_cut || !is_whole)
        };
        let paragraph = match all.last_mut().filter(goes_on) {
            Some(last) => {
                last.text.push(' ');
                last.breaks.push(last.text.len());
                last
            }
            None => all.push_mut(Paragraph {
                line,
                text: String::new(),
                breaks: Vec::new(),
                in_quotes: false,
            }),
        };
        paragraph.text.push_str(words);
        for quote in words.matches(['"', '“', '”']) {
            paragraph.in_quotes = quote == "“" || quote == "\"" && !paragraph.in_quotes;
        }
        may_go_on = true;
    }
    all
}

fn ends_in_mid_sentence(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    let mut words = "I the a an my and then long double to on in into of at with from".split(' ');
    last.ends_with(',') || words.any(|word| word == last)
}

/// `1.`, `2)`, `(3)`, `Step 4:`, a bullet, or a bullet with a box to tick.
fn marker(line: &str) -> IResult<&str, &str> {
    let digits = || take_while_m_n(1, 6, |c: char| c.is_ascii_digit());
    let number = (opt(tag("(")), digits(), one_of(".):"), not(digits()));
    let step = (tag_no_case("step"), space1, digits(), space0, opt(one_of(".):-–—")));
    let tick = opt((tag("["), one_of(" xX"), tag("]")));
    let bullet = (one_of("-*+•–—·"), space1, tick);
    let one = alt((recognize(number), recognize(step), recognize(bullet)));
    recognize(many1_count((one, space0))).parse(line)
}

/// Whatever comes before a capitalised verb and has at most one letter: `a)`, `1.2`, `#3 -`, `◦`.
fn odd_marker(line: &str) -> IResult<&str, &str> {
    let ends = line.match_indices(' ').take(2).map(|(at, _)| line.split_at(at + 1));
    let is_marker = |&(marker, rest): &(&str, &str)| {
        marker.len() <= 12
            && marker.matches(char::is_alphabetic).count() <= 1
            && !marker.contains(['I', '"', '“', '”'])
            && !marker.ends_with(", ")
            && starts_a_sentence(rest)
    };
    match ends.into_iter().find(is_marker) {
        Some((marker, rest)) => Ok((rest, marker)),
        None => fail().parse(line),
    }
}

/// Each clause with its offset. Nothing inside quotes ends one.
fn clauses(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(next) = text[at..].chars().next() {
        let (before, rest) = (&text[start..at], &text[at..]);
        let may_open = !before.ends_with(char::is_alphanumeric);
        if let Some((after, inner)) = quoted(rest).ok().filter(|_| may_open) {
            at = text.len() - after.len();
            // As in: I tapped “Save.” I went back.
            if inner.ends_with(['.', '!', '?', ','])
                && after.starts_with(' ')
                && starts_a_sentence(after.trim_start())
            {
                found.push((start, &text[start..at]));
                start = at;
            }
        } else if let Some(length) = separator(before, rest) {
            found.push((start, before));
            at += length;
            start = at;
        } else {
            at += next.len_utf8();
        }
    }
    found.push((start, &text[start..]));
    let trimmed = found.into_iter().map(|(start, clause)| {
        (start + clause.len() - clause.trim_start().len(), clause.trim().trim_end_matches(','))
    });
    trimmed.filter(|(_, clause)| !clause.is_empty()).collect()
}

fn starts_a_sentence(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && begins_an_action(text)
}

/// The length of what parts two clauses at the start of `rest`.
fn separator(before: &str, rest: &str) -> Option<usize> {
    let last_word = || before.rsplit([' ', '(']).take(1).collect::<String>().to_lowercase();
    if let Some(after) = rest.strip_prefix(['.', '!', '?', ';', '。']) {
        let is_end = after.is_empty() || after.starts_with(' ') || rest.starts_with('。');
        let is_short_form = || rest.starts_with('.') && ABBREVIATIONS.contains(&&*last_word());
        let ends = is_end && (!is_short_form() || starts_a_sentence(after.trim_start()));
        return ends.then_some(rest.len() - after.len());
    }
    let joints = [", and ", " and ", ", ", " -> ", " → ", " then "];
    let joint = joints.iter().find(|joint| rest.starts_with(**joint))?;
    let after = &rest[joint.len()..];
    let first = Predicate::of(before.trim_start()).filter(|_| begins_an_action(after))?;
    let word = after.split(' ').next().unwrap_or_default();
    // "Press and hold" is one action, and so is "Leave the app and go back".
    let is_half = first.after.is_empty() && ["hold", "held"].iter().any(|it| word.starts_with(it))
        || first.verb == Verb::Leave && Predicate::of(after).is_some_and(|it| it.verb == Verb::Go);
    // As in: Tap “History” -> opens the list.
    let is_result = joint.contains(['>', '→']) && word.ends_with('s') && !word.ends_with("ss");
    (!is_half && !is_result).then_some(joint.len())
}
