//! Precedents in the oracle file. Each feature, screen and step stands once, and is then named by
//! its place in its list.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::features::{Aspect, Feature, Features};
use super::{Precedents, Visit};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stored {
    /// Each one's widget, aspect and value.
    features: Vec<(Arc<str>, Aspect, String)>,
    /// Each one's page, and its features parted by spaces.
    screens: Vec<(Arc<str>, String)>,
    steps: Vec<Arc<str>>,
    /// Three numbers for each visit: its step, its spot and its screen.
    runs: Vec<String>,
}

impl From<Precedents> for Stored {
    fn from(precedents: Precedents) -> Self {
        let mut stored = Self::default();
        let (mut features, mut screens, mut steps) = Default::default();
        for run in &precedents.runs {
            let mut numbers = Vec::new();
            for Visit { step, spot, screen } in run {
                let screen = place(&mut screens, screen.id, &mut stored.screens, || {
                    let places = screen.all.iter().map(|it| {
                        let parts = || (Arc::clone(&it.widget), it.aspect, it.value.clone());
                        place(&mut features, it.id, &mut stored.features, parts)
                    });
                    (Arc::clone(&screen.page), joined(places))
                });
                let step = place(&mut steps, step, &mut stored.steps, || Arc::clone(step));
                numbers.extend([step, *spot as usize, screen]);
            }
            stored.runs.push(joined(numbers));
        }
        stored
    }
}

impl TryFrom<Stored> for Precedents {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        read(stored).map(Self::new).ok_or("the precedents of its model were edited")
    }
}

fn read(stored: Stored) -> Option<Vec<Vec<Visit>>> {
    let features = stored.features.into_iter();
    let features: Vec<_> =
        features.map(|(widget, aspect, value)| Feature::new(widget, aspect, value)).collect();
    let mut screens = Vec::new();
    for (page, places) in stored.screens {
        let all = numbers(&places)?.into_iter().map(|place| features.get(place).cloned());
        screens.push(Arc::new(Features::new(page, all.collect::<Option<_>>()?)));
    }
    let visit = |numbers: &[usize]| {
        let &[step, spot, screen] = numbers else { return None };
        let step = Arc::clone(stored.steps.get(step)?);
        Some(Visit { step, spot: spot as u32, screen: Arc::clone(screens.get(screen)?) })
    };
    stored.runs.iter().map(|run| numbers(run)?.chunks(3).map(visit).collect()).collect()
}

/// Where the thing with this key is in the list, to which it is added if it is new.
fn place<K: Eq + Hash, T>(
    places: &mut FxHashMap<K, usize>,
    key: K,
    list: &mut Vec<T>,
    make: impl FnOnce() -> T,
) -> usize {
    *places.entry(key).or_insert_with(|| {
        list.push(make());
        list.len() - 1
    })
}

fn joined(numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

fn numbers(text: &str) -> Option<Vec<usize>> {
    text.split_whitespace().map(|number| number.parse().ok()).collect()
}
