//! What one sentence says.
//!
//! ```text
//! sentence = {lead-in} verb object
//! lead-in  = "I" | "then" | "the user" | …  or a phrase that ends in a comma
//! object   = any words, with quoted text, a component, a direction and a count among them
//! ```

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n, take_while1};
use nom::character::complete::satisfy;
use nom::error::{Error, ErrorKind};
use nom::multi::fold_many_m_n;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use reenact_ui::{Action, Direction, Key, Orientation, Zoom};

use super::{Act, Component, Sentence};

/// A quote that is not closed within this many bytes is an ordinary character.
const LONGEST_QUOTE: usize = 2000;
const MOST_TIMES: usize = 100;

const LEAD_INS: &str = "i|we|you|the user|user|the tester|then|next|now|first|second|third|\
    finally|lastly|afterwards|afterward|after that|and|also|again|just|please|quickly|slowly|have";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    LongTouch,
    DoubleTouch,
    /// Of a component or of a key.
    Press,
    Touch,
    /// Of a component, of a link or of the app, which is no action.
    Open,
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

/// A phrase comes before any that it starts with. A space stands for a hyphen too.
const VERBS: [(Verb, &str); 15] = [
    (
        Verb::LongTouch,
        "longtouched|longtouch|longpressed|longpress|long touched|long touch|long pressed|\
        long presses|long press|long tapped|long tap|long clicked|long click|pressed and held|\
        press and hold|touched and held|touch and hold|tapped and held|tap and hold|held|hold|holds",
    ),
    (Verb::DoubleTouch, "double tapped|double tap|double clicked|double click|double touched"),
    (Verb::Press, "pressed|presses|press|hit|hits|pushed|push"),
    (
        Verb::Touch,
        "touched|touches|touch|tapped|taps|tap|clicked|clicks|click|selected|selects|select|chose|\
        chooses|choose|chosen|picked|picks|pick|ticked|tick|unticked|untick|checked|check|\
        unchecked|uncheck|toggled|toggles|toggle|confirmed|confirm",
    ),
    (Verb::Open, "opened|opens|open"),
    (
        Verb::Swipe,
        "swiped|swipes|swipe|flung|fling|flicked|flick|dragged|drags|drag|slid|slide|pulled|pull",
    ),
    (Verb::Scroll, "scrolled|scrolls|scroll"),
    (Verb::Type, "typed|types|type|entered|enters|enter|wrote|write|input|filled|fill|keyed in"),
    (Verb::Clear, "cleared|clears|clear|emptied"),
    (Verb::Pinch, "pinched|pinches|pinch|zoomed|zooms|zoom|spread"),
    (Verb::Rotate, "rotated|rotates|rotate"),
    (Verb::Switch, "switched|switches|switch|turned|turns|turn|enabled|enable|disabled|disable"),
    (Verb::Go, "went|goes|go|navigated|navigate"),
    (Verb::Leave, "left the app|leave the app|backgrounded|minimised|minimized|minimise|minimize"),
    (Verb::Revoke, "take away|took away|revoked|revoke"),
];

const COMPONENTS: [(Component, &str); 11] = [
    (Component::ListItem, "list item|list view item|listview item|menu item|row"),
    (Component::GridItem, "grid item|grid view item|gridview item|tile"),
    (Component::RadioButton, "radio button|radiobutton"),
    (Component::ToggleButton, "toggle button|togglebutton|toggle|switch"),
    (Component::Button, "button"),
    (Component::TextField, "text field|textfield|text box|textbox|field"),
    (Component::Checkbox, "checkbox|check box"),
    (Component::Spinner, "spinner|drop down|dropdown"),
    (Component::Picker, "picker"),
    (Component::SeekBar, "seek bar|seekbar|slider"),
    (Component::Image, "image|picture|photo|icon"),
];

pub(super) fn sentence(line: usize, text: String) -> Sentence {
    let mut sentence = Sentence { text, line, act: None, label: None, component: None, times: 1 };
    let Ok((rest, (verb, word))) = predicate(&sentence.text) else { return sentence };
    let mut object = Object::read(rest);
    let word = word.to_lowercase();
    sentence.act = act(verb, &word, &mut object);
    if sentence.act.is_some() {
        sentence.times = object.times() * if verb == Verb::DoubleTouch { 2 } else { 1 };
        sentence.component = COMPONENTS.iter().find(|it| object.has(it.1)).map(|it| it.0);
        sentence.label = object.quotes.first().map(|&label| label.to_owned());
    }
    sentence
}

pub(super) fn begins_an_action(text: &str) -> bool {
    direct_predicate(text).is_ok()
        || text.starts_with(char::is_uppercase) && predicate(text).is_ok()
}

/// The verb, which may follow a phrase such as `On the home screen,`.
fn predicate(text: &str) -> IResult<&str, (Verb, &str)> {
    let phrase = (take_while_m_n(1, 120, |c| !",.".contains(c)), tag(", "));
    alt((direct_predicate, preceded(phrase, direct_predicate))).parse(text)
}

fn direct_predicate(text: &str) -> IResult<&str, (Verb, &str)> {
    let gap = || take_while_m_n(0, 8, |c| " ,*_".contains(c));
    let lead_in = terminated(one_of_phrases(LEAD_INS), gap());
    let (text, _) = (gap(), fold_many_m_n(0, 6, lead_in, || (), |(), _| ())).parse(text)?;
    let verb = VERBS.iter().find_map(|&(verb, phrases)| {
        let (rest, word) = one_of_phrases(phrases)(text).ok()?;
        Some((rest, (verb, word)))
    });
    verb.ok_or_else(|| mismatch(text))
}

/// One of the phrases that `|` parts, as whole words in any case.
fn one_of_phrases(phrases: &str) -> impl Fn(&str) -> IResult<&str, &str> {
    move |text| {
        let first = text.bytes().next().map(|it| it.to_ascii_lowercase());
        let matches = |phrase: &str| {
            let rest = phrase.split(' ').try_fold(text, |rest, word| {
                let gap =
                    rest.strip_prefix([' ', '-', '‑', '–']).filter(|_| rest.len() < text.len());
                let (head, rest) = gap.unwrap_or(rest).split_at_checked(word.len())?;
                head.eq_ignore_ascii_case(word).then_some(rest)
            })?;
            let is_whole = !rest.starts_with(char::is_alphanumeric);
            is_whole.then(|| (rest, &text[..text.len() - rest.len()]))
        };
        let mut likely = phrases.split('|').filter(|phrase| phrase.bytes().next() == first);
        likely.find_map(matches).ok_or_else(|| mismatch(text))
    }
}

/// Text in any kind of quotes. A closing mark that a letter follows is an apostrophe.
pub(super) fn quoted(text: &str) -> IResult<&str, &str> {
    let (rest, open) = satisfy(|c| "\"“”„'‘«「`".contains(c))(text)?;
    let closers = match open {
        '\'' | '‘' => "'’",
        '«' => "»",
        '「' => "」",
        '`' => "`",
        '„' => "“”\"",
        '“' if rest[..rest.floor_char_boundary(LONGEST_QUOTE)].contains('”') => "”",
        _ => "\"”",
    };
    let mut depth = 0;
    for (at, c) in rest.char_indices().take_while(|it| it.0 < LONGEST_QUOTE) {
        let after = &rest[at + c.len_utf8()..];
        if open == '“' && c == '“' {
            depth += 1;
        } else if closers.contains(c) && depth > 0 {
            depth -= 1;
        } else if closers.contains(c) && !after.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            return Ok((after, &rest[..at]));
        }
    }
    Err(mismatch(text))
}

fn mismatch(text: &str) -> nom::Err<Error<&str>> {
    nom::Err::Error(Error::new(text, ErrorKind::Tag))
}

/// What follows the verb.
struct Object<'a> {
    quotes: Vec<&'a str>,
    /// The words outside quotes in lower case, each between spaces, with `"` for a quote.
    words: String,
}

impl<'a> Object<'a> {
    fn read(mut rest: &'a str) -> Self {
        let mut object = Self { quotes: Vec::new(), words: " ".to_owned() };
        while let Some(next) = rest.chars().next() {
            let word: IResult<_, _> = take_while1(char::is_alphanumeric)(rest);
            if let Ok((after, word)) = word {
                object.words += &(word.to_lowercase() + " ");
                rest = after.strip_prefix(['\'', '’']).unwrap_or(after);
            } else if let Ok((after, quote)) = quoted(rest) {
                object.quotes.push(quote);
                object.words += "\" ";
                rest = after;
            } else {
                rest = &rest[next.len_utf8()..];
            }
        }
        object
    }

    /// Where the first of the phrases that `|` parts comes.
    fn find(&self, phrases: &str) -> Option<usize> {
        phrases.split('|').filter_map(|phrase| self.words.find(&format!(" {phrase} "))).min()
    }

    fn has(&self, phrases: &str) -> bool {
        self.find(phrases).is_some()
    }

    /// The value whose phrase comes first.
    fn first<T: Copy>(&self, choices: &[(T, &str)]) -> Option<T> {
        let found =
            choices.iter().filter_map(|&(value, phrases)| Some((self.find(phrases)?, value)));
        found.min_by_key(|it| it.0).map(|it| it.1)
    }

    fn direction(&self) -> Option<Direction> {
        let whole = [(Direction::Left, "right to left"), (Direction::Right, "left to right")];
        self.first(&whole).or_else(|| {
            self.first(&[
                (Direction::Up, "up|upward|upwards|to the top"),
                (Direction::Down, "down|downward|downwards|to the bottom"),
                (Direction::Left, "left|leftward|leftwards"),
                (Direction::Right, "right|rightward|rightwards"),
            ])
        })
    }

    fn times(&self) -> usize {
        const NUMBERS: [&str; 9] =
            ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
        let count = self.words.rsplit_once(" times ").and_then(|(before, _)| {
            let word = before.rsplit(' ').next()?;
            word.parse().ok().or_else(|| Some(NUMBERS.iter().position(|&it| it == word)? + 2))
        });
        count.or(self.first(&[(2, "twice"), (3, "thrice")])).unwrap_or(1).clamp(1, MOST_TIMES)
    }

    /// As in `Back`, `the volume up key` and `the “Enter” key`.
    fn key(&self) -> Option<Key> {
        let filler = ["the", "on", "hardware", "system", "device", "s", "phone", "key", "button"];
        let counts = ["again", "twice", "thrice", "keyboard"];
        let words = self
            .words
            .rsplit_once(" times ")
            .map_or(&*self.words, |(before, _)| before.rsplit_once(' ').map_or(before, |it| it.0));
        let words =
            words.split_whitespace().filter(|it| !filler.contains(it) && !counts.contains(it));
        let name = match (words.collect::<Vec<_>>().join("_"), &self.quotes[..]) {
            (name, [quote]) if name == "\"" && self.has("key") => quote.replace(' ', "_"),
            (name, _) => name,
        };
        match &*name {
            "return" => Some(Key::ENTER),
            "backspace" => Some(Key::DELETE),
            "recents" | "overview" => Some(Key::APP_SWITCH),
            // "I pressed the 6 button" is a touch.
            _ if name.starts_with(|c: char| c.is_ascii_digit()) => None,
            _ => name.parse().ok(),
        }
    }

    /// Takes the typed text out of the quotes. It comes last in `filled “Name” with “Ada”`.
    fn take_literal(&mut self) -> Option<String> {
        let before_quotes: Vec<_> = self.words.split('"').take(self.quotes.len()).collect();
        let is_field = |before: &&str| {
            before.split(' ').any(|word| ["in", "into", "on"].contains(&word)) && *before != " in "
        };
        let given = before_quotes.iter().position(|before| before.ends_with(" with "));
        let place = given.or((!before_quotes.first().is_none_or(is_field)).then_some(0))?;
        Some(self.quotes.remove(place).to_owned())
    }

    fn orientation(&self) -> Option<Orientation> {
        let (wide, tall) = (Orientation::Landscape, Orientation::Portrait);
        self.first(&[(wide, "to landscape"), (tall, "to portrait")])
            .or(self.first(&[(wide, "landscape|sideways"), (tall, "portrait|upright|back")]))
    }
}

fn act(verb: Verb, word: &str, object: &mut Object<'_>) -> Option<Act> {
    let device = |action| Some(Act::Device(action));
    let is_on = !word.starts_with("disable") && !object.has("off");
    match verb {
        Verb::LongTouch => Some(Act::LongTouch),
        Verb::Press => Some(object.key().map_or(Act::Touch, Act::Key)),
        Verb::Touch if word.starts_with("c") && object.words.starts_with(" that ") => None,
        Verb::Touch | Verb::DoubleTouch => Some(Act::Touch),
        Verb::Open if object.has("link|url") && object.quotes.iter().any(|it| it.contains(':')) => {
            device(Action::OpenLink { url: object.quotes.remove(0).to_owned() })
        }
        Verb::Open => {
            (!object.has("app|application") || object.has("drawer|bar")).then_some(Act::Touch)
        }
        Verb::Swipe => Some(Act::Swipe(object.direction())),
        Verb::Scroll => Some(Act::Scroll(object.direction())),
        Verb::Type => Some(Act::Type(object.take_literal())),
        Verb::Clear => Some(Act::Type(Some(String::new()))),
        Verb::Pinch => {
            let zoom = object.first(&[
                (Zoom::In, "zoom in|open|apart"),
                (Zoom::Out, "zoom out|closed|together"),
            ]);
            let zooms = word.starts_with("zoom");
            // Fingers that pinch in zoom out.
            let short = object.words.split(' ').find_map(|word| match word {
                "in" | "out" => Some(if (word == "in") == zooms { Zoom::In } else { Zoom::Out }),
                _ => None,
            });
            Some(Act::Pinch(zoom.or(short).or((word == "spread").then_some(Zoom::In))))
        }
        Verb::Rotate => Some(Act::Rotate(object.orientation())),
        Verb::Switch
            if object.quotes.is_empty() && object.has("dark theme|dark mode|night mode") =>
        {
            device(Action::DarkMode { on: is_on })
        }
        Verb::Switch if object.has("airplane mode|flight mode") => {
            device(Action::Offline { on: is_on })
        }
        Verb::Switch if object.has("the network|wi fi|wifi") => {
            device(Action::Offline { on: !is_on })
        }
        Verb::Switch if object.has("landscape|portrait|sideways|upright") => {
            Some(Act::Rotate(object.orientation()))
        }
        Verb::Switch => Some(Act::Touch),
        Verb::Go if object.words.starts_with(" back ") => Some(Act::Key(Key::BACK)),
        Verb::Go if object.has("offline|online") => {
            device(Action::Offline { on: object.has("offline") })
        }
        Verb::Go => Some(Act::Touch),
        Verb::Leave if object.has("kill|killed|kills") => device(Action::ProcessDeath),
        Verb::Leave => device(Action::Background),
        Verb::Revoke => device(Action::DenyPermissions),
    }
}
