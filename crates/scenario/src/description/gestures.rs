//! Steps from a description and the raw gestures that go with it.

use std::time::Duration;

use reenact_getevent::{self as getevent, Gesture, Kind};
use reenact_ui::{Action, Direction, Key, Orientation, Point, Rect, Step, Zoom};

use super::{Act, Description, Mismatch};

/// A character off the keyboard's first page takes a touch to get there, and one to get back.
const SHIFTS: usize = 2;

impl Description {
    /// Checks the description against gestures, one action for each, and gives steps at their
    /// pixels. Each step comes with the time at which it ended, on the log's clock.
    pub(crate) fn steps_from(
        &self,
        gestures: &[Gesture],
    ) -> Result<Vec<(Step, Duration)>, Mismatch> {
        let touches: Vec<_> = gestures.iter().flat_map(Touch::of).collect();
        let told: usize = self.sentences.iter().map(super::Sentence::actions).sum();
        let mut spare = touches.len().saturating_sub(told);
        let mut all_shifts: usize = self.acts().map(|(_, act)| most_shifts(act)).sum();
        let (mut steps, mut at, mut is_wide) = (Vec::<(Step, Duration)>::new(), 0, false);
        let mismatch = |sentence, at: usize| {
            let touch = touches.get(at).map(|touch| (at, touch.to_string()));
            Mismatch::new(sentence, touch, "gesture")
        };
        for (sentence, act) in self.acts() {
            let differs = |at| mismatch(Some(sentence), at);
            let step = match act {
                Act::Type(text) => {
                    let is_focus = |last: &mut (Step, _)| *last.0.action() == Action::Tap;
                    let field = steps.pop_if(is_focus).and_then(|(tap, _)| tap.bounds());
                    let (text, field) = text.as_ref().zip(field).ok_or_else(|| differs(at))?;
                    let shifts = spare.min(most_shifts(act));
                    // Which text had the spare touches decides where the next field's touch is.
                    if shifts > 0 && spare < all_shifts && most_shifts(act) < all_shifts {
                        let doubt = format!(
                            "among {spare} spare touches, which may be Shift in this text or in a later one"
                        );
                        return Err(Mismatch::new(Some(sentence), Some((at, doubt)), "gesture"));
                    }
                    spare -= shifts;
                    all_shifts -= most_shifts(act);
                    for _ in 0..act.gestures() + shifts {
                        touches.get(at).filter(|it| it.may_type()).ok_or_else(|| differs(at))?;
                        at += 1;
                    }
                    Step::at(Action::type_text(text), field)
                }
                Act::Rotate(to) => {
                    is_wide = to.map_or(!is_wide, |to| to == Orientation::Landscape);
                    let orientation =
                        if is_wide { Orientation::Landscape } else { Orientation::Portrait };
                    Step::new(Action::Rotate { orientation })
                }
                Act::Device(action) => Step::new(action.clone()),
                _ => {
                    let step = touches.get(at).and_then(|touch| touch.step(act));
                    at += 1;
                    step.ok_or_else(|| differs(at - 1))?
                }
            };
            steps.push((step, at.checked_sub(1).map_or(Duration::ZERO, |last| touches[last].end)));
        }
        if at < touches.len() { Err(mismatch(None, at)) } else { Ok(steps) }
    }

    /// The description of gestures that nobody has described. Typing is told as touches.
    pub(crate) fn of_gestures(gestures: &[Gesture]) -> Self {
        let line = |(number, touch): (usize, Touch)| format!("{number}. {touch}\n");
        let touches = gestures.iter().flat_map(Touch::of);
        Self::of_text(&(1..).zip(touches).map(line).collect::<String>())
    }
}

fn most_shifts(act: &Act) -> usize {
    let Act::Type(Some(text)) = act else { return 0 };
    SHIFTS * text.chars().filter(|c| !matches!(c, 'a'..='z' | '0'..='9' | ' ')).count()
}

/// A gesture, or half of a double tap.
#[derive(Clone, Copy)]
struct Touch {
    kind: Kind,
    from: Point,
    to: Point,
    end: Duration,
}

impl Touch {
    fn of(gesture: &Gesture) -> Vec<Self> {
        let point = |it: getevent::Point| Point::new(it.x, it.y);
        let end = Duration::from_micros(gesture.end_us().unwrap_or_default());
        let origin = Point::new(0, 0);
        let whole = Self { kind: gesture.kind(), from: origin, to: origin, end };
        let mut strokes = (gesture.strokes().iter()).map(|stroke| Self {
            from: point(stroke.start()),
            to: point(stroke.end()),
            ..whole
        });
        match (whole.kind, strokes.next(), strokes.next()) {
            (Kind::DoubleTap, Some(first), second) => {
                [first, second.unwrap_or(first)].map(|it| Self { kind: Kind::Tap, ..it }).into()
            }
            (Kind::PinchIn, Some(a), Some(b)) => vec![Self { from: a.from, to: b.from, ..whole }],
            (Kind::PinchOut, Some(a), Some(b)) => vec![Self { from: a.to, to: b.to, ..whole }],
            (_, first, _) => vec![first.unwrap_or(whole)],
        }
    }

    fn may_type(&self) -> bool {
        matches!(self.kind, Kind::Tap | Kind::Touch | Kind::LongPress | Kind::Key(_))
    }

    /// The step that it is, if that is what `act` says.
    fn step(&self, act: &Act) -> Option<Step> {
        let spot = Rect::new(self.from.x, self.from.y, self.from.x, self.from.y);
        let finger = Direction::between(self.from, self.to);
        let pinch = |told: &Option<Zoom>, zoom| {
            told.is_none_or(|told| told == zoom)
                .then(|| Step::at(Action::Pinch { zoom }, self.field()))
        };
        let stroke = |told: Option<Direction>| {
            let swipe = || Step::at(Action::Swipe { direction: finger }, self.field());
            told.is_none_or(|told| told == finger).then(swipe)
        };
        match (act, self.kind) {
            (Act::Touch, Kind::Tap | Kind::Touch) => Some(Step::at(Action::Tap, spot)),
            (Act::LongTouch, Kind::LongPress | Kind::Touch) => {
                Some(Step::at(Action::LongPress, spot))
            }
            (Act::Swipe(told), Kind::Swipe(_) | Kind::Drag(_)) => stroke(*told),
            (Act::Scroll(told), Kind::Swipe(_)) => stroke(told.map(Direction::opposite)),
            (Act::Pinch(told), Kind::PinchIn) => pinch(told, Zoom::Out),
            (Act::Pinch(told), Kind::PinchOut) => pinch(told, Zoom::In),
            (Act::Touch, Kind::Key(code)) => {
                Some(Step::new(Action::Key { key: Key(code.android_key()?) }))
            }
            (&Act::Key(key), Kind::Key(code)) if code.android_key() != Some(key.0) => None,
            // The navigation bar and the keyboard are on the touchscreen.
            (&Act::Key(key), Kind::Key(_) | Kind::Tap | Kind::Touch) => {
                Some(Step::new(Action::Key { key }))
            }
            (&Act::Key(key @ Key::BACK), Kind::Swipe(_)) => Some(Step::new(Action::Key { key })),
            _ => None,
        }
    }

    /// The square in which a step's stroke, which spans seven tenths of it, is as long as this one.
    fn field(&self) -> Rect {
        let Point { x, y } = self.from.midpoint(self.to);
        let length = self.from.x.abs_diff(self.to.x).max(self.from.y.abs_diff(self.to.y));
        let half = (length.min(1 << 20) * 5 / 7) as i32;
        Rect::new(
            x.saturating_sub(half),
            y.saturating_sub(half),
            x.saturating_add(half),
            y.saturating_add(half),
        )
    }
}

impl std::fmt::Display for Touch {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let acts = [Act::Touch, Act::LongTouch, Act::Swipe(None), Act::Pinch(None)];
        match (acts.iter().find_map(|act| self.step(act)), self.kind) {
            (Some(step), _) => out.write_str(step.description()),
            (None, Kind::Key(code)) => write!(out, "The key {code}, which has no step"),
            (None, kind) => write!(out, "A {} gesture, which has no step", kind.name()),
        }
    }
}
