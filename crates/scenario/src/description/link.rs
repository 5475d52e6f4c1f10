//! Which sentence says which step.

use std::fmt;

use reenact_ui::{Action, Direction, Key, Step};

use super::{Act, Description, Sentence};

/// The first place where a [`Description`] and what was recorded differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    sentence: Option<(usize, String)>,
    recorded: Option<(usize, String)>,
    unit: &'static str,
}

impl Mismatch {
    pub(super) fn new(
        sentence: Option<&Sentence>,
        recorded: Option<(usize, String)>,
        unit: &'static str,
    ) -> Self {
        Self { sentence: sentence.map(|it| (it.line, it.text.clone())), recorded, unit }
    }

    /// The line and text of the sentence. `None` where the description ended first.
    pub fn sentence(&self) -> Option<(usize, &str)> {
        self.sentence.as_ref().map(|(line, text)| (*line, text.as_str()))
    }

    /// The index of the step or gesture, and what it is. `None` where the recording ended first.
    pub fn recorded(&self) -> Option<(usize, &str)> {
        self.recorded.as_ref().map(|(index, text)| (*index, text.as_str()))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "the description does not fit the recording")?;
        match &self.sentence {
            Some((line, text)) => writeln!(out, "  line {line} says: {text}")?,
            None => writeln!(out, "  the description has no more actions")?,
        }
        match &self.recorded {
            Some((index, text)) => write!(out, "  {} {} is: {text}", self.unit, index + 1),
            None => write!(out, "  the recording has no more {}s", self.unit),
        }
    }
}

impl std::error::Error for Mismatch {}

impl Description {
    /// For each step, the sentence that says it.
    ///
    /// The touch that focuses a field may be told or not, and recorded or not. A scroll may stand
    /// for several steps. A quoted label must be the widget's, unless either has no letter or digit.
    ///
    /// # Errors
    ///
    /// The first sentence that differs from its step.
    pub fn link(&self, steps: &[Step]) -> Result<Vec<Option<&Sentence>>, Mismatch> {
        let (mut links, mut acts) = (Vec::new(), self.acts().peekable());
        let mismatch = |sentence, at: usize| {
            let step = steps.get(at).map(|step| (at, step.description().to_owned()));
            Mismatch::new(sentence, step, "step")
        };
        while let Some((sentence, act)) = acts.next() {
            let next_act = acts.peek().copied();
            if let (Act::Type(_), [tap, typing, ..]) = (act, &steps[links.len()..])
                && *tap.action() == Action::Tap
                && (typing.selector(), is_typing(typing)) == (tap.selector(), true)
            {
                links.push(None);
            }
            let step = steps.get(links.len());
            let focuses = matches!((act, next_act), (Act::Touch, Some((_, Act::Type(_)))));
            match step {
                Some(step) if says(sentence, act, step) => links.push(Some(sentence)),
                Some(step) if focuses && is_typing(step) && names(sentence, step) => {}
                _ => return Err(mismatch(Some(sentence), links.len())),
            }
            let is_more = |step: &&Step| {
                says(sentence, act, step) && !next_act.is_some_and(|it| says(it.0, it.1, step))
            };
            if let Act::Scroll(_) = act {
                let more = steps[links.len()..].iter().take_while(is_more).count();
                links.extend(std::iter::repeat_n(Some(sentence), more));
            }
        }
        if links.len() < steps.len() { Err(mismatch(None, links.len())) } else { Ok(links) }
    }
}

fn is_typing(step: &Step) -> bool {
    matches!(step.action(), Action::Type { .. })
}

fn says(sentence: &Sentence, act: &Act, step: &Step) -> bool {
    fn agrees<T: PartialEq>(told: &Option<T>, done: T) -> bool {
        told.as_ref().is_none_or(|told| *told == done)
    }
    let finger = |action: &Action| match *action {
        Action::Swipe { direction } => Some(direction),
        Action::Scroll { direction } => Some(direction.opposite()),
        _ => None,
    };
    // A step's own sentence may be in any words.
    letters(&sentence.text) == letters(step.description())
        || match (act, step.action()) {
            (Act::Touch, Action::Tap) | (Act::LongTouch, Action::LongPress) => {
                names(sentence, step)
            }
            (Act::Touch, Action::Key { key }) => mentions(&sentence.text, *key),
            (Act::Key(key), Action::Tap) => mentions(step.description(), *key),
            (Act::Key(told), Action::Key { key }) => told == key,
            (Act::Swipe(told), action) => finger(action).is_some_and(|done| agrees(told, done)),
            (Act::Scroll(told), action) => {
                finger(action).map(Direction::opposite).is_some_and(|done| agrees(told, done))
            }
            (Act::Type(told), Action::Type { text, secret }) => {
                let same = |told: &String| secret.is_some() || is_typed(told, text);
                told.as_ref().is_none_or(same) && names(sentence, step)
            }
            (Act::Pinch(told), Action::Pinch { zoom }) => agrees(told, *zoom),
            (Act::Rotate(told), Action::Rotate { orientation }) => agrees(told, *orientation),
            // An app may have a switch of its own for the dark theme.
            (Act::Device(Action::DarkMode { .. }), Action::Tap) => {
                ["dark", "night"].iter().any(|word| letters(step.description()).contains(word))
            }
            (Act::Device(told), done) => told == done,
            _ => false,
        }
}

/// A step holds the field's whole text, of which the typed part is the end. Keyboards capitalise.
fn is_typed(told: &str, whole: &str) -> bool {
    let (told, whole) = (told.to_lowercase(), whole.to_lowercase());
    let is_start = told.strip_suffix('…').is_some_and(|start| whole.starts_with(start));
    is_start || told == whole || !told.is_empty() && whole.trim_end().ends_with(told.trim_end())
}

fn mentions(text: &str, key: Key) -> bool {
    let text = letters(text);
    text.contains(&letters(&key.to_string())) || key == Key::BACK && text.contains("navigateup")
}

fn names(sentence: &Sentence, step: &Step) -> bool {
    let (Some(told), Some(selector)) = (sentence.label(), step.selector()) else { return true };
    let (told, label) = (letters(told), letters(selector.label()));
    // "1" must not pass for "15%".
    let is_within =
        |long: &str, short: &str| long == short || short.len() > 2 && long.contains(short);
    let own = super::grammar::sentence(0, step.description().to_owned()).label;
    let others = [letters(selector.id()), letters(&own.unwrap_or_default())];
    told.is_empty()
        || label.is_empty()
        || is_within(&told, &label)
        || others.iter().chain([&label]).any(|name| is_within(name, &told))
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
