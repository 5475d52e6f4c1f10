//! Leaving no finger and no key down.

use std::collections::BTreeSet;

use super::{Program, time};
use crate::contacts::{MAX_FINGERS, Tracker};
use crate::gesture::FRAME_US;
use crate::{Capabilities, Code, Event, EventType, Protocol, Recognizer};

impl Program {
    /// Untimed events that lift every finger and key, wherever playing has stopped.
    pub fn release(&self) -> Vec<Event> {
        let mut release = Vec::new();
        for device in &self.devices {
            let (mut tracker, mut held) = (Tracker::default(), Held::default());
            held.slots.insert(0);
            for &event in self.events.iter().filter(|event| event.node == device.node) {
                tracker.push(event);
                if event.code == Code::ABS_MT_SLOT {
                    held.slots.insert(event.value);
                } else if event.code.event_type() == EventType::KEY {
                    held.keys.insert(event.code);
                }
            }
            release.extend(held.release(tracker.protocol(), device.node));
        }
        release
    }

    /// Whether it ends with a finger or a key down, or in the middle of a frame.
    pub fn ends_held(&self) -> bool {
        let mut recognizer = Recognizer::new(&[]);
        self.events.iter().for_each(|&event| recognizer.push(event));
        !recognizer.is_idle() || self.events.last().is_some_and(|it| it.code != Code::SYN_REPORT)
    }

    /// With the [`release`](Self::release) a frame after its end, if it [ends held](Self::ends_held).
    #[must_use]
    pub fn lifted(mut self) -> Self {
        if self.ends_held() {
            let end = self.events.last().map_or(0, time).saturating_add(FRAME_US);
            self.events.extend(self.release().into_iter().map(|event| event.at(end)));
        }
        self
    }
}

impl Capabilities {
    /// Untimed events that lift every finger from this device, whatever put it there.
    pub fn release(&self) -> Vec<Event> {
        let buttons = [Code::BTN_TOUCH, Code::BTN_TOOL_FINGER];
        let held = Held {
            slots: (0..self.fingers() as i32).collect(),
            keys: buttons.into_iter().filter(|&button| self.has(button)).collect(),
        };
        held.release(self.protocol(), self.node)
    }
}

#[derive(Default)]
struct Held {
    slots: BTreeSet<i32>,
    keys: BTreeSet<Code>,
}

impl Held {
    fn release(&self, protocol: Option<Protocol>, node: Option<u16>) -> Vec<Event> {
        let mut events = Vec::new();
        match protocol {
            // The first report ends a frame that may be half written.
            Some(Protocol::A) => events.extend([(Code::SYN_REPORT, 0), (Code::SYN_MT_REPORT, 0)]),
            // Slot 0 comes last and stays selected, as logs assume at their start.
            Some(Protocol::B) => {
                for &slot in self.slots.range(0..MAX_FINGERS as i32).rev() {
                    events.extend([(Code::ABS_MT_SLOT, slot), (Code::ABS_MT_TRACKING_ID, -1)]);
                }
            }
            _ => {}
        }
        events.extend(self.keys.iter().map(|&key| (key, 0)));
        if !events.is_empty() {
            events.push((Code::SYN_REPORT, 0));
        }
        events.into_iter().map(|(code, value)| Event::new(code, value).on(node)).collect()
    }
}
