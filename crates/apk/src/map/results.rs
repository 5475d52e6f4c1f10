//! What brings a result back to `onActivityResult`.

use super::cause::share;
use super::{Act, Cause, Map, Note, Place};
use crate::code::{Call, Origin, Subject, distinct, ints};
use crate::program::ClassId;

const CANCELED: i32 = 0;
const MAX_REQUESTS: usize = 8;
/// What starts another app's page, against the act that ends it there, which is not known.
const TO_OTHER_APP: f64 = 0.6;
/// Back, where nothing says what the result was.
const MAY_CANCEL: f64 = 0.7;

impl Map<'_> {
    /// Back on each page that may have been asked, and the places where those set their results.
    pub(super) fn returning(&self, place: &Place) -> (Vec<Cause>, Vec<Place>) {
        let given = |slot| {
            let guards = place.guards.iter().filter(|it| it.subject == Subject::Parameter(slot));
            guards.map(|guard| ints(&guard.values)).filter(|it| !it.is_empty()).min_by_key(Vec::len)
        };
        let (codes, results) = (given(1), given(2));
        let allows = |wanted: &Option<Vec<i32>>, call: &Call<'_>, at| {
            let numbers = self.code.ints(call.parameter(at));
            wanted
                .as_ref()
                .is_none_or(|it| numbers.is_empty() || numbers.iter().any(|n| it.contains(n)))
        };
        let pages = self.pages_of(place);
        let mut requests = self.code.calls_named(&["startActivityForResult", "launch"]);
        requests.retain(|call| {
            let is_launcher =
                self.name(self.program[call.callee].class).ends_with("ResultLauncher");
            (call.name != "launch" || is_launcher && codes.is_none())
                && self.share_activity(&self.pages_at(call.site().method), &pages)
        });
        // The codes of another build may differ.
        if requests.iter().any(|call| allows(&codes, call, 1)) {
            requests.retain(|call| allows(&codes, call, 1));
        }
        requests.truncate(MAX_REQUESTS);

        let (mut causes, mut places) = (Vec::new(), Vec::new());
        let odds = share(requests.len());
        for request in &requests {
            let targets = self.targets(*request);
            if targets.is_empty() {
                let says = "asks another app for a result".to_owned();
                places.push(self.before(place, request.site(), odds * TO_OTHER_APP, says));
            }
            for target in targets {
                let says = format!("asks {} for a result", self.program[target].simple_name());
                let asking = self.before(place, request.site(), odds, says.clone());
                let by_back = results
                    .as_ref()
                    .map_or(MAY_CANCEL, |it| if it.contains(&CANCELED) { 1.0 } else { 0.1 });
                causes.push(
                    Cause::new(Act::back(&[target]), odds * by_back)
                        .noting(Note::at(request.site(), says)),
                );
                let mut setters = self.code.calls_named(&["setResult"]);
                setters.retain(|call| {
                    let pages = self.pages_at(call.site().method);
                    self.activities_of(&pages).contains(&target) && allows(&results, call, 0)
                });
                let asking = Place { page: Some(target), guards: Vec::new(), ..asking };
                let odds = share(setters.len());
                places.extend(
                    setters.iter().map(|it| {
                        self.before(&asking, it.site(), odds, "sets the result".to_owned())
                    }),
                );
            }
        }
        (causes, places)
    }

    /// The app's activities that the call's intent may be for.
    fn targets(&self, start: Call<'_>) -> Vec<ClassId> {
        let intent = self.code.origins(start.parameter(0));
        let mut operands = Vec::new();
        for origin in &intent {
            let Origin::New(_, new) = origin else { continue };
            operands
                .extend(self.code.constructor(*new).into_iter().flat_map(Call::operands).skip(1));
            let setters = self
                .code
                .calls_beside(*new)
                .filter(|it| it.name.starts_with("setClass") || it.name == "setAction");
            let own = setters.filter(|it| self.code.origins(it.receiver()).contains(origin));
            operands.extend(own.filter_map(|it| it.operands().last()));
        }
        let mut classes = Vec::new();
        for origin in operands.into_iter().flat_map(|it| self.code.origins(it)) {
            match origin {
                Origin::Class(class) => classes.push(class),
                Origin::Text(text) => {
                    let names = self.apk.manifest.receivers_of(&text).chain([&*text]);
                    classes.extend(names.filter_map(|name| self.program.class_named(name)));
                }
                _ => {}
            }
        }
        classes.retain(|class| self.declared.activities.contains(class));
        distinct(classes)
    }
}
