//! Code that only a library calls: tasks, threads, services, adapters and lambdas.

use reenact_crash::Trigger;

use super::cause::share;
use super::walk::{MAX_CAUSES, MAX_PLACES, UNSURE};
use super::{Act, Cause, Map, Place, What, callbacks};
use crate::code::{Call, Origin, Site};
use crate::program::{ClassId, Role};

impl Map<'_> {
    /// No code of the app calls the method, so a library does, because of what the app did before.
    pub(super) fn called_by_library(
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
        made.retain(|&site| self.fits(site.into(), place.site, &place.guards));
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
        let mut calls = self.code.calls_named_around(class, &names);
        calls.retain(|call| {
            self.code.class_of(call.site()) != class
                && call.operands().take(2).any(|it| {
                    let origins = self.code.origins(it);
                    matches!(origins.first(), Some(Origin::Field(_)))
                        && self.code.instances(&origins).contains(&class)
                })
        });
        calls.into_iter().map(Call::site).collect()
    }
}
