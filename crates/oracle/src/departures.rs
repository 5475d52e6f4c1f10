//! Departures from the precedents, as invariants that can be named, muted and replayed.
//!
//! There is one for each aspect of each widget of a page, and one for the page as a whole. They are
//! too many and too alike to list, so the file holds only those that people have reviewed.

use crate::Invariant;
use crate::engine::{Law, Relation, Support};
use crate::facts::digest;
use crate::invariant::Scope;
use crate::precedents::{Aspect, Departure, Precedents, Slot};

const KIND: &str = "precedent";

/// The invariant of the precedents that has this id.
pub(crate) fn find(precedents: &Precedents, id: &str) -> Option<Invariant> {
    precedents.pages().find_map(|(page, slots, runs)| {
        let mut slots = slots.map(Some).chain([None]);
        let slot = slots.find(|slot| id_of(page, slot) == id)?;
        Some(invariant(page, &slot, runs))
    })
}

impl Departure {
    /// A widget that the page never had is a matter of the page as a whole.
    pub(crate) fn invariant(&self) -> Invariant {
        invariant(&self.page, if self.is_known_slot { &self.slot } else { &None }, self.runs)
    }

    /// What was expected and what was found, for a person.
    pub(crate) fn sides(&self) -> [String; 2] {
        [&self.expected, &self.actual].map(|values| match (&self.slot, &values[..]) {
            (None, _) => values.concat(),
            (Some((widget, Aspect::Presence)), []) => format!("no {widget}"),
            (Some((widget, Aspect::Presence)), _) => widget.to_string(),
            (Some((_, Aspect::Count)), []) => "one at most".to_owned(),
            (_, []) => "nothing".to_owned(),
            (Some((_, Aspect::Count | Aspect::State | Aspect::Number)), _) => values.join(" and "),
            _ => format!("“{}”", values.join("” and “").replace('\n', " ")),
        })
    }
}

fn invariant(page: &str, slot: &Option<Slot>, runs: usize) -> Invariant {
    let claim = match slot {
        None => "the page and its widgets are".to_owned(),
        Some((widget, Aspect::Presence)) => format!("whether {widget} is present is"),
        Some((widget, Aspect::Count)) => format!("the number of {widget} is"),
        Some((widget, Aspect::Number)) => format!("the numbers in {widget} are"),
        Some((widget, Aspect::State)) => format!("the state of {widget} is"),
        Some((widget, Aspect::Hint)) => format!("the hint of {widget} is"),
        Some((widget, Aspect::Description)) => format!("the description of {widget} is"),
        Some((widget, Aspect::Text | Aspect::Input)) => format!("the text of {widget} is"),
    };
    let words = format!("{claim} as after the same steps in training");
    let of = slot.iter().map(|(widget, _)| format!("{widget}@{KIND}")).collect();
    let relation = Relation::Custom { name: KIND.to_owned(), of, words: words.clone() };
    let law = Law { when: None, relation, support: Support { samples: runs, runs } };
    let mut invariant = Invariant::new(Scope::Page { page: page.to_owned() }, law, None);
    invariant.id = id_of(page, slot);
    invariant.words = format!("On {page}, {words}.");
    invariant
}

fn id_of(page: &str, slot: &Option<Slot>) -> String {
    let (widget, aspect) = slot
        .as_ref()
        .map_or(("", String::new()), |(widget, aspect)| (widget, format!("{aspect:?}")));
    digest([KIND, page, widget, &aspect])
}
