//! Weighing two reports against each other.

use super::stack::{DEPTH, Stack};
use super::subject::{agree, component, linked_class, named_class};
use super::{hang, inner, native};
use crate::names::{self, Home};
use crate::{Crash, Exception, Kind, message};

pub(super) fn is_same(a: &Crash, b: &Crash) -> bool {
    if a.kind != b.kind || a.signal().zip(b.signal()).is_some_and(|(a, b)| a != b) {
        return false;
    }
    let one_app =
        a.package().zip(b.package()).is_none_or(|(a, b)| Home::of(a).is_near(Home::of(b)));
    if a.kind == Kind::Java {
        let (a, b) = (a.local_chain(), b.local_chain());
        return same_chain(a, b, one_app)
            || has_cut_root_of(a, b, one_app)
            || has_cut_root_of(b, a, one_app)
            || is_start_of(a, b, one_app)
            || is_start_of(b, a, one_app);
    }
    let has_no_stack = |crash: &Crash| crash.frames.is_empty() && crash.native_frames.is_empty();
    if has_no_stack(a) || has_no_stack(b) {
        return one_app && (a.kind != Kind::Anr || hang::may_be_same(a, b));
    }
    match (native::stack(a), native::stack(b)) {
        (Some(a), Some(b)) => native::is_same(a, b),
        (None, None) => {
            let (a, b) = (Stack::of(a.path(), &[]), Stack::of(b.path(), &[]));
            match (a.app.is_empty(), b.app.is_empty()) {
                (false, false) => a.has_app_places_of(&b, None),
                (true, true) => one_app && a.starts_like(&b, DEPTH),
                _ => false,
            }
        }
        _ => false,
    }
}

/// Whether frames may be missing from the end of the root cause.
#[cfg(feature = "triage")]
pub(crate) fn is_partial(crash: &Crash) -> bool {
    crash.kind == Kind::Java && !crash.frames.last().is_some_and(names::is_stack_bottom)
}

/// Whether `cut` is `whole` without the last frames of its root cause. The frames of the wrappers
/// would then seem to follow too early.
fn has_cut_root_of(cut: &[Exception], whole: &[Exception], one_app: bool) -> bool {
    let ([outer @ .., root], [whole_outer @ .., whole_root]) = (cut, whole) else { return false };
    !root.frames.last().is_some_and(names::is_stack_bottom)
        && (1..whole_root.frames.len()).contains(&root.frames.len())
        && same_chain(outer, whole_outer, one_app)
        && same_chain(std::slice::from_ref(root), std::slice::from_ref(whole_root), one_app)
}

/// Whether `cut` is `whole` without its last causes.
fn is_start_of(cut: &[Exception], whole: &[Exception], one_app: bool) -> bool {
    let (Some(last), Some(lost)) = (cut.last(), whole.get(cut.len())) else { return false };
    let start = &whole[..cut.len()];
    let alike = match (last.message(), start[cut.len() - 1].message()) {
        (Some(a), Some(b)) => message::is_alike(a, b),
        (a, b) => a == b,
    };
    // The same wrapper from the same framework code says nothing about what it wraps.
    let is_telling = last.message().is_some_and(|message| message.contains(&lost.class))
        || !Stack::of(crate::crash::path(cut), cut).app.is_empty();
    alike && is_telling && same_chain(cut, start, one_app)
}

fn same_chain(a: &[Exception], b: &[Exception], one_app: bool) -> bool {
    let (Some(root_a), Some(root_b)) = (a.last(), b.last()) else { return false };
    if names::simple(&root_a.class) != names::simple(&root_b.class) {
        return false;
    }
    if !agree(inner::place(a), inner::place(b)) {
        return false;
    }
    let messages = root_a.message().zip(root_b.message());
    let members = messages.and_then(|(a, b)| message::null_member(a).zip(message::null_member(b)));
    if members.is_some_and(|(a, b)| a != b) || !agree(linked_class(root_a), linked_class(root_b)) {
        return false;
    }
    let alike = messages.map(|(a, b)| message::is_alike(a, b));
    let stack = |chain| Stack::of(crate::crash::path(chain), chain);
    let (stack_a, stack_b) = (stack(a), stack(b));
    if !stack_a.app.is_empty() && !stack_b.app.is_empty() {
        return stack_a.has_app_places_of(&stack_b, alike);
    }
    let class = |chain, root| named_class(chain).map(String::from).or_else(|| linked_class(root));
    let one_subject = agree(class(a, root_a), class(b, root_b))
        && agree(component(a), component(b))
        && messages
            .is_none_or(|(a, b)| agree(message::intent_action(a), message::intent_action(b)));
    if !one_app || !one_subject {
        return false;
    }
    if stack_a.app.is_empty()
        && stack_b.app.is_empty()
        && !root_a.frames.is_empty()
        && !root_b.frames.is_empty()
    {
        // Another Android version renames some of these frames, but seldom the message as well.
        return stack_a.starts_like(&stack_b, DEPTH)
            || alike == Some(true) && stack_a.overlaps(&stack_b);
    }
    // One trace stops before it reaches the app.
    let (short, root) =
        if stack_a.app.is_empty() && (!stack_b.app.is_empty() || root_a.frames.is_empty()) {
            (&stack_a, root_a)
        } else {
            (&stack_b, root_b)
        };
    match root.frames.len() {
        0 => alike.unwrap_or(root_a.message == root_b.message),
        count => !short.is_whole && alike != Some(false) && stack_a.starts_like(&stack_b, count),
    }
}
