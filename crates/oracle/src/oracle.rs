//! The learned invariants, and the file that holds them.
//!
//! The file is JSON: `invariants`, each with its `id`, its `words` and a `status` that people may
//! edit, and then `model`, the states, transitions and screens that training saw. `dormant` has the
//! invariants that people reviewed and the last training did not find, for when one finds them again.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use reenact_files::Format;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::engine::{Kind, Relation};
use crate::invariant::Scope;
use crate::model::Model;
use crate::precedents::Precedents;
use crate::wording::Plain;
use crate::{Error, Invariant, Method, Status, departures};

const FORMAT: Format = Format::new("oracle", 1, Oracle::MAX_BYTES);

/// Judges runs by what always held in the runs that it was learned from.
#[derive(Clone)]
pub struct Oracle {
    pub(crate) stored: Stored,
    pub(crate) kinds: Vec<Arc<dyn Kind>>,
    /// The invariants of each state, and of each action that is done in one.
    pub(crate) index: FxHashMap<(usize, Option<String>), Vec<usize>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub(crate) runs: usize,
    pub(crate) invariants: Vec<Invariant>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dormant: Vec<Invariant>,
    /// Of the precedents' invariants, only those that are listed are checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_narrowed: bool,
    pub(crate) model: Model,
}

impl Oracle {
    /// The size of the largest oracle file that is read.
    pub const MAX_BYTES: u64 = 64 << 20;

    pub(crate) fn new(
        model: Model,
        mut invariants: Vec<Invariant>,
        runs: usize,
        kinds: Vec<Arc<dyn Kind>>,
    ) -> Self {
        let mut ids = FxHashSet::default();
        invariants.retain_mut(|invariant| {
            invariant.id = invariant.make_id(&place(&model, &invariant.scope));
            invariant.words = words(&model, invariant);
            ids.insert(invariant.id.clone())
        });
        let places = model.places();
        invariants.sort_by_key(|invariant| places.get(invariant.state()).copied());
        let stored = Stored { runs, invariants, dormant: Vec::new(), is_narrowed: false, model };
        let mut oracle = Self::from_stored(stored);
        oracle.kinds = kinds;
        oracle
    }

    fn from_stored(stored: Stored) -> Self {
        let mut oracle = Self { stored, kinds: Vec::new(), index: FxHashMap::default() };
        oracle.build_index();
        oracle
    }

    pub(crate) fn build_index(&mut self) {
        let places = self.stored.model.places();
        self.index.clear();
        for (at, invariant) in self.stored.invariants.iter().enumerate() {
            let action = match &invariant.scope {
                Scope::Action { action, .. } | Scope::Transition { action, .. } => Some(action),
                Scope::State { .. } | Scope::Return { .. } => None,
                Scope::Page { .. } => continue,
            };
            if let Some(&state) = places.get(invariant.state()) {
                self.index.entry((state, action.cloned())).or_default().push(at);
            }
        }
    }

    /// Reads an oracle file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::checked(FORMAT.load(path)?).map_err(|error| error.in_file(path).into())
    }

    /// Reads the content of an oracle file.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self::checked(FORMAT.from_json(json.as_ref())?)?)
    }

    /// Writes the oracle file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.stored)?)
    }

    /// The content of the oracle file.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(FORMAT.to_json(&self.stored)?)
    }

    fn checked(stored: Stored) -> Result<Self, reenact_files::Error> {
        let Model { states, transitions, .. } = &stored.model;
        let in_order = transitions.is_sorted_by_key(|known| (known.from, &known.action, known.to));
        if !in_order || transitions.iter().any(|known| known.from.max(known.to) >= states.len()) {
            return Err(FORMAT.malformed("the transitions of its model were edited"));
        }
        let places = stored.model.places();
        let mut of_states =
            stored.invariants.iter().filter(|it| !matches!(it.scope, Scope::Page { .. }));
        if let Some(lost) = of_states.find(|one| !places.contains_key(one.state())) {
            let (id, state) = (lost.id(), lost.state());
            return Err(
                FORMAT.malformed(format!("invariant {id} names an unknown state, {state:?}"))
            );
        }
        Ok(Self::from_stored(stored))
    }

    /// Lets it check the invariants of an added kind. Without that they are passed over.
    #[must_use]
    pub fn with_kind(mut self, kind: Arc<dyn Kind>) -> Self {
        self.kinds.push(kind);
        self
    }

    /// How it reads screens and judges runs.
    pub fn method(&self) -> Method {
        self.stored.model.method
    }

    /// How many runs it was learned from.
    pub fn runs(&self) -> usize {
        self.stored.runs
    }

    /// The names of the states that it knows, the commonest first.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &str> {
        self.stored.model.states.iter().map(|state| &*state.name)
    }

    /// Every invariant, muted ones too, state by state.
    pub fn invariants(&self) -> &[Invariant] {
        &self.stored.invariants
    }

    /// The invariant with this id.
    pub fn invariant(&self, id: &str) -> Option<&Invariant> {
        self.invariants().iter().find(|invariant| invariant.id() == id)
    }

    /// Confirms or mutes an invariant, or takes that back.
    pub fn set_status(&mut self, id: &str, status: Status) -> Result<(), Error> {
        self.list_precedent(id);
        let Stored { invariants, dormant, .. } = &mut self.stored;
        let found = invariants.iter_mut().chain(dormant).find(|invariant| invariant.id() == id);
        found.ok_or_else(|| Error::NoSuchInvariant(id.to_owned()))?.status = status;
        Ok(())
    }

    /// Records that an invariant is wrong, and what would be right.
    ///
    /// If it expects [one value](Invariant::value) and `correction` reads as one of that type, it
    /// expects that from now on. Otherwise it is no longer checked, and the words are kept.
    pub fn correct(&mut self, id: &str, correction: &str) -> Result<(), Error> {
        let at = self.position(id)?;
        self.correct_at(at, correction);
        Ok(())
    }

    fn correct_at(&mut self, at: usize, correction: &str) {
        let invariant = &mut self.stored.invariants[at];
        (invariant.status, invariant.correction) = (Status::Corrected, Some(correction.to_owned()));
        if let (Some(right), Relation::Constant { value, .. }) =
            (invariant.corrected_value(), &mut invariant.law.relation)
        {
            *value = right;
            invariant.words = words(&self.stored.model, invariant);
        }
    }

    /// Takes over what people said of an earlier oracle's invariants, and counts those it also has.
    ///
    /// The others stay in the file as [dormant](Self::dormant) ones.
    pub fn keep_reviews(&mut self, earlier: &Self) -> usize {
        let all = earlier.invariants().iter().chain(earlier.dormant());
        let mut kept = 0;
        for old in all.filter(|old| old.status != Status::Learned) {
            let Ok(at) = self.position(old.id()) else {
                self.stored.dormant.retain(|other| other.id() != old.id());
                self.stored.dormant.push(old.clone());
                continue;
            };
            if let Some(correction) = old.correction() {
                self.correct_at(at, correction);
            }
            self.stored.invariants[at].status = old.status;
            kept += 1;
        }
        kept
    }

    /// The invariants that people reviewed and that the last training did not find. They are not
    /// checked. One that is learned again gets its status back.
    pub fn dormant(&self) -> &[Invariant] {
        &self.stored.dormant
    }

    /// An oracle that holds runs to this one invariant, and knows the same states.
    #[must_use]
    pub fn only(&self, id: &str) -> Self {
        let mut model = self.stored.model.clone();
        let found = self.invariant(id).cloned().or_else(|| departures::find(&model.precedents, id));
        // They are most of the file, and scripts carry this one.
        let is_narrowed = found.as_ref().is_some_and(|it| matches!(it.scope, Scope::Page { .. }));
        if !is_narrowed {
            model.precedents = Precedents::default();
        }
        let invariants = found.into_iter().collect();
        let stored =
            Stored { runs: self.runs(), invariants, dormant: Vec::new(), is_narrowed, model };
        Self { kinds: self.kinds.clone(), ..Self::from_stored(stored) }
    }

    /// Adds the invariant to the list, if it is one of the precedents' and not there yet.
    fn list_precedent(&mut self, id: &str) {
        if self.invariant(id).is_none() {
            self.stored.invariants.extend(departures::find(&self.stored.model.precedents, id));
        }
    }

    pub(crate) fn reword(&mut self) {
        for invariant in &mut self.stored.invariants {
            invariant.words = words(&self.stored.model, invariant);
        }
    }

    fn position(&mut self, id: &str) -> Result<usize, Error> {
        self.list_precedent(id);
        let found = self.invariants().iter().position(|invariant| invariant.id() == id);
        found.ok_or_else(|| Error::NoSuchInvariant(id.to_owned()))
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle")
            .field("states", &self.states().len())
            .field("invariants", &self.invariants().len())
            .finish_non_exhaustive()
    }
}

fn place(model: &Model, scope: &Scope) -> String {
    let Scope::Return { after: Some(cause), .. } = scope else { return scope.to_string() };
    model.transitions.get(*cause).map_or(scope.to_string(), |cause| {
        format!("{scope} after {} on {}", cause.action, model.states[cause.from].name)
    })
}

fn words(model: &Model, invariant: &Invariant) -> String {
    format!("{}, {}.", place(model, &invariant.scope), invariant.law.words(&Plain))
}
