//! Back from an instruction to what makes it run: through callers, tasks, threads, handlers,
//! services and broadcasts, as far as a user's act or the opening of a page.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cause::share;
use super::{Callback, Cause, Map, Note, best};
use crate::code::{Call, Guard, Site, Subject};
use crate::program::{ClassId, Role};

pub(super) const MAX_PLACES: usize = 250;
pub(super) const MAX_CAUSES: usize = 16;
/// Through different branches of what it calls.
const MAX_VISITS: u8 = 4;
/// Against the likeliest start.
const LEAST_ODDS: f64 = 0.003;
/// Each call further from the start.
const FURTHER: f64 = 0.93;
/// A way that only may be taken: a handler that code calls too, or a library's own calls.
pub(super) const UNSURE: f64 = 0.35;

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
    pub(crate) is_in_trace: bool,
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
            is_in_trace: false,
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
        let mut visits: FxHashMap<(Site, Option<ClassId>), u8> = FxHashMap::default();
        let mut causes = Vec::new();
        for _ in 0..MAX_PLACES {
            let next = (0..open.len()).rev().max_by(|&a, &b| open[a].odds.total_cmp(&open[b].odds));
            let Some(next) = next.filter(|_| self.code.fuel.spend(open.len())) else { break };
            let place = open.swap_remove(next);
            let visits = visits.entry((place.site, place.page)).or_default();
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
        let mut outer = self.place(site);
        // An id that was handed to a task or a lambda still says which widget it was.
        let by_id =
            inner.guards.iter().filter(|it| !self.code.resources(&it.values, "id").is_empty());
        outer
            .guards
            .extend(by_id.take(1).map(|it| Guard { subject: Subject::Unknown, ..it.clone() }));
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
            // A prompt is only on the way, unless the crash is in its answer.
            Some(Callback::Permission) if !place.is_in_trace => {
                let requests = self.permission_requests(&self.pages_of(place));
                let asking = |&site| {
                    self.before(place, site, share(requests.len()), "asks for a permission".into())
                };
                return (Vec::new(), requests.iter().map(asking).collect());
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
            self.called_by_library(place, odds, &mut causes, &mut places);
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

    pub(super) fn is_anonymous(&self, place: &Place) -> bool {
        let name = self.name(self.code.class_of(place.site));
        name.contains("$$")
            || name
                .rsplit('$')
                .next()
                .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    }
}
