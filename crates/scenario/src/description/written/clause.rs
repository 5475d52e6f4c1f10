//! The steps of one clause.

use reenact_ui::{Action, Key};

use super::super::grammar::{self, quoted};
use super::super::verbs::{Predicate, begins_an_action};
use super::{Act, Target, WrittenStep, begins, has, spaced, value};

/// A longer clause with no verb that is known is a remark.
const LONGEST_COMMAND: usize = 9;
const LONGEST_CLAUSE: usize = 500;
const MOST_REPEATS: usize = 4;

const PREPARING: &str = "install|installed|download|fresh install|update to|upgrade|build|clone|wait|\
    see|observe|notice|note|expected|actual|error|result|watch|for better|confirm the|confirmed";
const OUTCOME: &str =
    "crash|crashes|crashed|crashing|fc|force close|force closes|stops|stopped|freezes|exception";
const LEAVING: &str = "home key|home button|home screen|homescreen|android main|recent key|recents|\
    recent apps|background|foreground|another app|other app|switch apps|lock the|screen off";
const SETTING: &str = "set|sets|setting|change|changed|changing|put|give|paste|pasted|insert text";
const STATE: &str = "is|are|was|were|has|have|should|will|would|must|pops|appears|opens|shows|gets";
/// Words that say what kind of thing a widget is, and seldom stand on it.
const KINDS: &str = "the|a|an|any|my|your|on|to|button|icon|item|option|entry|field|box|value|tab|\
    screen|page|view|symbol|checkbox|switch|link|again|twice|it|same|one|some";

/// In a list of steps, a short clause is a step even where its verb is not known.
pub(super) fn steps(text: &str, is_in_list: bool) -> Vec<WrittenStep> {
    let text = &without_aside(&text[..text.floor_char_boundary(LONGEST_CLAUSE)]);
    // As in: Settings > Advanced > Export.
    let path: Vec<_> =
        text.split(['>', '→', '»']).map(|part| part.trim_matches([' ', '-', '='])).collect();
    if path.len() > 1 && path.iter().all(|part| part.contains(char::is_alphabetic)) {
        return path.into_iter().flat_map(|part| steps_of_one(part, true)).collect();
    }
    let mut steps = Vec::new();
    let mut rest = text.as_str();
    while let Some((first, next)) = two_orders(rest).filter(|_| is_in_list) {
        steps.extend(steps_of_one(first, true));
        rest = next;
    }
    steps.extend(steps_of_one(rest, is_in_list));
    steps
}

/// The grammar parts clauses only between verbs that it knows.
fn two_orders(text: &str) -> Option<(&str, &str)> {
    const ORDERS: &str =
        "submit|save|set|change|cancel|close|delete|add|create|send|confirm|return|log in|login";
    let joints =
        [", but ", ", and ", " and ", ", "].into_iter().flat_map(|joint| text.match_indices(joint));
    let parts = joints.map(|(at, joint)| (&text[..at], &text[at + joint.len()..]));
    let is_joint = |(first, next): &(&str, &str)| {
        first.matches(['"', '“', '”', '`']).count() % 2 == 0
            && !spaced(first).ends_with(" press ")
            && (begins(&spaced(next), ORDERS)
                || Predicate::of(first).is_none() && begins_an_action(next))
    };
    parts.filter(is_joint).min_by_key(|(first, _)| first.len())
}

/// Without a remark in brackets, unless that gives an example.
fn without_aside(text: &str) -> String {
    let Some((before, rest)) =
        text.split_once('(').filter(|it| it.0.matches(['"', '“', '”']).count() % 2 == 0)
    else {
        return text.to_owned();
    };
    let (aside, after) = rest.rsplit_once(')').unwrap_or((rest, ""));
    if aside.starts_with("e.g") {
        format!("{before}{aside}{after}")
    } else {
        format!("{}{after}", before.trim_end())
    }
}

fn steps_of_one(text: &str, is_in_list: bool) -> Vec<WrittenStep> {
    let words = spaced(text);
    let step = |act, target| WrittenStep { text: text.to_owned(), act, target };
    if begins(&words, PREPARING) || is_launch(&words) || has(&words, "auto rotate|auto rotation") {
        return Vec::new();
    }
    if is_in_list
        && has(&words, "orientation|landscape|rotation")
        && !text.contains(['"', '“', '`'])
    {
        return vec![step(Act::Rotate(None), Target::Any)];
    }
    let sentence = grammar::sentence(0, text.to_owned());
    let predicate = Predicate::of(text);
    let is_command = sentence.act.is_some() || is_in_list;
    if has(&words, LEAVING)
        && is_command
        && sentence.quotes.is_empty()
        && !has(&words, "color|colour|image")
    {
        return vec![step(Act::Device(Action::Background), Target::Any)];
    }
    let object = predicate.as_ref().map_or(text, |it| it.after);
    let (object, place) = without_place(without_outcome(object));
    let mut steps = Vec::from_iter(place.map(|place| step(Act::Touch, target(place))));

    let is_setting = begins(&words, SETTING)
        || begins(&words, "i") && has(&words[..words.len().min(12)], SETTING);
    let value =
        value::told_in(text).filter(|_| is_setting || matches!(sentence.act, Some(Act::Type(_))));
    let act = match sentence.act {
        Some(Act::Key(Key::HOME | Key::APP_SWITCH)) => Act::Device(Action::Background),
        Some(Act::Type(literal)) => {
            let field =
                sentence.label.map_or_else(|| target(value::field_in(object)), Target::Words);
            let field = if field == Target::Row { Target::Any } else { field };
            steps.push(step(Act::Type(value.or(literal)), field));
            return steps;
        }
        Some(act) => act,
        None if is_setting => {
            let object =
                object.trim_start().trim_start_matches("I ").split_once(' ').map_or("", |it| it.1);
            let field = target(value::field_in(object));
            steps.push(step(Act::Touch, field.clone()));
            steps.extend(value.map(|value| step(Act::Type(Some(value)), field)));
            return steps;
        }
        None if begins(&words, "back|return|go back") && is_in_list => Act::Key(Key::BACK),
        None if is_in_list
            && has(&words, "is enabled|is checked|is on|is selected|is turned on") =>
        {
            let subject = object.split(" is ").next().unwrap_or(object);
            steps.push(step(
                Act::Touch,
                target(subject.trim_start_matches("Make sure").trim_start_matches("Make")),
            ));
            return steps;
        }
        // A label may be a statement, as in: Click I have an account.
        None if is_in_list && (is_order(&words) || begins(&words, "click|tap|press|touch")) => {
            Act::Touch
        }
        None => return Vec::new(),
    };
    let target = match act {
        Act::Touch | Act::LongTouch | Act::Swipe(_) => target(object),
        _ => Target::Any,
    };
    let (act, target) = match (act, target) {
        (Act::Touch, Target::Words(words)) if words.eq_ignore_ascii_case("back") => {
            (Act::Key(Key::BACK), Target::Any)
        }
        (Act::Key(Key::MENU), _) => (Act::Touch, Target::Menu),
        other => other,
    };
    // “Press it” names nothing.
    if act != Act::Touch || target != Target::Any {
        let times = if has(&words, "twice") { 2 } else { sentence.times.min(MOST_REPEATS) };
        steps.extend(std::iter::repeat_n(step(act, target), times));
    }
    steps
}

/// Starting the app is no step, and its name may stand for it.
fn is_launch(words: &str) -> bool {
    let count = words.split_whitespace().count();
    begins(words, "launch|relaunch|restart|reopen|run")
        || begins(words, "start") && count <= 2
        || begins(words, "start|open|i open|i opened")
            && has(words, "app|application")
            && count <= 5
}

/// As in “Insert image”, but not “A dialog pops up” or “The app crashes”.
fn is_order(words: &str) -> bool {
    let is_remark = begins(words, "a|an|the|it|this|that|there|app|when|if|no|what")
        || has(words, STATE)
        || has(words, OUTCOME);
    !is_remark
        && (1..=LONGEST_COMMAND).contains(&words.split_whitespace().count())
        && words.contains(char::is_alphabetic)
}

/// The text up to what came of the step, or up to an aside.
fn without_outcome(text: &str) -> &str {
    const ENDS: [&str; 8] = [
        " crash",
        " and the app",
        " so that",
        " until ",
        " to see ",
        " but ",
        " which ",
        " by click",
    ];
    let start = text
        .find(['"', '“', '`'])
        .and_then(|at| Some(text.len() - quoted(&text[at..]).ok()?.0.len()));
    let start =
        start.filter(|&end| !ENDS.iter().any(|it| text[..end].starts_with(it))).unwrap_or(0);
    let end = ENDS.iter().filter_map(|end| Some(start + text[start..].find(end)?)).min();
    &text[..end.unwrap_or(text.len())]
}

/// `sound in Settings` is `sound`, and is done on the page `Settings`.
fn without_place(text: &str) -> (&str, Option<&str>) {
    const PAGES: &str = "settings|preferences|options|menu|drawer|tab|screen|page|dialog";
    let starts = [" in ", " under ", " from ", " on "]
        .into_iter()
        .filter_map(|word| Some((text.rfind(word)?, word.len())));
    let mut places = starts.filter(|&(at, length)| {
        let (before, place) = (spaced(&text[..at]), spaced(&text[at + length..]));
        has(&place, PAGES)
            && !has(&place, "main|home|first|this|that|system")
            && !before.trim().is_empty()
    });
    places.next().map_or((text, None), |(at, length)| (&text[..at], Some(&text[at + length..])))
}

fn target(object: &str) -> Target {
    let opens = |(at, _): (usize, char)| !object[..at].ends_with(char::is_alphanumeric);
    let quote = object
        .char_indices()
        .filter(|&it| opens(it))
        .find_map(|(at, _)| quoted(&object[at..]).ok());
    if let Some((_, quote)) = quote.filter(|(_, it)| it.contains(char::is_alphanumeric)) {
        return Target::Words(quote.to_owned());
    }
    let words = spaced(object);
    let mut telling: Vec<_> =
        words.split_whitespace().filter(|it| !KINDS.split('|').any(|kind| kind == *it)).collect();
    let is_menu = |word: &&str| {
        [
            "menu",
            "overflow",
            "options",
            "three",
            "3",
            "dots",
            "dot",
            "hamburger",
            "drawer",
            "navigation",
        ]
        .contains(word)
    };
    if !telling.is_empty() && telling.iter().all(is_menu) && telling != ["options"] {
        return Target::Menu;
    }
    if object.contains('+') || has(&words, "plus|fab") {
        telling.push("add");
    }
    telling.retain(|word| *word != "menu");
    let is_any = has(&words, "same|existing|first|random")
        || begins(&words, "a|an|any|on a|on an|on any|one of") && !has(&words, "new");
    match telling.is_empty() {
        _ if is_any => Target::Row,
        true => Target::Any,
        false => Target::Words(telling.join(" ")),
    }
}
