//! From a view's listener to the view.

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::cause::share;
use super::{Act, Cause, Map, Note, Place, Widget, callbacks};
use crate::code::{Call, Guard, Origin, Subject, distinct, ints};
use crate::program::{ClassId, MethodId, Role};
use crate::resources::ResourceId;

/// A view that has neither an id nor a label, against one that has.
const UNNAMED: f64 = 0.5;
/// The row that holds a view, against the view.
const WHOLE_ROW: f64 = 0.45;
const MAX_VIEWS: usize = 12;

impl<'a> Map<'a> {
    /// The acts that make views call the place's method.
    pub(super) fn on_views(&self, place: &Place, kind: Trigger, interface: &str) -> Vec<Cause> {
        let method = place.site.method;
        let name = &*self.program[method].name;
        let act = Act::new(callbacks::action(kind, name), kind, &self.pages_of(place));
        let mut calls = self.registrations(place, |name| name.ends_with(interface));
        let exclusions = self.code.exclusions(place.site);
        let excluded: Vec<_> =
            exclusions.iter().flat_map(|it| self.code.compared_ids(&it.values)).collect();
        calls
            .retain(|&call| !matches!(self.receiver_ids(call)[..], [id] if excluded.contains(&id)));
        let guarded = self.guarded_ids(&place.guards);
        let mut causes = Vec::new();
        for &id in &guarded {
            let is_set_on = |call: &&Call<'_>| self.receiver_ids(**call).contains(&id);
            let act = match calls.iter().find(is_set_on) {
                Some(call) => act.clone().made_at(call.site()),
                None => act.clone(),
            };
            let says = format!("is in the branch for {}", self.id_name(id).unwrap_or_default());
            let cause = Cause::new(self.on_id(act, id), share(guarded.len()));
            causes.push(cause.noting(Note::at(place.site, says)));
        }
        if guarded.is_empty() {
            for &call in &calls {
                let found = self.on_receiver(call, &act, place);
                causes.extend(found.iter().map(|it| it.behind(share(calls.len()), &[])));
            }
            causes.extend(self.in_layouts(place));
        }
        if causes.is_empty() {
            causes = self.on_own_view(place, act);
        }
        causes
    }

    /// The views and menu items whose `android:onClick` names the place's method.
    pub(super) fn in_layouts(&self, place: &Place) -> Vec<Cause> {
        let it = &self.program[place.site.method];
        if self.program[it.class].role != Role::Activity {
            return Vec::new();
        }
        let pages = self.pages_of(place);
        let mut widgets = self.declared.with_handler(&it.name).to_vec();
        let guarded = self.guarded_ids(&place.guards);
        widgets.retain(|it| guarded.is_empty() || it.id().is_some_and(|id| guarded.contains(&id)));
        let is_near = |it: &Widget<'_>| self.share_activity(&self.pages_with(it.file), &pages);
        if widgets.iter().any(is_near) {
            widgets.retain(is_near);
        }
        let cause = |widget: &Widget<'_>| {
            let shown_by = self.near(&self.pages_with(widget.file), pages.first().copied());
            let act = match widget.kind() {
                "menu" => self.on_item(*widget, super::callbacks::Menu::Options, &shown_by),
                _ => Act::new(Action::Tap, Trigger::Click, &shown_by)
                    .named(widget.id().and_then(|id| self.id_name(id)), widget.label()),
            };
            let says = format!("{} names {} in android:onClick", widget.file_name(), it.name);
            Cause::new(act, share(widgets.len())).noting(Note::plain(says))
        };
        widgets.iter().take(MAX_VIEWS).map(cause).collect()
    }

    /// `act` on the view that `call` sets a listener on.
    pub(super) fn on_receiver(&self, call: Call<'a>, act: &Act, place: &Place) -> Vec<Cause> {
        let outermost = call.run.caller().unwrap_or(call.run).site;
        let setters = self.pages_at(outermost.method);
        let pages = self.near(&setters, act.pages.first().copied());
        let act = Act { pages, ..act.clone() }.made_at(outermost);
        let note = Note::at(outermost, format!("sets it with {}", call.name));
        let origins = self.code.origins(call.operands().next());
        if let Some(button) = self.on_dialog_button(&origins, &act) {
            return vec![Cause::new(button, 1.0).noting(note)];
        }
        let ids = self.receiver_ids(call);
        let mut acts = Vec::new();
        for &id in ids.iter().take(MAX_VIEWS) {
            let act = self.on_id(act.clone(), id);
            let label = act.label.clone().or_else(|| self.row_label(&act, place));
            acts.push((Act { label, ..act }, share(ids.len())));
        }
        if call.name == "setNavigationOnClickListener" {
            acts = vec![(act.clone().named(None, Some("Navigate up".to_owned())), 1.0)];
        } else if let Some(label) = self.text_set_on(call, &origins).filter(|_| ids.is_empty()) {
            acts.push((act.clone().named(None, Some(label)), 1.0));
        }
        let odds = if acts.is_empty() { 1.0 } else { WHOLE_ROW };
        let methods = [outermost.method, place.site.method];
        for adapter in
            distinct(methods.into_iter().flat_map(|it| self.adapters_around(it)).collect())
        {
            acts.extend(self.on_rows(adapter, &act).into_iter().map(|row| (row, odds)));
        }
        if acts.is_empty() {
            acts.push((act, UNNAMED));
        }
        acts.into_iter().map(|(act, odds)| Cause::new(act, odds).noting(note.clone())).collect()
    }

    /// `act` on the widget with this id, with the label that it has on the act's page.
    pub(crate) fn on_id(&self, act: Act, id: ResourceId) -> Act {
        let widgets = self.declared.with_id(id);
        let own = widgets.iter().take(4 * MAX_VIEWS).find(|it| self.is_on(**it, &act.pages));
        let is_list = act.kind == Some(Trigger::ListRow);
        let label = own.or(widgets.first()).filter(|_| !is_list).and_then(|it| it.label());
        act.named(self.id_name(id), label)
    }

    /// `act` on a row of a list activity or fragment.
    pub(super) fn on_list(&self, place: &Place) -> Cause {
        let act = Act::new(Action::Tap, Trigger::ListRow, &self.pages_of(place));
        let label = self.row_label(&act, place);
        Cause::new(act.named(self.id_name(ResourceId::LIST), label), 1.0)
    }

    /// The ids that the branches around a place are for.
    pub(super) fn guarded_ids(&self, guards: &[Guard]) -> Vec<ResourceId> {
        let ids = guards.iter().map(|guard| self.code.compared_ids(&guard.values));
        ids.filter(|ids| !ids.is_empty()).min_by_key(Vec::len).unwrap_or_default()
    }

    pub(super) fn pages_of(&self, place: &Place) -> Vec<ClassId> {
        self.near(&self.pages_at(place.site.method), place.page)
    }

    pub(super) fn receiver_ids(&self, call: Call<'_>) -> Vec<ResourceId> {
        let origins = self.code.origins(call.operands().next());
        let mut ids = self.code.view_ids(&origins);
        if ids.is_empty() {
            // Data binding finds its views by their tags, and names its fields after their ids.
            let bound = origins.iter().filter_map(|origin| match origin {
                Origin::Field(field) => Some(&self.program[*field]),
                _ => None,
            });
            let bound = bound.filter(|field| self.name(field.class).contains("Binding"));
            ids.extend(bound.filter_map(|field| self.declared.id_called(&field.name)));
        }
        distinct(ids)
    }

    /// The label that code gives a view which it made itself.
    fn text_set_on(&self, call: Call<'_>, view: &[Origin]) -> Option<String> {
        let is_made = |origin: &&Origin| matches!(origin, Origin::New(..) | Origin::Call(_));
        let made = view.iter().find(is_made)?;
        let setters = self.code.calls_beside(call.run).filter(|it| {
            matches!(it.name, "setText" | "setTitle" | "setContentDescription" | "setHint")
        });
        let mut setters = setters.filter(|it| self.code.origins(it.receiver()).contains(made));
        setters.find_map(|it| self.code.text(it.parameter(0)))
    }

    /// The fixed text of the row whose position the place's branch is for.
    fn row_label(&self, act: &Act, place: &Place) -> Option<String> {
        let is_position = |it: &&Guard| it.subject == Subject::Parameter(3);
        let guard = place.guards.iter().find(is_position)?;
        let position = usize::try_from(*ints(&guard.values).first()?).ok()?;
        let setters = ["setAdapter", "setListAdapter"];
        let calls = self.code.calls_named_around(self.code.class_of(place.site), &setters);
        let label = calls.into_iter().find_map(|it| {
            self.code.texts(&self.code.origins(it.parameter(0))).into_iter().nth(position)
        });
        label.filter(|_| act.kind == Some(Trigger::ListRow))
    }

    /// A view that handles its own touches, or a listener that was set in a way that is not known.
    fn on_own_view(&self, place: &Place, act: Act) -> Vec<Cause> {
        let classes = self.enclosing(self.code.class_of(place.site));
        let views = classes.iter().flat_map(|&class| self.program.subtypes(class));
        let widgets = views.flat_map(|class| self.declared.naming(class));
        let mut ids: Vec<_> = widgets
            .filter(|it| it.tag() != "fragment" && it.kind() == "layout")
            .filter_map(|it| it.id())
            .collect();
        if ids.is_empty() && matches!(act.action, Action::Swipe { .. } | Action::Scroll { .. }) {
            let files = self.files_of(&act.pages, "layout");
            let widgets = files.iter().flat_map(|&file| self.declared.in_file(file));
            let lists = widgets.filter(|it| it.tag().ends_with("RecyclerView"));
            ids.extend(lists.filter_map(|it| it.id()));
        }
        let ids = distinct(ids);
        let named = ids.iter().take(MAX_VIEWS).map(|&id| self.on_id(act.clone(), id));
        let mut causes: Vec<_> = named.map(|act| Cause::new(act, share(ids.len()))).collect();
        for adapter in self.adapters_around(place.site.method) {
            causes.extend(self.on_rows(adapter, &act).into_iter().map(|it| Cause::new(it, 1.0)));
        }
        if causes.is_empty() {
            causes.push(Cause::new(act, UNNAMED));
        }
        causes
    }

    /// The files of one kind that the pages' own methods name.
    pub(super) fn files_of(&self, pages: &[ClassId], kind: &str) -> Vec<ResourceId> {
        let classes = pages.iter().flat_map(|&page| self.program.lineage(page));
        let followed = classes.filter(|&class| self.program[class].is_followed);
        let methods = followed.flat_map(|class| &self.program[class].methods);
        distinct(methods.flat_map(|&method| self.code.resources_named(method, kind)).collect())
    }

    /// The adapter that the method is written in, or that makes its row holder.
    pub(super) fn adapters_around(&self, method: MethodId) -> Vec<ClassId> {
        let adapters = |class| {
            self.enclosing(class).into_iter().filter(|&it| self.program[it].role == Role::Adapter)
        };
        let mut found: Vec<_> = adapters(self.program[method].class).collect();
        let makers = found.iter().flat_map(|&class| self.code.uses.news(class));
        found.extend(
            makers.flat_map(|&site| adapters(self.code.class_of(site))).collect::<Vec<_>>(),
        );
        distinct(found)
    }

    /// `act` on a row of each list that is given the adapter.
    pub(super) fn on_rows(&self, adapter: ClassId, act: &Act) -> Vec<Act> {
        let kind = if act.action == Action::Tap { Some(Trigger::ListRow) } else { act.kind };
        let mut rows = Vec::new();
        for call in self.code.calls_named(&["setAdapter", "setListAdapter", "swapAdapter"]) {
            let given = self.code.instances(&self.code.origins(call.parameter(0)));
            if !given.iter().any(|&class| self.program.extends(class, adapter)) {
                continue;
            }
            let ids = match call.name {
                "setListAdapter" => vec![ResourceId::LIST],
                _ => self.receiver_ids(call),
            };
            let pages = self.pages_at(call.site().method);
            let pages =
                self.near(&pages, act.pages.first().copied().filter(|_| act.pages.len() == 1));
            let id = ids.first().and_then(|&id| self.id_name(id));
            rows.push(Act { kind, pages, ..act.clone() }.named(id, None).made_at(call.site()));
        }
        rows.truncate(MAX_VIEWS);
        rows
    }
}
