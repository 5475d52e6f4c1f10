//! Turning what a survey has found into short scenarios.

use std::collections::HashSet;

use reenact_crash::Crash;
use reenact_explore::AppGraph;
use reenact_profile::Method;
use reenact_replay::{Guide, Minimiser, Observer, Progress, Session, without_detours};
use reenact_scenario::{Error, Library, Scenario};
use reenact_ui::{Run, Step};

/// What a scenario is to be kept for.
pub(super) enum Aim<'a> {
    Crash(&'a Crash),
    Methods(&'a [Method]),
}

pub(super) struct Collector<'a> {
    library: Library,
    graph: &'a AppGraph,
    /// The methods that the library's scenarios run.
    pub(super) known: HashSet<Method>,
    pub(super) added: Vec<String>,
    /// The lists of steps that have been played or kept.
    tried: Vec<Vec<Step>>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(library: Library, package: &str, graph: &'a AppGraph) -> Self {
        let known = library.methods(package).cloned().collect();
        Self { library, graph, known, added: Vec::new(), tried: Vec::new() }
    }

    /// Lists of steps that may end as the run did, the shortest first.
    pub(super) fn ways(&self, run: &Run) -> Vec<Vec<Step>> {
        let mut ways = [self.graph.shortcuts(run), without_detours(run)].concat();
        ways.sort_by_key(Vec::len);
        ways.dedup();
        ways
    }

    /// Traces ways to the end of the run until the aim is met, and keeps each that adds something.
    pub(super) fn capture(
        &mut self,
        aim: &Aim<'_>,
        run: &Run,
        most_steps: usize,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let ways = match aim {
            _ if self.is_met(aim) => return Ok(()),
            Aim::Methods(_) => {
                self.ways(run).into_iter().filter(|it| it.len() <= most_steps).collect()
            }
            Aim::Crash(crash) => {
                let mut minimiser = Minimiser::for_crash(run, crash).with_guide(self.graph);
                minimiser.run(session, observer)?;
                vec![minimiser.steps().to_vec()]
            }
        };
        for steps in ways {
            if self.is_met(aim) || self.tried.contains(&steps) {
                continue;
            }
            let plain = Scenario::new(session.script(steps.clone()));
            observer.progress(Progress::Following(&plain.title(), steps.len()));
            match plain.capture(session, observer) {
                Err(Error::Stopped { .. }) => {}
                captured => self.keep_if_new(captured?)?,
            }
            self.tried.push(steps);
        }
        Ok(())
    }

    /// Keeps the way without loops that is likeliest to hold, as steps alone.
    pub(super) fn keep_untraced(
        &mut self,
        aim: &Aim<'_>,
        run: &Run,
        session: &Session,
    ) -> Result<(), Error> {
        let mut ways = without_detours(run);
        let steps = ways.swap_remove(ways.len().saturating_sub(2));
        if !self.is_met(aim) && !self.tried.contains(&steps) {
            self.added.push(self.library.add(&Scenario::new(session.script(steps.clone())))?);
            self.tried.push(steps);
        }
        Ok(())
    }

    fn keep_if_new(&mut self, mut scenario: Scenario) -> Result<(), Error> {
        let mut is_new = !self.is_met(&Aim::Methods(scenario.profile().methods()));
        if let Some(crash) = scenario.script().crash() {
            is_new |= !self.is_met(&Aim::Crash(crash));
            let title = crate::pipeline::title(crash);
            scenario = scenario.with_title(title);
        }
        if is_new {
            self.added.push(self.library.add(&scenario)?);
            self.known.extend(scenario.profile().methods().iter().cloned());
        }
        Ok(())
    }

    fn is_met(&self, aim: &Aim<'_>) -> bool {
        match aim {
            Aim::Crash(crash) => {
                self.library.entries().iter().any(|it| it.crash() == Some(&crash.title()))
            }
            Aim::Methods(methods) => methods.iter().all(|method| self.known.contains(method)),
        }
    }
}
