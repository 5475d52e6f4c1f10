//! Search, minimise, verify.

use reenact_crash::Crash;
use reenact_device::Capability;
use reenact_replay::{Minimiser, Miss, Observer, Outcome, Progress, Proof, Session};
use reenact_ui::Run;

use crate::{
    AppGraph, Budget, Config, Ending, Error, Goal, Hints, Lead, Planner, Search, Strategy,
};

/// After this many hits that no replay repeats, the crash needs something that steps cannot give.
const MOST_UNVERIFIED: u32 = 3;
/// How often a shorter list is played before it is given up, where the crash is flaky.
const FLAKY_ATTEMPTS: u32 = 4;

/// Turns a crash into short, verified steps.
pub struct Reproducer {
    crash: Crash,
    strategy: Box<dyn Fn() -> Box<dyn Strategy> + Send>,
    config: Config,
    budget: Budget,
    seed: u64,
    replays: u32,
    graph: AppGraph,
    leads: Vec<Lead>,
    hints: Option<Hints>,
    more_hints: Hints,
    tracing: bool,
    /// The crashes that earlier runs met on their way.
    met: Vec<(Crash, Run)>,
    /// The sessions that have failed for good, and why the last did.
    lost: Vec<(usize, String)>,
}

impl Reproducer {
    /// With the [`Planner`], the default [`Budget`], seed 0 and three verifying replays.
    pub fn new(crash: Crash) -> Self {
        Self {
            crash,
            strategy: Box::new(|| Box::new(Planner::new())),
            config: Config::new(),
            budget: Budget::default(),
            seed: 0,
            replays: 3,
            graph: AppGraph::new(),
            leads: Vec::new(),
            hints: None,
            more_hints: Hints::new(),
            tracing: false,
            met: Vec::new(),
            lost: Vec::new(),
        }
    }

    /// Sets the strategy. `make` is called once for each [run](Self::run).
    #[must_use]
    pub fn with_strategy(self, make: impl Fn() -> Box<dyn Strategy> + Send + 'static) -> Self {
        Self { strategy: Box::new(make), ..self }
    }

    /// Sets the inputs and the widgets never to touch. [`Config::equip`] does the rest of it.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Sets what the search may spend.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how often the steps are replayed before they are believed. At least once.
    #[must_use]
    pub fn with_replays(self, replays: u32) -> Self {
        Self { replays, ..self }
    }

    /// Starts from what earlier searches learned.
    #[must_use]
    pub fn with_graph(self, graph: AppGraph) -> Self {
        Self { graph, ..self }
    }

    /// Has the search [trace methods](Search::with_method_traces), where the device can.
    #[must_use]
    pub fn with_method_traces(self) -> Self {
        Self { tracing: true, ..self }
    }

    /// Sets the [leads](Search::with_leads) of the next run. The steps that it finds keep the
    /// sentences of the lead that they came from.
    pub fn set_leads(&mut self, leads: impl IntoIterator<Item = Lead>) {
        self.leads = leads.into_iter().collect();
    }

    /// Sets the [hints](Goal::with_hints) of the next run, in place of the trace's.
    pub fn set_hints(&mut self, hints: Hints) {
        self.hints = Some(hints);
    }

    /// Adds hints for the next run to the trace's, or to those that were set in their place.
    pub fn add_hints(&mut self, hints: Hints) {
        self.more_hints = std::mem::take(&mut self.more_hints).merge(hints);
    }

    /// The crash to raise.
    pub fn crash(&self) -> &Crash {
        &self.crash
    }

    /// Turns to another crash of the same app. The graph is kept, and if an earlier run met this
    /// crash on its way, no search is needed.
    pub fn set_crash(&mut self, crash: Crash) {
        self.crash = crash;
    }

    /// Whether an earlier run met this crash on its way.
    pub fn has_met(&self, crash: &Crash) -> bool {
        self.met.iter().any(|(met, _)| crash.is_same(met))
    }

    /// What has been learned of the app.
    pub fn graph(&self) -> &AppGraph {
        &self.graph
    }

    /// Does the work. A miss, an interruption and a lost device are outcomes, not errors.
    pub fn run(
        &mut self,
        sessions: &mut [Session],
        observer: &dyn Observer,
    ) -> Result<Outcome, Error> {
        let spent = |sessions: &[Session]| sessions.iter().map(Session::cost).sum::<u64>();
        let (spent_before, device) =
            (spent(sessions), sessions.first().ok_or(Error::NoDevice)?.device());
        self.crash = sessions[0].secrets().hide_in(self.crash.clone());
        let mut outcome = Outcome::new(self.crash.clone(), device.app().package(), device.name());
        outcome.cleared_data = device.supports(Capability::ClearData);
        outcome.app_version = device.app().version().map(str::to_owned);
        outcome.android_level = device.android_level();
        outcome.set_up = sessions[0].set_up().to_vec();
        let hints = self.hints.take().unwrap_or_else(|| Hints::of_crash(&self.crash, device.app()));
        let hints = hints.merge(std::mem::take(&mut self.more_hints));
        let goal = Goal::new(self.crash.clone(), device, self.config.clone()).with_hints(hints);
        let strategy = (self.strategy)();
        let search = Search::new(goal, strategy).with_budget(self.budget).with_seed(self.seed);
        let search = if self.tracing { search.with_method_traces() } else { search };
        let search = search.with_leads(std::mem::take(&mut self.leads));
        let mut search = search.with_graph(std::mem::take(&mut self.graph));
        self.lost.drain(..).for_each(|(device, why)| search.lose(device, why));

        let pursued = self.pursue(&mut search, sessions, observer, &mut outcome);
        outcome.total_cost = spent(sessions) - spent_before;
        for fault in sessions.iter().flat_map(|session| session.device().faults()) {
            if !outcome.faults.contains(fault) {
                outcome.faults.push(fault.clone());
            }
        }
        outcome.coverage = search.coverage();
        outcome.failure = search.failure().filter(|_| outcome.miss.is_some()).map(str::to_owned);
        for (other, run) in search.other_crashes() {
            outcome.other_crashes.push(other.clone());
            if !self.has_met(other.crash()) {
                self.met.push((other.crash().clone(), run.clone()));
            }
        }
        let why = search.failure().unwrap_or_default();
        self.lost.extend(
            (0..sessions.len()).filter(|&d| search.is_lost(d)).map(|d| (d, why.to_owned())),
        );
        self.graph = search.into_graph();
        pursued.map(|()| outcome)
    }

    fn pursue(
        &self,
        search: &mut Search,
        sessions: &mut [Session],
        observer: &dyn Observer,
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let met = self.met.iter().find(|(crash, _)| self.crash.is_same(crash));
        let mut met = met.map(|(_, run)| Ending::Hit { device: 0, run: run.clone(), lead: None });
        for _ in 0..MOST_UNVERIFIED {
            let ending = met.take().map_or_else(|| search.run(sessions, observer), Ok)?;
            let is_spent = matches!(ending, Ending::Miss(Miss::Budget | Miss::Exhausted));
            let ending = is_spent.then(|| search.settle()).flatten().unwrap_or(ending);
            if outcome.script.is_none() {
                outcome.search_cost = search.cost();
            }
            let (device, run, lead) = match ending {
                Ending::Hit { device, run, lead } => (device, run, lead),
                Ending::Miss(Miss::Budget | Miss::Exhausted) if outcome.script.is_some() => break,
                Ending::Miss(miss) => {
                    outcome.miss = Some(miss);
                    break;
                }
            };
            if let Some(raised) = search.hit().filter(|_| !outcome.had_trace) {
                outcome.crash = raised.clone();
            }
            outcome.miss = Some(Miss::DeviceLost);
            outcome.lead = lead.as_ref().map(|lead| lead.name.clone());
            for device in (device..sessions.len()).chain(0..device) {
                if search.is_lost(device) {
                    continue;
                }
                let session = &mut sessions[device];
                match self.prove(&run, lead.as_ref(), search.graph(), session, observer, outcome) {
                    Err(reenact_replay::Error::Device(error)) => {
                        observer.progress(Progress::DeviceLost(session.device().name(), &error));
                        search.lose(device, error.to_string());
                        continue;
                    }
                    Err(reenact_replay::Error::Interrupted) => {
                        outcome.miss = Some(Miss::Interrupted)
                    }
                    proved => outcome.miss = (!proved?).then_some(Miss::Unverified),
                }
                break;
            }
            if outcome.miss != Some(Miss::Unverified) {
                break;
            }
        }
        Ok(())
    }

    /// Minimises and verifies. Whatever happens, `outcome` has the best steps that are known.
    fn prove(
        &self,
        run: &Run,
        lead: Option<&Lead>,
        graph: &AppGraph,
        session: &mut Session,
        observer: &dyn Observer,
        outcome: &mut Outcome,
    ) -> Result<bool, reenact_replay::Error> {
        let crash = &outcome.crash.clone();
        let mut minimiser = Minimiser::for_crash(run, crash).with_guide(graph);
        let minimised = minimiser.run(session, observer);
        let mut steps = minimiser.steps().to_vec();
        lead.into_iter().for_each(|lead| lead.reword(&mut steps));
        outcome.script = Some(session.script(steps.clone()).with_crash(crash.clone()));
        minimised?;
        let proof = session.verify(&steps, crash, self.replays, observer)?;
        record(&proof, session, outcome);

        // A miss shows that the minimiser may have given up on shorter lists too soon, and that
        // the graph may have edges which the device only seemed to take.
        if let Some(hit) = proof.hit().filter(|_| proof.tally().hits < proof.tally().tries) {
            let mut again = Minimiser::for_crash(hit.run(), crash).with_attempts(FLAKY_ATTEMPTS);
            again.run(session, observer)?;
            if again.steps().len() < hit.steps().len() {
                let second = session.verify(again.steps(), crash, self.replays, observer)?;
                if second.hit().is_some() {
                    record(&second, session, outcome);
                }
            }
        }
        Ok(proof.hit().is_some())
    }
}

fn record(proof: &Proof, session: &Session, outcome: &mut Outcome) {
    outcome.replays = proof.tally();
    let Some(hit) = proof.hit() else { return };
    let mut script = session.script(hit.steps()).with_crash(outcome.crash.clone());
    if let Some(activity) = hit.run().transitions().last().and_then(|(on, ..)| on.activity()) {
        script = script.with_activity(activity);
    }
    if proof.tally().hits < proof.tally().tries {
        script = script.with_replays(proof.tally());
    }
    (outcome.script, outcome.replay) = (Some(script), Some(hit.clone()));
    session.device().name().clone_into(&mut outcome.device);
    outcome.android_level = session.device().android_level();
    outcome.cleared_data = session.device().supports(Capability::ClearData);
}

impl std::fmt::Debug for Reproducer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Reproducer")
            .field("crash", &self.crash)
            .field("budget", &self.budget)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
