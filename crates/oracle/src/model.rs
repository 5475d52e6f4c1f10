//! What training saw of the app: its states, and the transitions between them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Method;
use crate::facts::{Facts, Head};
use crate::precedents::Precedents;
use crate::trail::Moment;

/// A screen less like every state than this belongs to none.
const LEAST_LIKENESS: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Model {
    pub(crate) method: Method,
    pub(crate) states: Vec<State>,
    /// In the order of their `from`, `action` and `to`.
    pub(crate) transitions: Vec<Transition>,
    /// How each option that was seen both ways usually starts out.
    pub(crate) defaults: BTreeMap<String, bool>,
    /// The least and the greatest number typed.
    pub(crate) typed: Option<(f64, f64)>,
    /// The first release kept none, and neither does the paper's method.
    #[serde(default, skip_serializing_if = "Precedents::is_empty")]
    pub(crate) precedents: Precedents,
}

/// Screens that are one place in the app.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) head: Head,
    pub(crate) shapes: BTreeSet<String>,
    /// Each widget that was seen, and whether it always was.
    pub(crate) widgets: BTreeMap<String, bool>,
    /// The lists whose rows change.
    pub(crate) data_lists: BTreeSet<String>,
    pub(crate) situations: BTreeSet<String>,
    /// Whether it was seen upright, and on its side.
    pub(crate) orientations: [bool; 2],
    /// The least and the greatest value of each number.
    pub(crate) extents: BTreeMap<String, (f64, f64)>,
}

/// One outcome of an action. An action with several outcomes has several.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Transition {
    pub(crate) from: usize,
    pub(crate) action: String,
    pub(crate) to: usize,
    pub(crate) runs: usize,
    pub(crate) situations: BTreeSet<String>,
    /// It always went to the page below on the back stack.
    pub(crate) goes_back: bool,
}

impl Model {
    /// The state with this very set of widgets, or else the likest one.
    pub(crate) fn state_of(&self, facts: &Facts) -> Option<usize> {
        let states = || self.states.iter().enumerate();
        let seen = |state: &State| state.head == facts.head && state.shapes.contains(&facts.shape);
        let exact = states().find(|(_, state)| seen(state)).map(|(place, _)| place);
        if exact.is_some() || self.method == Method::Paper {
            return exact;
        }
        let akin = states().filter(|(_, state)| {
            let Head { package, activity, overlay, heading } = &facts.head;
            (package, activity, overlay)
                == (&state.head.package, &state.head.activity, &state.head.overlay)
                && (heading.is_empty() || *heading == state.head.heading)
        });
        let scored = akin.map(|(place, state)| (state.likeness(facts), place));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        best.filter(|&(likeness, _)| likeness >= LEAST_LIKENESS).map(|(_, place)| place)
    }

    /// The places of the outcomes that the moment's action was seen to have.
    pub(crate) fn outcomes(&self, moment: &Moment<'_>) -> std::ops::Range<usize> {
        let Some((from, action)) = &moment.from else { return 0..0 };
        let order = |known: &Transition| (known.from, &known.action).cmp(&(*from, action));
        let start = self.transitions.partition_point(|known| order(known).is_lt());
        start..self.transitions.partition_point(|known| order(known).is_le()).max(start)
    }

    pub(crate) fn transition_of(&self, moment: &Moment<'_>) -> Option<usize> {
        self.outcomes(moment).find(|&place| Some(self.transitions[place].to) == moment.state)
    }

    pub(crate) fn places(&self) -> FxHashMap<&str, usize> {
        self.states.iter().enumerate().map(|(place, state)| (&*state.name, place)).collect()
    }
}

impl State {
    /// From 0 to 1. A widget that it only sometimes has counts only if the screen has it.
    pub(crate) fn likeness(&self, facts: &Facts) -> f64 {
        let known = facts.widgets.keys().filter(|name| self.widgets.contains_key(&***name)).count();
        let always = self.widgets.iter().filter(|&(_, &always)| always);
        let missing = always.filter(|(name, _)| !facts.widgets.contains_key(&***name)).count();
        match facts.widgets.len() + missing {
            0 => 1.0,
            all => known as f64 / all as f64,
        }
    }

    /// Whether the screen has something to say that this state never had.
    pub(crate) fn is_outgrown_by(&self, facts: &Facts) -> bool {
        facts
            .widgets
            .iter()
            .any(|(name, &labelled)| labelled && !self.widgets.contains_key(&**name))
    }

    /// Whether a variable belongs to one row of a list of data, and so will not come again.
    pub(crate) fn is_row_data(&self, variable: &str) -> bool {
        variable.split_once("/“").is_some_and(|(list, _)| self.data_lists.contains(list))
    }
}
