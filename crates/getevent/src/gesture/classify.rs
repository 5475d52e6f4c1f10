//! Naming a finished touch.

use std::time::Duration;

use super::{Direction, Doubt, Gesture, Kind, Stroke, micros};
use crate::Point;

/// Where one gesture ends and another begins. The defaults are Android's `ViewConfiguration`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    touch_slop_dp: f64,
    long_press_us: u64,
    pub(crate) double_tap_us: u64,
    double_tap_slop_dp: f64,
}

/// Android takes a quicker second tap for a bounce.
const DOUBLE_TAP_MIN_US: u64 = 40_000;

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            touch_slop_dp: 8.0,
            long_press_us: 400_000,
            double_tap_us: 300_000,
            double_tap_slop_dp: 100.0,
        }
    }
}

impl Thresholds {
    /// How far a finger may stray and still tap: 8 dp. A pinch needs twice this.
    #[must_use]
    pub fn with_touch_slop(self, dp: f64) -> Self {
        Self { touch_slop_dp: dp, ..self }
    }

    /// When a press becomes long: 400 ms.
    #[must_use]
    pub fn with_long_press(self, timeout: Duration) -> Self {
        Self { long_press_us: micros(timeout), ..self }
    }

    /// The longest pause within a double tap: 300 ms. With zero, each tap is reported at once.
    #[must_use]
    pub fn with_double_tap(self, timeout: Duration) -> Self {
        Self { double_tap_us: micros(timeout), ..self }
    }

    /// How far apart the taps of a double tap may land: 100 dp.
    #[must_use]
    pub fn with_double_tap_slop(self, dp: f64) -> Self {
        Self { double_tap_slop_dp: dp, ..self }
    }

    /// `together` is the first and last place of each finger while several moved at once.
    pub(super) fn classify(&self, gesture: &Gesture, together: &[[Point; 2]], dp: f64) -> Kind {
        let slop = self.touch_slop_dp * dp;
        let timed = !gesture.doubts.contains(&Doubt::NoTimes);
        let reaches = gesture.strokes.iter().map(|stroke| (stroke, farthest(stroke)));
        let reach = |(stroke, far): &(&Stroke, Point)| distance(stroke.start(), *far);
        let leader = reaches.max_by(|a, b| reach(a).total_cmp(&reach(b)));
        let Some((stroke, far)) = leader.filter(|leader| reach(leader) > slop) else {
            let whole = gesture.doubts.iter().all(|&doubt| doubt == Doubt::NoPosition);
            let held = |stroke: &Stroke| stroke.up_us - stroke.samples[0].0 >= self.long_press_us;
            return match timed && gesture.strokes.iter().any(held) {
                true => Kind::LongPress,
                false if whole => Kind::Tap,
                false => Kind::Touch,
            };
        };
        if let Some(kind) = pinch_or_turn(together, 2.0 * slop) {
            return kind;
        }
        let start = stroke.start();
        let came_back = distance(start, stroke.end()) <= slop;
        let direction = direction(start, if came_back { far } else { stroke.end() });
        let left = stroke.path().find(|&(_, point)| distance(start, point) > slop);
        let held_us = left.map_or(0, |(time, _)| time - stroke.samples[0].0);
        if timed && held_us >= self.long_press_us {
            Kind::Drag(direction)
        } else {
            Kind::Swipe(direction)
        }
    }

    pub(super) fn is_double_tap(&self, first: &Gesture, second: &Gesture, dp: f64) -> bool {
        let pause =
            second.start_us.saturating_sub(first.start_us.saturating_add(first.duration_us));
        let apart = distance(first.strokes[0].start(), second.strokes[0].start());
        (DOUBLE_TAP_MIN_US..=self.double_tap_us).contains(&pause)
            && apart < self.double_tap_slop_dp * dp
    }
}

/// Splits the fingers' motion into travel, spreading and turning, and takes the largest.
fn pinch_or_turn(fingers: &[[Point; 2]], slop: f64) -> Option<Kind> {
    let count = fingers.len() as f64;
    let vector = |point: Point| [f64::from(point.x), f64::from(point.y)];
    let [before, after] = [0, 1].map(|end| {
        [0, 1].map(|axis| fingers.iter().map(|it| vector(it[end])[axis]).sum::<f64>() / count)
    });
    let travel = (after[0] - before[0]).hypot(after[1] - before[1]);
    let (mut spread, mut turn) = (0.0, 0.0);
    for finger in fingers {
        let [[x0, y0], [x1, y1]] = finger.map(vector);
        let (x0, y0, x1, y1) = (x0 - before[0], y0 - before[1], x1 - after[0], y1 - after[1]);
        let (from, to) = (x0.hypot(y0), x1.hypot(y1));
        spread += 2.0 * (to - from) / count;
        turn += 2.0 * from.min(to) * (x0 * y1 - y0 * x1).atan2(x0 * x1 + y0 * y1) / count;
    }
    if spread.abs().max(turn.abs()) <= slop.max(travel) {
        None
    } else if turn.abs() > spread.abs() {
        Some(Kind::Rotate)
    } else {
        Some(if spread < 0.0 { Kind::PinchIn } else { Kind::PinchOut })
    }
}

fn farthest(stroke: &Stroke) -> Point {
    let start = stroke.start();
    let points = stroke.path().map(|(_, point)| (distance(start, point), point));
    points.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(start, |(_, point)| point)
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    let (x, y) = (f64::from(a.x.abs_diff(b.x)), f64::from(a.y.abs_diff(b.y)));
    (x * x + y * y).sqrt()
}

pub(super) fn direction(from: Point, to: Point) -> Direction {
    match from.x.abs_diff(to.x) > from.y.abs_diff(to.y) {
        true if to.x < from.x => Direction::Left,
        true => Direction::Right,
        false if to.y < from.y => Direction::Up,
        false => Direction::Down,
    }
}
