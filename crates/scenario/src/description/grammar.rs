//! What one sentence says.
//!
//! ```text
//! sentence = {lead-in} verb object
//! lead-in  = "I" | "then" | "the user" | …  or a phrase that ends in a comma
//! object   = any words, with quoted text, a component, a direction and a count among them
//! ```

use nom::IResult;
use nom::bytes::complete::take_while1;
use nom::character::complete::satisfy;
use nom::error::{Error, ErrorKind};
use reenact_ui::{Action, Direction, Key, Orientation, Zoom};

use super::verbs::{Predicate, Verb};
use super::{Act, Component, Sentence};

/// A quote that is not closed within this many bytes is an ordinary character.
const LONGEST_QUOTE: usize = 2000;
const MOST_TIMES: usize = 100;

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
    let mut sentence = Sentence { text, line, times: 1, ..Sentence::default() };
    let Some(Predicate { before, verb, base, after }) = Predicate::of(&sentence.text) else {
        return sentence;
    };
    let mut object = Object::read(after);
    if object.is_a_statement() || after.starts_with(':') && object.quotes.is_empty() {
        return sentence;
    }
    // As in: In the “Name” field, type “Ada”.
    let place = Object::read(before);
    let field = place.quotes.last().filter(|_| verb == Verb::Type && place.has("field|box"));
    sentence.quotes = object.quotes.iter().chain(field).map(|&it| it.to_owned()).collect();
    sentence.may_be_launch = verb == Verb::Open;
    sentence.act = act(verb, base, &mut object);
    if sentence.act.is_some() {
        sentence.times = object.times() * if verb == Verb::DoubleTouch { 2 } else { 1 };
        sentence.component = COMPONENTS.iter().find(|it| object.has(it.1)).map(|it| it.0);
        sentence.label = object.quotes.first().or(field).map(|&label| label.to_owned());
    }
    sentence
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
    Err(nom::Err::Error(Error::new(text, ErrorKind::Tag)))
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

    /// As in `Check that it is sorted` and `Scroll position is kept`, but not `Tap what is red`.
    fn is_a_statement(&self) -> bool {
        let clause = self
            .find("\"|that|which|what|where|until|till|when|while|after|because|so|and|to|once|it");
        let state = self.find("is|are|was|were|has|have|should|shows|appears");
        self.find("if|whether|that it|that the") == Some(0)
            || state.is_some_and(|at| clause.is_none_or(|it| at < it))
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
        let told = self.words.rsplit_once(" times ").filter(|it| !it.1.starts_with("out of"));
        let count = told.and_then(|(before, _)| {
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
            let before = before.trim_end().trim_end_matches(" the");
            [" in", " into", " on", " as"].iter().any(|word| before.ends_with(word))
                && before != " in"
                || self.quotes.len() == 1 && self.has("\" with|\" field")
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
        Verb::Launch => None,
        Verb::Touch | Verb::DoubleTouch => Some(Act::Touch),
        Verb::Open => match object.quotes.first() {
            Some(url) if url.contains("://") || url.contains(':') && object.has("link|url") => {
                device(Action::OpenLink { url: object.quotes.remove(0).to_owned() })
            }
            _ if object.has("app|application") && !object.has("in the app|drawer|bar") => None,
            _ => Some(Act::Touch),
        },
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
        Verb::Switch if !object.quotes.is_empty() => Some(Act::Touch),
        Verb::Switch if object.has("airplane mode|flight mode") => {
            device(Action::Offline { on: is_on })
        }
        Verb::Switch if object.has("network|internet|wi fi|wifi") => {
            device(Action::Offline { on: !is_on })
        }
        Verb::Switch
            if object
                .has("landscape|portrait|sideways|upright|the phone|the device|the tablet") =>
        {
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
