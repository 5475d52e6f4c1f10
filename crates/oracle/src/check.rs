//! Holding a run to an oracle's invariants.

use rayon::prelude::*;
use reenact_ui::Run;
use rustc_hash::FxHashSet;

use crate::changing::masked;
use crate::engine::{Law, Relation, Support};
use crate::excuses::Excuses;
use crate::facts::split;
use crate::invariant::Scope;
use crate::relabel::Relabel;
use crate::trail::{Moment, NEXT, Trail};
use crate::wording::shown;
use crate::{
    Error, Invariant, Judgement, Method, Oracle, Scene, Source, Status, Verdict, Violation,
};

impl Oracle {
    /// Judges a run.
    pub fn check(&self, run: &Run) -> Judgement {
        let trail = Trail::of("", run, self.method());
        let (mut violations, mut new_screens) = (Vec::new(), 0);
        let mut broken = FxHashSet::default();
        let (mut departure, mut is_off_course) = (None, false);
        self.walk(&trail, |moment, excuses, applying| {
            new_screens += usize::from(excuses.is_new());
            let mut faulty: Vec<_> = applying
                .iter()
                .map(|&at| &self.invariants()[at])
                .filter(|invariant| self.holds(invariant, moment) == Some(false))
                .filter(|invariant| invariant.is_checked() && !excuses.cover(invariant, moment))
                .filter(|invariant| broken.insert(invariant.id()))
                .collect();
            // One wrong widget breaks several invariants. The one that says most speaks for them.
            faulty.sort_by_key(|invariant| vagueness(&invariant.law.relation));
            let mut blamed = FxHashSet::default();
            faulty.retain(|invariant| blamed.insert(split(invariant.law.relation.subject()).0));
            violations.extend(faulty.iter().map(|one| self.violation(one, moment, excuses, run)));
            let reviewed = applying.iter().map(|&at| &self.invariants()[at]);
            let mut reviewed =
                reviewed.filter(|it| matches!(it.status(), Status::Muted | Status::Corrected));
            // People have said that the app may differ from training here, and so in what follows.
            is_off_course |=
                reviewed.any(|it| it.is_checked() || self.holds(it, moment) == Some(false));
            if departure.is_none() && !is_off_course {
                departure = self.departure(moment, excuses, run);
            }
            if self.method() == Method::Paper && excuses.is_unseen() && broken.insert("") {
                violations.push(self.unseen(moment, run));
            }
        });
        // An invariant says more, and whatever follows the first departure may only be its result.
        if violations.is_empty() {
            violations.extend(departure);
        }
        let screens = run.entries().len();
        let verdict = if !violations.is_empty() {
            Verdict::Fail
        } else if 2 * new_screens > screens || screens == 0 || self.invariants().is_empty() {
            Verdict::Unknown
        } else {
            Verdict::Pass
        };
        Judgement { verdict, violations, screens, new_screens }
    }

    /// Reads and judges runs in parallel.
    pub fn check_all(&self, sources: &[Source]) -> Result<Vec<Judgement>, Error> {
        let judged: Vec<_> = sources.par_iter().map(|run| Ok(self.check(&run.load()?))).collect();
        judged.into_iter().collect()
    }

    /// Each place in `run` where the invariant with this id applies and holds.
    pub fn examples(&self, id: &str, run: &Run) -> Vec<Scene> {
        let mut scenes = Vec::new();
        let of_page = self.invariant(id).filter(|it| matches!(it.scope, Scope::Page { .. }));
        self.walk(&Trail::of("", run, self.method()), |moment, excuses, applying| {
            let page = excuses.comparisons.get(moment.at).and_then(|it| it.known_page.as_deref());
            let is_kept = || excuses.departures(moment).iter().all(|it| it.invariant().id() != id);
            let kept = of_page.filter(|it| Some(it.state()) == page && is_kept());
            scenes.extend(kept.map(|invariant| Scene::of(invariant, moment, run, self.method())));
            let mut invariants = applying.iter().map(|&at| &self.invariants()[at]);
            let found = invariants.find(|invariant| invariant.id() == id);
            let held = found.filter(|invariant| self.holds(invariant, moment) == Some(true));
            scenes.extend(held.map(|invariant| Scene::of(invariant, moment, run, self.method())));
        });
        scenes
    }

    /// Takes in one more good run without the earlier ones, and gives the invariants that it
    /// refutes. Those are dropped, unless people have reviewed them; the others gain support.
    /// The run becomes a precedent.
    ///
    /// No invariant, state or transition is added: that takes a [`Learner`](crate::Learner).
    pub fn revise(&mut self, run: &Run) -> Vec<Invariant> {
        let mut held = vec![Some(0); self.invariants().len()];
        let trail = Trail::of("", run, self.method());
        self.walk(&trail, |moment, excuses, applying| {
            for &at in applying {
                let invariant = &self.invariants()[at];
                match self.holds(invariant, moment) {
                    Some(true) => held[at] = held[at].map(|count: usize| count + 1),
                    Some(false) if !excuses.cover(invariant, moment) => held[at] = None,
                    _ => {}
                }
            }
        });
        let mut refuted = Vec::new();
        let old = std::mem::take(&mut self.stored.invariants);
        for (mut invariant, held) in old.into_iter().zip(held) {
            let (support, count) = (&mut invariant.law.support, held.unwrap_or(0));
            support.samples = support.samples.saturating_add(count);
            support.runs = support.runs.saturating_add(count.min(1));
            match held {
                None if invariant.status == Status::Learned => refuted.push(invariant),
                _ => self.stored.invariants.push(invariant),
            }
        }
        if !self.stored.model.precedents.is_empty() {
            self.stored.model.precedents.add(trail.visits);
        }
        self.stored.runs = self.stored.runs.saturating_add(1);
        self.build_index();
        refuted
    }

    /// Visits each moment with the places of the invariants whose scope it is in.
    fn walk(&self, trail: &Trail, mut visit: impl FnMut(&Moment<'_>, &Excuses<'_>, &[usize])) {
        let model = &self.stored.model;
        let mut excuses = Excuses::new(model, trail);
        for moment in trail.follow(model) {
            excuses.advance(&moment);
            let of_state = moment.state.and_then(|state| self.index.get(&(state, None)));
            let action = moment.from.clone().map(|(from, action)| (from, Some(action)));
            let of_action = action.and_then(|action| self.index.get(&action));
            let reached = moment.state.map(|state| &model.states[state].name);
            let in_scope = |&at: &usize| match &self.invariants()[at].scope {
                Scope::State { .. } | Scope::Action { .. } => true,
                Scope::Page { .. } => false,
                Scope::Transition { to, .. } => Some(to) == reached,
                Scope::Return { via, after, .. } => excuses.came_by(&moment, via.as_ref(), *after),
            };
            let applying = of_state.into_iter().chain(of_action).flatten().copied();
            visit(&moment, &excuses, &applying.filter(in_scope).collect::<Vec<_>>());
        }
    }

    fn holds(&self, invariant: &Invariant, moment: &Moment<'_>) -> Option<bool> {
        invariant.law.check(&|name| moment.value(&self.stored.model, name), &self.kinds)
    }

    fn violation(
        &self,
        invariant: &Invariant,
        moment: &Moment<'_>,
        excuses: &Excuses<'_>,
        run: &Run,
    ) -> Violation {
        let values = |name: &str| moment.value(&self.stored.model, name);
        let (relation, subject) = (&invariant.law.relation, invariant.law.relation.subject());
        let of_departure = || {
            let mut relabels = excuses.departures(moment).iter().filter_map(Relabel::of_departure);
            let text = masked(values(subject)?.as_text()?);
            relabels.find(|relabel| relabel.new == text)
        };
        Violation {
            relabel: values(subject)
                .and_then(|it| Relabel::of_constant(relation, &it))
                .or_else(of_departure),
            expected: shown(subject, relation.expected(&values)),
            actual: shown(subject, values(subject).map(|v| v.to_string()).unwrap_or_default()),
            scene: Scene::of(invariant, moment, run, self.method()),
            invariant: invariant.clone(),
        }
    }

    /// The first way in which the screen departs from its precedents, of those that are checked.
    fn departure(
        &self,
        moment: &Moment<'_>,
        excuses: &Excuses<'_>,
        run: &Run,
    ) -> Option<Violation> {
        for departure in excuses.departures(moment) {
            let invariant = departure.invariant();
            match self.invariant(invariant.id()) {
                Some(reviewed) if !reviewed.is_checked() => return None,
                None if self.stored.is_narrowed => continue,
                _ => {}
            }
            let [expected, actual] = departure.sides();
            let scene = Scene::of(&invariant, moment, run, self.method());
            let relabel = Relabel::of_departure(departure);
            return Some(Violation { invariant, expected, actual, scene, relabel });
        }
        None
    }

    /// The paper's rule, which no stored invariant states.
    fn unseen(&self, moment: &Moment<'_>, run: &Run) -> Violation {
        let support = Support { samples: self.runs(), runs: self.runs() };
        let relation = Relation::OneOf { of: NEXT.to_owned(), values: Vec::new() };
        let scope = Scope::Action { state: String::new(), action: String::new() };
        let mut invariant = Invariant::new(scope, Law { when: None, relation, support }, None);
        invariant.id = "unseen".to_owned();
        invariant.words = "Every transition is one that training saw.".to_owned();
        let scene = Scene::of(&invariant, moment, run, self.method());
        Violation {
            invariant,
            expected: "a known one".into(),
            actual: "a new one".into(),
            scene,
            relabel: None,
        }
    }
}

fn vagueness(relation: &Relation) -> u8 {
    match relation {
        Relation::Formula { .. } => 0,
        Relation::Equal { .. } | Relation::Opposite { .. } | Relation::Constant { .. } => 1,
        _ => 2,
    }
}
