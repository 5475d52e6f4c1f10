//! A gesture while fingers are still down.

use super::classify::distance;
use super::{Doubt, Gesture, Kind, MAX_SAMPLES, Stroke};
use crate::Point;
use crate::contacts::Contact;

/// Fingers that land after this many, with the screen never free, add no strokes.
const MAX_STROKES: usize = 1024;

/// Positions stay in axis units until the touch ends.
pub(super) struct Touch {
    pub(super) gesture: Gesture,
    held: Vec<Held>,
    /// The first and last place of each finger since the last one landed or left.
    phase: Vec<[Point; 2]>,
    /// The phase with several fingers in which they moved most.
    together: Vec<[Point; 2]>,
}

struct Held {
    id: u64,
    stroke: usize,
    known: [bool; 2],
}

impl Touch {
    pub(super) fn new(node: Option<u16>, start_us: u64) -> Self {
        let gesture = Gesture { node, start_us, ..Gesture::made(Kind::Touch, Vec::new()) };
        Self { gesture, held: Vec::new(), phase: Vec::new(), together: Vec::new() }
    }

    /// Whether any of its fingers is among `contacts`.
    pub(super) fn continues(&self, contacts: &[Contact]) -> bool {
        self.held.iter().any(|held| contacts.iter().any(|contact| contact.id == held.id))
    }

    pub(super) fn update(&mut self, contacts: &[Contact], time_us: u64) {
        let elapsed = time_us.saturating_sub(self.gesture.start_us).max(self.gesture.duration_us);
        self.gesture.duration_us = elapsed;
        self.gesture.fingers = self.gesture.fingers.max(contacts.len());
        let before = self.held.len();
        self.held.retain(|held| {
            let stays = contacts.iter().any(|contact| contact.id == held.id);
            self.gesture.strokes[held.stroke].up_us = elapsed;
            if !stays && held.known != [true; 2] {
                self.gesture.doubt(Doubt::NoPosition);
            }
            stays
        });
        let mut regrouped = self.held.len() != before;
        for contact in contacts {
            regrouped |= self.follow(contact, elapsed);
        }

        if regrouped {
            self.end_phase();
        }
        let places = self.held.iter().map(|held| self.gesture.strokes[held.stroke].end());
        if regrouped {
            self.phase.extend(places.map(|place| [place; 2]));
        } else {
            self.phase.iter_mut().zip(places).for_each(|(ends, place)| ends[1] = place);
        }
    }

    /// Whether the contact is new, or its place is known for the first time.
    fn follow(&mut self, contact: &Contact, elapsed: u64) -> bool {
        let [x, y] = contact.position;
        let (point, known) =
            (Point::new(x.unwrap_or(0), y.unwrap_or(0)), [x.is_some(), y.is_some()]);
        let strokes = &mut self.gesture.strokes;
        let Some(held) = self.held.iter_mut().find(|held| held.id == contact.id) else {
            if strokes.len() == MAX_STROKES {
                return false;
            }
            self.held.push(Held { id: contact.id, stroke: strokes.len(), known });
            strokes.push(Stroke { samples: vec![(elapsed, point)], up_us: elapsed });
            if contact.inherited {
                self.gesture.doubt(Doubt::CutStart);
            }
            return true;
        };
        let stroke = &mut strokes[held.stroke];
        let (last, was_known) = (stroke.end(), held.known);
        let point = Point::new(x.unwrap_or(last.x), y.unwrap_or(last.y));
        held.known = [0, 1].map(|axis| was_known[axis] || known[axis]);
        if held.known != was_known {
            // The first value that is sent is the best guess for the time before it.
            for (_, earlier) in &mut stroke.samples {
                earlier.x = if was_known[0] { earlier.x } else { point.x };
                earlier.y = if was_known[1] { earlier.y } else { point.y };
            }
        }
        if point != stroke.end() {
            if stroke.samples.len() == MAX_SAMPLES {
                stroke.samples = stroke.path().step_by(2).collect();
            }
            stroke.samples.push((elapsed, point));
        }
        held.known != was_known
    }

    fn end_phase(&mut self) {
        let motion = |phase: &[[Point; 2]]| phase.iter().map(|it| distance(it[0], it[1])).sum();
        let (new, best): (f64, f64) = (motion(&self.phase), motion(&self.together));
        if self.phase.len() > 1 && new > best {
            std::mem::swap(&mut self.phase, &mut self.together);
        }
        self.phase.clear();
    }

    /// The gesture, still unnamed, and the ends of its fingers' joint motion.
    pub(super) fn end(
        mut self,
        time_us: u64,
        place: impl Fn(Point) -> Point,
    ) -> (Gesture, Vec<[Point; 2]>) {
        self.update(&[], time_us);
        let samples = self.gesture.strokes.iter_mut().flat_map(|stroke| &mut stroke.samples);
        let points = samples.map(|(_, point)| point).chain(self.together.iter_mut().flatten());
        points.for_each(|point| *point = place(*point));
        (self.gesture, self.together)
    }
}
