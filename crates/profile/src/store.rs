//! Stored profiles.
//!
//! A file is an [`Envelope`] around
//! values in bincode's standard encoding: the header, and the lists of warnings, threads, methods,
//! calls and steps. A call holds the differences from its predecessor's start and to its caller,
//! which are small.

use std::path::Path;
use std::time::Duration;

use bincode::config::standard;
use bincode::{BorrowDecode, Encode};
use reenact_files::Envelope;

use crate::profile::{Ending, Entry, NO_CALL};
use crate::{Clock, Counts, Error, Format, Method, Profile, Thread, Warning};

pub(crate) const MAGIC: &[u8; 8] = b"RNCTPROF";
const ENVELOPE: Envelope = Envelope::new("stored profile", *MAGIC, 1);
const LIMIT: u64 = 4 << 30;

impl Profile {
    /// Writes the profile, with its alignment. A failure or a kill leaves any earlier file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, bytes) = (path.as_ref(), self.to_bytes());
        if bytes.len() as u64 > LIMIT {
            return Err(reenact_files::Error::TooLarge { limit: LIMIT }.in_file(path).into());
        }
        Ok(reenact_files::write(path, bytes)?)
    }

    /// Reads what [`save`](Self::save) wrote, up to 4 GiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_bytes(&reenact_files::read(path, LIMIT)?).map_err(|error| error.in_file(path))
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(|body| self.encode(Encoder(body)))
    }

    /// Reads the bytes of a stored profile. Refuses a damaged one, and one of a later version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (_, body) = ENVELOPE.open(bytes)?;
        Ok(decode(Decoder(body))
            .ok_or_else(|| ENVELOPE.malformed("its content is inconsistent"))?)
    }

    fn encode(&self, mut out: Encoder<'_>) {
        let Counts { threads, methods, records, enters, exits, unwinds, unmatched_exits } =
            self.counts;
        out.value((self.format.code(), self.clock == Clock::Wall, self.began));
        out.value([threads, methods, records, enters, exits, unwinds, unmatched_exits]);
        out.list(self.warnings.iter().map(|warning| match *warning {
            Warning::Overflow => (0u8, 0),
            Warning::CutShort(offset) => (1, offset),
            Warning::Damaged(offset) => (2, offset),
            Warning::UndeclaredMethods(count) => (3, count),
            Warning::Skipped(count) => (4, count),
        }));
        out.list(self.threads.iter().map(|thread| (thread.id, &thread.name)));
        out.list(self.methods.iter().map(|method| (method.class(), method.name())));
        let mut previous_ns = 0;
        out.list(self.calls.iter().enumerate().map(|(index, call)| {
            let gap = call.start_ns.wrapping_sub(previous_ns);
            previous_ns = call.start_ns;
            let back = if call.caller == NO_CALL { 0 } else { index as u32 - call.caller };
            (call.method, call.thread, back, gap, call.end_ns - call.start_ns, call.ending as u8)
        }));
        out.list(self.steps.iter());
    }
}

fn decode(mut input: Decoder<'_>) -> Option<Profile> {
    let (format, is_wall, began): (u16, bool, Duration) = input.value()?;
    let [threads, methods, records, enters, exits, unwinds, unmatched_exits] = input.value()?;
    let counts = Counts { threads, methods, records, enters, exits, unwinds, unmatched_exits };
    let warnings = input.list(|_, (kind, number): (u8, u64)| match kind {
        0 => Some(Warning::Overflow),
        1 => Some(Warning::CutShort(number)),
        2 => Some(Warning::Damaged(number)),
        3 => Some(Warning::UndeclaredMethods(number)),
        4 => Some(Warning::Skipped(number)),
        _ => None,
    })?;
    let threads =
        input.list(|_, (id, name): (u32, &str)| Some(Thread { id, name: name.into() }))?;
    let methods = input.list(|_, (class, name)| Some(Method::new(class, name)))?;
    let mut start_ns = 0u64;
    let calls =
        input.list(|index, call: (u32, u32, u32, u64, u64, u8)| {
            let (method, thread, back, gap, duration, ending) = call;
            start_ns = start_ns.wrapping_add(gap);
            let end_ns = start_ns.checked_add(duration)?;
            let caller =
                if back == 0 { NO_CALL } else { u32::try_from(index).ok()?.checked_sub(back)? };
            let ending =
                *[Ending::Returned, Ending::Threw, Ending::Open].get(usize::from(ending))?;
            ((method as usize) < methods.len() && (thread as usize) < threads.len())
                .then_some(Entry { start_ns, end_ns, method, thread, caller, ending })
        })?;
    let steps = input.list(|_, first: u32| (first as usize <= calls.len()).then_some(first))?;
    let format = Format::from_code(format)?;
    let clock = if is_wall { Clock::Wall } else { Clock::ThreadCpu };
    (steps.is_sorted() && input.0.is_empty()).then_some(Profile {
        format,
        clock,
        began,
        counts,
        warnings,
        threads,
        methods,
        calls,
        steps,
    })
}

struct Encoder<'a>(&'a mut Vec<u8>);

impl Encoder<'_> {
    fn value(&mut self, value: impl Encode) {
        bincode::encode_into_std_write(value, self.0, standard())
            .expect("plain values always encode into memory");
    }

    fn list(&mut self, items: impl ExactSizeIterator<Item: Encode>) {
        self.value(items.len());
        items.for_each(|item| self.value(item));
    }
}

struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    fn value<T: BorrowDecode<'a, ()>>(&mut self) -> Option<T> {
        let (value, used) = bincode::borrow_decode_from_slice(self.0, standard()).ok()?;
        self.0 = &self.0[used..];
        Some(value)
    }

    /// Grows with the items that are really there, so a false length reserves nothing.
    fn list<T: BorrowDecode<'a, ()>, U>(
        &mut self,
        mut convert: impl FnMut(usize, T) -> Option<U>,
    ) -> Option<Vec<U>> {
        (0..self.value::<usize>()?).map(|index| convert(index, self.value()?)).collect()
    }
}
