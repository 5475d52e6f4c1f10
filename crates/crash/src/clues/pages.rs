//! The pages that frames and messages name.

use super::{Evidence, Page, PageKind, matches};
use crate::message;
use crate::names::{self, Place, page_kind};

pub(super) fn read(evidence: &Evidence<'_>, activities: &[String]) -> Vec<Page> {
    let mut pages: Vec<Page> = Vec::new();
    let mut add = |class: &str, kind: Option<PageKind>| {
        let kind = if activities.iter().any(|name| name == class) {
            Some(PageKind::Activity)
        } else {
            kind
        };
        if let Some(kind) = kind.filter(|_| !pages.iter().any(|page| page.class == class)) {
            pages.push(Page { class: class.to_owned(), kind });
        }
    };
    // The framework names the very activity, where the frames may show only its base class.
    let component = evidence
        .messages
        .iter()
        .filter(|message| is_about_activity(message))
        .find_map(|message| message::component(message));
    let component = component.or(evidence.crash.activity.clone());
    component
        .iter()
        .for_each(|class| add(class.split('$').next().unwrap_or(class), Some(PageKind::Activity)));
    for place in &evidence.app {
        let mut nested = names::simple(place.class).split('$');
        add(place.outer(), kind_by_caller(evidence, *place).or_else(|| nested.find_map(page_kind)));
    }
    for class in evidence.messages.iter().flat_map(|message| message::app_classes(message)) {
        add(class, page_kind(names::simple(class)));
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
    let rank = |page: &Page| {
        let name = names::simple(&page.class);
        let is_base = name.starts_with("Base")
            || name.starts_with("Abstract")
            || name.ends_with("Base")
            || page.kind == PageKind::Activity
                && !activities.is_empty()
                && !activities.contains(&page.class);
        let is_screen = matches!(
            page.kind,
            PageKind::Activity | PageKind::Fragment | PageKind::Dialog | PageKind::Composable
        );
        (component.as_ref() != Some(&page.class), is_base, !is_screen)
    };
    pages.sort_by_key(rank);
    pages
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
fn kind_by_caller(evidence: &Evidence<'_>, place: Place<'_>) -> Option<PageKind> {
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
            ],
        ),
        (PageKind::Fragment, &["app.Fragment.perform*"]),
        (PageKind::Adapter, &["RecyclerView$Adapter.", "AbsListView.obtainView"]),
    ];
    let name = names::simple(place.outer());
    let at = evidence.path.iter().position(|frame| std::ptr::eq(*frame, place.frame))?;
    let caller =
        evidence.path[at + 1..].iter().take(8).find(|frame| frame.class != place.frame.class)?;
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
