//! From the code that receives a message, a broadcast, an event or a value to the code that sends it.

use super::{Map, Place};
use crate::code::{Call, Guard, Origin, Site, Subject};
use crate::program::ClassId;

impl Map<'_> {
    /// Where the message, the broadcast or the event is sent that the place's method is given.
    pub(super) fn senders(&self, place: &Place) -> Vec<Site> {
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
            origins.retain(|it| matches!(it, Origin::Field(field) if self.name(self.program[*field].kind).contains("Live")));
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
