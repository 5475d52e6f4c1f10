//! What was on the screen at a gesture, and who took it: the app, the keyboard or the system.

use reenact_getevent::{Direction, Gesture, Kind, Stroke};
use reenact_ui::{Action, Flag, Key, Point, Screen};

use super::capture::Capture;
use super::privacy::Passwords;

const NAVIGATION_BAR_DP: i32 = 48;
const EDGE_DP: i32 = 24;

/// A gesture among the looks.
pub(super) struct Moment<'a> {
    pub(super) gesture: &'a Gesture,
    pub(super) span: [i64; 2],
    /// The last look before it.
    pub(super) before: &'a Screen,
    /// The first look that shows its effect.
    pub(super) after: Option<&'a Screen>,
    /// Whether `before` shows the effect of the gesture before this one.
    pub(super) is_fresh: bool,
    /// Where it began and ended in the picture.
    pub(super) way: Option<[Point; 2]>,
    pub(super) has_keyboard: bool,
    pub(super) is_typing: bool,
    /// Back or Home, for a touch that the system may have taken.
    pub(super) system_key: Option<Key>,
    /// Whether the keyboard said so, just before or after.
    pub(super) for_password: bool,
    /// Whether a password field is on `before` or `after`.
    pub(super) near_password: bool,
}

impl<'a> Moment<'a> {
    pub(super) fn of(
        gesture: &'a Gesture,
        previous: Option<&Self>,
        capture: &'a Capture,
        passwords: &Passwords,
    ) -> Self {
        let Capture { looks, keyboards, hardware, .. } = capture;
        let span = capture.span(gesture);
        let seen = looks.partition_point(|look| look.answered_us <= span[0]).max(1);
        let before = &looks[seen - 1].screen;
        let after =
            looks[seen..].iter().find(|it| it.shows_effect_of(span[1])).map(|it| &it.screen);
        let is_fresh = previous.is_none_or(|it| looks[seen - 1].shows_effect_of(it.span[1]));
        let ends = |stroke: &Stroke| {
            [stroke.start(), stroke.end()].map(|it| hardware.turned(it, before.rotation()))
        };
        let way = gesture.strokes().first().map(ends);
        let mut size = hardware.size.map(i32::from);
        size.rotate_left(usize::from(before.rotation() % 2));
        let system_key = way.and_then(|[at, _]| system_key(capture, gesture, at, size));

        let polled = keyboards.partition_point(|it| it.0 <= span[0]);
        let (earlier, later) = (keyboards[..polled].last(), keyboards.get(polled));
        // A keyboard that is first seen later was opened by this gesture, or by one just before.
        let just_opened =
            later.filter(|_| previous.zip(earlier).is_some_and(|(it, poll)| it.span[1] > poll.0));
        let keyboard = earlier.and_then(|it| it.1).or(just_opened.and_then(|it| it.1));
        let is_pin_pad = |at| {
            let key = before.receiver(&Action::Tap, at).filter(|it| !it.is(Flag::Editable));
            key.is_some_and(|it| it.label().chars().count() == 1) && passwords.are_on(before)
        };
        let is_typing = match (gesture.kind(), way) {
            // The main block of a hardware keyboard, less Enter, and its number pad.
            (Kind::Key(code), _) => {
                matches!(code.number(), 2..=27 | 29..=58 | 71..=83 | 97 | 100 | 111)
            }
            (_, Some([at, _])) => {
                // A word that is swiped may begin at the edge, where Back does.
                let is_system =
                    system_key.is_some_and(|key| key == Key::HOME || !capture.gesture_navigation);
                !is_system && (keyboard.is_some_and(|it| it.covers(at.y, size)) || is_pin_pad(at))
            }
            _ => false,
        };
        let mut polls = [earlier, later].into_iter().flatten().filter_map(|it| it.1);
        let for_password = polls.any(|keyboard| keyboard.for_password);
        let near_password =
            [Some(before), after].into_iter().flatten().any(|it| passwords.are_on(it));
        let has_keyboard = keyboard.is_some();
        Self {
            gesture,
            span,
            before,
            after,
            is_fresh,
            way,
            has_keyboard,
            is_typing,
            system_key,
            for_password,
            near_password,
        }
    }
}

/// For a tap on the navigation bar, or a swipe in from an edge.
fn system_key(
    capture: &Capture,
    gesture: &Gesture,
    at: Point,
    [width, height]: [i32; 2],
) -> Option<Key> {
    let [edge, bar] = [EDGE_DP, NAVIGATION_BAR_DP].map(|dp| capture.hardware.pixels(dp));
    if capture.gesture_navigation {
        let (Kind::Swipe(way) | Kind::Drag(way)) = gesture.kind() else { return None };
        return match way {
            Direction::Up if at.y >= height - edge => Some(Key::HOME),
            Direction::Right if at.x < edge => Some(Key::BACK),
            Direction::Left if at.x >= width - edge => Some(Key::BACK),
            _ => None,
        };
    }
    // The bar stays at the phone's lower end when the picture turns.
    let (at, [width, height]) =
        (gesture.strokes().first()?.start(), capture.hardware.size.map(i32::from));
    let on_bar = gesture.kind() == Kind::Tap && at.y >= height - bar;
    on_bar.then_some(if at.x < width * 2 / 5 { Key::BACK } else { Key::HOME })
}
