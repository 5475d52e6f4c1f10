//! Finding a sentence's verb, in any tense and behind any lead-in.

use nom::bytes::complete::take_while_m_n;
use nom::error::{Error, ErrorKind};
use nom::multi::fold_many_m_n;
use nom::sequence::terminated;
use nom::{IResult, Parser};

const LEAD_INS: &str = "i|we|you|he|she|they|the user|user|the tester|then|next|now|first|second|\
    third|finally|lastly|afterwards|afterward|after that|and|also|again|just|please|quickly|slowly|\
    when|am|have|has|had|will|should|ll|ve|m|d";
/// A phrase that begins with one of these, as `On the home screen` does, needs no comma.
const PREPOSITIONS: &str = "on|in|from|at|under|inside";
const LONGEST_PHRASE: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    LongTouch,
    DoubleTouch,
    /// Of a component or of a key.
    Press,
    Touch,
    /// Of a component, of a link or of the app.
    Open,
    /// Of the app, which is no step.
    Launch,
    Swipe,
    Scroll,
    Type,
    Clear,
    Pinch,
    Rotate,
    Switch,
    Go,
    Leave,
    Revoke,
}

/// Base forms, and those that no rule makes. A phrase comes before any that it starts with.
const VERBS: [(Verb, &str); 16] = [
    (
        Verb::LongTouch,
        "longtouch|longpress|long touch|long press|long tap|long click|press and hold|\
        press and held|touch and hold|touch and held|tap and hold|tap and held|hold|held",
    ),
    (Verb::DoubleTouch, "double tap|double click|double touch"),
    (Verb::Press, "press|hit|push"),
    (
        Verb::Touch,
        "touch|tap|click|select|choose|chose|chosen|pick|tick|untick|check|uncheck|toggle|confirm",
    ),
    (Verb::Open, "open"),
    (Verb::Launch, "launch|start|run|ran"),
    (Verb::Swipe, "swipe|fling|flung|flick|drag|slide|slid|pull"),
    (Verb::Scroll, "scroll"),
    (Verb::Type, "type|enter|write|wrote|written|input|fill"),
    (Verb::Clear, "clear|emptied"),
    (Verb::Pinch, "pinch|zoom|spread"),
    (Verb::Rotate, "rotate"),
    (Verb::Switch, "switch|turn|enable|disable"),
    (Verb::Go, "go|went|gone|navigate"),
    (Verb::Leave, "leave the app|left the app|backgrounded|minimise|minimize"),
    (Verb::Revoke, "take away|took away|revoke"),
];

/// A sentence, cut at its verb.
pub(super) struct Predicate<'a> {
    /// A phrase such as `In the “Name” field`.
    pub(super) before: &'a str,
    pub(super) verb: Verb,
    /// As [`VERBS`] has it.
    pub(super) base: &'static str,
    pub(super) after: &'a str,
}

impl<'a> Predicate<'a> {
    pub(super) fn of(text: &'a str) -> Option<Self> {
        let head = &text[..text.floor_char_boundary(LONGEST_PHRASE)];
        let head = head.split('.').next().unwrap_or_default();
        let is_placed = phrase(PREPOSITIONS, str::eq_ignore_ascii_case)(text).is_ok();
        let mut is_quoted = false;
        let ends = head.char_indices().filter(|&(at, c)| {
            is_quoted ^= ['"', '“', '”'].contains(&c);
            let is_heading = || c == ':' && head[..at].to_lowercase().contains("step");
            let is_free = || c == ' ' && is_placed && !head[..at].ends_with("the");
            !is_quoted && (c == ',' || is_heading() || is_free())
        });
        let mut starts = std::iter::once(0).chain(ends.map(|(at, _)| at + 1));
        starts.find_map(|start| {
            let (after, (verb, base)) = direct(&text[start..]).ok()?;
            Some(Self { before: &text[..start], verb, base, after })
        })
    }
}

pub(super) fn begins_an_action(text: &str) -> bool {
    direct(text).is_ok() || text.starts_with(char::is_uppercase) && Predicate::of(text).is_some()
}

fn direct(text: &str) -> IResult<&str, (Verb, &'static str)> {
    let gap = || take_while_m_n(0, 8, |c| " ,*_'’".contains(c));
    let lead_in = terminated(phrase(LEAD_INS, str::eq_ignore_ascii_case), gap());
    let spaces = take_while_m_n(0, 8, |c| " *_".contains(c));
    let (text, _) = (spaces, fold_many_m_n(0, 6, lead_in, || (), |(), _| ())).parse(text)?;
    let verb = VERBS.iter().find_map(|&(verb, phrases)| {
        let (rest, base) = phrase(phrases, is_form_of)(text).ok()?;
        Some((rest, (verb, base)))
    });
    verb.ok_or(nom::Err::Error(Error::new(text, ErrorKind::Tag)))
}

/// The first of the phrases that `|` parts whose words each `fit`. A hyphen does for a space.
fn phrase(
    phrases: &'static str,
    fits: fn(&str, &str) -> bool,
) -> impl Fn(&str) -> IResult<&str, &'static str> {
    move |text| {
        let first = text.bytes().next().map(|it| it.to_ascii_lowercase());
        let matches = |phrase: &'static str| {
            let rest = phrase.split(' ').try_fold(text, |rest, base| {
                let rest = rest.strip_prefix([' ', '-', '‑', '–']).unwrap_or(rest);
                let after = rest.trim_start_matches(char::is_alphanumeric);
                fits(&rest[..rest.len() - after.len()], base).then_some(after)
            });
            rest.map(|rest| (rest, phrase))
        };
        let mut likely = phrases.split('|').filter(|phrase| phrase.bytes().next() == first);
        likely.find_map(matches).ok_or(nom::Err::Error(Error::new(text, ErrorKind::Tag)))
    }
}

/// `taps`, `tapped` and `tapping` are forms of `tap`, and `typing` of `type`.
fn is_form_of(word: &str, base: &str) -> bool {
    let stem = base.strip_suffix('e').unwrap_or(base);
    let Some((_, ending)) =
        word.split_at_checked(stem.len()).filter(|it| it.0.eq_ignore_ascii_case(stem))
    else {
        return false;
    };
    let undoubled = ending.strip_prefix(&stem[stem.len() - 1..]).filter(|rest| !rest.is_empty());
    let plain: &[_] = if stem == base { &["", "s"] } else { &["e"] };
    let is_among =
        |ending: &str, all: &[&str]| all.iter().any(|it| it.eq_ignore_ascii_case(ending));
    is_among(ending, plain) || is_among(undoubled.unwrap_or(ending), &["es", "ed", "ing"])
}
