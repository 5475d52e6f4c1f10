//! What a person did, in their own words.

mod gestures;
mod grammar;
mod link;
mod split;
mod verbs;
mod written;

use std::fmt;

use reenact_files::Error as FileError;
use reenact_ui::{Action, Direction, Key, Orientation, Step, Zoom};

use crate::Error;
pub use link::Mismatch;
pub use written::{Target, WrittenStep};

/// Sentences such as `I touched the “Search” text field.`, or a list such as `1. Tap Search`.
///
/// A sentence that names no action, such as `The list was empty.`, is a remark: it is kept, and
/// checked against nothing.
///
/// ```
/// use reenact_scenario::{Act, Component, Description};
///
/// let told = Description::parse("I touched the “Search” text field. I typed “crash droid” in it.")?;
/// let [touch, typing] = told.sentences() else { unreachable!() };
/// assert_eq!((touch.label(), touch.component()), (Some("Search"), Some(Component::TextField)));
/// assert_eq!(typing.act(), Some(&Act::Type(Some("crash droid".into()))));
/// assert_eq!(typing.actions(), 11);
/// # Ok::<(), reenact_scenario::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    text: String,
    sentences: Vec<Sentence>,
}

/// One sentence of a [`Description`], or one clause where a sentence has several actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    text: String,
    line: usize,
    act: Option<Act>,
    label: Option<String>,
    component: Option<Component>,
    times: usize,
    /// Which is the typed text and which the field may show only beside the step.
    quotes: Vec<String>,
    /// `Open Notes` may be the app.
    may_be_launch: bool,
}

/// What a [`Sentence`] says was done. `None` inside a variant is a detail that it leaves out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Act {
    /// Touched, tapped, clicked, chose.
    Touch,
    /// Longtouched, long-pressed, held.
    LongTouch,
    /// One stroke, in the finger's direction.
    Swipe(Option<Direction>),
    /// One stroke or more, in the direction through the content.
    Scroll(Option<Direction>),
    /// Typed this text.
    Type(Option<String>),
    /// Pinched.
    Pinch(Option<Zoom>),
    /// Pressed a key.
    Key(Key),
    /// Turned the device.
    Rotate(Option<Orientation>),
    /// Did something to the device or the app as a whole, such as going offline.
    Device(Action),
}

/// The kinds of component that CrashDroid's sentences name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Component {
    ListItem,
    GridItem,
    Button,
    TextField,
    Checkbox,
    RadioButton,
    ToggleButton,
    Spinner,
    Picker,
    SeekBar,
    Image,
}

impl Description {
    /// The most bytes that a description may have.
    pub const MAX_BYTES: u64 = 256 << 10;

    /// Reads text in any encoding.
    ///
    /// # Errors
    ///
    /// If it is binary, or larger than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        if text.as_ref().len() as u64 > Self::MAX_BYTES {
            return Err(FileError::TooLarge { limit: Self::MAX_BYTES }.into());
        }
        Ok(Self::of_text(&reenact_files::decode(text.as_ref())?))
    }

    /// A numbered list of the steps' own sentences.
    pub fn of_steps(steps: &[Step]) -> Self {
        let line = |(number, step): (usize, &Step)| {
            format!("{number}. {}\n", step.description().replace(char::is_control, " "))
        };
        Self::of_text(&(1..).zip(steps).map(line).collect::<String>())
    }

    pub(crate) fn of_text(text: &str) -> Self {
        let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let mut text = lines.map(str::trim_end).collect::<Vec<_>>().join("\n");
        text.truncate(text.trim_end().len());
        text.push('\n');
        let sentences = split::sentences(&text);
        let sentences = sentences.into_iter().map(|(line, text)| grammar::sentence(line, text));
        Self { sentences: sentences.collect(), text }
    }

    /// The whole text, with plain line ends.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its sentences, remarks included.
    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }

    /// Each act, once for each time that it was done.
    fn acts(&self) -> impl Iterator<Item = (&Sentence, &Act)> {
        let acts = self.sentences.iter().filter_map(|it| Some((it, it.act.as_ref()?)));
        acts.flat_map(|act| std::iter::repeat_n(act, act.0.times))
    }
}

impl Sentence {
    /// As it was written, without its list marker and full stop.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What it says was done. A remark has none.
    pub fn act(&self) -> Option<&Act> {
        self.act.as_ref()
    }

    /// The quoted name of the component.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The kind of component, where it names one.
    pub fn component(&self) -> Option<Component> {
        self.component
    }

    /// How many gestures it stands for. Typed text is one for each character.
    pub fn actions(&self) -> usize {
        self.times * self.act.as_ref().map_or(0, Act::gestures)
    }
}

impl Act {
    fn gestures(&self) -> usize {
        match self {
            Self::Type(text) => text.as_ref().map_or(0, |text| text.chars().count()),
            Self::Rotate(_) | Self::Device(_) => 0,
            _ => 1,
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
