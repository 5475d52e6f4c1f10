//! Events to gestures, as they arrive.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use super::touch::Touch;
use super::{Doubt, FRAME_US, Gesture, Kind, Thresholds};
use crate::contacts::Tracker;
use crate::display::typical_units_per_dp;
use crate::{Axis, Capabilities, Code, Display, Event, Summary};

/// Takes events one at a time, and gives each gesture once it is certain.
///
/// A tap waits until it cannot become a double tap. On a live device, call
/// [`advance`](Self::advance) while no events come. It follows 64 fingers on each device.
///
/// ```
/// use reenact_getevent::{Code, Event, Kind, Recognizer};
///
/// let mut recognizer = Recognizer::new(&[]);
/// for (time_us, touching) in [(0, 1), (50_000, 0)] {
///     recognizer.push(Event::new(Code::BTN_TOUCH, touching).at(time_us));
///     recognizer.push(Event::new(Code::SYN_REPORT, 0).at(time_us));
/// }
/// assert!(recognizer.pop().is_none());
/// recognizer.advance(400_000);
/// assert_eq!(recognizer.pop().map(|gesture| gesture.kind()), Some(Kind::Tap));
/// ```
#[derive(Default)]
pub struct Recognizer {
    described: Vec<Capabilities>,
    devices: BTreeMap<Option<u16>, Device>,
    sink: Sink,
    summary: Summary,
    clock_us: u64,
    timed: bool,
}

#[derive(Default)]
struct Device {
    tracker: Tracker,
    axes: Option<[Axis; 2]>,
    /// The greatest coordinate so far, which hints at the range where `axes` is unknown.
    extent: u32,
    touch: Option<Touch>,
    keys: BTreeMap<Code, Gesture>,
    /// Events were dropped since the last frame.
    dropped: bool,
}

/// Names finished touches and joins double taps.
#[derive(Default)]
struct Sink {
    thresholds: Thresholds,
    display: Option<Display>,
    tap: Option<Gesture>,
    ready: VecDeque<Gesture>,
}

impl Recognizer {
    /// For events from `devices`, whose axis ranges scale the thresholds. The list may be empty.
    pub fn new(devices: &[Capabilities]) -> Self {
        Self { described: devices.to_vec(), ..Self::default() }
    }

    /// With other thresholds than Android's defaults.
    #[must_use]
    pub fn with_thresholds(mut self, thresholds: Thresholds) -> Self {
        self.sink.thresholds = thresholds;
        self
    }

    /// Gives places in pixels of `display`. A device with unknown ranges is taken to report pixels.
    #[must_use]
    pub fn with_display(mut self, display: Display) -> Self {
        self.set_display(display);
        self
    }

    /// Changes the display for gestures that end from now on, as after a rotation.
    pub fn set_display(&mut self, display: Display) {
        self.sink.display = Some(display);
    }

    /// All gestures of a whole log, in the order of their starts.
    pub fn recognize(&mut self, events: &[Event]) -> Vec<Gesture> {
        events.iter().for_each(|&event| self.push(event));
        self.finish()
    }

    /// Takes the next event.
    pub fn push(&mut self, event: Event) {
        let is_report = event.code == Code::SYN_REPORT;
        self.summary.events += 1;
        self.summary.frames += u64::from(is_report);
        self.timed |= event.time_us.is_some();
        let made_up = self.clock_us.saturating_add(if is_report { FRAME_US } else { 0 });
        self.clock_us = event.time_us.unwrap_or(made_up);
        let (now, untimed) = (self.clock_us, (!self.timed).then_some(Doubt::NoTimes));

        let device = self.devices.entry(event.node).or_insert_with(|| {
            let described = Capabilities::find(&self.described, event.node);
            Device { axes: described.and_then(Capabilities::position_axes), ..Device::default() }
        });
        if event.code == Code::SYN_DROPPED {
            device.dropped = true;
            let touch = device.touch.iter_mut().map(|touch| &mut touch.gesture);
            touch.chain(device.keys.values_mut()).for_each(|it| it.doubt(Doubt::Dropped));
        }
        if event.code.is_key() && !device.tracker.is_discarding() {
            device.key(event, now, untimed, &mut self.sink);
        }
        if device.tracker.push(event) {
            device.frame(event.node, now, untimed, &mut self.sink);
            self.advance(now);
        }
    }

    /// Says that the log's clock has reached `time_us`, which may settle a waiting tap.
    pub fn advance(&mut self, time_us: u64) {
        let Some(tap) = &self.sink.tap else { return };
        let deadline = tap.end_us().unwrap_or(0).saturating_add(self.sink.thresholds.double_tap_us);
        let second = self.devices.get(&tap.node).and_then(|device| device.touch.as_ref());
        if second.map_or(time_us, |touch| touch.gesture.start_us) > deadline {
            self.sink.settle();
        }
    }

    /// The next finished gesture, in the order of their ends.
    pub fn pop(&mut self) -> Option<Gesture> {
        self.sink.ready.pop_front()
    }

    /// Whether no finger and no key is down.
    pub fn is_idle(&self) -> bool {
        self.devices.values().all(|device| device.touch.is_none() && device.keys.is_empty())
    }

    /// Ends the log. Gives what was not popped, in the order of starts, with what is still held.
    pub fn finish(&mut self) -> Vec<Gesture> {
        for device in self.devices.values_mut() {
            if let Some(touch) = &mut device.touch {
                touch.gesture.doubt(Doubt::CutEnd);
            }
            device.end_touch(self.clock_us, &mut self.sink);
            for mut key in std::mem::take(&mut device.keys).into_values() {
                key.doubt(Doubt::CutEnd);
                self.sink.key(key, self.clock_us);
            }
        }
        self.sink.settle();
        let mut gestures: Vec<_> = self.sink.ready.drain(..).collect();
        gestures.sort_by_key(|gesture| gesture.start_us);
        gestures
    }

    /// Counts over the events so far.
    pub fn summary(&self) -> Summary {
        let mut summary = self.summary;
        self.devices.values().for_each(|device| device.tracker.add_to(&mut summary));
        summary
    }
}

impl fmt::Debug for Recognizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recognizer").field("summary", &self.summary()).finish_non_exhaustive()
    }
}

impl Device {
    fn key(&mut self, event: Event, now: u64, untimed: Option<Doubt>, sink: &mut Sink) {
        let held = self.keys.remove(&event.code);
        let mut key = match held {
            Some(key) if event.value != 1 || !key.doubts.contains(&Doubt::Dropped) => key,
            lost => {
                // A second press shows that the release was among the dropped events.
                lost.into_iter().for_each(|key| sink.key(key, 0));
                let mut key = Gesture::made(Kind::Key(event.code), Vec::new()).at(now);
                key.node = event.node;
                key.doubts.extend(
                    untimed.into_iter().chain((event.value != 1).then_some(Doubt::CutStart)),
                );
                key
            }
        };
        if event.value == 0 {
            return sink.key(key, now);
        }
        key.duration_us = now.saturating_sub(key.start_us);
        self.keys.insert(event.code, key);
    }

    fn frame(&mut self, node: Option<u16>, now: u64, untimed: Option<Doubt>, sink: &mut Sink) {
        let dropped = std::mem::take(&mut self.dropped);
        if self.touch.as_ref().is_some_and(|touch| !touch.continues(self.tracker.contacts())) {
            // A finger that is gone right after dropped events left at an unknown time before.
            self.end_touch(if dropped { 0 } else { now }, sink);
        }
        let contacts = self.tracker.contacts();
        if contacts.is_empty() {
            return;
        }
        let coordinates = contacts.iter().flat_map(|contact| contact.position).flatten();
        self.extent = coordinates.map(i32::unsigned_abs).fold(self.extent, u32::max);
        let touch = self.touch.get_or_insert_with(|| Touch::new(node, now));
        untimed.into_iter().for_each(|doubt| touch.gesture.doubt(doubt));
        touch.update(contacts, now);
    }

    fn end_touch(&mut self, now: u64, sink: &mut Sink) {
        let Some(touch) = self.touch.take() else { return };
        let (mut gesture, together) = touch.end(now, |point| match sink.display {
            Some(display) => display.to_pixels(point, self.axes.unwrap_or(display.size())),
            None => point,
        });
        let dp = match sink.display {
            Some(display) => display.pixels_per_dp(),
            None => typical_units_per_dp(self.axes.unwrap_or_else(|| self.guess_axes())),
        };
        gesture.kind = sink.thresholds.classify(&gesture, &together, dp);
        sink.touch(gesture, dp);
    }

    /// Most screens report pixels. Coordinates beyond any display are those of a 15-bit panel.
    fn guess_axes(&self) -> [Axis; 2] {
        [Axis::of_length(if self.extent < 4096 { 1080 } else { 1 << 14 }); 2]
    }
}

impl Sink {
    fn touch(&mut self, gesture: Gesture, dp: f64) {
        if gesture.kind != Kind::Tap || gesture.strokes.len() > 1 {
            self.settle();
            return self.ready.push_back(gesture);
        }
        let pairs = |first: &mut Gesture| {
            first.node == gesture.node && self.thresholds.is_double_tap(first, &gesture, dp)
        };
        let Some(mut first) = self.tap.take_if(pairs) else {
            self.settle();
            self.tap = Some(gesture);
            if self.thresholds.double_tap_us == 0 {
                self.settle();
            }
            return;
        };
        let offset = gesture.start_us - first.start_us;
        first.kind = Kind::DoubleTap;
        first.duration_us = offset + gesture.duration_us;
        gesture.doubts.iter().for_each(|&doubt| first.doubt(doubt));
        for mut stroke in gesture.strokes {
            stroke.samples.iter_mut().for_each(|(time, _)| *time += offset);
            stroke.up_us += offset;
            first.strokes.push(stroke);
        }
        self.ready.push_back(first);
    }

    fn key(&mut self, mut key: Gesture, end_us: u64) {
        key.duration_us = key.duration_us.max(end_us.saturating_sub(key.start_us));
        self.settle();
        self.ready.push_back(key);
    }

    fn settle(&mut self) {
        self.ready.extend(self.tap.take());
    }
}
