//! Lays the moments of training out as tables for the engine: one for each state, each action and
//! each transition.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::Method;
use crate::engine::{Table, context, orig};
use crate::invariant::Scope;
use crate::model::Model;
use crate::states;
use crate::trail::{Moment, NEXT, PREVIOUS, Trail};

/// A long run counts as one group for each this many steps.
const STEPS_PER_GROUP: usize = 100;

/// A moment, with the group of moments that it is not independent of.
pub(crate) type Sample<'a> = (u32, &'a Moment<'a>);

pub(crate) struct Training<'a> {
    pub(crate) model: Model,
    pub(crate) runs: Vec<Vec<Moment<'a>>>,
    /// Each run's first group.
    groups: Vec<u32>,
}

impl<'a> Training<'a> {
    pub(crate) fn new(trails: &'a [Trail], method: Method) -> Self {
        let mut model = states::states(trails, method);
        let runs: Vec<_> = trails.par_iter().map(|trail| trail.follow(&model)).collect();
        model.transitions = states::transitions(&runs);
        let sizes = runs.iter().map(|moments| (moments.len() / STEPS_PER_GROUP) as u32 + 1);
        let groups = sizes.scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
        Self { groups: groups.collect(), model, runs }
    }

    pub(crate) fn group(&self, run: usize, at: usize) -> u32 {
        self.groups[run] + (at / STEPS_PER_GROUP) as u32
    }

    /// The samples, sorted into whatever `key` gives for each.
    pub(crate) fn samples<K: Ord>(
        &self,
        key: impl Fn(&Moment<'_>) -> Option<K>,
    ) -> Vec<(K, Vec<Sample<'_>>)> {
        let mut sorted = BTreeMap::<K, Vec<Sample<'_>>>::new();
        for (run, moments) in self.runs.iter().enumerate() {
            for (key, moment) in moments.iter().filter_map(|moment| Some((key(moment)?, moment))) {
                sorted.entry(key).or_default().push((self.group(run, moment.at), moment));
            }
        }
        sorted.into_iter().collect()
    }

    /// Applies `work` to each table, in parallel, and gives its results in a fixed order.
    ///
    /// The second result is the variables that vary in each state. The fixed ones are set aside:
    /// they are in their state's table, and in no other.
    pub(crate) fn map_tables<T: Send>(
        &self,
        work: impl Fn(Scope, Table, &[Sample<'_>]) -> T + Sync,
    ) -> (Vec<T>, Vec<Vec<String>>) {
        let model = &self.model;
        let name = |state: usize| model.states[state].name.clone();
        let (mut results, varying): (Vec<T>, Vec<Vec<String>>) = self
            .samples(|moment| moment.state)
            .into_par_iter()
            .map(|(state, samples)| {
                let table = self.state_table(state, &samples);
                let varying = table.varying();
                (work(Scope::State { state: name(state) }, table, &samples), varying)
            })
            .unzip();
        let given =
            |from: usize| varying[from].iter().map(|name| orig(&format!("{PREVIOUS}{name}")));

        let actions = self.samples(|moment| moment.from.clone());
        results.par_extend(actions.into_par_iter().map(|((from, action), samples)| {
            let mut names: Vec<String> = given(from).map(|name| context(&name)).collect();
            names.push(NEXT.to_owned());
            let table = self.table(&names, &samples, false);
            work(Scope::Action { state: name(from), action }, table, &samples)
        }));

        let transitions = self.samples(|moment| model.transition_of(moment));
        results.par_extend(transitions.into_par_iter().filter_map(|(place, samples)| {
            let known = &model.transitions[place];
            let mut names = varying[known.to].clone();
            if samples.iter().all(|(_, moment)| moment.returned) {
                names.extend(varying[known.to].iter().map(|name| orig(name)));
            }
            if known.from != known.to {
                names.extend(given(known.from));
            }
            names.extend(self.other_options(known.to));
            let table = self.table(&names, &samples, true);
            let (state, action, to) = (name(known.from), known.action.clone(), name(known.to));
            table
                .is_of_change()
                .then(|| work(Scope::Transition { state, action, to }, table, &samples))
        }));
        (results, varying)
    }

    fn other_options(&self, state: usize) -> impl Iterator<Item = String> {
        let own = format!("{}: ", self.model.states[state].name);
        self.model.defaults.keys().filter(move |name| !name.starts_with(&own)).map(|n| context(n))
    }

    fn state_table(&self, place: usize, samples: &[Sample<'_>]) -> Table {
        let state = &self.model.states[place];
        let presences = state.widgets.keys().map(|widget| format!("{widget}@present"));
        let derived: Vec<String> = presences.chain(self.other_options(place)).collect();
        let mut table = Table::new();
        for (group, moment) in samples {
            table.begin_row(*group);
            for (name, value) in &moment.facts().values {
                if state.data_lists.is_empty() || !state.is_row_data(name) {
                    table.set(name, value);
                }
            }
            self.fill(&mut table, &derived, moment);
        }
        table
    }

    fn table(&self, names: &[String], samples: &[Sample<'_>], with_step: bool) -> Table {
        let mut table = Table::new();
        for (group, moment) in samples {
            table.begin_row(*group);
            self.fill(&mut table, names, moment);
            for (name, value) in moment.made().filter(|_| with_step).iter().flat_map(|m| &m.values)
            {
                table.set(&orig(name), value);
            }
        }
        table
    }

    fn fill(&self, table: &mut Table, names: &[String], moment: &Moment<'_>) {
        for name in names {
            if let Some(value) = moment.value(&self.model, name) {
                table.set(name, &value);
            }
        }
    }
}
