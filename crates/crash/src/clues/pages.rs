//! The pages that frames and messages name.

use std::collections::HashSet;

use super::{Evidence, Page, matches};
use crate::names::{self, Home, PageKind, Place, page_kind};
use crate::{Frame, identity, message};

pub(super) fn read(evidence: &Evidence<'_>, activities: &[String]) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    let mut seen = HashSet::new();
    let mut add = |class: &str, kind: Option<PageKind>| {
        let kind = if activities.iter().any(|name| name == class) {
            Some(PageKind::Activity)
        } else {
            kind
        };
        if let Some(kind) = kind.filter(|_| seen.insert(class.to_owned())) {
            pages.push(Page { class: class.to_owned(), kind });
        }
    };
    // A nested class is part of its outer one, unless the manifest lists it.
    let listed = |class: &str| {
        let holds = |name: &&String| {
            class.strip_prefix(*name).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        activities.iter().filter(holds).map(String::as_str).max_by_key(|name| name.len())
    };
    // The framework names the very activity, where the frames may show only its base class.
    let component = evidence
        .messages
        .iter()
        .filter(|message| is_about_activity(message))
        .find_map(|message| message::component(message));
    let component = component.or(evidence.crash.activity.clone());
    if let Some(class) = &component {
        let outer = class.split('$').next().unwrap_or(class);
        add(listed(class).unwrap_or(outer), Some(PageKind::Activity));
    }
    // With no package to go by, the outermost page is the app's, and those inside it may not be.
    // A library's view may wrap the app's screen, so a screen counts first.
    let names_screen = |place: &&Place<'_>| {
        page_kind(names::simple(place.outer()))
            .or_else(|| guess_kind(**place))
            .is_some_and(is_screen)
    };
    let outermost = || {
        let any = || evidence.app.iter().rfind(|place| place.is_page());
        evidence.app.iter().rfind(names_screen).or_else(any).map(|place| place.class)
    };
    let holds_frames =
        |name: &&str| evidence.app.iter().any(|place| Home::of(name).holds(place.class));
    let home = evidence.package.filter(holds_frames).or_else(outermost).map(Home::of);
    let is_foreign = |class: &str| {
        home.is_some_and(|home| !home.holds(class)) && !activities.iter().any(|name| name == class)
    };
    let mut bases = HashSet::new();
    // The app's frames lie on the path in the same order.
    let mut callers = evidence.path.iter();
    for (at, place) in evidence.app.iter().enumerate() {
        callers.find(|frame| std::ptr::eq(**frame, place.frame));
        let is_overridden = evidence
            .app
            .get(at + 1)
            .is_some_and(|caller| caller.method == place.method && !is_foreign(caller.outer()));
        if is_foreign(place.outer()) && is_overridden {
            continue;
        }
        let mut nested = names::simple(place.class).split('$');
        let kind =
            kind_by_caller(callers.as_slice(), *place).or_else(|| nested.find_map(kind_by_name));
        let base = base_of(evidence, at).filter(|_| !is_foreign(place.outer()));
        bases.extend(base.map(|(class, _)| class));
        add(listed(place.class).unwrap_or(place.outer()), kind.or(base.map(|(_, kind)| kind)));
    }
    for frame in identity::composition(evidence.crash.local_chain()) {
        add(Place::of(frame).outer(), frame.class.ends_with("Kt").then_some(PageKind::Composable));
    }
    let makes_activity =
        evidence.path.iter().any(|frame| matches(frame, &["Instrumentation.newActivity"]));
    let linked = evidence.crash.exceptions.iter().find_map(identity::linked_class);
    if let Some(class) = linked.filter(|class| !names::is_library_class(class)) {
        // Once the app's code runs, the class that fails to load may be any that it uses.
        let is_activity = makes_activity && evidence.app.is_empty() && component.is_none();
        add(
            &class,
            kind_by_name(names::simple(&class)).or(is_activity.then_some(PageKind::Activity)),
        );
    }
    for class in evidence.messages.iter().flat_map(|message| message::app_classes(message)) {
        add(class, kind_by_name(names::simple(class)));
    }
    // `Fragment EditorFragment{4f6c88f} not attached` has no package.
    for name in
        evidence.messages.iter().flat_map(|message| message::between(message, "Fragment ", "{"))
    {
        let is_new = !pages.iter().any(|page| names::simple(&page.class) == name);
        if is_new && name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric)
        {
            pages.push(Page { class: name.to_owned(), kind: PageKind::Fragment });
        }
    }
    // A library's view is no page of the app's, if the app's own can be guessed.
    if pages.iter().all(|page| page.kind == PageKind::View && is_foreign(&page.class)) {
        let guess = |place: &Place<'_>| {
            // A manifest would have listed an activity.
            let kind = guess_kind(*place)
                .filter(|kind| *kind != PageKind::Activity || activities.is_empty())?;
            Some(Page { class: place.outer().to_owned(), kind })
        };
        if let Some(page) = evidence.app.iter().rev().find_map(guess) {
            pages = vec![page];
        }
    }
    let rank = |page: &Page| {
        let is_base = names::is_base(names::simple(&page.class))
            || bases.contains(page.class.as_str())
            || page.kind == PageKind::Activity
                && !activities.is_empty()
                && !activities.contains(&page.class);
        let is_library = page.class.contains('.') && is_foreign(&page.class);
        (component.as_ref() != Some(&page.class), is_library, is_base, !is_screen(page.kind))
    };
    pages.sort_by_cached_key(rank);
    pages
}

fn is_screen(kind: PageKind) -> bool {
    matches!(
        kind,
        PageKind::Activity | PageKind::Fragment | PageKind::Dialog | PageKind::Composable
    )
}

/// The screen that the class of an app's frame extends, if the frames around it show that.
///
/// A frame that calls a method of its own name calls `super`. That is in the base class, or in one
/// between, and then the base class is the one that called the override.
fn base_of<'a>(evidence: &Evidence<'a>, at: usize) -> Option<(&'a str, PageKind)> {
    let (inner, place) = (evidence.app.get(at.checked_sub(1)?)?, evidence.app[at]);
    let is_top_level = |it: &Place<'_>| it.frame.class == it.outer() && !it.is_lambda;
    let calls_super =
        place.is_handler() && inner.method == place.method && inner.class != place.class;
    if !(calls_super && is_top_level(inner) && is_top_level(&place)) {
        return None;
    }
    let screen = |it: &Place<'a>| {
        let kind = page_kind(names::simple(it.class)).filter(|kind| is_screen(*kind))?;
        Some((it.class, kind)).filter(|_| is_top_level(it) && it.class != place.class)
    };
    let base = screen(inner).or_else(|| screen(evidence.app.get(at + 1)?));
    // An activity also hands its callbacks on to a fragment or a presenter.
    base.filter(|(_, kind)| page_kind(names::simple(place.class)).is_none_or(|own| own == *kind))
}

/// Not every adapter fills a list.
fn kind_by_name(name: &str) -> Option<PageKind> {
    const ADAPTED: &[&str] = &["Listener", "Callback", "Watcher", "Observer", "Json", "Sync"];
    let adapted = name.strip_suffix("Adapter").unwrap_or("");
    page_kind(name).filter(|_| !ADAPTED.iter().any(|word| adapted.ends_with(word)))
}

/// Weaker signs: the package that a class is kept in, or a screen's name on one that handles events.
fn guess_kind(place: Place<'_>) -> Option<PageKind> {
    const SCREENS: &[&str] =
        &["Settings", "Preferences", "Main", "Editor", "Viewer", "Chooser", "List"];
    let class = place.outer();
    match class.rsplit('.').nth(1)? {
        "activity" | "activities" => Some(PageKind::Activity),
        "fragment" | "fragments" => Some(PageKind::Fragment),
        "dialog" | "dialogs" => Some(PageKind::Dialog),
        _ => (place.is_handler() && SCREENS.iter().any(|word| class.ends_with(word)))
            .then_some(PageKind::Activity),
    }
}

/// Services and receivers are components too, and a missing activity is no page.
fn is_about_activity(message: &str) -> bool {
    message
        .split('{')
        .next()
        .is_some_and(|start| start.contains(" activity") && !start.contains("Unable to find"))
        || message.starts_with("Failure delivering result")
}

/// What a class is, going by who calls it. That holds where its name says nothing.
fn kind_by_caller(callers: &[&Frame], place: Place<'_>) -> Option<PageKind> {
    const CALLERS: &[(PageKind, &[&str])] = &[
        (
            PageKind::Activity,
            &[
                "android.app.Activity.performCreate",
                "android.app.Activity.performResume",
                "android.app.Activity.performPause",
                "android.app.Activity.performStop",
                "Instrumentation.callActivityOn*",
                "android.app.Activity.dispatchActivityResult",
                "android.app.Activity.onMenuItemSelected",
                "android.app.Activity.onKeyUp",
                // A window's callback is its activity.
                "WindowCallbackWrapper.",
                "DecorView.dispatchKeyEvent",
                "DecorView.dispatchTouchEvent",
            ],
        ),
        (PageKind::Fragment, &["app.Fragment.perform*"]),
        (PageKind::Adapter, &["RecyclerView$Adapter.", "AbsListView.obtainView"]),
    ];
    let name = names::simple(place.outer());
    let caller = callers.iter().take(8).find(|frame| frame.class != place.frame.class)?;
    if place.frame.class == place.outer()
        && page_kind(name).is_none_or(|kind| matches!(kind, PageKind::View | PageKind::Composable))
        && let Some((kind, _)) = CALLERS.iter().find(|(_, callers)| matches(caller, callers))
    {
        return Some(*kind);
    }
    // Only composable functions are capitalised.
    let function = place.holder.unwrap_or(place.method);
    (name.ends_with("Kt") && function.starts_with(char::is_uppercase) && function.len() > 2)
        .then_some(PageKind::Composable)
}
