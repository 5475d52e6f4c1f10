//! What ranking needs to know of every scenario, without its profile.

mod cache;

use reenact_profile::Method;
use rustc_hash::FxHashMap;

use crate::Scenario;

/// What a [`Library`](crate::Library) knows of a scenario without reading it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(crate) name: String,
    /// Changes when any of its files does.
    pub(crate) stamp: u64,
    title: String,
    package: String,
    app_version: Option<String>,
    steps: usize,
    crash: Option<String>,
    /// Each method's place in [`Index::methods`], and the first [`stage`] in which it ran.
    pub(crate) methods: Vec<(u32, u32)>,
}

impl Entry {
    /// The name of its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// See [`Scenario::title`].
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The app.
    pub fn package(&self) -> &str {
        &self.package
    }

    /// See [`Scenario::app_version`].
    pub fn app_version(&self) -> Option<&str> {
        self.app_version.as_deref()
    }

    /// How many steps it has.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// How many different methods of the app it runs.
    pub fn methods(&self) -> usize {
        self.methods.len()
    }

    /// The title of the crash that it ended in, if it did.
    pub fn crash(&self) -> Option<&str> {
        self.crash.as_deref()
    }
}

/// A step as a number that the launch has too: 0 for the launch, 1 for the first step.
pub(crate) fn stage(step: Option<usize>) -> u32 {
    step.map_or(0, |step| step as u32 + 1)
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub(crate) methods: Vec<Method>,
    pub(crate) entries: Vec<Entry>,
    /// Filled only when it is needed, since opening a library that has not changed is not.
    places: FxHashMap<Method, u32>,
}

/// A scenario's entry, before its methods have places in an index.
pub(crate) struct Digest {
    entry: Entry,
    methods: Vec<Method>,
}

impl Digest {
    pub(crate) fn of(scenario: &Scenario, name: String, stamp: u64) -> Self {
        let (script, profile) = (scenario.script(), scenario.profile());
        let mut firsts: Vec<_> = (0..profile.methods().len() as u32).map(|own| (own, 0)).collect();
        for call in profile.calls().rev() {
            firsts[call.symbol() as usize].1 = stage(call.step());
        }
        let entry = Entry {
            name,
            stamp,
            title: scenario.title().into(),
            package: script.package().to_owned(),
            app_version: scenario.app_version().map(str::to_owned),
            steps: script.steps().len(),
            crash: script.crash().map(|crash| crash.title()),
            methods: firsts,
        };
        Self { entry, methods: profile.methods().to_vec() }
    }
}

impl Index {
    /// The digest's entry, whose methods this index now has.
    pub(crate) fn adopt(&mut self, Digest { mut entry, methods }: Digest) -> Entry {
        if self.places.is_empty() {
            self.places.extend(self.methods.iter().cloned().zip(0..));
        }
        for ((place, _), method) in entry.methods.iter_mut().zip(methods) {
            *place = *self.places.entry(method).or_insert_with_key(|method| {
                self.methods.push(method.clone());
                self.methods.len() as u32 - 1
            });
        }
        entry
    }
}
