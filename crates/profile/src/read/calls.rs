//! Pairing entries with exits, and putting the kept calls in order.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use rustc_hash::FxHashMap;

use super::header::Header;
use super::names::Names;
use super::{Reader, Stop};
use crate::format::action;
use crate::order::slide_window;
use crate::profile::{Ending, Entry, NO_CALL};
use crate::{Clock, Counts, Method, Profile, Warning};

/// Far more than any thread's stack holds.
const MAX_DEPTH: usize = 1 << 20;
/// How far down the stack an exit's entry is looked for.
const MAX_LOST_EXITS: usize = 1024;

pub(super) struct Calls<'a> {
    pub(super) names: Names<'a>,
    counts: Counts,
    /// In the order of their records. Until the end, `method` is a slot of `names`.
    entries: Vec<Entry>,
    /// The id of the thread whose stack is `current`.
    current_id: Option<u32>,
    current: Stack,
    /// By thread, with a gap for the current one.
    stacks: Vec<Stack>,
    /// The latest time of the threads other than the current one.
    latest_ns: u64,
}

#[derive(Default)]
struct Stack {
    thread: u32,
    time_ns: u64,
    frames: Vec<Frame>,
}

struct Frame {
    method: u64,
    /// This call if it is kept, or else the nearest kept one below it.
    kept: u32,
    is_kept: bool,
}

impl<'a> Calls<'a> {
    pub(super) fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            names: Names::new(reader),
            counts: Counts::default(),
            entries: Vec::new(),
            current_id: None,
            current: Stack::default(),
            stacks: Vec::new(),
            latest_ns: 0,
        }
    }

    pub(super) fn records(&self) -> u64 {
        self.counts.records
    }

    pub(super) fn thread_time_ns(&self) -> u64 {
        self.current.time_ns
    }

    pub(super) fn latest_ns(&self) -> u64 {
        self.latest_ns
    }

    /// Names the thread of the next records, and says whether it is another.
    #[inline]
    pub(super) fn switch_to(&mut self, id: u32) -> bool {
        if self.current_id == Some(id) {
            return false;
        }
        self.park();
        let thread = self.names.thread(id);
        self.stacks.resize_with(self.names.threads.len(), Stack::default);
        self.current = Stack { thread, ..std::mem::take(&mut self.stacks[thread as usize]) };
        self.current_id = Some(id);
        true
    }

    fn park(&mut self) {
        if self.current_id.take().is_some() {
            self.latest_ns = self.latest_ns.max(self.current.time_ns);
            let thread = self.current.thread as usize;
            self.stacks[thread] = std::mem::take(&mut self.current);
        }
    }

    /// Takes a record, whose `word` is a method id and an action.
    #[inline(always)]
    pub(super) fn record(&mut self, word: u64, time_ns: u64) -> Result<(), Stop> {
        self.counts.records += 1;
        // With time never going back on a thread, sorting by time keeps the order of its records.
        self.current.time_ns = self.current.time_ns.max(time_ns);
        let method = word & !action::MASK;
        match word & action::MASK {
            action::ENTER => return self.enter(method),
            action::EXIT => {
                self.counts.exits += 1;
                self.leave(method, Ending::Returned);
            }
            action::UNWIND => {
                self.counts.unwinds += 1;
                self.leave(method, Ending::Threw);
            }
            _ => self.names.skipped += 1,
        }
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, method: u64) -> Result<(), Stop> {
        self.counts.enters += 1;
        let Stack { thread, time_ns, ref mut frames } = self.current;
        if frames.len() == MAX_DEPTH {
            return Err(Stop::Limit("at most 1,048,576 nested calls"));
        }
        let caller = frames.last().map_or(NO_CALL, |frame| frame.kept);
        let Some(slot) = self.names.method(method) else {
            frames.push(Frame { method, kept: caller, is_kept: false });
            return Ok(());
        };
        if self.entries.len() == NO_CALL as usize {
            return Err(Stop::Limit("fewer than 2³² calls to keep"));
        }
        frames.push(Frame { method, kept: self.entries.len() as u32, is_kept: true });
        let (start_ns, end_ns, ending) = (time_ns, time_ns, Ending::Open);
        self.entries.push(Entry { start_ns, end_ns, method: slot, thread, caller, ending });
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self, method: u64, ending: Ending) {
        let Stack { time_ns, ref mut frames, .. } = self.current;
        let mut recent = frames.iter().rev().take(MAX_LOST_EXITS);
        let Some(lost) = recent.position(|frame| frame.method == method) else {
            self.counts.unmatched_exits += 1;
            return;
        };
        for above in (0..=lost).rev() {
            if let Some(frame) = frames.pop().filter(|frame| frame.is_kept) {
                let entry = &mut self.entries[frame.kept as usize];
                entry.end_ns = time_ns;
                entry.ending = if above == 0 { ending } else { Ending::Open };
            }
        }
    }

    pub(super) fn finish(mut self, header: &Header, stop: Option<Warning>) -> Profile {
        self.park();
        let Self { mut names, mut counts, entries: mut calls, stacks, .. } = self;
        for stack in stacks {
            for frame in stack.frames.iter().filter(|frame| frame.is_kept) {
                calls[frame.kept as usize].end_ns = stack.time_ns;
            }
        }
        (counts.threads, counts.methods) = (names.declared_threads, names.declared_methods);
        let clock = names.settings.clock.unwrap_or(Clock::Wall);

        let (slots, undeclared) = names.take_methods();
        if slots.contains(&None) {
            drop_unwanted(&mut calls, &slots);
        }
        if clock == Clock::Wall && !calls.is_sorted_by_key(|call| call.start_ns) {
            merge_threads(&mut calls, names.threads.len());
        }
        let methods = intern(&mut calls, &slots);
        calls.shrink_to_fit();

        let warnings = [
            names.settings.overflowed.then_some(Warning::Overflow),
            stop,
            (undeclared > 0).then_some(Warning::UndeclaredMethods(undeclared)),
            (names.skipped > 0).then_some(Warning::Skipped(names.skipped)),
        ];
        let warnings = warnings.into_iter().flatten().collect();
        let (format, began, threads, steps) = (header.format, header.began, names.threads, vec![]);
        Profile { format, clock, began, counts, warnings, threads, methods, calls, steps }
    }
}

/// Removes the calls that were kept only until their method's name was known.
fn drop_unwanted(calls: &mut Vec<Entry>, slots: &[Option<Method>]) {
    // For each call, where it or else its nearest kept caller now is.
    let (mut places, mut kept) = (Vec::with_capacity(calls.len()), 0);
    calls.retain_mut(|call| {
        call.caller = places.get(call.caller as usize).copied().unwrap_or(NO_CALL);
        let wanted = slots[call.method as usize].is_some();
        places.push(if wanted { kept } else { call.caller });
        kept += u32::from(wanted);
        wanted
    });
}

/// Orders the calls of a trace whose records are in order only within each thread.
fn merge_threads(calls: &mut [Entry], threads: usize) {
    // Each thread's calls as a linked list.
    let (mut links, mut heads) = (vec![NO_CALL; calls.len()], vec![NO_CALL; threads]);
    for (place, call) in calls.iter().enumerate().rev() {
        links[place] = std::mem::replace(&mut heads[call.thread as usize], place as u32);
    }
    let head = |place: u32| calls.get(place as usize).map(|call| Reverse((call.start_ns, place)));
    let mut heads: BinaryHeap<_> = heads.into_iter().filter_map(head).collect();
    let mut order = Vec::with_capacity(calls.len());
    while let Some(mut first) = heads.peek_mut() {
        let Reverse((start_ns, mut place)) = *first;
        while calls.get(place as usize).is_some_and(|call| call.start_ns == start_ns) {
            order.push(place);
            place = links[place as usize];
        }
        match head(place) {
            Some(next) => *first = next,
            None => drop(PeekMut::pop(first)),
        }
    }
    // Between threads within one tick, the thread that ran before is likelier to come first.
    let call = |place: &u32| &calls[*place as usize];
    slide_window(
        &mut order,
        |a, b| call(a).start_ns == call(b).start_ns,
        |a, b| call(a).thread == call(b).thread,
    );

    let mut places = links;
    (0..).zip(&order).for_each(|(new, &old)| places[old as usize] = new);
    for call in calls.iter_mut() {
        call.caller = places.get(call.caller as usize).copied().unwrap_or(NO_CALL);
    }
    // In place, since a copy would double the peak memory. Each swap finishes one place.
    for new in 0..calls.len() {
        let old = order[new];
        let displaced = places[new];
        calls.swap(new, old as usize);
        (places[old as usize], order[displaced as usize]) = (displaced, old);
    }
}

/// Numbers the distinct methods in the order of their first call, and gives the calls those numbers.
fn intern(calls: &mut [Entry], slots: &[Option<Method>]) -> Vec<Method> {
    let (mut methods, mut by_name) = (Vec::new(), FxHashMap::default());
    let mut by_slot = vec![None; slots.len()];
    for call in calls {
        let slot = call.method as usize;
        call.method = *by_slot[slot].get_or_insert_with(|| {
            *by_name.entry(&slots[slot]).or_insert_with(|| {
                methods.extend(slots[slot].clone());
                methods.len() as u32 - 1
            })
        });
    }
    methods
}
