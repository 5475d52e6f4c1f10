//! The words for what a gesture is.

use crate::Code;

/// What a gesture is. Taps, presses, swipes and drags may have several [fingers](super::Gesture::fingers).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Down and up in one place.
    Tap,
    /// Two taps, close in time and place.
    DoubleTap,
    /// Held in one place.
    LongPress,
    /// A tap or a long press: the log does not say how long it lasted.
    Touch,
    /// A move, in the direction that the finger went.
    Swipe(Direction),
    /// A long press, then a move.
    Drag(Direction),
    /// Fingers closing.
    PinchIn,
    /// Fingers spreading.
    PinchOut,
    /// Fingers turning around each other.
    Rotate,
    /// A hardware key or button.
    Key(Code),
}

/// The way that a finger goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// Something that the log cannot tell about a gesture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Doubt {
    /// Without times, a tap looks like a long press or half a double tap, and a swipe like a drag.
    NoTimes,
    /// It was under way when the log began.
    CutStart,
    /// It was under way when the log ended.
    CutEnd,
    /// The kernel dropped some of its events.
    Dropped,
    /// A coordinate was never sent, since it had not changed from before the log. It is given as 0.
    NoPosition,
}

impl Kind {
    /// Its name in snake case, without the direction or the key. Both pinches are `pinch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tap => "tap",
            Self::DoubleTap => "double_tap",
            Self::LongPress => "long_press",
            Self::Touch => "touch",
            Self::Swipe(_) => "swipe",
            Self::Drag(_) => "drag",
            Self::PinchIn | Self::PinchOut => "pinch",
            Self::Rotate => "rotate",
            Self::Key(_) => "key",
        }
    }
}

impl Direction {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

impl Doubt {
    /// Its name in snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoTimes => "no_times",
            Self::CutStart => "cut_start",
            Self::CutEnd => "cut_end",
            Self::Dropped => "dropped",
            Self::NoPosition => "no_position",
        }
    }
}
