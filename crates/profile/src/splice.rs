//! Joining profiles, and cutting one.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::time::Duration;

use crate::profile::{Entry, NO_CALL};
use crate::{Clock, Counts, Format, Profile};

/// A profile with no calls.
impl Default for Profile {
    fn default() -> Self {
        Self {
            format: Format::V3_STREAMING,
            clock: Clock::Wall,
            began: Duration::ZERO,
            counts: Counts::default(),
            warnings: Vec::new(),
            threads: Vec::new(),
            methods: Vec::new(),
            calls: Vec::new(),
            steps: Vec::new(),
        }
    }
}

impl Profile {
    /// Adds all of `next` as one more [step](Self::steps), for a run that was traced step by step.
    ///
    /// Its calls keep their place on the device's clock, but none begins before an earlier step's.
    /// Records are summed, and the counts of threads and methods are the larger of the two.
    pub fn push_step(&mut self, next: &Self) {
        self.steps.push(self.calls.len() as u32);
        let earliest = self.calls.last().map_or(0, |call| call.start_ns);
        let gap = u64::try_from(next.began.saturating_sub(self.began).as_nanos());
        self.copy(next, 0..next.calls.len(), gap.unwrap_or_default().max(earliest));
        self.warnings.extend(&next.warnings);
        let (own, more) = (&mut self.counts, next.counts);
        own.threads = own.threads.max(more.threads);
        own.methods = own.methods.max(more.methods);
        own.records += more.records;
        own.enters += more.enters;
        own.exits += more.exits;
        own.unwinds += more.unwinds;
        own.unmatched_exits += more.unmatched_exits;
    }

    /// The calls at these places, as if nothing else had been traced: a call whose caller began
    /// before them has none. It has no steps. Places past the end are passed over.
    #[must_use]
    pub fn window(&self, places: Range<usize>) -> Self {
        let Self { format, clock, began, counts, .. } = *self;
        let warnings = self.warnings.clone();
        let mut window = Self { format, clock, began, counts, warnings, ..Self::default() };
        let end = places.end.min(self.calls.len());
        window.copy(self, places.start.min(end)..end, 0);
        window
    }

    fn copy(&mut self, source: &Self, places: Range<usize>, delay_ns: u64) {
        let mut methods = Renumbering::new(&mut self.methods, &source.methods);
        let mut threads = Renumbering::new(&mut self.threads, &source.threads);
        let (first, base) = (places.start as u32, self.calls.len() as u32);
        self.calls.extend(source.calls[places].iter().map(|call| Entry {
            start_ns: call.start_ns.saturating_add(delay_ns),
            end_ns: call.end_ns.saturating_add(delay_ns),
            method: methods.of(call.method),
            thread: threads.of(call.thread),
            caller: match call.caller {
                caller if caller == NO_CALL || caller < first => NO_CALL,
                caller => caller - first + base,
            },
            ending: call.ending,
        }));
    }
}

/// Gives the items of one list their places in another, which gains those that it lacks.
struct Renumbering<'a, T> {
    target: &'a mut Vec<T>,
    source: &'a [T],
    places: Vec<Option<u32>>,
}

impl<'a, T: Clone + Eq + Hash> Renumbering<'a, T> {
    fn new(target: &'a mut Vec<T>, source: &'a [T]) -> Self {
        let known: HashMap<&T, u32> = target.iter().zip(0..).collect();
        let places = source.iter().map(|item| known.get(item).copied()).collect();
        Self { target, source, places }
    }

    fn of(&mut self, place: u32) -> u32 {
        *self.places[place as usize].get_or_insert_with(|| {
            self.target.push(self.source[place as usize].clone());
            self.target.len() as u32 - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Reader, Writer};

    /// Each name is called from the one before it.
    fn nested(began_s: u64, names: &[&str]) -> Profile {
        let began = Duration::from_secs(began_s);
        let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, began).unwrap();
        writer.thread(1, "main").unwrap();
        for (at, name) in (1..).zip(names) {
            let method = writer.method("A", name, "()V", "").unwrap();
            writer.enter(1, method, Duration::from_millis(at)).unwrap();
        }
        Reader::new().read(&writer.finish().unwrap()[..]).unwrap()
    }

    fn stacks(profile: &Profile) -> Vec<String> {
        let names = |call: crate::Call<'_>| call.stack().map(|c| c.method().name()).collect();
        profile.calls().map(names).collect()
    }

    #[test]
    fn a_pushed_step_keeps_its_callers_and_shares_methods() {
        let mut profile = nested(10, &["a", "b"]);
        profile.push_step(&nested(12, &["c", "a"]));
        profile.push_step(&Profile::default());
        profile.push_step(&nested(0, &["b"]));
        assert_eq!(stacks(&profile), ["a", "ba", "c", "ac", "b"]);
        assert_eq!(profile.symbols(), [0, 1, 2, 0, 1]);
        assert_eq!(profile.steps().collect::<Vec<_>>(), [2..4, 4..4, 4..5]);
        let starts: Vec<_> = profile.calls().map(|call| call.start().as_millis()).collect();
        assert_eq!(starts, [1, 2, 2001, 2002, 2003]);
        assert_eq!(Profile::from_bytes(&profile.to_bytes()).unwrap(), profile);
    }

    #[test]
    fn a_window_forgets_what_began_before_it() {
        let window = nested(0, &["a", "b", "c", "d"]).window(1..9);
        assert_eq!(stacks(&window), ["b", "cb", "dcb"]);
        assert_eq!(window.methods().len(), 3);
    }
}
