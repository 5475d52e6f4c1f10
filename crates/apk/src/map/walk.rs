//! Back from an instruction to what makes it run: through callers, tasks, threads, handlers,
//! services and broadcasts, as far as a user's act or the opening of a page.

use std::rc::Rc;

use reenact_crash::Trigger;
use reenact_ui::{Action, Key, Orientation};
use rustc_hash::FxHashMap;

use super::cause::share;
use super::{Act, Callback, Cause, Map, Note, What, best, callbacks};
use crate::code::{Call, Guard, Site, Subject, ints};
use crate::program::{ClassId, Role};

const MAX_PLACES: usize = 250;
const MAX_CAUSES: usize = 16;
/// Through different branches of what it calls.
const MAX_VISITS: u8 = 4;
/// Against the likeliest start.
const LEAST_ODDS: f64 = 0.003;
/// Each call further from the start.
const FURTHER: f64 = 0.93;
/// A way that only may be taken: a handler that code calls too, or a library's own calls.
const UNSURE: f64 = 0.35;

/// An instruction that runs, with what is known of that run.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) site: Site,
    /// Those of the site, and those of what it calls on the way to the start.
    pub(crate) guards: Vec<Guard>,
    /// The last page that the way has passed.
    pub(crate) page: Option<ClassId>,
    /// Whether the trace shows that a preference is a switch.
    pub(crate) is_toggle: Option<bool>,
    pub(crate) odds: f64,
    pub(crate) evidence: Vec<Note>,
}

impl<'a> Map<'a> {
    pub(crate) fn place(&self, site: Site) -> Place {
        Place {
            site,
            guards: self.code.guards(site).to_vec(),
            page: self.own_page(site.method),
            is_toggle: None,
            odds: 1.0,
            evidence: Vec::new(),
        }
    }

    /// What makes the instruction run, the likeliest first.
    pub(crate) fn causes_of(&self, site: Site) -> Rc<Vec<Cause>> {
        self.causes.get(site, || self.walk(vec![self.place(site)]))
    }

    pub(crate) fn walk(&self, mut open: Vec<Place>) -> Vec<Cause> {
        let least = LEAST_ODDS * open.iter().map(|place| place.odds).fold(0.0, f64::max);
        let mut visits: FxHashMap<Site, u8> = FxHashMap::default();
        let mut causes = Vec::new();
        for _ in 0..MAX_PLACES {
            let next = (0..open.len()).rev().max_by(|&a, &b| open[a].odds.total_cmp(&open[b].odds));
            let Some(next) = next.filter(|_| self.code.fuel.spend(open.len())) else { break };
            let place = open.swap_remove(next);
            let visits = visits.entry(place.site).or_default();
            if *visits >= if place.guards.is_empty() { 1 } else { MAX_VISITS } {
                continue;
            }
            *visits += 1;
            let (found, before) = self.step_back(&place);
            causes.extend(found.iter().map(|cause| cause.behind(place.odds, &place.evidence)));
            open.extend(before.into_iter().filter(|it| it.odds >= least));
        }
        best(causes, MAX_CAUSES)
    }

    /// The place at `site`, which makes `inner` run.
    pub(crate) fn before(&self, inner: &Place, site: Site, odds: f64, says: String) -> Place {
        let is_library = !self.program[self.code.class_of(site)].is_own
            && self.program[self.code.class_of(inner.site)].is_own;
        let outer = self.place(site);
        // A base class's code runs on the page that has been passed.
        let page = match (outer.page, inner.page) {
            (Some(base), Some(page)) if self.program.extends(page, base) => Some(page),
            (outer, inner) => outer.or(inner),
        };
        Place {
            page,
            is_toggle: inner.is_toggle,
            odds: inner.odds * odds * FURTHER * if is_library { UNSURE } else { 1.0 },
            evidence: [&inner.evidence[..], &[Note::at(site, says)]].concat(),
            ..outer
        }
    }

    /// As [`Self::before`] for a call, or `None` if what it passes leads into another branch.
    pub(crate) fn calling(&self, inner: &Place, call: Call<'_>, odds: f64) -> Option<Place> {
        let guards = self.code.guards_at_call(&inner.guards, call)?;
        let mut place = self.before(inner, call.site(), odds, format!("calls {}", call.name));
        place.guards.extend(guards);
        place.guards.truncate(16);
        Some(place)
    }

    /// The causes that lie at the place's method, and the places that run it.
    fn step_back(&self, place: &Place) -> (Vec<Cause>, Vec<Place>) {
        let method = place.site.method;
        let calls = self.calls_of(place);
        let callers = |odds: f64| {
            let mut places: Vec<_> =
                calls.iter().filter_map(|&it| self.calling(place, it, odds)).collect();
            let odds = share(places.len());
            places.iter_mut().for_each(|it| it.odds *= odds);
            places
        };
        match self.callback(method) {
            Some(Callback::Result) => {
                let (causes, places) = self.returning(place);
                return (causes, [places, callers(1.0)].concat());
            }
            Some(Callback::Opening) => {
                return (self.in_callback(place, Callback::Opening), Vec::new());
            }
            // An app's helper may have the name of a callback.
            Some(callback) if calls.is_empty() || self.overrides_library(place) => {
                return (self.in_callback(place, callback), callers(UNSURE));
            }
            _ => {}
        }
        let mut causes = self.in_layouts(place);
        causes.extend(self.in_pager(place));
        let mut places = callers(1.0);
        let is_object =
            !self.program.is_static(method) && !self.program[method].name.starts_with("<init");
        let is_overriding = self.code.declarations(method).len() > 1;
        if calls.is_empty() && causes.is_empty()
            || is_object && is_overriding && self.is_anonymous(place)
        {
            let odds = if calls.is_empty() { 1.0 } else { UNSURE };
            self.from_outside(place, odds, &mut causes, &mut places);
        }
        (causes, places)
    }

    /// The calls that may run the place's method, but for those of `super` in its overrides.
    fn calls_of(&self, place: &Place) -> Vec<Call<'a>> {
        let (program, it) = (self.program, &self.program[place.site.method]);
        if matches!(&*it.name, "onCreateDialog" | "onPrepareDialog")
            && program[it.class].role == Role::Activity
        {
            let mut calls = self.code.calls_named(&["showDialog"]);
            calls.retain(|call| {
                program.are_related(it.class, program.top_level(self.code.class_of(call.site())))
            });
            return calls;
        }
        let is_callback = self.callback(place.site.method).is_some();
        let may_land = |call: &Call<'_>| {
            if !call.is_virtual {
                return !is_callback || program[call.site().method].signature != it.signature;
            }
            if call.callee == place.site.method {
                return true;
            }
            let receivers = self.code.instances(&self.code.origins(call.receiver()));
            receivers.is_empty()
                || receivers.iter().any(|&class| program.are_related(class, it.class))
        };
        let sites = self.code.callers(place.site.method).into_iter().take(MAX_PLACES);
        sites.filter_map(|site| self.code.call(site)).filter(may_land).collect()
    }

    fn overrides_library(&self, place: &Place) -> bool {
        let supertypes = self.program.supertypes(self.code.class_of(place.site));
        let is_library = |&class: &ClassId| {
            !self.program[class].is_followed && self.name(class) != "java.lang.Object"
        };
        supertypes.iter().any(is_library)
    }

    fn is_anonymous(&self, place: &Place) -> bool {
        let name = self.name(self.code.class_of(place.site));
        name.contains("$$")
            || name
                .rsplit('$')
                .next()
                .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn in_callback(&self, place: &Place, callback: Callback) -> Vec<Cause> {
        let pages = self.pages_of(place);
        let on_page = |action, odds| Cause::new(Act::new(action, None, &pages), odds);
        let back = |odds| Cause::new(Act::back(&pages), odds);
        let rotate = Action::Rotate { orientation: Orientation::Landscape };
        match callback {
            Callback::View(_, "OnCreateContextMenuListener") => {
                vec![Cause::new(self.on_context_view(&pages), 1.0)]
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
                let mut keys =
                    codes.filter_map(|code| u16::try_from(code).ok()).filter(|&code| code > 1);
                let key = keys.next().map_or(Key::BACK, Key);
                vec![on_page(Action::Key { key }, 1.0)]
            }
            Callback::Opening => {
                pages.iter().map(|&it| Cause::new(What::Opening(it), 1.0)).collect()
            }
            Callback::Leaving { is_end: true } => {
                vec![back(1.0), on_page(rotate, 0.6), on_page(Action::Background, 0.5)]
            }
            Callback::Leaving { is_end: false } => {
                vec![on_page(Action::Background, 1.0), back(0.7), on_page(rotate, 0.5)]
            }
            Callback::Rotation => vec![on_page(rotate, 1.0)],
        }
    }

    /// No code of the app calls the method, so a library does, because of what the app did before.
    fn from_outside(
        &self,
        place: &Place,
        odds: f64,
        causes: &mut Vec<Cause>,
        places: &mut Vec<Place>,
    ) {
        let (program, class) = (self.program, self.code.class_of(place.site));
        let mut lead = |sites: Vec<Site>, odds: f64, says: &str| {
            let odds = odds * share(sites.len());
            places.extend(
                sites
                    .iter()
                    .take(MAX_PLACES)
                    .map(|&it| self.before(place, it, odds, says.to_owned())),
            );
            !sites.is_empty()
        };
        let name = program[class].simple_name();
        let mut odds = odds;
        if lead(self.senders(place), odds, "sends what it waits for") {
            odds *= UNSURE;
        }
        match program[class].role {
            Role::Application => return causes.push(Cause::new(What::Launch, odds)),
            Role::Component => {
                lead(self.mentions(class), odds, &format!("starts {name}"));
                return;
            }
            role if role.is_page() => {
                let is_interface = |name: &str| {
                    name.contains('$') && !name.ends_with("ClickListener")
                        || name == "java.lang.Runnable"
                };
                let calls = self.registrations(place, is_interface);
                let is_led = lead(
                    calls.iter().map(|it| it.site()).collect(),
                    odds,
                    "asks for it to be called",
                );
                let odds = odds * if is_led { UNSURE } else { 2.0 * UNSURE };
                return causes.extend(
                    self.pages_of(place).iter().map(|&it| Cause::new(What::Opening(it), odds)),
                );
            }
            _ => {}
        }
        let classes = program.subtypes(class);
        let mut made: Vec<_> =
            classes.iter().flat_map(|&class| self.code.creations(class)).collect();
        made.retain(|&site| self.fits(site.into(), &place.guards));
        made.truncate(MAX_PLACES);
        let each = odds * share(made.len());
        made.retain(|&site| {
            let found = self.given_at(site, place);
            let is_given = !found.is_empty();
            causes.extend(found.iter().map(|cause| cause.behind(each, &[])));
            !is_given
        });
        // A task or a timer may be made long before it is started.
        let started = self.starts(class);
        let is_started = lead(started, odds, &format!("starts {name}"));
        lead(made, odds * if is_started { UNSURE } else { 1.0 }, &format!("makes {name}"));
        for &class in &classes {
            for widget in self.declared.naming(class).iter().take(MAX_CAUSES) {
                lead(
                    self.uses_of_file(widget.file),
                    odds,
                    &format!("shows {}", widget.file_name()),
                );
            }
        }
        if &*program[place.site.method].name == "<clinit>" {
            let calls = program[class].methods.iter().flat_map(|&it| self.code.uses.calls(it));
            lead(calls.copied().collect(), odds, &format!("uses {name}"));
        }
        if program[class].role == Role::Adapter {
            let scroll = Act::new(
                callbacks::action(Trigger::Scroll, ""),
                Trigger::Scroll,
                &self.pages_of(place),
            );
            causes.extend(
                self.on_rows(class, &scroll)
                    .into_iter()
                    .map(|it| Cause::new(it, odds * UNSURE * UNSURE)),
            );
        }
    }

    /// The acts that call a lambda, if what `site` makes is given to a control.
    fn given_at(&self, site: Site, place: &Place) -> Vec<Cause> {
        let Some(call) = self.is_anonymous(place).then(|| self.handed_to(site)).flatten() else {
            return Vec::new();
        };
        if let Some(cause) = self.in_composable(call, place) {
            return vec![cause];
        }
        // A helper that is given the lambda sets the listener which calls it.
        let inside = self.code.calls_inside(call).filter(|it| !self.program.is_followed(it.callee));
        let found = inside.chain([call]).find_map(|call| {
            let Some(kind) = callbacks::set_by(call.name) else {
                return self.in_dialog(call, place);
            };
            let is_on_view = call.parameters().count() > 0
                && !self.program.is_followed(call.callee)
                || !self.receiver_ids(call).is_empty();
            let act = Act::new(callbacks::action(kind, ""), kind, &self.pages_of(place));
            is_on_view.then(|| self.on_receiver(call, &act, place))
        });
        found.unwrap_or_default()
    }

    /// The calls that start a task, a thread or a runnable that was kept in a field.
    fn starts(&self, class: ClassId) -> Vec<Site> {
        let names = [
            "execute",
            "executeOnExecutor",
            "start",
            "post",
            "postDelayed",
            "runOnUiThread",
            "schedule",
            "submit",
        ];
        let top = self.program.top_level(class);
        let mut calls = self.code.calls_named(&names);
        calls.retain(|call| {
            let here = self.code.class_of(call.site());
            self.program.top_level(here) == top
                && here != class
                && call.operands().take(2).any(|it| {
                    let origins = self.code.origins(it);
                    matches!(origins.first(), Some(crate::code::Origin::Field(_)))
                        && self.code.instances(&origins).contains(&class)
                })
        });
        calls.into_iter().map(Call::site).collect()
    }

    /// Where the message, the broadcast or the event is sent that the place's method is given.
    fn senders(&self, place: &Place) -> Vec<Site> {
        let (program, method) = (self.program, place.site.method);
        let class = program[method].class;
        match (&*program[method].name, &program.prototype(method).parameters[..]) {
            ("handleMessage", _) => {
                let is_what = |it: &&Guard| matches!(it.subject, Subject::Field(field) if &*program[field].name == "what");
                let guard = place.guards.iter().find(is_what);
                let names = [
                    "sendEmptyMessage",
                    "sendEmptyMessageDelayed",
                    "obtainMessage",
                    "sendMessage",
                    "sendMessageDelayed",
                ];
                let mut calls = self.code.calls_named(&names);
                calls.retain(|call| {
                    let numbers = self.code.ints(call.parameter(0));
                    self.code.instances(&self.code.origins(call.receiver())).contains(&class)
                        && guard.is_none_or(|guard| {
                            numbers.is_empty() || numbers.iter().any(|&it| guard.admits(it))
                        })
                });
                calls.into_iter().map(Call::site).collect()
            }
            ("onReceive" | "onHandleIntent" | "onStartCommand" | "onHandleWork", _) => {
                let actions =
                    self.guarded_texts(place).unwrap_or_else(|| self.filtered_actions(class));
                let sites = actions.iter().flat_map(|action| self.code.uses.string(action));
                sites
                    .copied()
                    .filter(|&it| self.code.class_of(it) != class && self.makes_intent(it))
                    .collect()
            }
            ("onChanged" | "invoke", _) if self.is_anonymous(place) => {
                self.setters_of_observed(class)
            }
            // An event bus calls the methods that take its event's class.
            (name, &[event])
                if program[event].is_own
                    && !program[event].role.is_page()
                    && name.starts_with("on")
                    && self.code.declarations(method).len() == 1 =>
            {
                self.code.creations(event)
            }
            _ => Vec::new(),
        }
    }

    /// The actions of the filter that a receiver is registered with, where it is made.
    fn filtered_actions(&self, receiver: ClassId) -> Vec<String> {
        let top = self.program.top_level(receiver);
        let calls = self.program[top].methods.iter().flat_map(|&method| self.code.calls_in(method));
        let filters =
            calls.filter(|it| self.name(self.program[it.callee].class).ends_with("IntentFilter"));
        filters.filter_map(|call| self.code.text(call.parameter(0))).collect()
    }

    fn makes_intent(&self, site: Site) -> bool {
        self.code.calls_in(site.method).any(|call| {
            matches!(call.name, "<init>" | "setAction")
                && self.name(self.program[call.callee].class).ends_with(".Intent")
        })
    }

    /// Where the `LiveData` gets a value that an observer of this class watches.
    fn setters_of_observed(&self, observer: ClassId) -> Vec<Site> {
        let fields = |call: Call<'_>| {
            let mut origins = self.code.origins(call.receiver());
            origins.retain(|it| matches!(it, crate::code::Origin::Field(field) if self.name(self.program[*field].kind).contains("Live")));
            origins
        };
        let observing = |site: Site| {
            let mut later =
                self.code.calls_beside(site.into()).filter(|it| it.site().at > site.at).take(4);
            later.find(|call| call.name.starts_with("observe"))
        };
        let watched: Vec<_> = self
            .code
            .creations(observer)
            .into_iter()
            .filter_map(observing)
            .flat_map(fields)
            .collect();
        if watched.is_empty() {
            return Vec::new();
        }
        let setters = self.code.calls_named(&["setValue", "postValue"]).into_iter();
        setters
            .filter(|&call| fields(call).iter().any(|it| watched.contains(it)))
            .map(Call::site)
            .collect()
    }
}
