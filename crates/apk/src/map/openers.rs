//! What opens a page: an intent, a transaction, a tab, a preference or a navigation graph.

use std::rc::Rc;

use reenact_crash::Trigger;
use reenact_ui::Action;

use super::callbacks::Menu;
use super::cause::share;
use super::{Act, Cause, Map, Note, Place, What, Widget, best, callbacks};
use crate::code::{Call, Origin, Site, Subject, distinct, ints};
use crate::program::{ClassId, Role};
use crate::resources::ResourceId;

const MAX_MENTIONS: usize = 48;
const MAX_OPENERS: usize = 12;
/// An intent for a notification or a shortcut, against one that is started at once.
const PENDING: f64 = 0.1;
/// A page that opens itself again is on screen already.
const ITSELF: f64 = 0.1;
const STARTS: &[&str] = &["startActivity", "startActivityForResult", "launch"];

impl<'a> Map<'a> {
    /// The likeliest first.
    pub(crate) fn openers(&self, page: ClassId) -> Rc<Vec<Cause>> {
        self.openers.get(page, || {
            let mut causes = Vec::new();
            if self.declared.launcher.is_some_and(|it| self.program.extends(it, page)) {
                let says = format!("A launcher starts {}", self.program[page].simple_name());
                causes.push(Cause::new(What::Launch, 1.0).noting(Note::plain(says)));
            }
            let says = format!("opens {}", self.program[page].simple_name());
            let mut places = Vec::new();
            for site in self.mentions(page) {
                let note = Note::at(site, says.clone());
                if let Some(tab) = self.tab_at(site) {
                    causes.push(Cause::new(tab, 1.0).noting(note));
                    continue;
                }
                let is_pending = self
                    .code
                    .calls_in(site.method)
                    .any(|it| self.name(self.program[it.callee].class).ends_with("PendingIntent"));
                let odds = if is_pending { PENDING } else { 1.0 };
                for site in self.starts_of_kept_intent(site, page) {
                    let place = self.place(site);
                    // A page's own `newInstance` says nothing of where it is called from.
                    let context = place.page.filter(|&it| it != page);
                    places.push(Place {
                        odds,
                        page: context,
                        evidence: vec![note.clone()],
                        ..place
                    });
                }
            }
            for class in self.program.subtypes(page) {
                for &widget in self.declared.naming(class).iter().take(MAX_MENTIONS) {
                    self.opened_by(widget, &mut causes, &mut places);
                }
            }
            causes.extend(self.walk(places));
            causes.retain(|cause| !matches!(cause.what, What::Opening(it) if it == page));
            for cause in &mut causes {
                if cause.act().is_some_and(|act| act.pages == [page]) {
                    cause.odds *= ITSELF;
                }
            }
            best(causes, MAX_OPENERS)
        })
    }

    /// Where code makes or names the class of a page or a component, or one that extends it.
    pub(super) fn mentions(&self, class: ClassId) -> Vec<Site> {
        let (program, uses) = (self.program, &self.code.uses);
        let mut sites = Vec::new();
        for class in program.subtypes(class) {
            let is_activity = program[class].role == Role::Activity;
            sites.extend(uses.news(class).iter().filter(|_| !is_activity));
            let constants = uses.class_constants(class).iter().take(MAX_MENTIONS);
            sites.extend(constants.filter(|&&site| !self.is_only_a_name(site, class)));
            let names = self.apk.manifest.actions_of(self.name(class)).chain([self.name(class)]);
            for name in names.filter(|name| !name.starts_with("android.")) {
                sites.extend(
                    uses.string(name).iter().filter(|&&it| self.code.class_of(it) != class),
                );
            }
        }
        distinct(sites).into_iter().take(MAX_MENTIONS).collect()
    }

    /// Whether the class is only named for a log's tag, or for injection.
    fn is_only_a_name(&self, site: Site, class: ClassId) -> bool {
        let here = self.name(self.code.class_of(site));
        let is_injection = ["Dagger", "Hilt_", "$$InjectAdapter", "$$ModuleAdapter"]
            .iter()
            .any(|it| here.contains(it));
        let next = self.code.call(Site { at: site.at + 1, ..site }).map_or("", |call| call.name);
        let is_inside = self.program.top_level(self.code.class_of(site)) == class;
        let is_for_logs = matches!(
            next,
            "getSimpleName" | "getLogger" | "getClassLoader" | "desiredAssertionStatus"
        );
        is_injection
            || is_for_logs
            || is_inside
                && (next.ends_with("Name") || &*self.program[site.method].name == "<clinit>")
    }

    /// The site itself, unless its intent is kept in a field and started in another method.
    fn starts_of_kept_intent(&self, site: Site, page: ClassId) -> Vec<Site> {
        let program = self.program;
        if program[page].role != Role::Activity
            || self.code.calls_in(site.method).any(|it| STARTS.contains(&it.name))
        {
            return vec![site];
        }
        let is_for_page = |origin: &Origin| match origin {
            Origin::New(_, new) if new.site.method == site.method => {
                let given = self.code.constructor(*new).and_then(|call| call.parameter(1));
                self.code.origins(given).contains(&Origin::Class(page))
            }
            _ => false,
        };
        let mut starts = self.code.calls_named_around(self.code.class_of(site), STARTS);
        starts.retain(|call| {
            let origins = self.code.origins(call.parameter(0));
            matches!(origins.first(), Some(Origin::Field(_))) && origins.iter().any(is_for_page)
        });
        if starts.is_empty() { vec![site] } else { starts.into_iter().map(Call::site).collect() }
    }

    /// A tap on the tab, if the site names what one shows: the content of a `TabHost`'s, or a page
    /// that is added to a pager with its title.
    pub(super) fn tab_at(&self, site: Site) -> Option<Act> {
        let class_of = |call: &Call<'_>| &self.program[self.program[call.callee].class];
        let later = || self.code.calls_in(site.method).filter(|it| it.site().at > site.at);
        let is_content =
            |it: &Call<'_>| it.name == "setContent" && class_of(it).name.ends_with("TabSpec");
        let is_adder = |it: &Call<'_>| it.name.contains("Tab") || class_of(it).role == Role::Pager;
        let adder = later().find(is_content).or_else(|| self.handed_to(site).filter(is_adder))?;
        let own = adder.parameters().filter(|it| self.name(it.0).starts_with("java.lang."));
        let label = own.into_iter().find_map(|(_, it)| self.code.text(it)).or_else(|| {
            let namers = self
                .code
                .calls_in(site.method)
                .filter(|it| matches!(it.name, "setIndicator" | "setText"));
            let namers = namers.filter(|it| class_of(it).name.contains("Tab"));
            self.code
                .text(namers.min_by_key(|it| it.site().at.abs_diff(adder.site().at))?.parameter(0))
        });
        Some(Act::new(Action::Tap, Trigger::Tab, &self.pages_at(site.method)).named(None, label))
    }

    /// What turns to a pager's page, if the place makes one that is not the first.
    pub(super) fn in_pager(&self, place: &Place) -> Vec<Cause> {
        let (program, it) = (self.program, &self.program[place.site.method]);
        let guard = place.guards.iter().find(|guard| guard.subject == Subject::Parameter(1));
        let position = guard.and_then(|guard| ints(&guard.values).pop()).filter(|&it| it > 0);
        let Some(position) = position.filter(|_| program[it.class].role == Role::Pager) else {
            return Vec::new();
        };
        let titles =
            program[it.class].methods.iter().filter(|&&it| &*program[it].name == "getPageTitle");
        let mut sites = titles.flat_map(|&method| self.code.sites_of(method));
        let label = sites.find_map(|site| {
            let text = self.code.constant_text(site)?;
            self.code.guards(site).iter().any(|guard| guard.admits(position)).then_some(text)
        });
        let pages = self.pages_at(place.site.method);
        let act = match label {
            Some(_) => Act::new(Action::Tap, Trigger::Tab, &pages).named(None, label),
            None => Act::new(callbacks::action(Trigger::Swipe, ""), Trigger::Swipe, &pages),
        };
        vec![
            Cause::new(act, 1.0)
                .noting(Note::at(place.site, format!("makes page {} of a pager", position + 1))),
        ]
    }

    /// Adds what follows from an XML element that names the page.
    fn opened_by(&self, widget: Widget<'_>, causes: &mut Vec<Cause>, places: &mut Vec<Place>) {
        let note = Note::plain(format!("{} names it", widget.file_name()));
        match widget.kind() {
            "navigation" => self.navigating_to(widget, &note, causes, places),
            "xml" => {
                let row =
                    if widget.tag() == "intent" { widget.ancestors().next() } else { Some(widget) };
                let act =
                    row.map(|row| self.on_preference(row, &[])).filter(|act| !act.pages.is_empty());
                causes.extend(act.map(|act| Cause::new(act, 1.0).noting(note)));
            }
            _ => {
                let hosts = self.pages_with(widget.file);
                causes.extend(hosts.iter().map(|&it| {
                    Cause::new(What::Opening(it), share(hosts.len())).noting(note.clone())
                }));
            }
        }
    }

    fn navigating_to(
        &self,
        destination: Widget<'_>,
        note: &Note,
        causes: &mut Vec<Cause>,
        places: &mut Vec<Place>,
    ) {
        let hosts = self.pages_with(destination.file);
        let mut ids: Vec<ResourceId> = destination.id().into_iter().collect();
        for at in 0..MAX_MENTIONS {
            let Some(&id) = ids.get(at) else { break };
            // An action that leads there, or a graph that starts there.
            for pointer in self.declared.pointing_at(id).iter().take(MAX_MENTIONS) {
                if pointer.tag() == "navigation" && pointer.ancestors().next().is_none() {
                    causes.extend(
                        hosts
                            .iter()
                            .map(|&it| Cause::new(What::Opening(it), 1.0).noting(note.clone())),
                    );
                }
                ids.extend(pointer.id().filter(|it| !ids.contains(it)));
            }
            for &item in
                self.declared.with_id(id).iter().filter(|it| it.kind() == "menu").take(MAX_OPENERS)
            {
                causes.push(
                    Cause::new(self.on_item(item, Menu::Other, &hosts), 1.0).noting(note.clone()),
                );
            }
            let says = format!("navigates to {}", self.id_name(id).unwrap_or_default());
            for &site in self.code.uses.resource(id).iter().take(MAX_MENTIONS) {
                let evidence = vec![note.clone(), Note::at(site, says.clone())];
                places.push(Place { evidence, ..self.place(site) });
            }
        }
    }
}
