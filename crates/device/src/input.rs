use std::fmt;

use reenact_ui::{Action, Direction, Key, Orientation, Point, Rect, Step, Zoom};

use crate::Capability;

/// What a device is asked to do: an [`Action`] in points and keys.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Touch and lift.
    Tap(Point),
    /// Touch, hold and lift.
    LongPress(Point),
    /// Focus a field and replace its text.
    Type {
        /// A point in the field.
        at: Point,
        /// May be a secret: keep it out of logs and messages.
        text: String,
    },
    /// Move one finger in a straight line.
    Swipe {
        /// Where it comes down.
        from: Point,
        /// Where it lifts.
        to: Point,
    },
    /// Move two fingers in straight lines at once.
    Pinch {
        /// Where they come down.
        from: [Point; 2],
        /// Where they lift.
        to: [Point; 2],
    },
    /// Press and release.
    Key(Key),
    /// Turn the display.
    Rotate(Orientation),
    /// Switch the dark theme on or off.
    DarkMode(bool),
    /// Go home, then return to the app.
    Background,
    /// Go home, end the app's process, then return to its task.
    ProcessDeath,
    /// Cut the network (`true`) or bring it back.
    Offline(bool),
    /// Revoke the app's runtime permissions, which ends its process, then return to its task.
    DenyPermissions,
    /// View this URL in the app.
    OpenLink(String),
}

impl Input {
    /// The input for a step that has been [located](Step::locate), or `None` if it has no place.
    ///
    /// The step of a secret gives empty text, for the caller to fill.
    pub fn for_step(step: &Step) -> Option<Self> {
        Some(match step.action() {
            Action::Tap => Self::Tap(step.point()?),
            Action::LongPress => Self::LongPress(step.point()?),
            Action::Type { text, .. } => Self::Type { at: step.point()?, text: text.clone() },
            Action::Swipe { direction } => stroke(step.bounds()?, step.point()?, *direction),
            Action::Scroll { direction } => {
                stroke(step.bounds()?, step.point()?, direction.opposite())
            }
            Action::Pinch { zoom } => pinch(step.bounds()?, step.point()?, *zoom),
            Action::Key { key } => Self::Key(*key),
            Action::Rotate { orientation } => Self::Rotate(*orientation),
            Action::DarkMode { on } => Self::DarkMode(*on),
            Action::Background => Self::Background,
            Action::ProcessDeath => Self::ProcessDeath,
            Action::Offline { on } => Self::Offline(*on),
            Action::DenyPermissions => Self::DenyPermissions,
            Action::OpenLink { url } => Self::OpenLink(url.clone()),
            _ => return None,
        })
    }

    /// What a device must support to do this, if not every device can.
    pub fn needs(&self) -> Option<Capability> {
        match self {
            Self::Rotate(_) => Some(Capability::Rotate),
            Self::DarkMode(_) => Some(Capability::DarkMode),
            Self::Background => Some(Capability::Background),
            Self::ProcessDeath => Some(Capability::ProcessDeath),
            Self::Offline(_) => Some(Capability::Offline),
            Self::DenyPermissions => Some(Capability::DenyPermissions),
            Self::OpenLink(_) => Some(Capability::OpenLink),
            _ => None,
        }
    }
}

/// A swipe with its middle at `middle`. It stays clear of the edges, where system gestures begin.
fn stroke(bounds: Rect, middle: Point, finger: Direction) -> Input {
    let reach = |low: i32, at: i32, high: i32| {
        (at.saturating_sub(low).min(high.saturating_sub(at)) / 10 * 7).max(1)
    };
    let across = reach(bounds.left, middle.x, bounds.right);
    let along = reach(bounds.top, middle.y, bounds.bottom);
    let (x, y) = match finger {
        Direction::Up => (0, -along),
        Direction::Down => (0, along),
        Direction::Left => (-across, 0),
        Direction::Right => (across, 0),
    };
    let from = Point::new(middle.x.saturating_sub(x), middle.y.saturating_sub(y));
    let to = Point::new(middle.x.saturating_add(x), middle.y.saturating_add(y));
    Input::Swipe { from, to }
}

/// Fingers to the left and right of `middle`, between a fifth and three fifths of the width apart.
fn pinch(bounds: Rect, middle: Point, zoom: Zoom) -> Input {
    let tenth = (bounds.width() / 10).max(1);
    let [close, wide] = [tenth, 3 * tenth].map(|reach| {
        [-reach, reach].map(|aside| Point::new(middle.x.saturating_add(aside), middle.y))
    });
    match zoom {
        Zoom::In => Input::Pinch { from: close, to: wide },
        Zoom::Out => Input::Pinch { from: wide, to: close },
    }
}

/// Leaves out typed text, which may be a secret.
impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap(at) => write!(f, "Tap({}, {})", at.x, at.y),
            Self::LongPress(at) => write!(f, "LongPress({}, {})", at.x, at.y),
            Self::Type { at, .. } => write!(f, "Type({}, {}, …)", at.x, at.y),
            Self::Swipe { from, to } => {
                write!(f, "Swipe({}, {} → {}, {})", from.x, from.y, to.x, to.y)
            }
            Self::Pinch { from: [a, b], to: [c, d] } => {
                write!(
                    f,
                    "Pinch({}, {} → {}, {} and {}, {} → {}, {})",
                    a.x, a.y, c.x, c.y, b.x, b.y, d.x, d.y
                )
            }
            Self::Key(key) => write!(f, "Key({key})"),
            Self::Rotate(orientation) => write!(f, "Rotate({orientation:?})"),
            Self::DarkMode(on) => write!(f, "DarkMode({on})"),
            Self::Background => f.write_str("Background"),
            Self::ProcessDeath => f.write_str("ProcessDeath"),
            Self::Offline(on) => write!(f, "Offline({on})"),
            Self::DenyPermissions => f.write_str("DenyPermissions"),
            Self::OpenLink(url) => write!(f, "OpenLink({url:?})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scrolling_down_swipes_up_about_the_centre() {
        let step =
            Step::at(Action::Scroll { direction: Direction::Down }, Rect::new(0, 200, 100, 1200));
        let swipe = Input::Swipe { from: Point::new(50, 1050), to: Point::new(50, 350) };
        assert_eq!(Input::for_step(&step), Some(swipe));
    }

    #[test]
    fn debug_output_holds_no_typed_text() {
        let input = Input::Type { at: Point::new(1, 2), text: "hunter2".into() };
        assert_eq!(format!("{input:?}"), "Type(1, 2, …)");
    }
}
