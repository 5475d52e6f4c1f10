//! Holding one screen to its precedents.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::features::{Aspect, Feature, Features, Slot};
use super::index::{Index, Runs};
use super::visits::Case;

/// With this many precedents that agree, even the app's data is expected to be as in them.
const SURE_RUNS: usize = 16;
/// Each takes a pass over the screen, so a huge one would take quadratic time.
const MOST_COMPARED: usize = 1000;

/// How one screen of a run compares with training.
pub(crate) struct Comparison {
    /// The step was taken on a screen like those that training took it on.
    pub(crate) is_from_usual_screen: bool,
    /// What changed may be the result of earlier work, and not of the step.
    pub(crate) is_awaiting: bool,
    /// The page that the step has led to, if it did so in training too.
    pub(crate) known_page: Option<String>,
    /// The one that best describes the difference is first.
    pub(crate) departures: Vec<Departure>,
}

pub(crate) struct Departure {
    /// The page that was expected.
    pub(crate) page: String,
    /// The widget and what of it differs, or `None` if the page is another one.
    pub(crate) slot: Option<Slot>,
    /// The page has had that slot before.
    pub(crate) is_known_slot: bool,
    pub(crate) expected: Vec<String>,
    pub(crate) actual: Vec<String>,
    pub(crate) runs: usize,
}

/// What a precedent shares with the case. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Step,
    Screen,
    /// On the same widget of a page that was opened the same way, and after the same steps that may have written.
    History,
}

pub(super) fn compare(index: &Index, case: &Case) -> Comparison {
    let all = index.by_step.get(&case.step).filter(|_| !case.is_awaiting);
    let all = all.map_or(&[][..], Vec::as_slice);
    let likeness = |it: &Case| match it.before.id == case.before.id {
        true if (it.spot, it.opener, &it.writes) == (case.spot, case.opener, &case.writes) => {
            Likeness::History
        }
        true => Likeness::Screen,
        false => Likeness::Step,
    };
    let all: Vec<_> = all.iter().map(|it| (it, likeness(it))).collect();
    let mut on_page = all.clone();
    on_page.retain(|(it, _)| it.after.page == case.after.page);
    // A run that begins on an unknown page may be of another app.
    let is_foreign = case.before.page.is_empty() && !index.pages.contains_key(case.after.place());
    let mut departures = Vec::from_iter(other_page(case, &all).filter(|_| !is_foreign));
    for feature in differing(case, &on_page) {
        let slot = Some((Arc::clone(&feature.widget), feature.aspect));
        if departures.iter().all(|known| known.slot != slot) {
            departures.extend(departure(index, case, feature, &on_page));
        }
    }
    Comparison {
        is_from_usual_screen: is_usual(&case.before, &all),
        is_awaiting: case.is_awaiting,
        known_page: on_page.first().map(|_| case.after.place().to_owned()),
        departures,
    }
}

type Precedent<'a> = (&'a Case, Likeness);

fn at_least<'a>(precedents: &[Precedent<'a>], likeness: Likeness) -> Vec<&'a Case> {
    precedents.iter().filter(|it| it.1 >= likeness).map(|it| it.0).collect()
}

/// Whether the screen has what all of the precedents began with, and nothing that none did.
fn is_usual(screen: &Features, precedents: &[Precedent<'_>]) -> bool {
    let Some((first, _)) = precedents.first() else { return false };
    let is_usual = |feature: &Arc<Feature>| {
        let is_alike = |(it, _): &Precedent<'_>| it.before.has(feature) == screen.has(feature);
        feature.aspect.is_quantity() || precedents.iter().any(is_alike)
    };
    screen.all.iter().chain(&first.before.all).all(is_usual)
}

fn other_page(case: &Case, precedents: &[Precedent<'_>]) -> Option<Departure> {
    [(Likeness::Step, SURE_RUNS), (Likeness::History, 2)].into_iter().find_map(
        |(likeness, needed)| {
            let cases = at_least(precedents, likeness);
            let expected = &cases.first()?.after;
            let runs = Runs::of(cases.iter().copied());
            // Where Back leads depends on a stack that no screen shows.
            let witnesses =
                if case.goes_back { at_least(precedents, Likeness::Step) } else { cases.clone() };
            let agree = witnesses.iter().all(|it| it.after.place() == expected.place());
            (agree && runs >= needed && expected.place() != case.after.place()).then(|| Departure {
                page: expected.place().to_owned(),
                slot: None,
                is_known_slot: false,
                expected: vec![expected.place().to_owned()],
                actual: vec![case.after.place().to_owned()],
                runs,
            })
        },
    )
}

/// The features that the screen and some precedent do not share, the most telling first.
fn differing<'a>(case: &'a Case, precedents: &[Precedent<'a>]) -> Vec<&'a Feature> {
    let mut screens = FxHashSet::from_iter([case.after.id]);
    let mut features = FxHashSet::default();
    let mut differing: Vec<&Feature> = Vec::new();
    for (it, _) in precedents.iter().filter(|(it, _)| screens.insert(it.after.id)) {
        for (one, other) in [(&it.after, &case.after), (&case.after, &it.after)] {
            let own = one.all.iter().filter(|feature| !other.has(feature));
            differing.extend(own.filter(|it| features.insert(it.id)).map(Arc::as_ref));
        }
    }
    differing.sort_by_key(|feature| (feature.aspect, feature.id));
    differing.truncate(MOST_COMPARED);
    differing
}

fn departure(
    index: &Index,
    case: &Case,
    feature: &Feature,
    precedents: &[Precedent<'_>],
) -> Option<Departure> {
    let is_shown = case.after.has(feature);
    let past = case.past(feature);
    let in_slot =
        |case: &Case| case.after.in_slot(feature.slot).map(|it| it.id).collect::<Vec<_>>();
    let levels = [Likeness::Step, Likeness::Screen, Likeness::History];
    let (witness, runs) = levels.into_iter().find_map(|likeness| {
        let alike = precedents.iter().filter(|it| it.1 >= likeness && it.0.past(feature) == past);
        // Mostly one of the first agrees with the case, which settles it.
        let differing = alike.map(|(it, _)| (it.after.has(feature) != is_shown).then_some(*it));
        let cases: Vec<&Case> = differing.collect::<Option<_>>()?;
        let witness = *cases.first()?;
        let runs = Runs::of(cases.iter().copied());
        let departs = runs >= runs_needed(index, case, feature, likeness, &cases)?;
        // Another value is no surprise where each precedent had its own.
        let is_fixed = || cases.windows(2).all(|two| in_slot(two[0]) == in_slot(two[1]));
        (departs && (!is_shown || is_fixed())).then_some((witness, runs))
    })?;
    // Where numbers come or go, either the text differs too, or it is an id that may look like one.
    let lacks_the_slot = |case: &Case| in_slot(case).is_empty();
    if feature.aspect == Aspect::Number && (lacks_the_slot(case) || lacks_the_slot(witness)) {
        return None;
    }
    let only_in = |one: &Features, other: &Features| {
        let own = one.in_slot(feature.slot).filter(|it| !other.has(it));
        own.map(|it| it.value.clone()).collect()
    };
    Some(Departure {
        page: case.after.place().to_owned(),
        slot: Some((Arc::clone(&feature.widget), feature.aspect)),
        is_known_slot: index.pages[case.after.place()].slots.contains_key(&feature.slot),
        expected: only_in(&witness.after, &case.after),
        actual: only_in(&case.after, &witness.after),
        runs,
    })
}

/// How many runs of this likeness must agree on a feature. `None` if no number is enough.
///
/// The less like the case they are, and the more the feature depends on data that no screen shows,
/// the more it takes. The numbers were chosen on walks of real apps.
fn runs_needed(
    index: &Index,
    case: &Case,
    feature: &Feature,
    likeness: Likeness,
    precedents: &[&Case],
) -> Option<usize> {
    let is_steady = !index.unsteady.contains(&feature.id);
    let is_data = index.pages[case.after.place()].changeable.contains(feature.holder());
    let is_quantity = feature.aspect.is_quantity();
    // No number of other rows says whether this one was the last.
    let is_row = |it: &Arc<Feature>| it.holder() == feature.holder() && it.widget.contains('/');
    let empties_a_list =
        case.may_write && feature.widget.contains('/') && !case.after.all.iter().any(is_row);
    // A third tap on Add is not known from two.
    let times = |case: &Case, write| case.writes.iter().filter(|other| *other == write).count();
    let is_known = |write| precedents.iter().any(|it| times(it, write) >= times(case, write));
    let knows_the_writes = || case.writes.iter().all(is_known);
    Some(match likeness {
        Likeness::History if is_steady => 1,
        Likeness::History => 3,
        Likeness::Screen if !is_steady || is_quantity => SURE_RUNS,
        _ if is_data && empties_a_list => return None,
        Likeness::Screen if knows_the_writes() => 2,
        Likeness::Step if is_quantity || case.after.is_cramped() => return None,
        Likeness::Step if !is_steady && is_data => return None,
        Likeness::Step if !is_steady => SURE_RUNS,
        _ if is_data && !knows_the_writes() => SURE_RUNS,
        Likeness::Screen => 8,
        Likeness::Step if feature.aspect == Aspect::Presence && case.last.is_none() => 2,
        Likeness::Step => 4,
    })
}
