//! Whether two reports are of one bug.
//!
//! A signature hashes what broke and a few places. It must match exactly, so it holds only what
//! every form of a report keeps. [`is_same`] has both reports at hand, and can weigh more.

mod hang;
mod inner;
#[cfg(feature = "triage")]
mod marks;
mod native;

use std::fmt::Write;

pub(crate) use self::inner::composition;
#[cfg(feature = "triage")]
pub(crate) use self::marks::{Marks, marks};
use crate::names::{self, Home, Place};
use crate::{Crash, Exception, Frame, Kind, message};

/// How many of the innermost places name a bug.
const DEPTH: usize = 3;
/// How many lines a renumbered listener may move, where no message vouches for it.
const DRIFT: u32 = 30;

/// The root exception's simple name, the signal, or `ANR`.
pub(crate) fn what(crash: &Crash) -> &str {
    match crash.kind {
        Kind::Java => crash.local_chain().last().map_or("", |root| names::simple(&root.class)),
        Kind::Anr => "ANR",
        Kind::Native => crash.signal().unwrap_or("Native crash"),
    }
}

/// Where it broke, in short.
pub(crate) fn site(crash: &Crash) -> Option<String> {
    if let Some(frames) = native_stack(crash) {
        return native::places(frames).first().map(|frame| native::site(frame));
    }
    let stack = Stack::of(crash.path(), crash.local_chain());
    match stack.key().first() {
        Some(place) => Some(format!("{}.{}", names::simple(place.class), place.method)),
        None => crash.activity.as_deref().map(names::simple).or(crash.package()).map(Into::into),
    }
}

pub(crate) fn signature(crash: &Crash) -> String {
    let mut text = what(crash).to_owned();
    if let Some(frames) = native_stack(crash) {
        native::places(frames).iter().for_each(|frame| text += &native::identity(frame));
    } else {
        let stack = Stack::of(crash.path(), crash.local_chain());
        for Place { class, holder, method, is_lambda, .. } in stack.key() {
            let lambda = if is_lambda { "{}" } else { "" };
            let _ = write!(text, "\n{class} {} {method}{lambda}", holder.unwrap_or(""));
        }
        if stack.app.is_empty() {
            text += &format!("\n{}", subject(crash).unwrap_or(""));
        }
    }
    let label = site(crash)
        .map_or_else(|| what(crash).to_owned(), |site| format!("{}-{site}", what(crash)));
    let safe = label.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_'));
    let label: String = safe.skip_while(|c| matches!(c, '.' | '-')).take(80).collect();
    format!("{label}-{:012x}", reenact_files::stable_hash(text.bytes()) >> 16)
}

/// What tells apart two crashes that have none of the app's frames.
fn subject(crash: &Crash) -> Option<&str> {
    match crash.kind {
        Kind::Java => named_class(crash.local_chain()),
        _ if crash.frames.is_empty() => crash.activity.as_deref().or(crash.package()),
        _ => None,
    }
}

fn named_class(chain: &[Exception]) -> Option<&str> {
    chain.iter().rev().find_map(|link| message::app_classes(link.message()?).next())
}

/// The class that could not be loaded or verified, where the runtime writes it with slashes.
pub(crate) fn linked_class(link: &Exception) -> Option<String> {
    let is_linkage = link.class.starts_with("java.lang.")
        && ["Error", "ClassNotFoundException"].iter().any(|end| link.class.ends_with(end));
    link.message().filter(|_| is_linkage).and_then(message::slashed_class)
}

fn component(chain: &[Exception]) -> Option<String> {
    chain.iter().find_map(|link| message::component(link.message()?))
}

/// What only one report says is no difference.
fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

fn native_stack(crash: &Crash) -> Option<&[Frame]> {
    match crash.kind {
        Kind::Native => Some(&crash.frames[..]),
        Kind::Anr if crash.frames.is_empty() => Some(&crash.native_frames[..]),
        _ => None,
    }
    .filter(|frames| !frames.is_empty())
}

pub(crate) fn is_same(a: &Crash, b: &Crash) -> bool {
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
    match (native_stack(a), native_stack(b)) {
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

/// The Java frames of a crash, without the bridges that compilers add.
struct Stack<'a> {
    all: Vec<Place<'a>>,
    app: Vec<Place<'a>>,
    /// The outermost of the innermost unbroken run of the app's frames, where the run's end shows.
    handler: Option<Place<'a>>,
    is_whole: bool,
}

impl<'a> Stack<'a> {
    fn of(path: Vec<&'a Frame>, chain: &[Exception]) -> Self {
        let last = chain.last().map_or(path.last().copied(), |root| root.frames.last());
        let mut is_whole = last.is_some_and(names::is_stack_bottom);
        let is_app = |place: &Place<'_>| !names::is_library_class(&place.frame.class);
        let mut all: Vec<_> =
            path.into_iter().filter(|frame| !frame.is_native()).map(Place::of).collect();
        // R8 may move a lambda's whole body into its synthetic class.
        let has_written = all.iter().any(|place| is_app(place) && !place.is_synthetic);
        all.retain(|place| !place.is_synthetic || !has_written && is_app(place));
        all.dedup_by(|a, b| a.is_like(*b));
        let mut app: Vec<_> = all.iter().copied().filter(is_app).collect();
        let run =
            all.iter().skip_while(|place| !is_app(place)).take_while(|place| is_app(place)).count();
        let mut handler = run.checked_sub(1).map(|last| app[last]).filter(|handler| {
            !all.last().is_some_and(|last| std::ptr::eq(last.frame, handler.frame))
                && (is_whole || chain.len() <= 1)
        });
        if chain.last().is_some_and(|root| root.class.ends_with("StackOverflowError"))
            && let Some(cycle) = cycle(&app)
        {
            (app, handler, is_whole) = (cycle, None, true);
        }
        Self { all, app, handler, is_whole }
    }

    /// The innermost places of the app, as far out as a page or a handler; else of anyone.
    fn key(&self) -> Vec<Place<'a>> {
        let places = if self.app.is_empty() { &self.all } else { &self.app };
        let mut key: Vec<_> = places.iter().copied().take(DEPTH).collect();
        let is_entry = |place: &Place<'_>| place.is_page() || place.is_handler();
        if !key.iter().any(is_entry) {
            key.extend(self.app.iter().copied().find(is_entry));
        }
        key
    }

    fn has_app_places_of(&self, other: &Self, messages_agree: Option<bool>) -> bool {
        let (mine, theirs) = (self.key(), other.key());
        let shorter = if mine.len() < theirs.len() { self } else { other };
        let mut pairs: Vec<_> = mine.iter().copied().zip(theirs.iter().copied()).collect();
        pairs.extend(self.handler.zip(other.handler));
        if mine.len() != theirs.len() && shorter.is_whole
            || !pairs.iter().all(|(a, b)| a.is_like(*b))
        {
            return false;
        }
        // `$1` against `$4` is one listener renumbered by a new build, or two listeners in one.
        let is_renumbered = |(a, b): &(Place<'_>, Place<'_>)| {
            (&a.frame.class, &a.frame.method) != (&b.frame.class, &b.frame.method)
        };
        let has_moved = |(a, b): &(Place<'_>, Place<'_>)| a.frame.line != b.frame.line;
        let (renumbered, others): (Vec<_>, Vec<_>) = pairs.into_iter().partition(is_renumbered);
        let is_one_build = !others.is_empty() && !others.iter().any(has_moved);
        let is_near = |(a, b): &(Place<'_>, Place<'_>)| {
            a.frame.line.zip(b.frame.line).is_none_or(|(a, b)| a.abs_diff(b) <= DRIFT)
        };
        !renumbered.iter().any(has_moved)
            || !is_one_build && messages_agree.unwrap_or_else(|| renumbered.iter().all(is_near))
    }

    fn starts_like(&self, other: &Self, count: usize) -> bool {
        self.all.iter().zip(&other.all).take(count).all(|(a, b)| a.is_like(*b))
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.all.iter().take(DEPTH).any(|a| other.all.iter().take(DEPTH).any(|b| a.is_like(*b)))
    }
}

/// The methods of an endless recursion, in an order that does not depend on where it overflowed.
fn cycle<'a>(places: &[Place<'a>]) -> Option<Vec<Place<'a>>> {
    let mut sorted = places.to_vec();
    sorted.sort_by_key(|place| (place.class, place.holder, place.method, place.is_lambda));
    let repeated = sorted.chunk_by(|a, b| a.is_like(*b)).filter(|run| run.len() > 1);
    Some(repeated.map(|run| run[0]).collect::<Vec<_>>()).filter(|cycle| !cycle.is_empty())
}
