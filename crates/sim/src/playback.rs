//! A recording as a table: on this screen, this move leads there.

use std::collections::HashMap;

use reenact_ui::{Action, Direction, Flag, Key, Point, Recording, Screen, Widget};

/// An action with no text, on the widget that took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Touch(Touch, usize),
    Key(Key),
    Rotate,
    Background,
    DarkMode,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Touch {
    Tap,
    LongPress,
    Type,
    Scroll(Direction),
}

/// What makes a move on one screen the same move on another.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Likeness {
    touch: Touch,
    activity_class_id_label: [String; 4],
}

#[derive(Debug)]
pub(crate) struct Playback {
    pub(crate) recording: Recording,
    /// Each state as a dump would show it.
    pub(crate) shown: Vec<Screen>,
    exact: HashMap<(usize, Move), usize>,
    alike: HashMap<Likeness, usize>,
}

impl Playback {
    pub(crate) fn new(recording: Recording) -> Self {
        let shown = recording.states().iter().map(|state| state.screen().to_dumped()).collect();
        let mut playback = Self { recording, shown, exact: HashMap::new(), alike: HashMap::new() };
        for edge in playback.recording.edges() {
            let touch = match edge.step().action() {
                Action::Key { key } => {
                    playback.exact.entry((edge.from(), Move::Key(*key))).or_insert(edge.to());
                    continue;
                }
                Action::Tap => Touch::Tap,
                Action::LongPress => Touch::LongPress,
                Action::Type { .. } => Touch::Type,
                Action::Scroll { direction } => Touch::Scroll(*direction),
                _ => continue,
            };
            let aimed = edge.step().point().map(|point| playback.aim(edge.from(), touch, point));
            if let Some(made @ Move::Touch(..)) = aimed {
                playback.exact.entry((edge.from(), made)).or_insert(edge.to());
                if let Some(likeness) = playback.likeness(edge.from(), made) {
                    playback.alike.entry(likeness).or_insert(edge.to());
                }
            }
        }
        playback
    }

    /// With its hidden views, as the rules see it.
    pub(crate) fn recorded(&self, state: usize) -> &Screen {
        self.recording.states()[state].screen()
    }

    pub(crate) fn aim(&self, state: usize, touch: Touch, point: Point) -> Move {
        let action = match touch {
            Touch::Scroll(direction) => Action::Scroll { direction },
            _ => Action::Tap,
        };
        let receiver = self.recorded(state).receiver(&action, point);
        receiver.map_or(Move::Nothing, |widget| Move::Touch(touch, widget.index()))
    }

    /// The edge recorded for this move here, or else the first recorded for a like move.
    pub(crate) fn target(&self, state: usize, made: Move) -> Option<usize> {
        let like = || self.alike.get(&self.likeness(state, made)?);
        self.exact.get(&(state, made)).or_else(like).copied()
    }

    fn likeness(&self, state: usize, made: Move) -> Option<Likeness> {
        let Move::Touch(touch @ (Touch::Tap | Touch::LongPress | Touch::Type), index) = made else {
            return None;
        };
        let screen = self.recorded(state);
        let widget = screen.widget(index)?;
        let (id, label) = (widget.resource_id(), label(widget));
        let parts = [screen.activity().unwrap_or_default(), widget.class(), id, label];
        (!id.is_empty() || !label.is_empty())
            .then(|| Likeness { touch, activity_class_id_label: parts.map(str::to_owned) })
    }
}

/// The suite's rules fix this label, so it must not follow `Widget::label`.
fn label(widget: Widget<'_>) -> &str {
    let texts = widget.subtree().flat_map(|part| {
        [part.description(), if part.is(Flag::Editable) { "" } else { part.text() }]
    });
    texts.into_iter().find(|text| !text.is_empty()).unwrap_or_default()
}
