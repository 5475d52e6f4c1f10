//! Filling a library by exploring.

use std::collections::HashSet;
use std::path::Path;

use reenact_explore::{Budget, Config, Discovery, Ending, Goal, Planner, Search};
use reenact_profile::Method;
use reenact_replay::{Miss, Observer, Progress, Session, without_detours};
use reenact_scenario::{Library, Scenario};

use crate::{Error, Graphs};

/// Explores an app with no crash in mind, and keeps a short scenario for whatever runs a method that
/// the library has not seen.
///
/// ```
/// use reenact::Survey;
/// use reenact::explore::Budget;
/// use reenact::replay::Session;
///
/// # let folder = tempfile::tempdir()?;
/// let mut sessions = [Session::new(reenact::connect::open("sim:demo")?)];
/// let survey = Survey::new().with_budget(Budget::default().actions(30));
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

    /// Adds to the library in `folder`. Each scenario is stored as soon as it is captured.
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
        .tracing_methods();
        let mut ending = match search.run(sessions, observer)? {
            Ending::Miss(miss) => miss,
            _ => Miss::Exhausted,
        };
        graphs.save(&package, search.graph())?;

        let mut known: HashSet<Method> = library.methods(&package).cloned().collect();
        // The long ways first, since they pass through the short ones.
        let mut discoveries: Vec<_> = search.discoveries().iter().collect();
        discoveries.sort_by_cached_key(|it| std::cmp::Reverse(without_detours(&it.run)[0].len()));
        let mut added = Vec::new();
        let usable = (0..sessions.len()).find(|&device| !search.is_lost(device));
        for (discovery, device) in discoveries.into_iter().zip(usable.into_iter().cycle()) {
            match capture(discovery, &known, &mut sessions[device], observer) {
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
                    observer
                        .progress(Progress::DeviceLost(sessions[device].device().name(), &error));
                    ending = Miss::DeviceLost;
                    break;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Surveyed { added, methods: known.len(), cost: spent(sessions) - spent_before, ending })
    }
}

/// The shortest way that runs the discovery's new methods again, if it has any left.
fn capture(
    discovery: &Discovery,
    known: &HashSet<Method>,
    session: &mut Session,
    observer: &dyn Observer,
) -> Result<Option<Scenario>, reenact_scenario::Error> {
    let new: Vec<_> = discovery.methods.iter().filter(|method| !known.contains(method)).collect();
    for steps in without_detours(&discovery.run).into_iter().filter(|_| !new.is_empty()) {
        let plain = Scenario::new(session.script(steps));
        observer.progress(Progress::Following(plain.title(), plain.script().steps().len()));
        let scenario = match plain.capture(session, observer) {
            Err(reenact_scenario::Error::Stopped { .. }) => continue,
            captured => captured?,
        };
        if new.iter().all(|method| scenario.profile().methods().contains(method)) {
            let title = scenario.script().crash().map(crate::pipeline::title);
            return Ok(Some(title.into_iter().fold(scenario, Scenario::with_title)));
        }
    }
    Ok(None)
}
