//! What can be compared of two ANRs when a log says that the app hangs, but not where.

use super::subject::agree;
use crate::names::{self, Place};
use crate::{Crash, PageKind, message};

/// What the system was waiting for.
struct Wait {
    name: &'static str,
    reasons: &'static [&'static str],
    /// The framework's methods that deliver it.
    methods: &'static [&'static str],
}

const INPUT: &str = "input";

#[rustfmt::skip]
const WAITS: &[Wait] = &[
    Wait { name: INPUT, reasons: &["Input dispatching", "keyDispatchingTimedOut"], methods: &["performClick", "deliverInputEvent", "dispatchTouchEvent", "dispatchKeyEvent"] },
    Wait { name: "broadcast", reasons: &["Broadcast of"], methods: &["handleReceiver"] },
    Wait { name: "service", reasons: &["xecuting service"], methods: &["handleCreateService", "handleServiceArgs", "handleBindService"] },
    Wait { name: "foreground", reasons: &["startForeground"], methods: &[] },
    Wait { name: "job", reasons: &["onStartJob", "onStopJob"], methods: &[] },
    Wait { name: "provider", reasons: &["ContentProvider not responding"], methods: &[] },
    Wait { name: "start", reasons: &["failed to complete startup"], methods: &[] },
];

pub(super) fn may_be_same(a: &Crash, b: &Crash) -> bool {
    agree(wait(a), wait(b))
        && agree(component(a), component(b))
        && is_blocked_in(a, b)
        && is_blocked_in(b, a)
}

/// By the reason; else by the stack.
pub(super) fn wait(crash: &Crash) -> Option<&'static str> {
    let reason = crash.reason().unwrap_or("");
    let is_said = |wait: &&Wait| wait.reasons.iter().any(|words| reason.contains(words));
    let is_run = |wait: &&Wait| crash.frames.iter().any(|at| wait.methods.contains(&at.method()));
    let wait = WAITS.iter().find(is_said).or_else(|| WAITS.iter().find(is_run));
    wait.map(|wait| wait.name).or_else(|| activities(crash).next().map(|_| INPUT))
}

/// The activity, receiver or service that the system names.
pub(super) fn component(crash: &Crash) -> Option<String> {
    let in_reason =
        || crash.reason()?.split([' ', '=', '(', ')', '{', '}', ',']).find_map(message::full_name);
    crash.activity.clone().or_else(in_reason)
}

/// Whether the stack of `dump` leaves room for the activity that `logged` names.
fn is_blocked_in(dump: &Crash, logged: &Crash) -> bool {
    // The system's own word outweighs frames, which may be those of a base class.
    let Some(name) = component(logged).filter(|_| component(dump).is_none()) else { return true };
    wait(logged).is_some_and(|wait| wait != INPUT)
        || activities(dump).next().is_none()
        || dump.frames.iter().any(|frame| Place::of(frame).outer() == name)
}

fn activities(crash: &Crash) -> impl Iterator<Item = &str> {
    crash.frames.iter().map(|frame| Place::of(frame).outer()).filter(|class| {
        let name = names::simple(class);
        !names::is_library_class(class)
            && !names::is_base(name)
            && names::page_kind(name) == Some(PageKind::Activity)
    })
}
