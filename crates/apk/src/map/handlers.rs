//! The acts behind each kind of callback.

use reenact_crash::Trigger;
use reenact_ui::{Action, Key, Orientation};

use super::cause::share;
use super::{Act, Callback, Cause, Map, Place, What};
use crate::code::{Call, Site, ints};
use crate::program::ClassId;

/// A phone has few keys, so they are seldom the way.
const BY_KEY: f64 = 0.3;
/// So is a listener that sees every touch, scroll or change of focus.
const BY_ANY_TOUCH: f64 = 0.5;
/// A rotation that ends a page shows in the trace, unless that is cut off.
const UNSEEN_ROTATION: f64 = 0.25;

impl Map<'_> {
    pub(super) fn in_callback(&self, place: &Place, callback: Callback) -> Vec<Cause> {
        let pages = self.pages_of(place);
        let on_page = |action, odds| Cause::new(Act::new(action, None, &pages), odds);
        let back = |odds| Cause::new(Act::back(&pages), odds);
        let rotate = Action::Rotate { orientation: Orientation::Landscape };
        match callback {
            Callback::View(_, "OnCreateContextMenuListener") => {
                vec![Cause::new(self.on_context_view(&pages), 1.0)]
            }
            Callback::View(kind @ (Trigger::Touch | Trigger::Scroll), interface) => {
                let causes = self.on_views(place, kind, interface);
                causes.iter().map(|cause| cause.behind(BY_ANY_TOUCH, &[])).collect()
            }
            Callback::View(kind, interface) => self.on_views(place, kind, interface),
            Callback::ListRow => vec![self.on_list(place)],
            Callback::Dialog => self.in_dialogs(place),
            Callback::Picked => vec![self.confirming(place)],
            Callback::Menu(menu) => self.in_menus(place, menu),
            Callback::Preference { is_change } => self.on_preferences(place, is_change),
            Callback::Back | Callback::Result => vec![back(1.0)],
            Callback::Key => {
                let codes = place.guards.iter().flat_map(|guard| ints(&guard.values));
                // The codes below that of Home are those of a key's going down and up.
                let mut keys = codes.filter_map(|code| u16::try_from(code).ok()).map(Key);
                let key = keys.find(|key| key.0 >= Key::HOME.0).unwrap_or(Key::BACK);
                vec![on_page(Action::Key { key }, if key == Key::BACK { 1.0 } else { BY_KEY })]
            }
            Callback::Permission => {
                let act = Act::new(Action::Tap, Trigger::DialogButton, &pages);
                let act = match self.permission_requests(&pages).first() {
                    Some(&request) => act.made_at(request),
                    None => act,
                };
                let answer = |(label, odds): (&str, f64)| {
                    Cause::new(act.clone().named(None, Some(label.to_owned())), odds)
                };
                [("Allow", 0.8), ("Deny", 0.6)].map(answer).into()
            }
            Callback::Opening => {
                pages.iter().map(|&page| Cause::new(What::Opening(page), 1.0)).collect()
            }
            Callback::Leaving { is_end: true } => {
                vec![back(1.0), on_page(Action::Background, 0.5), on_page(rotate, UNSEEN_ROTATION)]
            }
            Callback::Leaving { is_end: false } => {
                let by_device =
                    [on_page(Action::Background, 1.0), on_page(rotate, UNSEEN_ROTATION)];
                [back(0.7)].into_iter().chain(by_device).collect()
            }
            Callback::Rotation => vec![on_page(rotate, 1.0)],
        }
    }

    pub(super) fn permission_requests(&self, pages: &[ClassId]) -> Vec<Site> {
        let requests = self.code.calls_named(&["requestPermissions"]).into_iter().map(Call::site);
        requests.filter(|site| self.share_activity(&self.pages_at(site.method), pages)).collect()
    }

    /// The acts on these pages that open another activity, each with that activity.
    pub(crate) fn exits(&self, pages: &[ClassId]) -> Vec<(Cause, ClassId)> {
        let around = self.activities_of(pages);
        let mut exits = Vec::new();
        for &activity in self.declared.activities.iter().filter(|it| !around.contains(it)) {
            let openers = self.openers(activity);
            let is_here = |cause: &&Cause| {
                cause.act().is_some_and(|act| self.share_activity(&act.pages, pages))
            };
            exits.extend(openers.iter().find(is_here).map(|cause| (cause.clone(), activity)));
        }
        let odds = share(exits.len());
        exits.into_iter().map(|(cause, activity)| (cause.behind(odds, &[]), activity)).collect()
    }
}
