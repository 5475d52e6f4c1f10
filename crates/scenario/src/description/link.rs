//! Which sentence says which step.

use std::fmt;

use reenact_ui::{Action, Direction, Key, Step};
use unicode_normalization::UnicodeNormalization;

use super::{Act, Description, Sentence};

/// The first place where a [`Description`] and what was recorded differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    sentence: Option<(usize, String)>,
    recorded: Option<(usize, String)>,
    unit: &'static str,
    /// The line of a remark just before, which may have been meant as an action.
    remark: Option<usize>,
}

impl Mismatch {
    pub(super) fn new(
        sentence: Option<&Sentence>,
        recorded: Option<(usize, String)>,
        unit: &'static str,
    ) -> Self {
        Self {
            sentence: sentence.map(|it| (it.line, it.text.clone())),
            recorded,
            unit,
            remark: None,
        }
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
        if let Some(line) = self.remark {
            writeln!(out, "  line {line} has no verb that is known, and is taken for a remark")?;
        }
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
        self.link_from(0, steps).or_else(|mismatch| match self.acts().next() {
            Some((first, _)) if first.may_be_launch => {
                self.link_from(1, steps).map_err(|_| mismatch)
            }
            _ => Err(mismatch),
        })
    }

    fn link_from(&self, first: usize, steps: &[Step]) -> Result<Vec<Option<&Sentence>>, Mismatch> {
        let (mut links, mut acts) = (Vec::new(), self.acts().skip(first).peekable());
        let mismatch = |sentence: Option<&Sentence>, at: usize| {
            let step = steps.get(at).map(|step| (at, step.description().to_owned()));
            let mut mismatch = Mismatch::new(sentence, step, "step");
            let earlier = self
                .sentences
                .iter()
                .take_while(|it| !sentence.is_some_and(|own| std::ptr::eq(*it, own)));
            mismatch.remark = earlier.last().filter(|it| it.act.is_none()).map(|it| it.line);
            let types = sentence.is_some_and(|it| matches!(it.act, Some(Act::Type(_))));
            if let Some((_, text)) =
                mismatch.sentence.as_mut().filter(|_| types && steps.iter().any(is_secret))
            {
                "(typing, which is not shown since it may be a secret)".clone_into(text);
            }
            mismatch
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

fn is_secret(step: &Step) -> bool {
    matches!(step.action(), Action::Type { secret: Some(_), .. })
}

impl Sentence {
    /// What it quotes of the secret that its step types.
    pub(crate) fn secret_quotes<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a String> {
        self.quotes.iter().filter(move |quote| is_secret(step) && !is_named(quote, step))
    }

    /// Its words as the description of the step that it is linked to.
    ///
    /// Where they do not show the widget and the text, nothing has checked them, so the step's own
    /// sentence follows. A secret's step keeps its own.
    pub(crate) fn describing(&self, step: Step) -> Step {
        if is_secret(&step) || letters(&self.text) == letters(step.description()) {
            return step;
        }
        let mut rest = self.text.chars();
        let mut words: String =
            rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect();
        let label = step.selector().map_or("", |selector| selector.label());
        let is_shown = match step.action() {
            Action::Tap | Action::LongPress => has_words(&self.text, label),
            Action::Type { text, .. } => {
                has_words(&self.text, text) && has_words(&self.text, label)
            }
            _ => true,
        };
        if let Some(selector) = step.selector().filter(|_| !is_shown) {
            words +=
                &format!(" ({})", Step::on(step.action().clone(), selector.clone()).description());
        }
        step.with_description(words)
    }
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
            (Act::Touch, Action::Key { key }) => {
                mentions(sentence.label().unwrap_or(&sentence.text), *key)
                    && sentence.label().is_none_or(|it| words(it).len() <= 2)
            }
            (Act::Key(key), Action::Tap) => mentions(step.description(), *key),
            (Act::Key(told), Action::Key { key }) => told == key,
            (Act::Swipe(told), action) => finger(action).is_some_and(|done| agrees(told, done)),
            (Act::Scroll(told), action) => {
                finger(action).map(Direction::opposite).is_some_and(|done| agrees(told, done))
            }
            (Act::Type(told), Action::Type { text, secret }) => {
                let is_text = |quote: &String| is_typed(quote, text);
                let others =
                    sentence.quotes.iter().filter(|it| !is_text(it) && !is_named(it, step));
                let clears = told.as_ref().is_some_and(String::is_empty);
                // With no label to compare with, only the place in the sentence tells the text.
                let is_blind = step.selector().is_none_or(|it| it.label().is_empty());
                match secret {
                    Some(_) => others.count() <= 1,
                    None if is_blind || clears => {
                        told.as_ref().is_none_or(is_text) && names(sentence, step)
                    }
                    None => others.count() == 0,
                }
            }
            (Act::Touch, Action::DarkMode { .. }) => {
                ["dark", "night"].iter().any(|it| has_words(&sentence.text, it))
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

/// A step holds the field's whole text, of which the typed words are the end. Keyboards capitalise.
fn is_typed(told: &str, whole: &str) -> bool {
    let (told, whole) = (folded(told), folded(whole));
    let is_start = told.strip_suffix('…').is_some_and(|start| whole.starts_with(start));
    let before = whole.trim_end().strip_suffix(told.trim()).filter(|_| !told.trim().is_empty());
    is_start
        || told == whole
        || before.is_some_and(|it| it.is_empty() || it.ends_with(char::is_whitespace))
}

fn mentions(text: &str, key: Key) -> bool {
    has_words(text, &key.to_string()) || key == Key::BACK && has_words(text, "navigate up")
}

fn names(sentence: &Sentence, step: &Step) -> bool {
    let label = step.selector().map(|selector| letters(selector.label())).unwrap_or_default();
    sentence
        .label()
        .is_none_or(|told| label.is_empty() || letters(told).is_empty() || is_named(told, step))
}

/// Whether it is the widget's label or id, or some words of one. A long label is cut short.
fn is_named(told: &str, step: &Step) -> bool {
    let Some(selector) = step.selector() else { return false };
    let own = super::grammar::sentence(0, step.description().to_owned()).label.unwrap_or_default();
    [selector.label(), selector.id(), &own].iter().any(|name| {
        letters(name) == letters(told)
            || !letters(told).is_empty() && has_words(name, told)
            || name.ends_with('…') && letters(told).starts_with(&letters(name))
    })
}

fn has_words(text: &str, part: &str) -> bool {
    let (all, wanted) = (words(text), words(part));
    // Some scripts have no spaces.
    let is_unspaced =
        part.contains(|c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase());
    wanted.is_empty()
        || all.windows(wanted.len()).any(|window| window == wanted)
        || is_unspaced && letters(text).contains(&letters(part))
}

fn words(text: &str) -> Vec<String> {
    folded(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}

fn letters(text: &str) -> String {
    folded(text).replace(|c: char| !c.is_alphanumeric(), "")
}

/// macOS writes an accent apart from its letter.
fn folded(text: &str) -> String {
    text.nfc().flat_map(char::to_lowercase).collect()
}
