//! Protocol B: a slot holds a finger from one tracking id to the next, and only changes are sent.

use super::{Contact, MAX_FINGERS, Position, Tally};
use crate::{Code, Event};

#[derive(Default)]
pub(super) struct Slots {
    pub(super) tally: Tally,
    slots: Vec<Slot>,
    selected: usize,
    last_id: u64,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    state: State,
    id: u64,
    /// It outlives the finger: a new one in the same place sends no position.
    position: Position,
    /// Its lift may be among dropped events.
    doubtful: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unknown,
    Empty,
    /// It moves, so a finger landed before the log began or among dropped events.
    Inherited,
    Tracked(i32),
}

impl Slots {
    pub(super) fn push(&mut self, event: Event) {
        let axis = match event.code {
            Code::ABS_MT_SLOT => return self.selected = event.value as usize,
            Code::BTN_TOUCH if event.value == 0 => return self.lift_doubtful(),
            Code::ABS_MT_POSITION_X => Some(0),
            Code::ABS_MT_POSITION_Y => Some(1),
            Code::ABS_MT_TRACKING_ID => None,
            _ => return,
        };
        if self.selected >= MAX_FINGERS {
            return;
        }
        if self.selected >= self.slots.len() {
            self.slots.resize(self.selected + 1, Slot::default());
        }
        let slot = &mut self.slots[self.selected];
        let state = match axis {
            Some(axis) => {
                slot.position[axis] = Some(event.value);
                if slot.state == State::Unknown { State::Inherited } else { slot.state }
            }
            None if event.value < 0 => State::Empty,
            None => State::Tracked(event.value),
        };
        if state != slot.state {
            self.tally.up += u64::from(matches!(slot.state, State::Tracked(_)));
            self.tally.down += u64::from(matches!(state, State::Tracked(_)));
            self.last_id += 1;
            *slot = Slot { state, id: self.last_id, position: slot.position, doubtful: false };
        }
    }

    pub(super) fn commit(&mut self, contacts: &mut Vec<Contact>) {
        let held =
            self.slots.iter().filter(|it| !matches!(it.state, State::Unknown | State::Empty));
        contacts.extend(held.map(|slot| Contact {
            id: slot.id,
            position: slot.position,
            inherited: slot.state == State::Inherited,
        }));
        self.tally.most = self.tally.most.max(contacts.iter().filter(|it| !it.inherited).count());
    }

    /// After dropped events, any finger may have landed or left.
    pub(super) fn distrust(&mut self) {
        for slot in &mut self.slots {
            slot.doubtful = true;
            if slot.state == State::Empty {
                slot.state = State::Unknown;
            }
        }
    }

    fn lift_doubtful(&mut self) {
        for slot in self.slots.iter_mut().filter(|it| it.doubtful || it.state == State::Inherited) {
            self.tally.up += u64::from(matches!(slot.state, State::Tracked(_)));
            slot.state = State::Empty;
        }
    }
}
