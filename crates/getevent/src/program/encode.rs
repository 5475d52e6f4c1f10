//! Fingers and keys to the events of a given device: synthesis and retargeting.

use std::collections::BTreeMap;

use super::{Program, time};
use crate::contacts::Tracker;
use crate::{
    Axis, Capabilities, Code, Display, Error, Event, EventType, Gesture, Kind, Point, Protocol,
};

/// Where each finger is, by its source (a device or a gesture) and its number there.
type Fingers = BTreeMap<(usize, u64), Point>;

impl Program {
    /// The events by which `devices` would report `gestures`, each at its own start time.
    ///
    /// Touches go to the [touchscreen](Capabilities::find_touchscreen), and a key to a device that
    /// has it. Places are pixels of `display`, or else axis units.
    pub fn synthesize(
        gestures: &[Gesture],
        devices: &[Capabilities],
        display: Option<Display>,
    ) -> Result<Self, Error> {
        let mut encoder = Encoder::new(devices);
        let mut changes = Vec::new();
        for (index, gesture) in gestures.iter().enumerate() {
            let at = |offset_us: u64| gesture.start_us.saturating_add(offset_us);
            if let Kind::Key(code) = gesture.kind() {
                changes.push((at(0), Change::Key(code, 1)));
                changes.push((at(gesture.duration_us), Change::Key(code, 0)));
            }
            for (stroke, number) in gesture.strokes().iter().zip(0..) {
                let (finger, axes) = ((index, number), encoder.screen()?.1);
                let mut last = 0;
                for (offset, point) in stroke.path() {
                    let point = match display {
                        Some(display) => display.to_axes(point, axes),
                        None => project(point, axes, axes),
                    };
                    changes.push((at(offset), Change::Move(finger, point)));
                    last = offset;
                }
                changes.push((at(stroke.up_us().max(last + 1)), Change::Lift(finger)));
            }
        }
        changes.sort_by_key(|change| change.0);
        let mut fingers = Fingers::new();
        for moment in changes.chunk_by(|a, b| a.0 == b.0) {
            for &(time_us, change) in moment {
                match change {
                    Change::Key(code, value) => encoder.key(time_us, code, value)?,
                    Change::Move(finger, point) => drop(fingers.insert(finger, point)),
                    Change::Lift(finger) => drop(fingers.remove(&finger)),
                }
            }
            encoder.touch(moment[0].0, &fingers)?;
        }
        Ok(Self::with_used_devices(devices, encoder.events))
    }

    /// The same touches and keys at the same times, for `devices` with other axes or protocols.
    ///
    /// Places keep their share of each axis. Pressure and size become constant, and what is
    /// neither a touch nor a key, such as a sensor's events, is left out.
    pub fn retarget(&self, devices: &[Capabilities]) -> Result<Self, Error> {
        let mut encoder = Encoder::new(devices);
        let mut trackers: Vec<_> = self.devices.iter().map(|_| Tracker::default()).collect();
        let mut fingers = Fingers::new();
        let first_positions = self.first_positions();
        for &event in &self.events {
            let Ok(source) = self.devices.binary_search_by_key(&event.node, |it| it.node) else {
                continue;
            };
            let tracker = &mut trackers[source];
            if event.code.is_key() && !tracker.is_discarding() {
                encoder.key(time(&event), event.code, event.value)?;
            }
            if !tracker.push(event) {
                continue;
            }
            fingers.retain(|finger, _| finger.0 != source);
            for contact in tracker.contacts() {
                let from = self.devices[source].position_axes().ok_or(Error::NoRanges)?;
                let first = first_positions[&(source, contact.id)];
                let [x, y] = [0, 1].map(|it| contact.position[it].or(first[it]).unwrap_or(0));
                let point = project(Point::new(x, y), from, encoder.screen()?.1);
                fingers.insert((source, contact.id), point);
            }
            encoder.touch(time(&event), &fingers)?;
        }
        Ok(Self::with_used_devices(devices, encoder.events))
    }

    /// Each contact's first known coordinates, which stand in until the log sends them.
    fn first_positions(&self) -> BTreeMap<(usize, u64), [Option<i32>; 2]> {
        let mut positions = BTreeMap::<_, [Option<i32>; 2]>::new();
        for (source, device) in self.devices.iter().enumerate() {
            let mut tracker = Tracker::default();
            for &event in self.events.iter().filter(|event| event.node == device.node) {
                if !tracker.push(event) {
                    continue;
                }
                for contact in tracker.contacts() {
                    let first = positions.entry((source, contact.id)).or_default();
                    *first = [0, 1].map(|axis| first[axis].or(contact.position[axis]));
                }
            }
        }
        positions
    }
}

#[derive(Clone, Copy)]
enum Change {
    Key(Code, i32),
    Move((usize, u64), Point),
    Lift((usize, u64)),
}

fn project(point: Point, from: [Axis; 2], to: [Axis; 2]) -> Point {
    Point::new(from[0].project(point.x, to[0]), from[1].project(point.y, to[1]))
}

struct Encoder<'a> {
    devices: &'a [Capabilities],
    screen: Option<&'a Capabilities>,
    /// The fingers that are down, by slot.
    slots: Vec<Option<Slot>>,
    landed: i64,
    events: Vec<Event>,
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    finger: (usize, u64),
    point: Point,
    tracking_id: i32,
}

impl<'a> Encoder<'a> {
    fn new(devices: &'a [Capabilities]) -> Self {
        let screen = Capabilities::find_touchscreen(devices);
        let slots = vec![None; screen.map_or(0, Capabilities::fingers)];
        Self { devices, screen, slots, landed: 0, events: Vec::new() }
    }

    fn screen(&self) -> Result<(&'a Capabilities, [Axis; 2]), Error> {
        self.screen.and_then(|it| Some((it, it.position_axes()?))).ok_or(Error::NoTouchscreen)
    }

    fn key(&mut self, time_us: u64, code: Code, value: i32) -> Result<(), Error> {
        let owners = self.devices.iter().filter(|device| device.has(code));
        let device = owners.min_by_key(|it| it.protocol()).ok_or(Error::MissingKey(code))?;
        self.events.push(Event::new(code, value).at(time_us).on(device.node));
        if self.screen == Some(device) {
            // In protocol A, a frame without the fingers would lift them.
            self.frame(time_us, device, self.slots.clone());
        } else {
            self.events.push(Event::new(Code::SYN_REPORT, 0).at(time_us).on(device.node));
        }
        Ok(())
    }

    fn touch(&mut self, time_us: u64, fingers: &Fingers) -> Result<(), Error> {
        let Some(screen) = self.screen else { return Ok(()) };
        if fingers.len() > self.slots.len() {
            return Err(Error::TooManyFingers {
                needed: fingers.len(),
                available: self.slots.len(),
            });
        }
        let moved = |slot: Slot| Some(Slot { point: *fingers.get(&slot.finger)?, ..slot });
        let mut next: Vec<_> = self.slots.iter().map(|slot| slot.and_then(moved)).collect();
        // Lifts get a frame of their own, or a finger that lands would pass for one that left.
        if next.iter().flatten().count() < self.slots.iter().flatten().count() {
            self.frame(time_us, screen, next.clone());
        }
        let ids = screen.axis(Code::ABS_MT_TRACKING_ID).map_or(0, |it| it.max.max(0));
        for (&finger, &point) in fingers {
            if next.iter().flatten().any(|slot| slot.finger == finger) {
                continue;
            }
            let Some(free) = next.iter().position(Option::is_none) else { break };
            // Protocol A's ids are often only as many as the fingers.
            let id = if ids < 0xff { free as i64 } else { self.landed % (i64::from(ids) + 1) };
            next[free] = Some(Slot { finger, point, tracking_id: id as i32 });
            self.landed += 1;
        }
        if next != self.slots {
            self.frame(time_us, screen, next);
        }
        Ok(())
    }

    fn frame(&mut self, time_us: u64, screen: &Capabilities, next: Vec<Option<Slot>>) {
        let protocol = screen.protocol().unwrap_or(Protocol::Single);
        let [x, y] = protocol.position_codes();
        let mut send = |code: Code, value| {
            if code.event_type() == EventType::SYN || screen.has(code) {
                self.events.push(Event::new(code, value).at(time_us).on(screen.node));
            }
        };
        // Android takes a finger with no pressure for one that hovers.
        let firm = |code| screen.axis(code).map_or(1, |axis| (axis.max / 4).max(1));
        for (index, (before, now)) in self.slots.iter().zip(&next).enumerate() {
            if protocol == Protocol::B {
                if before == now {
                    continue;
                }
                send(Code::ABS_MT_SLOT, index as i32);
                if now.is_none() {
                    send(Code::ABS_MT_TRACKING_ID, -1);
                }
            }
            let Some(slot) = now else { continue };
            if protocol == Protocol::A || (protocol == Protocol::B && before.is_none()) {
                send(Code::ABS_MT_TRACKING_ID, slot.tracking_id);
                send(Code::ABS_MT_PRESSURE, firm(Code::ABS_MT_PRESSURE));
                send(Code::ABS_MT_TOUCH_MAJOR, (firm(Code::ABS_MT_TOUCH_MAJOR) / 8).max(1));
            }
            send(x, slot.point.x);
            send(y, slot.point.y);
            if protocol == Protocol::A {
                send(Code::SYN_MT_REPORT, 0);
            }
        }
        let [was_touched, touched] = [&self.slots, &next].map(|it| it.iter().any(Option::is_some));
        if protocol == Protocol::A && !touched {
            send(Code::SYN_MT_REPORT, 0);
        }
        if touched != was_touched {
            send(Code::BTN_TOUCH, touched.into());
            send(Code::BTN_TOOL_FINGER, touched.into());
            send(Code::ABS_PRESSURE, if touched { firm(Code::ABS_PRESSURE) } else { 0 });
        }
        send(Code::SYN_REPORT, 0);
        self.slots = next;
    }
}
