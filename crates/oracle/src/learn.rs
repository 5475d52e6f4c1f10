//! From runs to an oracle.

use std::sync::Arc;

use rayon::prelude::*;
use reenact_ui::Run;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::engine::{Kind, Law, Miner, Relation, Role, Table};
use crate::facts::split;
use crate::invariant::Scope;
use crate::memo::Memo;
use crate::precedents::Precedents;
use crate::reading::CURRENCIES;
use crate::tables::{Sample, Training};
use crate::trail::Trail;
use crate::{Error, Invariant, Oracle, Source, memory};

/// Formulas take time in the cube of the numbers that vary on a screen, and real ones have few.
const MOST_NUMBERS: usize = 100;

/// How screens are read and runs are judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Widgets are named by id or role, and what was never seen is not a failure.
    #[default]
    Default,
    /// As published, for comparison. Widgets are named by XPath, typed text is part of an action,
    /// each attribute that training left fixed must stay so, and an unseen transition fails the run.
    Paper,
}

/// Gathers runs of a good build.
///
/// Each run is reduced to variables as it is added, and is not kept. An [`Oracle`] can be taken at
/// any time, and more runs added afterwards.
#[derive(Clone, Debug, Default)]
pub struct Learner {
    method: Method,
    miner: Miner,
    trails: Vec<Trail>,
}

impl Learner {
    /// A learner of the default [`Method`], with no runs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A learner of this method.
    pub fn for_method(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Adds a kind of invariant. An oracle that is loaded later [needs it too](Oracle::with_kind).
    #[must_use]
    pub fn with_kind(self, kind: Arc<dyn Kind>) -> Self {
        Self { miner: self.miner.with_kind(kind), ..self }
    }

    /// Adds a run. Its `name`, usually its folder, is kept to say where an
    /// [example](Invariant::example) is.
    pub fn add(&mut self, name: &str, run: &Run) {
        self.trails.push(Trail::of(name, run, self.method));
    }

    /// Reads and adds runs in parallel. If one is broken, none is added.
    pub fn add_all(&mut self, sources: &[Source]) -> Result<(), Error> {
        let memo = Memo::default();
        let read = |source: &Source| {
            Ok(Trail::with_memo(source.name(), &source.load_with(&memo)?, self.method, &memo))
        };
        let trails: Vec<Result<Trail, Error>> = sources.par_iter().map(read).collect();
        self.trails.extend(trails.into_iter().collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// What holds in all runs so far. It is the same at any thread count.
    pub fn oracle(&self) -> Result<Oracle, Error> {
        let mut training = self.training()?;
        let is_paper = self.method == Method::Paper;
        let miner = self.miner.clone().with_conditions(!is_paper).credulous(is_paper);
        let miner = miner.with_most_numbers(MOST_NUMBERS);
        let currency_varies = self.currencies() > 1;
        let (found, varying) = training.map_tables(|scope, table, samples| {
            let mut laws = miner.mine(&table);
            laws.retain(|law| is_paper || is_worth_stating(law, &scope, samples));
            laws.retain(|law| is_paper || !(currency_varies && fixes_a_currency(law)));
            let stated = laws.into_iter().map(|law| {
                let mut moments = samples.iter().map(|&(_, moment)| moment);
                let example = moments.find(|moment| {
                    law.check(&|name| moment.value(&training.model, name), &[]) == Some(true)
                });
                Invariant::new(scope.clone(), law, example)
            });
            stated.collect::<Vec<_>>()
        });
        let mut invariants: Vec<_> = found.into_iter().flatten().collect();
        if !is_paper {
            invariants.extend(memory::mine(&training, &varying));
            training.model.precedents =
                Precedents::new(self.trails.iter().map(|it| it.visits.clone()));
        }
        let (runs, kinds) = (self.trails.len(), self.miner.kinds().to_vec());
        Ok(Oracle::new(training.model, invariants, runs, kinds))
    }

    /// The tables that the engine is given, each with its name: one for each state, action and
    /// transition. [`daikon`](crate::daikon) writes them for Daikon.
    pub fn tables(&self) -> Result<Vec<(String, Table)>, Error> {
        Ok(self.training()?.map_tables(|scope, table, _| (scope.to_string(), table)).0)
    }

    fn currencies(&self) -> usize {
        let screens = self.trails.iter().flat_map(|trail| &trail.entries);
        let texts = screens.flat_map(|(_, facts)| &facts.values).filter_map(|(_, v)| v.as_text());
        texts.flat_map(|text| text.matches(CURRENCIES)).collect::<FxHashSet<_>>().len()
    }

    fn training(&self) -> Result<Training<'_>, Error> {
        if self.trails.iter().all(|trail| trail.entries.is_empty()) {
            return Err(Error::NothingToLearn);
        }
        Ok(Training::new(&self.trails, self.method))
    }
}

/// Where the currency can be chosen, a page that training saw in only one can show the others.
fn fixes_a_currency(law: &Law) -> bool {
    let is_listed = matches!(law.relation, Relation::Constant { .. } | Relation::OneOf { .. });
    is_listed && law.relation.expected(&|_| None).contains(CURRENCIES)
}

fn is_list_part(attribute: &str) -> bool {
    ["first-", "last-", "sum-"].iter().any(|part| attribute.starts_with(part))
}

/// Leaves out what is true of any app, and what only reflects the choices made in training.
fn is_worth_stating(law: &Law, scope: &Scope, samples: &[Sample<'_>]) -> bool {
    let relation = &law.relation;
    let attribute = split(relation.subject()).1;
    let is_users_choice =
        ["input", "input-number", "checked", "selected", "choice"].contains(&attribute);
    let is_count = ["size", "ticked"].contains(&attribute);
    let is_of_one_row = attribute.starts_with("first-") || attribute.starts_with("last-");
    match (scope, relation) {
        (Scope::Action { .. }, Relation::NonEmpty { .. }) => false,
        (Scope::Action { .. }, _) => true,
        // What survives a visit to other pages depends on what was done there.
        (Scope::Transition { action, .. }, Relation::Equal { of, to }) if Role::of(to).1 == of => {
            let is_of_rows_in_view =
                is_of_one_row || attribute.starts_with("each-") && action == "rotating";
            !is_of_rows_in_view && samples.iter().all(|(_, moment)| moment.direct)
        }
        // While lists are short, their ends and their sums coincide.
        (
            Scope::Transition { .. },
            Relation::Equal { to, .. } | Relation::Contains { part: to, .. },
        ) => !is_list_part(split(to).1),
        (Scope::Transition { .. }, _) => true,
        _ if is_of_one_row && law.when.is_some() => false,
        // A widget that is named by its text has that text, or is missing.
        (_, Relation::Constant { of, value }) if *of == format!("{value}@text") => false,
        (_, Relation::Constant { value, .. }) if law.when.is_none() => {
            let texts = value.as_list().unwrap_or(std::slice::from_ref(value));
            let says =
                |value: &crate::engine::Value| value.as_text().is_some_and(|t| !t.is_empty());
            !is_users_choice
                && !is_of_one_row
                && (value.as_flag() == Some(true) || texts.iter().any(says))
        }
        (_, Relation::Constant { .. }) => !attribute.starts_with("input") && !is_of_one_row,
        (_, Relation::OneOf { .. } | Relation::Range { .. } | Relation::NonEmpty { .. }) => {
            !is_users_choice && !is_count && !is_of_one_row
        }
        (_, Relation::AtMost { of, to }) => {
            [of, to].iter().all(|name| !is_list_part(split(name).1))
        }
        // Mostly both columns are blank, and as long as each other.
        (_, Relation::Equal { .. }) if attribute == "each-description" => false,
        // A list contains its own first row.
        (_, Relation::Contains { of, part }) => split(of).0 != split(part).0,
        _ => true,
    }
}
