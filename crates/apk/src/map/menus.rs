//! From a menu's handler to the item, whether XML or code declares it.

use reenact_crash::Trigger;
use reenact_ui::{Action, Direction, Key};

use super::callbacks::Menu;
use super::cause::share;
use super::{Act, Cause, Map, Note, Place, Reveal, Widget};
use crate::code::{Call, Subject, ints};
use crate::program::ClassId;
use crate::resources::{Attribute, ResourceId, Value};

const MAX_ITEMS: usize = 12;
/// `ifRoom` and `always`.
const IN_BAR: u32 = 0b11;

impl<'a> Map<'a> {
    pub(super) fn in_menus(&self, place: &Place, menu: Menu) -> Vec<Cause> {
        let pages = self.pages_of(place);
        let mut acts = self.guarded_items(place, menu, &pages);
        let mut note = Note::at(place.site, "is in the branch for this item");
        let calls = self.registrations(place, |name| name.ends_with("OnMenuItemClickListener"));
        if acts.is_empty() {
            for &call in &calls {
                let origins = self.code.origins(call.receiver());
                let ids = self.code.view_ids(&origins).into_iter();
                acts.extend(
                    ids.filter_map(|id| self.item(id, &pages))
                        .map(|it| self.on_item(it, menu, &pages)),
                );
                let adders = self.code.calls_among(&origins).filter(|it| it.name == "add");
                acts.extend(adders.map(|it| self.on_added(it, menu, &pages)));
                note = Note::at(call.site(), "sets it on this item");
            }
        }
        if acts.is_empty() {
            let files = self.files_of(&pages, "menu");
            let all = files.iter().flat_map(|&file| self.declared.in_file(file));
            acts.extend(
                all.filter(|it| it.tag() == "item").map(|&it| self.on_item(it, menu, &pages)),
            );
            acts.extend(
                self.added_items(place).into_iter().map(|it| self.on_added(it, menu, &pages)),
            );
            note =
                Note::plain("The branch is not known, so it may be any item of the page's menus");
        }
        if acts.is_empty() {
            acts.push(self.opened(Act::new(Action::Tap, Trigger::MenuItem, &pages), menu));
        }
        let made = calls.first().map(|it| it.site());
        let made = made.or_else(|| self.code.creations(self.code.class_of(place.site)).pop());
        let odds = share(acts.len());
        let cause = |act: Act| {
            let is_popup = menu == Menu::Other && matches!(act.reveal, Reveal::Nothing);
            let act = match made {
                Some(site) if is_popup => act.made_at(site),
                _ => act,
            };
            Cause::new(act, odds).noting(note.clone())
        };
        acts.into_iter().take(MAX_ITEMS).map(cause).collect()
    }

    /// A tap on an item of an XML menu, after what shows it.
    pub(super) fn on_item(&self, item: Widget<'_>, menu: Menu, pages: &[ClassId]) -> Act {
        let id = item.id().and_then(|id| self.id_name(id));
        let act = Act::new(Action::Tap, Trigger::MenuItem, pages).named(id, item.label());
        if let Some(outer) = item.ancestors().find(|it| it.tag() == "item") {
            return act.after(self.on_item(outer, menu, pages));
        }
        let holders = self.declared.pointing_at(item.file);
        if holders.iter().any(|it| it.tag().ends_with(".NavigationView")) {
            return act.after(Act::new(
                Action::EdgeSwipe { direction: Direction::Right },
                None,
                pages,
            ));
        }
        let shown = item.element().get(Attribute::ShowAsAction);
        let is_in_bar = matches!(shown, Some(Value::Number(flags)) if flags & IN_BAR != 0);
        if is_in_bar && menu == Menu::Options { act } else { self.opened(act, menu) }
    }

    fn guarded_items(&self, place: &Place, menu: Menu, pages: &[ClassId]) -> Vec<Act> {
        let plain = Act::new(Action::Tap, Trigger::MenuItem, pages);
        let ids = self.guarded_ids(&place.guards);
        let is_item_id = |subject| match subject {
            Subject::Getter(getter) => &*self.program[getter].name == "getItemId",
            _ => false,
        };
        let guards = place.guards.iter().filter(|guard| is_item_id(guard.subject));
        let numbers: Vec<_> = guards.flat_map(|guard| ints(&guard.values)).collect();
        let mut acts = Vec::new();
        for &id in &ids {
            match self.item(id, pages) {
                Some(item) => acts.push(self.on_item(item, menu, pages)),
                None if id == ResourceId::HOME => {
                    acts.push(
                        plain.clone().named(self.id_name(id), Some("Navigate up".to_owned())),
                    );
                }
                None => {}
            }
        }
        if acts.is_empty() && !numbers.is_empty() {
            let is_it = |call: &Call<'_>| {
                call.parameters().count() == 4
                    && self.code.ints(call.parameter(1)).iter().any(|it| numbers.contains(it))
            };
            let added = self.added_items(place).into_iter().filter(is_it);
            acts.extend(added.map(|call| self.on_added(call, menu, pages)));
        }
        if acts.is_empty() {
            let by_id = ids.iter().map(|&id| (self.id_name(id), None));
            let titles = self.guarded_texts(place).unwrap_or_default();
            let names = by_id.chain(titles.into_iter().map(|title| (None, Some(title))));
            acts.extend(names.map(|(id, label)| self.opened(plain.clone().named(id, label), menu)));
        }
        acts
    }

    fn item(&self, id: ResourceId, pages: &[ClassId]) -> Option<Widget<'a>> {
        let items = || self.declared.with_id(id).iter().copied().filter(|it| it.kind() == "menu");
        items().take(4 * MAX_ITEMS).find(|&it| self.is_on(it, pages)).or_else(|| items().next())
    }

    /// The calls of `Menu.add` in the handler's class or its relatives.
    fn added_items(&self, place: &Place) -> Vec<Call<'a>> {
        let program = self.program;
        let class = program.top_level(self.code.class_of(place.site));
        let adders = self.code.uses.callees_named("add").iter();
        let adders = adders.filter(|&&it| self.name(program[it].class).ends_with("Menu"));
        let sites = adders.flat_map(|&it| self.code.uses.calls(it));
        let own = sites
            .filter(|&&it| program.are_related(class, program.top_level(self.code.class_of(it))));
        own.filter_map(|&site| self.code.call(site)).collect()
    }

    fn on_added(&self, call: Call<'_>, menu: Menu, pages: &[ClassId]) -> Act {
        let label = self.code.text(call.operands().last());
        let menu = match &*self.program[call.site().method].name {
            "onCreateOptionsMenu" | "onPrepareOptionsMenu" => Menu::Options,
            "onCreateContextMenu" => Menu::Context,
            _ => menu,
        };
        let act = Act::new(Action::Tap, Trigger::MenuItem, pages).named(None, label);
        self.opened(act, menu)
    }

    /// The act, after opening its menu.
    fn opened(&self, act: Act, menu: Menu) -> Act {
        let pages = act.pages.clone();
        match menu {
            Menu::Options => {
                act.after(Act::new(Action::Key { key: Key::MENU }, Trigger::MenuOpen, &pages))
            }
            Menu::Context => act.after(self.on_context_view(&pages)),
            Menu::Other => act,
        }
    }

    /// A long press on the view that has the pages' context menu.
    pub(super) fn on_context_view(&self, pages: &[ClassId]) -> Act {
        let calls =
            self.code.calls_named(&["registerForContextMenu", "setOnCreateContextMenuListener"]);
        let is_own = |call: &&Call<'_>| {
            let setters = self.pages_at(call.site().method);
            setters.iter().any(|&one| pages.iter().any(|&it| self.program.are_related(one, it)))
        };
        let id = calls.iter().filter(is_own).find_map(|call| {
            let view =
                if call.name.starts_with("set") { call.receiver() } else { call.parameter(0) };
            self.code.view_ids(&self.code.origins(view)).pop()
        });
        Act::new(Action::LongPress, Trigger::LongClick, pages)
            .named(id.and_then(|it| self.id_name(it)), None)
    }
}
