//! Filling a library by exploring.

mod collector;

use std::cmp::Reverse;
use std::path::Path;

use reenact_explore::{ActionHint, Budget, Config, Ending, Goal, Hints, Planner, Search, Weights};
use reenact_replay::{Miss, Observer, Progress, Session};
use reenact_scenario::Library;

use self::collector::{Aim, Collector};
use crate::{Error, Graphs};

/// The odds of turning, leaving or ending the app on a page, against a tap. These run code that no
/// widget does, and much of it is seldom tested.
const EVENT: f64 = 0.2;
/// The most steps of a scenario that is quick to read and to replay.
const SHORT: usize = 15;
/// What forms often fail to check, each with its odds against a tap.
const ODD_VALUES: [(&str, f64); 3] = [("", 0.4), ("9223372036854775808", 0.4), ("a '%/", 0.4)];

/// Explores an app with no crash in mind, and keeps a short scenario for whatever runs a method that
/// the library has not seen, or crashes. It also turns and leaves each page, and sends each form
/// with odd values.
///
/// ```
/// use reenact_pipeline::Survey;
/// use reenact_explore::Budget;
/// use reenact_replay::Session;
///
/// # let folder = tempfile::tempdir()?;
/// let mut sessions = [Session::new(reenact_sim::demo::Demo::new())];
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
        let library = Library::open(folder.as_ref())?;
        let graphs = Graphs::new(folder.as_ref());
        let spent = |sessions: &[Session]| sessions.iter().map(Session::cost).sum::<u64>();
        let spent_before = spent(sessions);
        let first = sessions.first_mut().ok_or(reenact_explore::Error::NoDevice)?;
        first.restart_traced()?;
        first.take_calls()?;
        let package = first.device().app().package().to_owned();
        let goal = Goal::coverage(first.device(), self.config.clone());
        let planner = Planner::new().with_weights(Weights::default().with("event", EVENT)?);
        let mut search = Search::new(goal.with_hints(odd_values()), Box::new(planner))
            .with_graph(graphs.load(&package)?)
            .with_budget(self.budget)
            .with_seed(self.seed)
            .with_method_traces();
        let mut ending = match search.run(sessions, observer)? {
            Ending::Miss(miss) => miss,
            _ => Miss::Exhausted,
        };
        graphs.save(&package, search.graph())?;

        let mut collector = Collector::new(library, &package, search.graph());
        let crashes =
            search.other_crashes().iter().map(|(other, run)| (Aim::Crash(other.crash()), run));
        let methods = search.discoveries().iter().map(|it| (Aim::Methods(&it.methods), &it.run));
        let mut finds: Vec<_> = methods.chain(crashes).collect();
        // Crashes and long ways first, since they pass through the short ones.
        finds.sort_by_cached_key(|(aim, run)| {
            Reverse((matches!(aim, Aim::Crash(_)), collector.ways(run)[0].len()))
        });
        let mut usable = sessions.iter_mut().enumerate().filter(|it| !search.is_lost(it.0));
        let mut usable = usable.next().map(|(_, session)| session);
        // One long scenario would run the methods of many short ones, so those have the first turn.
        // A crash is cut to its fewest steps, and needs no second.
        let short = finds.iter().map(|find| (find, SHORT));
        let long = finds.iter().filter(|(aim, _)| matches!(aim, Aim::Methods(_)));
        let mut turns = short.chain(long.map(|find| (find, usize::MAX))).peekable();
        while let Some((&((aim, run), most_steps), session)) = turns.peek().zip(usable.as_mut()) {
            match collector.capture(aim, run, most_steps, session, observer) {
                Ok(()) => {}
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
            turns.next();
        }
        let traced = collector.added.len();
        for ((aim, run), _) in turns {
            collector.keep_untraced(aim, run, &sessions[0])?;
        }
        Ok(Surveyed {
            untraced: collector.added.len() - traced,
            methods: collector.known.len(),
            added: collector.added,
            cost: spent(sessions) - spent_before,
            ending,
        })
    }
}

fn odd_values() -> Hints {
    let mut hints = Hints::new();
    for (text, odds) in ODD_VALUES {
        hints = hints.with_value(text, ActionHint::new(), odds);
    }
    hints
}
