//! The places at which a trace enters the app's code, with the branches that it takes from there.

use reenact_crash::Trigger;

use super::Trace;
use super::frames::Located;
use crate::Map;
use crate::code::{Guard, Origin, Site, Subject};
use crate::map::{Callback, Cause, Note, Place, What};
use crate::program::Role;

/// An entry against the next one further out, which ran it by way of a library.
const INNER: f64 = 0.3;
/// The most places at which one frame may be.
const MAX_SITES: usize = 6;

impl Map<'_> {
    pub(super) fn causes_of_frames(&self, trace: &Trace<'_>) -> Vec<Cause> {
        let mut entries = self.entries(trace);
        // A library's view or animation only passes the event on, and so does an override that sees
        // every touch or key.
        entries.reverse();
        entries.sort_by_key(|places| {
            let method = places[0].site.method;
            let passes_on = matches!(
                self.callback(method),
                Some(Callback::View(Trigger::Touch, _) | Callback::Key)
            );
            (passes_on, !self.program[self.program[method].class].is_own)
        });
        let mut causes = Vec::new();
        for (rank, places) in (0..).zip(entries).take(4) {
            causes.extend(self.walk(places).iter().map(|it| it.behind(INNER.powi(rank), &[])));
        }
        for cause in &mut causes {
            self.narrow_opening(cause, trace);
        }
        causes
    }

    /// The frames show a base class or a fragment, where a message names the very activity.
    fn narrow_opening(&self, cause: &mut Cause, trace: &Trace<'_>) {
        let What::Opening(page) = &mut cause.what else { return };
        let is_starting = trace.ran(&["performLaunchActivity"]);
        let named = trace.pages.iter().find(|&&it| {
            self.program.extends(it, *page)
                || is_starting && self.program[it].role == Role::Activity
        });
        *page = named.copied().unwrap_or(*page);
    }

    /// For each run of the app's frames, from the innermost, the places of its outermost frame.
    fn entries(&self, trace: &Trace<'_>) -> Vec<Vec<Place>> {
        let mut entries = Vec::new();
        let mut places: Vec<Place> = Vec::new();
        let mut callee = None;
        for located in &trace.frames {
            let sites = self.sites(located, callee);
            let is_made_up = located.frame.class().contains("$$");
            if sites.is_empty() && !is_made_up && !places.is_empty() {
                entries.push(std::mem::take(&mut places));
            } else if !sites.is_empty() {
                places = self.outward(&places, &sites, trace);
            }
            callee = Some(located.frame.method());
        }
        entries.extend((!places.is_empty()).then_some(places));
        entries
    }

    /// The places of a frame that called `inner`, or a library if that is empty.
    fn outward(&self, inner: &[Place], sites: &[Site], trace: &Trace<'_>) -> Vec<Place> {
        let mut places = Vec::new();
        for &site in sites {
            let call = self.code.call(site);
            places.extend(inner.iter().filter_map(|inner| {
                // An override that calls `super` hands over the same branch.
                Some(Place { odds: 1.0, ..self.calling(inner, call?, 1.0)? })
            }));
        }
        if places.is_empty() {
            let is_toggle = trace.is_toggle();
            let evidence = |site| match inner.first() {
                Some(inner) => [&inner.evidence[..], &[Note::at(site, "is in the trace")]].concat(),
                None => vec![Note::at(site, "is in the trace")],
            };
            places.extend(sites.iter().map(|&it| Place {
                is_toggle,
                evidence: evidence(it),
                ..self.place(it)
            }));
        }
        places.truncate(MAX_SITES);
        for place in &mut places {
            place.is_in_trace = true;
            place.page = place.page.or_else(|| trace.pages.first().copied());
            if self.callback(place.site.method) == Some(Callback::Result) {
                place.guards.extend(trace.result());
            }
        }
        places
    }

    /// The calls of `callee` on the frame's line. In another build they are looked for on any line.
    pub(super) fn sites(&self, located: &Located, callee: Option<&str>) -> Vec<Site> {
        let Some(method) = located.method else { return Vec::new() };
        let calls = |site: &Site| self.code.call(*site).is_some_and(|it| Some(it.name) == callee);
        let on_line: Vec<_> = located.sites.iter().copied().filter(calls).collect();
        let anywhere = || self.code.sites_of(method).filter(calls).collect::<Vec<_>>();
        let mut sites = if on_line.is_empty() { anywhere() } else { on_line };
        if sites.is_empty() {
            // A constant is often loaded before the branch, and a call never is.
            let call = located.sites.iter().rfind(|&&site| self.code.call(site).is_some());
            sites.push(call.or(located.sites.last()).copied().unwrap_or(Site { method, at: 0 }));
        }
        sites.truncate(MAX_SITES);
        sites
    }
}

impl Trace<'_> {
    pub(super) fn ran(&self, methods: &[&str]) -> bool {
        self.frames.iter().any(|it| methods.iter().any(|name| it.frame.method().starts_with(name)))
    }

    pub(super) fn messages(&self) -> impl Iterator<Item = &str> {
        self.crash.exceptions().iter().filter_map(|exception| exception.message())
    }

    fn is_toggle(&self) -> Option<bool> {
        let passed = |class: &str| self.frames.iter().any(|it| it.frame.class().contains(class));
        let is_toggle = ["TwoStatePreference", "CheckBoxPreference", "SwitchPreference"]
            .into_iter()
            .any(passed);
        (is_toggle || passed("DialogPreference") || passed("PreferenceDialog")).then_some(is_toggle)
    }

    /// The codes in `ResultInfo{who=null, request=15, result=0}`, as the parameters that they become.
    fn result(&self) -> Vec<Guard> {
        let number = |name: &str| {
            let rest = self.messages().find_map(|message| message.split_once(name))?.1;
            rest.split([',', '}']).next()?.parse::<i32>().ok()
        };
        // A support fragment's number is in the upper half of its request's.
        let codes = [(1, number(" request=").map(|it| it & 0xffff)), (2, number(" result="))];
        let guard = |(slot, code): (usize, Option<i32>)| {
            Some(Guard { subject: Subject::Parameter(slot), values: vec![Origin::Int(code?)] })
        };
        codes.into_iter().filter_map(guard).collect()
    }
}
