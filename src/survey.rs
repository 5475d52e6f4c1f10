//! Filling a library by exploring.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use reenact_crash::Crash;
use reenact_explore::{AppGraph, Budget, Config, Ending, Goal, Planner, Search};
use reenact_profile::Method;
use reenact_replay::{Guide, Miss, Observer, Progress, Session, without_detours};
use reenact_scenario::{Library, Scenario};
use reenact_ui::{Run, Step};

use crate::{Error, Graphs};

/// Explores an app with no crash in mind, and keeps a short scenario for whatever runs a method that
/// the library has not seen, or crashes.
///
/// ```
/// use reenact::Survey;
/// use reenact::explore::Budget;
/// use reenact::replay::Session;
///
/// # let folder = tempfile::tempdir()?;
/// let mut sessions = [Session::new(reenact::connect::open("sim:demo")?)];
/// let survey = Survey::new().with_budget(Budget::default().with_actions(30));
/// assert!(survey.run(&folder, &mut sessions, &())?.added.len() > 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Survey {
    config: Config,
    budget: Budget,
    seed: u64,
}

/// What a [`Survey`] came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Surveyed {
    /// The names of the new scenarios.
    pub added: Vec<String>,
    /// How many of those are not traced, since the work was cut short. Capturing them adds that.
    pub untraced: usize,
    /// How many methods of the app the library's scenarios now run.
    pub methods: usize,
    /// What exploring and capturing cost together.
    pub cost: u64,
    /// Why the exploring ended.
    pub ending: Miss,
}

impl Survey {
    /// With the default budget and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the inputs and the widgets never to touch. [`Config::equip`] does the rest of it.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Sets what exploring may spend. Capturing the scenarios comes on top.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Adds to the library in `folder`. Each scenario is stored as soon as it is captured. If the work
    /// is cut short, the rest are stored as steps alone.
    ///
    /// # Errors
    ///
    /// Before any exploring, if the app cannot be traced.
    pub fn run(
        &self,
        folder: impl AsRef<Path>,
        sessions: &mut [Session],
        observer: &dyn Observer,
    ) -> Result<Surveyed, Error> {
        let (mut library, graphs) = (Library::open(folder.as_ref())?, Graphs::new(folder.as_ref()));
        let spent = |sessions: &[Session]| sessions.iter().map(Session::cost).sum::<u64>();
        let spent_before = spent(sessions);
        let first = sessions.first_mut().ok_or(reenact_explore::Error::NoDevice)?;
        first.restart_traced()?;
        first.take_calls()?;
        let package = first.device().app().package().to_owned();
        let goal = Goal::coverage(first.device(), self.config.clone());
        let mut search = (Search::new(goal, Box::new(Planner::new()))
            .with_graph(graphs.load(&package)?))
        .with_budget(self.budget)
        .with_seed(self.seed)
        .with_method_traces();
        let mut ending = match search.run(sessions, observer)? {
            Ending::Miss(miss) => miss,
            _ => Miss::Exhausted,
        };
        graphs.save(&package, search.graph())?;

        let mut known: HashSet<Method> = library.methods(&package).cloned().collect();
        let crashes =
            search.other_crashes().iter().map(|(other, run)| (Aim::Crash(other.crash()), run));
        let methods = search.discoveries().iter().map(|it| (Aim::Methods(&it.methods), &it.run));
        let mut finds: Vec<_> = methods
            .chain(crashes)
            .map(|(aim, run)| (aim, ways(run, search.graph()), run))
            .collect();
        // Crashes and long ways first, since they pass through the short ones.
        finds.sort_by_key(|(aim, ways, _)| Reverse((matches!(aim, Aim::Crash(_)), ways[0].len())));
        let mut added = Vec::new();
        let mut usable = sessions.iter_mut().enumerate().filter(|it| !search.is_lost(it.0));
        let mut usable = usable.next().map(|(_, session)| session);
        let mut finds = finds.into_iter().peekable();
        while let Some(((aim, ways, _), session)) = finds.peek().zip(usable.as_mut()) {
            let is_wanted = |scenario: &Scenario| aim.is_met(scenario, &known);
            let ways = if aim.is_known(&known, &library) { &[][..] } else { ways };
            match capture(ways, is_wanted, session, observer) {
                Ok(Some(scenario)) => {
                    known.extend(scenario.profile().methods().iter().cloned());
                    added.push(library.add(&scenario)?);
                }
                Ok(None) => {}
                Err(reenact_scenario::Error::Replay(reenact_replay::Error::Interrupted)) => {
                    ending = Miss::Interrupted;
                    break;
                }
                Err(reenact_scenario::Error::Replay(reenact_replay::Error::Device(error))) => {
                    observer.progress(Progress::DeviceLost(session.device().name(), &error));
                    ending = Miss::DeviceLost;
                    break;
                }
                Err(error) => return Err(error.into()),
            }
            finds.next();
        }
        let traced = added.len();
        let mut kept = Vec::new();
        for (aim, _, run) in finds {
            // Of the ways without loops, the one that is likeliest to hold.
            let mut ways = without_detours(run);
            let steps = ways.swap_remove(ways.len().saturating_sub(2));
            if !aim.is_known(&known, &library) && !kept.contains(&steps) {
                added.push(library.add(&Scenario::new(sessions[0].script(steps.clone())))?);
                kept.push(steps);
            }
        }
        let (untraced, cost) = (added.len() - traced, spent(sessions) - spent_before);
        Ok(Surveyed { added, untraced, methods: known.len(), cost, ending })
    }
}

/// What a scenario is to be kept for.
enum Aim<'a> {
    Crash(&'a Crash),
    Methods(&'a [Method]),
}

impl Aim<'_> {
    fn is_known(&self, known: &HashSet<Method>, library: &Library) -> bool {
        match self {
            Self::Crash(crash) => {
                library.entries().iter().any(|it| it.crash() == Some(&crash.title()))
            }
            Self::Methods(methods) => methods.iter().all(|method| known.contains(method)),
        }
    }

    fn is_met(&self, scenario: &Scenario, known: &HashSet<Method>) -> bool {
        let runs = scenario.profile().methods();
        match self {
            Self::Crash(crash) => scenario.script().crash().is_some_and(|it| it.is_same(crash)),
            Self::Methods(methods) => {
                methods.iter().all(|it| known.contains(it) || runs.contains(it))
            }
        }
    }
}

/// Lists of steps that may end as the run did, the shortest first.
fn ways(run: &Run, graph: &AppGraph) -> Vec<Vec<Step>> {
    let mut ways = [graph.shortcuts(run), without_detours(run)].concat();
    ways.sort_by_key(Vec::len);
    ways.dedup();
    ways
}

/// The first way that does what is wanted of it, traced.
fn capture(
    ways: &[Vec<Step>],
    is_wanted: impl Fn(&Scenario) -> bool,
    session: &mut Session,
    observer: &dyn Observer,
) -> Result<Option<Scenario>, reenact_scenario::Error> {
    for steps in ways {
        let plain = Scenario::new(session.script(steps.clone()));
        observer.progress(Progress::Following(&plain.title(), plain.script().steps().len()));
        let scenario = match plain.capture(session, observer) {
            Err(reenact_scenario::Error::Stopped { .. }) => continue,
            captured => captured?,
        };
        if is_wanted(&scenario) {
            let title = scenario.script().crash().map(crate::pipeline::title);
            return Ok(Some(title.into_iter().fold(scenario, Scenario::with_title)));
        }
    }
    Ok(None)
}
