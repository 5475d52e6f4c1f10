//! Where an object is handed over as a listener.

use rustc_hash::FxHashMap;

use super::{Map, Place};
use crate::code::{Call, Guard, Origin, Run, Site, Subject, ints};
use crate::program::ClassId;

const MAX_REGISTRATIONS: usize = 64;

/// A call that is given the listener.
#[derive(Clone, Copy)]
pub(super) struct Registration {
    run: Run,
    /// Where the listener was made, unless it is `this`.
    new: Option<Run>,
}

/// The registrations of one interface, by the listener's class.
pub(super) type ByClass = FxHashMap<ClassId, Vec<Registration>>;

impl<'a> Map<'a> {
    /// The calls that are given an instance of the place's class, as a library's type whose name
    /// `is_wanted` accepts.
    pub(super) fn registrations(
        &self,
        place: &Place,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Call<'a>> {
        let (program, class) = (self.program, self.code.class_of(place.site));
        let mut found = Vec::new();
        for interface in program.supertypes(class) {
            if program[interface].is_followed || !is_wanted(self.name(interface)) {
                continue;
            }
            let by_class = self.registrations.get(interface, || self.index(interface));
            let relatives =
                program.lineage(class).chain(program.subtypes(class).into_iter().skip(1));
            for relative in relatives {
                let is_inherited = program.extends(class, relative) && relative != class;
                let all = by_class.get(&relative).into_iter().flatten();
                found.extend(all.filter(|it| match it.new {
                    Some(new) => !is_inherited && self.fits(new, place.site, &place.guards),
                    None => true,
                }));
            }
        }
        found
            .iter()
            .take(MAX_REGISTRATIONS)
            .filter_map(|it: &Registration| self.code.call(it.run))
            .collect()
    }

    /// Whether the object that is made here can take the branches that lead to the site.
    pub(super) fn fits(&self, new: Run, site: Site, guards: &[Guard]) -> bool {
        let is_given = |guard: &Guard| match guard.subject {
            Subject::Field(field) if !ints(&guard.values).is_empty() => {
                self.code.constructed_with(new, field).map(|number| guard.admits(number))
            }
            _ => None,
        };
        guards.iter().all(|guard| is_given(guard) != Some(false))
            && self.code.exclusions(site).iter().all(|guard| is_given(guard) != Some(true))
    }

    /// The first call after `site` that is given what `site` makes or reads.
    pub(super) fn handed_to(&self, site: Site) -> Option<Call<'a>> {
        const MAX_DISTANCE: u32 = 150;
        let later =
            self.code.calls_beside(site.into()).skip_while(|call| call.site().at <= site.at);
        later.take_while(|call| call.site().at < site.at + MAX_DISTANCE).find(|call| {
            let keeps = ["<init>", "updateRememberedValue", "changed"].contains(&call.name);
            !keeps && call.parameters().any(|(_, it)| self.code.is_made_at(it, site))
        })
    }

    fn index(&self, interface: ClassId) -> ByClass {
        let program = self.program;
        let mut by_class = ByClass::default();
        for &callee in self.code.uses.takers(interface) {
            let parameters = &program.prototype(callee).parameters;
            let Some(number) = parameters.iter().position(|&it| it == interface) else { continue };
            let name = &program[callee].name;
            // An app's helper passes it on, and is seen from the call that it makes.
            if name.contains("emove")
                || name.starts_with("unreg")
                || program.is_followed(callee) && program[program[callee].class].is_own
            {
                continue;
            }
            for call in self.code.uses.calls(callee).iter().filter_map(|&it| self.code.call(it)) {
                let Some(listener) = call.parameter(number) else { continue };
                for (origin, caller) in self.code.origins_by_caller(listener) {
                    let (class, new) = match origin {
                        Origin::New(class, new) => (class, Some(new)),
                        Origin::This(class) => (class, None),
                        _ => continue,
                    };
                    let run = call.run.called_from(caller);
                    by_class.entry(class).or_default().push(Registration { run, new });
                }
            }
        }
        by_class
    }
}
