//! Protocol A: each frame lists every finger anew, in any order.

use super::{Contact, MAX_FINGERS, Position, Tally};
use crate::{Code, Event};

#[derive(Default)]
pub(super) struct Packets {
    pub(super) tally: Tally,
    open: Packet,
    frame: Vec<Packet>,
    previous: Vec<Packet>,
    button_released: bool,
    /// Whether pressure and size were ever above zero. Only then does zero mean a lift.
    measures: [bool; 2],
    last_id: u64,
}

#[derive(Clone, Copy, Default)]
struct Packet {
    position: Position,
    tracking_id: Option<i32>,
    /// Pressure and size.
    force: [Option<i32>; 2],
    /// Its contact, while it touches.
    id: Option<u64>,
}

impl Packets {
    pub(super) fn push(&mut self, event: Event) {
        let value = Some(event.value);
        match event.code {
            Code::ABS_MT_POSITION_X => self.open.position[0] = value,
            Code::ABS_MT_POSITION_Y => self.open.position[1] = value,
            Code::ABS_MT_TRACKING_ID => self.open.tracking_id = value,
            Code::ABS_MT_PRESSURE => self.open.force[0] = value,
            Code::ABS_MT_TOUCH_MAJOR => self.open.force[1] = value,
            Code::BTN_TOUCH => self.button_released = event.value == 0,
            Code::SYN_MT_REPORT => {
                let packet = std::mem::take(&mut self.open);
                if packet.position != [None; 2] && self.frame.len() < MAX_FINGERS {
                    self.frame.push(packet);
                }
            }
            _ => {}
        }
    }

    pub(super) fn discard(&mut self) {
        self.open = Packet::default();
        self.frame.clear();
        self.button_released = false;
    }

    pub(super) fn commit(&mut self, contacts: &mut Vec<Contact>) {
        let (before, now) = (self.previous.len(), self.frame.len());
        self.tally.down += now.saturating_sub(before) as u64;
        self.tally.up += before.saturating_sub(now) as u64;
        self.tally.most = self.tally.most.max(now);

        self.follow();
        for packet in &mut self.frame {
            for (measured, force) in self.measures.iter_mut().zip(packet.force) {
                *measured |= force > Some(0);
            }
            // Older drivers lift a finger by sending its last position with no pressure or size.
            let force = (0..2).find(|&it| self.measures[it]).and_then(|it| packet.force[it]);
            if self.button_released || force == Some(0) {
                packet.id = None;
                continue;
            }
            self.last_id += 1;
            // Kept apart from the ids of slots, which a cut first frame may have used.
            let id = *packet.id.get_or_insert(self.last_id | 1 << 62);
            contacts.push(Contact { id, position: packet.position, inherited: false });
        }
        std::mem::swap(&mut self.previous, &mut self.frame);
        self.discard();
    }

    /// Hands the last frame's contacts on: by tracking id, and else nearest first.
    fn follow(&mut self) {
        let mut pairs = Vec::new();
        for (old, before) in self.previous.iter().enumerate() {
            for (new, now) in self.frame.iter().enumerate() {
                let gap = |axis: usize| match (before.position[axis], now.position[axis]) {
                    (Some(before), Some(now)) => u128::from(before.abs_diff(now)).pow(2),
                    _ => 0,
                };
                pairs.push((before.tracking_id != now.tracking_id, gap(0) + gap(1), old, new));
            }
        }
        pairs.sort_unstable();
        for (_, _, old, new) in pairs {
            if self.frame[new].id.is_none() {
                self.frame[new].id = self.previous[old].id.take();
            }
        }
    }
}
