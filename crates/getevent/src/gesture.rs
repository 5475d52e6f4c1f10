//! What a person did: recognised from events, or made up to be played.

mod classify;
mod kind;
mod recognizer;
mod touch;

use std::time::Duration;

pub use classify::Thresholds;
pub use kind::{Direction, Doubt, Kind};
pub use recognizer::Recognizer;

use crate::{Code, Point};

/// The time between made-up frames: a touchscreen at 125 Hz.
pub(crate) const FRAME_US: u64 = 8000;
/// A longer stroke keeps fewer of its points.
const MAX_SAMPLES: usize = 4096;
const TAP: Duration = Duration::from_millis(60);
/// Past the long-press timeout of every Android release, at its default setting.
const HOLD: Duration = Duration::from_millis(800);

/// Everything from the first finger down to the last one up, or one press of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gesture {
    kind: Kind,
    node: Option<u16>,
    /// On a made-up clock where the log has none.
    pub(crate) start_us: u64,
    pub(crate) duration_us: u64,
    fingers: usize,
    strokes: Vec<Stroke>,
    doubts: Vec<Doubt>,
}

/// One finger's way from down to up. Times count from the gesture's start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// Never empty.
    pub(crate) samples: Vec<(u64, Point)>,
    pub(crate) up_us: u64,
}

impl Stroke {
    /// Where the finger landed.
    pub fn start(&self) -> Point {
        self.samples[0].1
    }

    /// Where it left.
    pub fn end(&self) -> Point {
        self.samples[self.samples.len() - 1].1
    }

    /// Each new place, with its microseconds since the gesture began.
    pub fn path(&self) -> impl Iterator<Item = (u64, Point)> {
        self.samples.iter().copied()
    }

    /// When it left, in microseconds since the gesture began.
    pub fn up_us(&self) -> u64 {
        self.up_us
    }

    fn still(point: Point, down: Duration, up: Duration) -> Self {
        Self { samples: vec![(micros(down), point)], up_us: micros(up) }
    }

    /// Lands, waits for `hold`, moves straight for `travel`, and leaves a frame later.
    fn line(from: Point, to: Point, hold: Duration, travel: Duration) -> Self {
        let (hold, travel) = (micros(hold), micros(travel).max(FRAME_US));
        let steps = (travel / FRAME_US).min(MAX_SAMPLES as u64 - 1);
        let moves = (1..=steps).map(|step| {
            let share = step as f64 / steps as f64;
            let between = |from, to| f64::from(from) + (f64::from(to) - f64::from(from)) * share;
            let [x, y] = [between(from.x, to.x), between(from.y, to.y)].map(|it| it.round() as i32);
            (hold + (travel as f64 * share) as u64, Point::new(x, y))
        });
        let samples = std::iter::once((0, from)).chain(moves).collect();
        Self { samples, up_us: hold + travel + FRAME_US }
    }
}

impl Gesture {
    /// A tap. Like every made-up gesture, it starts at time 0 until moved with [`at`](Self::at).
    pub fn tap(point: Point) -> Self {
        Self::made(Kind::Tap, vec![Stroke::still(point, Duration::ZERO, TAP)])
    }

    /// Two taps.
    pub fn double_tap(point: Point) -> Self {
        let taps = [0, 3].map(|beat| Stroke::still(point, TAP * beat, TAP * (beat + 1)));
        Self { fingers: 1, ..Self::made(Kind::DoubleTap, taps.into()) }
    }

    /// A finger held still.
    pub fn long_press(point: Point, duration: Duration) -> Self {
        Self::made(Kind::LongPress, vec![Stroke::still(point, Duration::ZERO, duration)])
    }

    /// A straight move at an even speed.
    pub fn swipe(from: Point, to: Point, duration: Duration) -> Self {
        let stroke = Stroke::line(from, to, Duration::ZERO, duration);
        Self::made(Kind::Swipe(classify::direction(from, to)), vec![stroke])
    }

    /// A press of 800 ms, then a straight move that takes `duration`.
    pub fn drag(from: Point, to: Point, duration: Duration) -> Self {
        let stroke = Stroke::line(from, to, HOLD, duration);
        Self::made(Kind::Drag(classify::direction(from, to)), vec![stroke])
    }

    /// Two fingers to the left and right of `centre`, whose distance goes `from` one span `to` another.
    pub fn pinch(centre: Point, from: u16, to: u16, duration: Duration) -> Self {
        let strokes = [-1, 1].map(|side| {
            let place =
                |span| Point::new(centre.x.saturating_add(side * i32::from(span) / 2), centre.y);
            Stroke::line(place(from), place(to), Duration::ZERO, duration)
        });
        Self::made(if to < from { Kind::PinchIn } else { Kind::PinchOut }, strokes.into())
    }

    /// A key, held for `duration`.
    pub fn key(code: Code, duration: Duration) -> Self {
        Self { duration_us: micros(duration), ..Self::made(Kind::Key(code), Vec::new()) }
    }

    /// The same gesture, starting at another time.
    #[must_use]
    pub fn at(self, start_us: u64) -> Self {
        Self { start_us, ..self }
    }

    /// The same gesture with one more finger, which follows the first at an offset.
    #[must_use]
    pub fn with_finger(mut self, right: i32, down: i32) -> Self {
        if let Some(mut stroke) = self.strokes.first().cloned() {
            for (_, point) in &mut stroke.samples {
                *point = Point::new(point.x.saturating_add(right), point.y.saturating_add(down));
            }
            self.strokes.push(stroke);
            self.fingers += 1;
        }
        self
    }

    fn made(kind: Kind, strokes: Vec<Stroke>) -> Self {
        let duration_us = strokes.iter().map(Stroke::up_us).max().unwrap_or(0);
        let fingers = strokes.len();
        Self { kind, node: None, start_us: 0, duration_us, fingers, strokes, doubts: Vec::new() }
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The N of the `/dev/input/eventN` that reported it.
    pub fn node(&self) -> Option<u16> {
        self.node
    }

    /// When it began on the log's clock, if the log has one.
    pub fn start_us(&self) -> Option<u64> {
        (!self.doubts.contains(&Doubt::NoTimes)).then_some(self.start_us)
    }

    /// When it ended.
    pub fn end_us(&self) -> Option<u64> {
        self.start_us().map(|start| start.saturating_add(self.duration_us))
    }

    /// The most fingers that were down at once; 0 for a key.
    pub fn fingers(&self) -> usize {
        self.fingers
    }

    /// Its fingers, in the order of landing.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// What the log cannot tell about it.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    fn doubt(&mut self, doubt: Doubt) {
        if let Err(index) = self.doubts.binary_search(&doubt) {
            self.doubts.insert(index, doubt);
        }
    }
}

/// Bounded, so that sums of a few cannot overflow.
pub(crate) fn micros(duration: Duration) -> u64 {
    duration.as_micros().min(1 << 60) as u64
}
