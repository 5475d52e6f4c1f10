//! The calls that were kept from a trace.

use std::ops::Range;
use std::time::Duration;

use crate::{Clock, Error, Format, Method, Warning};

/// The calls of one run in the order in which they began, and the set of their methods.
///
/// A [`Reader`](crate::Reader) makes one from a trace, and [`load`](Self::load) from a stored file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    pub(crate) format: Format,
    pub(crate) clock: Clock,
    pub(crate) began: Duration,
    pub(crate) counts: Counts,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) threads: Vec<Thread>,
    pub(crate) methods: Vec<Method>,
    pub(crate) calls: Vec<Entry>,
    /// The first call of each step.
    pub(crate) steps: Vec<u32>,
}

/// A call as it is held. Its caller comes before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) start_ns: u64,
    pub(crate) end_ns: u64,
    pub(crate) method: u32,
    pub(crate) thread: u32,
    pub(crate) caller: u32,
    pub(crate) ending: Ending,
}

/// The caller of a call that has none.
pub(crate) const NO_CALL: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Returned = 0,
    Threw = 1,
    Open = 2,
}

/// What the whole trace held, before any call was filtered out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Distinct thread ids that it declares.
    pub threads: u64,
    /// Distinct method ids that it declares.
    pub methods: u64,
    /// Records of any kind.
    pub records: u64,
    /// Records of entering a method.
    pub enters: u64,
    /// Records of returning from one.
    pub exits: u64,
    /// Records of leaving one by an exception.
    pub unwinds: u64,
    /// Exits and unwinds with no entry, mostly of calls that began before tracing did.
    pub unmatched_exits: u64,
}

/// A thread of the traced process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Thread {
    pub(crate) id: u32,
    pub(crate) name: String,
}

impl Thread {
    /// The number that the trace gives it.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Such as `main`; `thread-ID` if the trace does not declare it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Profile {
    /// The calls, in the order in which they began.
    pub fn calls(&self) -> impl ExactSizeIterator<Item = Call<'_>> + DoubleEndedIterator + Clone {
        (0..self.calls.len()).map(|index| Call { profile: self, index })
    }

    /// The call at this place in [`calls`](Self::calls).
    pub fn call(&self, index: usize) -> Option<Call<'_>> {
        (index < self.calls.len()).then_some(Call { profile: self, index })
    }

    /// The distinct methods of the calls, in the order of their first call.
    pub fn methods(&self) -> &[Method] {
        &self.methods
    }

    /// Each call's [`symbol`](Call::symbol): the sequence that an LCS is taken over.
    pub fn symbols(&self) -> Vec<u32> {
        self.calls.iter().map(|call| call.method).collect()
    }

    /// The threads that the trace declares or uses.
    pub fn threads(&self) -> &[Thread] {
        &self.threads
    }

    /// What the whole trace held.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// What was wrong with the trace.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The trace's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the times of the calls measure.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The device's clock when tracing began: on ART, the monotonic clock that input events carry.
    pub fn began(&self) -> Duration {
        self.began
    }

    /// Gives each call to the last step that started no later, in place of any earlier alignment.
    ///
    /// `starts` are times since tracing began. Calls before the first belong to the app's launch.
    ///
    /// # Errors
    ///
    /// If `starts` do not ascend, or the trace has no wall clock.
    pub fn align(&mut self, starts: &[Duration]) -> Result<(), Error> {
        if self.clock != Clock::Wall {
            return Err(Error::NoWallClock);
        }
        if let Some(earlier) = starts.windows(2).position(|pair| pair[0] > pair[1]) {
            return Err(Error::StepOutOfOrder(earlier + 1));
        }
        let first_call = |start: &Duration| {
            self.calls.partition_point(|call| u128::from(call.start_ns) < start.as_nanos()) as u32
        };
        self.steps = starts.iter().map(first_call).collect();
        Ok(())
    }

    /// For each [aligned](Self::align) step, the places of its calls.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.steps.iter().enumerate().map(|(step, &first)| {
            first as usize..self.steps.get(step + 1).map_or(self.calls.len(), |&end| end as usize)
        })
    }
}

/// One call of a [`Profile`].
#[derive(Clone, Copy)]
pub struct Call<'a> {
    profile: &'a Profile,
    index: usize,
}

impl<'a> Call<'a> {
    /// Its place among the profile's calls.
    pub fn index(self) -> usize {
        self.index
    }

    /// The method that was called.
    pub fn method(self) -> &'a Method {
        &self.profile.methods[self.symbol() as usize]
    }

    /// The method's place in [`Profile::methods`].
    pub fn symbol(self) -> u32 {
        self.entry().method
    }

    /// The thread that it ran on.
    pub fn thread(self) -> &'a Thread {
        &self.profile.threads[self.entry().thread as usize]
    }

    /// The innermost kept call that it ran within.
    pub fn caller(self) -> Option<Self> {
        self.profile.call(self.entry().caller as usize)
    }

    /// This call and its callers, innermost first, as a stack trace lists them.
    pub fn stack(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |call| call.caller())
    }

    /// When it began, on the profile's [`Clock`].
    pub fn start(self) -> Duration {
        Duration::from_nanos(self.entry().start_ns)
    }

    /// How long it ran; for an [open](Self::is_open) call, until the last that was seen of it.
    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.entry().end_ns - self.entry().start_ns)
    }

    /// Whether an exception ended it.
    pub fn threw(self) -> bool {
        self.entry().ending == Ending::Threw
    }

    /// Whether the trace has no record of its end.
    pub fn is_open(self) -> bool {
        self.entry().ending == Ending::Open
    }

    /// The index of the [aligned](Profile::align) step that caused it; `None` before the first.
    pub fn step(self) -> Option<usize> {
        self.profile.steps.partition_point(|&first| first as usize <= self.index).checked_sub(1)
    }

    fn entry(self) -> &'a Entry {
        &self.profile.calls[self.index]
    }
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Call")
            .field("index", &self.index)
            .field("method", self.method())
            .finish_non_exhaustive()
    }
}
