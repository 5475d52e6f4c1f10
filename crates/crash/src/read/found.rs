//! The crashes of one input: each once, in order, in bounded memory.

use std::collections::HashSet;

use crate::syntax::field::App;
use crate::{Crash, Error, Exception, Frame, Kind};

/// Past this many bytes, repeats of a listed bug are left out.
const ROOM_FOR_REPEATS: usize = 3 << 20;
/// Past this many, handled exceptions are too.
const ROOM_FOR_HANDLED: usize = 8 << 20;
const ROOM: usize = 16 << 20;

#[derive(Default)]
pub(super) struct Found {
    crashes: Vec<(Origin, Crash)>,
    listed: HashSet<(bool, String)>,
    bytes: usize,
    is_full: bool,
}

#[derive(Clone, Default)]
pub(super) struct Origin {
    pub(super) line: u64,
    /// The process that crashed, where known.
    pub(super) pid: Option<u32>,
    pub(super) tag: String,
}

impl Found {
    pub(super) fn add(&mut self, origin: Origin, crash: Crash) {
        let crash = crash.sealed();
        let key = (crash.fatal, crash.signature.clone());
        if self.bytes > ROOM_FOR_REPEATS && self.listed.contains(&key)
            || self.bytes > ROOM_FOR_HANDLED && !crash.fatal
        {
            return;
        }
        if self.bytes > ROOM {
            self.is_full = true;
            return;
        }
        self.bytes += size_of::<Crash>()
            + frames_size(&crash.frames)
            + frames_size(&crash.native_frames)
            + crash.unread_lines.iter().map(String::len).sum::<usize>()
            + chain_size(&crash.exceptions);
        self.listed.insert(key);
        self.crashes.push((origin, crash));
    }

    /// Adds what one file of an archive holds and the files before it did not.
    #[cfg(feature = "read")]
    pub(super) fn add_file(&mut self, mut crashes: Vec<Crash>) {
        crashes.retain(|crash| !self.listed.contains(&(crash.fatal, crash.signature.clone())));
        for crash in crashes {
            self.add(Origin { line: self.crashes.len() as u64, ..Origin::default() }, crash);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.crashes.is_empty()
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.is_full { Err(Error::TooMany { kept: self.crashes.len() }) } else { Ok(()) }
    }

    /// Fills in what the report's fields say, which may come after its trace.
    pub(super) fn name_app(&mut self, app: &App) {
        for (origin, crash) in &mut self.crashes {
            let has_stack = crash.kind == Kind::Java || !is_notice(crash);
            if crash.package.is_none() && origin.tag.is_empty() && has_stack {
                crash.package.clone_from(&app.package);
                // With no frame of the app, the signature names the package.
                crash.signature = crate::identity::signature(crash);
            }
            if crash.app_version.is_none()
                && (app.package.is_none() || app.package == crash.package)
            {
                crash.app_version.clone_from(&app.version);
            }
        }
    }

    pub(super) fn into_crashes(self) -> Vec<Crash> {
        let mut crashes = self.crashes;
        crashes.sort_by_key(|(origin, crash)| (!crash.fatal, origin.line));
        merge_notices(&mut crashes);
        crashes.dedup_by(|later, earlier| {
            let is_echo = is_echo(earlier, later);
            if is_echo && (later.0.tag == "AndroidRuntime" || earlier.1.package.is_none()) {
                std::mem::swap(later, earlier);
            }
            is_echo
        });
        crashes.into_iter().map(|(_, crash)| crash).collect()
    }
}

/// A crash reporter or Monkey prints the crash that Android prints too.
fn is_echo((a, first): &(Origin, Crash), (b, second): &(Origin, Crash)) -> bool {
    first.fatal
        && second.fatal
        && first.signature == second.signature
        && a.tag != b.tag
        && a.pid.zip(b.pid).is_some_and(|(a, b)| a == b)
}

/// A log's `Fatal signal` or `ANR in`, which has no stack.
fn is_notice(crash: &Crash) -> bool {
    crash.kind != Kind::Java && crash.frames.is_empty() && crash.native_frames.is_empty()
}

/// Folds each notice into the dump that goes with it, where the input has one.
fn merge_notices(crashes: &mut Vec<(Origin, Crash)>) {
    let mut taken = vec![false; crashes.len()];
    let mut merged = taken.clone();
    let dumps: Vec<usize> = (0..crashes.len())
        .filter(|at| crashes[*at].1.kind != Kind::Java && !is_notice(&crashes[*at].1))
        .collect();
    for at in 0..crashes.len() {
        let (origin, notice) = &crashes[at];
        let belongs = |dump: &usize| {
            let (other, dump_crash) = &crashes[*dump];
            let agree = |a: Option<&str>, b: Option<&str>| a.zip(b).is_none_or(|(a, b)| a == b);
            !taken[*dump]
                && dump_crash.kind == notice.kind
                && origin.pid.zip(other.pid).is_none_or(|(a, b)| a == b)
                && agree(notice.package(), dump_crash.package())
                && agree(notice.signal(), dump_crash.signal())
        };
        let Some(dump) = is_notice(notice).then(|| dumps.iter().copied().find(belongs)).flatten()
        else {
            continue;
        };
        let notice = notice.clone();
        let crash = &mut crashes[dump].1;
        crash.fatal = true;
        for (field, known) in [
            (&mut crash.package, notice.package),
            (&mut crash.reason, notice.reason),
            (&mut crash.activity, notice.activity),
        ] {
            *field = field.take().or(known);
        }
        crash.signature = crate::identity::signature(crash);
        (taken[dump], merged[at]) = (true, true);
    }
    let mut merged = merged.into_iter();
    crashes.retain(|_| merged.next() == Some(false));
    crashes.sort_by_key(|(origin, crash)| (!crash.fatal, origin.line));
}

fn chain_size(chain: &[Exception]) -> usize {
    let size = |link: &Exception| {
        let suppressed: usize = link.suppressed().map(chain_size).sum();
        link.message().map_or(0, str::len) + frames_size(&link.frames) + suppressed
    };
    chain.iter().map(size).sum()
}

fn frames_size(frames: &[Frame]) -> usize {
    let text =
        |frame: &Frame| frame.class.len() + frame.method.len() + frame.file().map_or(0, str::len);
    frames.iter().map(|frame| size_of::<Frame>() + text(frame)).sum()
}
