//! The loop that runs a strategy on devices.

mod worker;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use reenact_crash::Crash;
use reenact_profile::Method;
use reenact_replay::{Coverage, Miss, Observer, OtherCrash, Session};
use reenact_ui::{Action, Run, Screen};

use self::worker::Worker;
use crate::guard::Guard;
use crate::snapshot::ScreenKey;
use crate::{AppGraph, Error, Goal, Lead, Strategy};

/// What a search may spend. By default, 30 minutes and any number of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    cost: u64,
    time: Duration,
}

impl Default for Budget {
    fn default() -> Self {
        Self { cost: u64::MAX, time: Duration::from_secs(30 * 60) }
    }
}

impl Budget {
    /// Bounds the cost over all devices, where an action is 1 and a restart 3.
    #[must_use]
    pub fn with_actions(self, cost: u64) -> Self {
        Self { cost, ..self }
    }

    /// Bounds the time. Minimising and verifying come on top.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time, ..self }
    }
}

/// Why a [`Search`] stopped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// The crash was raised. Nothing is verified yet.
    #[non_exhaustive]
    Hit {
        /// The index of the session that raised it.
        device: usize,
        /// Its screens and steps since its last clean start.
        run: Run,
        /// The lead that those began with.
        lead: Option<Lead>,
    },
    /// It was not.
    Miss(Miss),
}

/// A strategy at work on one goal, on one device or on several that share what they learn.
pub struct Search {
    goal: Goal,
    budget: Budget,
    strategy: Box<dyn Strategy>,
    state: State,
}

/// What the workers share, behind one lock.
struct State {
    random: fastrand::Rng,
    guard: Guard,
    graph: AppGraph,
    cost: u64,
    started: Option<Instant>,
    ending: Option<Result<Ending, Error>>,
    /// How many devices are not lost, and which of them have nothing to do.
    working: usize,
    resting: BTreeSet<usize>,
    lost: BTreeSet<usize>,
    failure: Option<String>,
    reached: Vec<Screen>,
    places: BTreeSet<ScreenKey>,
    found_page: bool,
    knows_fragments: bool,
    avoided: BTreeSet<String>,
    /// The crash of the last hit.
    hit: Option<Crash>,
    other_crashes: Vec<(OtherCrash, Run)>,
    runs: Option<Vec<Run>>,
    leads: VecDeque<Lead>,
    tracing: bool,
    /// Every method that has run, where there is no crash to look for.
    methods: HashSet<Method>,
    discoveries: Vec<Discovery>,
}

impl State {
    fn new(random: fastrand::Rng) -> Self {
        Self {
            random,
            guard: Guard::default(),
            graph: AppGraph::new(),
            cost: 0,
            started: None,
            ending: None,
            working: 0,
            resting: BTreeSet::new(),
            lost: BTreeSet::new(),
            failure: None,
            reached: Vec::new(),
            places: BTreeSet::new(),
            found_page: false,
            knows_fragments: false,
            avoided: BTreeSet::new(),
            hit: None,
            other_crashes: Vec::new(),
            runs: None,
            leads: VecDeque::new(),
            tracing: false,
            methods: HashSet::new(),
            discoveries: Vec::new(),
        }
    }
}

/// A step that ran methods of the app which no step before it had.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Discovery {
    /// From a clean start up to that step.
    pub run: Run,
    /// The methods that were new.
    pub methods: Vec<Method>,
}

impl Search {
    /// A search with the default budget and seed 0.
    pub fn new(goal: Goal, strategy: Box<dyn Strategy>) -> Self {
        let state = State::new(fastrand::Rng::with_seed(0));
        Self { goal, budget: Budget::default(), strategy, state }
    }

    /// Sets what it may spend.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the seed of the strategy's random choices.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.random = fastrand::Rng::with_seed(seed);
        self
    }

    /// Starts from what earlier searches learned.
    #[must_use]
    pub fn with_graph(mut self, graph: AppGraph) -> Self {
        self.state.graph = graph;
        self
    }

    /// Follows these first, each from a clean start. The strategy goes on from where the last ends.
    ///
    /// A lead ends early at a widget that is missing or never to be touched.
    #[must_use]
    pub fn with_leads(mut self, leads: impl IntoIterator<Item = Lead>) -> Self {
        self.state.leads = leads.into_iter().collect();
        self
    }

    /// Traces the app's methods where the device can, so that the strategy hears which step
    /// [ran](crate::Transition::ran) one of the crash's. On a phone that makes each step slower.
    #[must_use]
    pub fn with_method_traces(mut self) -> Self {
        self.state.tracing = self.goal.crash().is_none() || !self.goal.methods().is_empty();
        self
    }

    /// Keeps every [run](Self::runs), not only those that end in a crash.
    #[must_use]
    pub fn with_runs_kept(mut self) -> Self {
        self.state.runs = Some(Vec::new());
        self
    }

    /// Searches until the crash is raised or something ends it. Called again, it goes on.
    ///
    /// Each session gets a thread. One that is lost is left out, and the rest go on.
    pub fn run(
        &mut self,
        sessions: &mut [Session],
        observer: &dyn Observer,
    ) -> Result<Ending, Error> {
        if sessions.is_empty() {
            return Err(Error::NoDevice);
        }
        if self.state.started.is_none() {
            self.prepare(&sessions[0]);
        }
        let state = &mut self.state;
        let started = *state.started.get_or_insert_with(Instant::now);
        let mut usable: Vec<_> = sessions.iter_mut().enumerate().collect();
        usable.retain(|(device, _)| !state.lost.contains(device));
        (state.working, state.resting) = (usable.len(), BTreeSet::new());
        let crew = worker::Crew {
            goal: &self.goal,
            most_cost: self.budget.cost,
            deadline: started.checked_add(self.budget.time),
            observer,
            state: Mutex::new(state),
            strategy: Mutex::new(&mut *self.strategy),
            news: Condvar::new(),
        };
        std::thread::scope(|scope| {
            let mut workers =
                usable.into_iter().map(|(device, session)| Worker::new(&crew, device, session));
            let first = workers.next();
            for worker in workers {
                scope.spawn(|| worker.work());
            }
            first.map(Worker::work)
        });
        let state = crew.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.ending.take().unwrap_or(Ok(Ending::Miss(Miss::DeviceLost)))
    }

    fn prepare(&mut self, session: &Session) {
        let can_type = |action: &Action| match action {
            Action::Type { secret: Some(name), .. } => session.secrets().has(name),
            _ => true,
        };
        if let Some(lead) = self.state.leads.back() {
            self.goal.adopt_inputs(&lead.steps, can_type);
        }
        self.strategy.recall(&self.goal, &self.state.graph);
    }

    /// What it has spent, over all devices.
    pub fn cost(&self) -> u64 {
        self.state.cost
    }

    /// What it has learned.
    pub fn graph(&self) -> &AppGraph {
        &self.state.graph
    }

    /// What it has learned, for the next search.
    pub fn into_graph(self) -> AppGraph {
        self.state.graph
    }

    /// Each stretch from a clean start to the next, if it is [keeping](Self::with_runs_kept) them.
    pub fn runs(&self) -> &[Run] {
        self.state.runs.as_deref().unwrap_or_default()
    }

    /// What a search for [coverage](Goal::coverage) found while
    /// [tracing methods](Self::with_method_traces), in the order of finding.
    pub fn discoveries(&self) -> &[Discovery] {
        &self.state.discoveries
    }

    /// The other crashes that it met, each with the shortest run that ended in it.
    pub fn other_crashes(&self) -> &[(OtherCrash, Run)] {
        &self.state.other_crashes
    }

    /// The crash of the last [hit](Ending::Hit).
    pub(crate) fn hit(&self) -> Option<&Crash> {
        self.state.hit.as_ref()
    }

    /// With no trace, the crash that was met nearest to a described way, as a hit.
    pub(crate) fn settle(&mut self) -> Option<Ending> {
        self.goal.crash().filter(|it| it.is_unknown())?;
        let shares =
            self.state.other_crashes.iter().map(|(_, run)| self.goal.hints().share_met(run));
        let best = shares
            .enumerate()
            .filter(|it| it.1 > 0.0)
            .max_by(|one, other| one.1.total_cmp(&other.1))?;
        let (other, run) = self.state.other_crashes.remove(best.0);
        self.state.hit = Some(other.crash().clone());
        Some(Ending::Hit { device: 0, run, lead: None })
    }

    /// How much of the app it has seen.
    pub fn coverage(&self) -> Coverage {
        let state = &self.state;
        let was_reached =
            |class: &&String| state.reached.iter().any(|s| s.activity() == Some(class));
        let activities = self.goal.app().activities().iter();
        let mut coverage = Coverage::default();
        coverage.screens = state.places.len();
        coverage.reached.clone_from(&state.reached);
        coverage.unreached = activities.filter(|class| !was_reached(class)).cloned().collect();
        coverage.avoided = state.avoided.iter().cloned().collect();
        coverage.links_allowed = self.goal.config().deep_links;
        let page = self.goal.pages().first();
        let can_tell = self.goal.activity().is_some()
            || state.found_page
            || state.knows_fragments
                && page.is_some_and(|p| p.kind() == reenact_crash::PageKind::Fragment);
        let class = self.goal.activity().or(page.map(|page| page.class()));
        coverage.crash_page =
            class.map(|class| (class.to_owned(), can_tell.then_some(state.found_page)));
        coverage
    }

    /// Whether the session at this index has failed for good.
    pub fn is_lost(&self, device: usize) -> bool {
        self.state.lost.contains(&device)
    }

    pub(crate) fn lose(&mut self, device: usize, why: String) {
        self.state.lost.insert(device);
        self.state.failure = Some(why);
    }

    /// Why the last device to be lost was.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.state.failure.as_deref()
    }
}

/// Runs the loop from one clean start, for so many turns, or until the app crashes or is left.
pub(crate) fn walk(
    goal: &Goal,
    strategy: &mut dyn Strategy,
    random: &mut fastrand::Rng,
    turns: usize,
    session: &mut Session,
    observer: &dyn Observer,
) -> Result<Run, reenact_replay::Error> {
    let mut state = State { working: 1, cost: session.cost(), ..State::new(random.clone()) };
    let crew = worker::Crew {
        goal,
        most_cost: u64::MAX,
        deadline: None,
        observer,
        state: Mutex::new(&mut state),
        strategy: Mutex::new(strategy),
        news: Condvar::new(),
    };
    let run = Worker::new(&crew, 0, session).walk(turns);
    *random = state.random;
    run
}

impl std::fmt::Debug for Search {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Search")
            .field("goal", &self.goal)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}
