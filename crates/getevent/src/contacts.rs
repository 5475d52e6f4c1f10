//! Which fingers are down after each frame, whatever the protocol.

mod packets;
mod slots;

use self::packets::Packets;
use self::slots::Slots;
use crate::{Code, Event, Protocol};

/// Fingers past this many are ignored. Android follows 16.
pub(crate) const MAX_FINGERS: usize = 64;

/// Counts over the events that a [`Recognizer`](crate::Recognizer) has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Events of every device.
    pub events: u64,
    /// `SYN_REPORT`s of every device.
    pub frames: u64,
    /// How fingers were reported. Of several protocols: A, then B.
    pub protocol: Option<Protocol>,
    /// Fingers put down. One that was down when the log began is not counted.
    pub contacts_down: u64,
    /// Those of them that were lifted.
    pub contacts_up: u64,
    /// The most of them on one device at the end of a frame.
    pub max_fingers: usize,
}

/// A coordinate is unknown while it has not changed since before the log began.
pub(crate) type Position = [Option<i32>; 2];

/// A finger on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Contact {
    /// Never reused on one device.
    pub(crate) id: u64,
    pub(crate) position: Position,
    /// The log does not show it landing.
    pub(crate) inherited: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    down: u64,
    up: u64,
    most: usize,
}

/// The state of one device.
///
/// A log does not say its protocol, so all three are followed until the events tell.
#[derive(Default)]
pub(crate) struct Tracker {
    protocol: Option<Protocol>,
    packets: Packets,
    slots: Slots,
    single: Single,
    contacts: Vec<Contact>,
    discarding: bool,
}

#[derive(Default)]
struct Single {
    position: Position,
    touching: bool,
    tally: Tally,
}

impl Tracker {
    /// Whether the event completes a frame.
    pub(crate) fn push(&mut self, event: Event) -> bool {
        if self.discarding {
            self.discarding = event.code != Code::SYN_REPORT;
            return false;
        }
        let single = &mut self.single;
        match event.code {
            Code::SYN_REPORT => {
                self.commit();
                return true;
            }
            Code::SYN_DROPPED => {
                self.discarding = true;
                self.packets.discard();
                self.slots.distrust();
            }
            Code::SYN_MT_REPORT => {
                self.protocol = Some(Protocol::A);
                self.packets.push(event);
            }
            Code::ABS_X => single.position[0] = Some(event.value),
            Code::ABS_Y => single.position[1] = Some(event.value),
            code => {
                if code == Code::BTN_TOUCH {
                    self.protocol = self.protocol.max(Some(Protocol::Single));
                    single.touch(event.value != 0);
                } else if code == Code::ABS_MT_TRACKING_ID {
                    self.protocol = self.protocol.max(Some(Protocol::B));
                }
                self.packets.push(event);
                if self.protocol != Some(Protocol::A) {
                    self.slots.push(event);
                }
            }
        }
        false
    }

    /// The fingers at the end of the last frame.
    pub(crate) fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Whether events are being thrown away after `SYN_DROPPED`.
    pub(crate) fn is_discarding(&self) -> bool {
        self.discarding
    }

    pub(crate) fn protocol(&self) -> Option<Protocol> {
        self.protocol
    }

    pub(crate) fn add_to(&self, summary: &mut Summary) {
        let tally = match self.protocol {
            Some(Protocol::A) => self.packets.tally,
            Some(Protocol::B) => self.slots.tally,
            _ => self.single.tally,
        };
        summary.protocol = summary.protocol.max(self.protocol);
        summary.contacts_down += tally.down;
        summary.contacts_up += tally.up;
        summary.max_fingers = summary.max_fingers.max(tally.most);
    }

    fn commit(&mut self) {
        self.contacts.clear();
        match self.protocol {
            Some(Protocol::A) => return self.packets.commit(&mut self.contacts),
            _ => self.packets.discard(),
        }
        self.slots.commit(&mut self.contacts);
        let Single { position, touching, tally } = &mut self.single;
        tally.most = tally.most.max(usize::from(*touching));
        if self.protocol == Some(Protocol::Single) && *touching && self.contacts.is_empty() {
            self.contacts.push(Contact { id: !tally.down, position: *position, inherited: false });
        }
    }
}

impl Single {
    fn touch(&mut self, touching: bool) {
        self.tally.down += u64::from(touching && !self.touching);
        self.tally.up += u64::from(!touching && self.touching);
        self.touching = touching;
    }
}
