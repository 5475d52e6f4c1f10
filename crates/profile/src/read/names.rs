//! What a trace declares. A declaration may come after its id's first use, or never.

use rustc_hash::FxHashMap;

use super::Reader;
use super::text::Settings;
use crate::{Method, Thread};

pub(super) struct Names<'a> {
    reader: &'a Reader<'a>,
    pub(super) settings: Settings,
    /// Declarations and records that were not understood.
    pub(super) skipped: u64,
    pub(super) threads: Vec<Thread>,
    pub(super) declared_threads: u64,
    /// Each id's place in `threads`, and whether it was declared.
    thread_places: FxHashMap<u32, (u32, bool)>,
    pub(super) declared_methods: u64,
    slots: Vec<Slot>,
    slot_of: SlotTable,
}

/// A method whose calls are kept, at least until its name is known.
enum Slot {
    Named(Option<Method>),
    Undeclared(u64),
}

const DROPPED: u32 = u32::MAX;

impl<'a> Names<'a> {
    pub(super) fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            settings: Settings::default(),
            skipped: 0,
            threads: Vec::new(),
            declared_threads: 0,
            thread_places: FxHashMap::default(),
            declared_methods: 0,
            slots: Vec::new(),
            slot_of: SlotTable::default(),
        }
    }

    pub(super) fn declare_thread(&mut self, id: u32, name: &str) {
        let place = self.thread(id);
        self.threads[place as usize].name = name.to_owned();
        if self.thread_places.insert(id, (place, true)) == Some((place, false)) {
            self.declared_threads += 1;
        }
    }

    /// The thread's place in `threads`.
    pub(super) fn thread(&mut self, id: u32) -> u32 {
        let add = || {
            self.threads.push(Thread { id, name: format!("thread-{id}") });
            (self.threads.len() as u32 - 1, false)
        };
        self.thread_places.entry(id).or_insert_with(add).0
    }

    /// `fields` are the class, the name, the signature and more, parted by tabs.
    pub(super) fn declare_method(&mut self, id: u64, fields: &str) {
        let mut fields = fields.trim_end_matches('\n').split('\t');
        let (Some(class), Some(name)) = (fields.next(), fields.next()) else {
            self.skipped += 1;
            return;
        };
        let kept = self.reader.kept_name(Method::new(class, name), fields.next().unwrap_or(""));
        let earlier = self.slot_of.get(id).map(|slot| self.slots.get_mut(slot as usize));
        let is_dropped = kept.is_none();
        if let Some(Some(slot @ Slot::Undeclared(_))) = earlier {
            self.declared_methods += 1;
            *slot = Slot::Named(kept);
        } else {
            // An id that is declared again gets a new slot: earlier calls keep the earlier name.
            self.declared_methods += u64::from(earlier.is_none());
            if !is_dropped {
                self.slot_of.insert(id, self.slots.len() as u32);
                self.slots.push(Slot::Named(kept));
            }
        }
        if is_dropped {
            self.slot_of.insert(id, DROPPED);
        }
    }

    /// The method's slot, unless its calls are known not to be wanted.
    #[inline]
    pub(super) fn method(&mut self, id: u64) -> Option<u32> {
        let slot = self.slot_of.get(id).unwrap_or_else(|| self.undeclared(id));
        (slot != DROPPED).then_some(slot)
    }

    #[cold]
    fn undeclared(&mut self, id: u64) -> u32 {
        let slot = self.slots.len() as u32;
        self.slots.push(Slot::Undeclared(id));
        self.slot_of.insert(id, slot);
        slot
    }

    /// Each slot's method if it is wanted after all, and how many were never declared.
    pub(super) fn take_methods(&mut self) -> (Vec<Option<Method>>, u64) {
        let mut undeclared = 0;
        let resolve = |slot| match slot {
            Slot::Named(method) => method,
            Slot::Undeclared(id) => {
                undeclared += 1;
                Some(Method::undeclared(id)).filter(|method| self.reader.keeps(method))
            }
        };
        (self.slots.drain(..).map(resolve).collect(), undeclared)
    }
}

/// Each method id's place among the slots, or `DROPPED`.
///
/// ART counts its ids up in fours, and those need no hashing. Dalvik's and those of versions 4 and 5
/// are addresses.
#[derive(Default)]
struct SlotTable {
    counted: Vec<u32>,
    addresses: FxHashMap<u64, u32>,
}

impl SlotTable {
    const UNSEEN: u32 = DROPPED - 1;

    fn place(id: u64) -> Option<usize> {
        (id.is_multiple_of(4) && id < 4 << 20).then_some(id as usize / 4)
    }

    #[inline]
    fn get(&self, id: u64) -> Option<u32> {
        match Self::place(id) {
            Some(at) => self.counted.get(at).copied().filter(|&slot| slot != Self::UNSEEN),
            None => self.addresses.get(&id).copied(),
        }
    }

    fn insert(&mut self, id: u64, slot: u32) {
        if let Some(at) = Self::place(id) {
            self.counted.resize(self.counted.len().max(at + 1), Self::UNSEEN);
            self.counted[at] = slot;
        } else {
            self.addresses.insert(id, slot);
        }
    }
}
