//! From a crash to verified steps, by way of a library where there is one.

#[cfg(feature = "apk")]
mod code;
mod leads;

use std::path::Path;

use reenact_crash::Crash;
use reenact_device::Capability;
use reenact_explore::Reproducer;
use reenact_replay::{Miss, Observer, Outcome, Progress, Script, Session};
use reenact_scenario::{CallPath, Candidate, Library, Scenario, Scorer, Stack};

use crate::bug_report::Reading;
use crate::{BugReport, Error, Graphs};

/// More are ranked than are replayed, since several may have the same steps.
const RANKED_FOR_EACH: usize = 4;

/// A [`Reproducer`] with its devices, and the library that it draws on and adds to.
///
/// With a library, a run replays the scenarios that fit the crash best, each cut after its last
/// matching step and with no pauses. If none crashes, the search goes on from the best one's
/// matching step. A verified result joins the library. A secret that a scenario types and the
/// session lacks is taken from its [variable](reenact_replay::Secrets::variable).
///
/// ```
/// use reenact_pipeline::Pipeline;
/// use reenact_explore::Reproducer;
/// use reenact_replay::Session;
///
/// # let text = reenact_sim::demo::crashes()[0].trace();
/// # let folder = tempfile::tempdir()?;
/// let crash = reenact_crash::parse(text)?.remove(0);
/// let session = Session::new(reenact_sim::demo::Demo::new());
/// let mut pipeline = Pipeline::new(Reproducer::new(crash), vec![session]).with_library(&folder)?;
/// let (first, second) = (pipeline.run(&())?, pipeline.run(&())?);
/// assert!(first.lead.is_none() && second.lead.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pipeline {
    reproducer: Reproducer,
    sessions: Vec<Session>,
    library: Option<(Library, Graphs)>,
    scorer: Box<dyn Scorer + Send>,
    candidates: usize,
    report: BugReport,
    /// With the number of its replays.
    confirmer: Option<(Session, u32)>,
    #[cfg(feature = "apk")]
    apk: Option<reenact_apk::Apk>,
}

impl Pipeline {
    /// With no library yet, the default scorer and three candidates.
    pub fn new(reproducer: Reproducer, sessions: Vec<Session>) -> Self {
        Self {
            reproducer,
            sessions,
            library: None,
            scorer: Box::new(CallPath::new()),
            candidates: 3,
            report: BugReport::default(),
            confirmer: None,
            #[cfg(feature = "apk")]
            apk: None,
        }
    }

    /// Uses the scenarios and the learned graph in this folder, which need not exist yet.
    pub fn with_library(mut self, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (library, graphs) = (Library::open(folder.as_ref())?, Graphs::new(folder.as_ref()));
        self.reproducer = self.reproducer.with_graph(graphs.load(package(&self.sessions)?)?);
        Ok(Self { library: Some((library, graphs)), ..self })
    }

    /// Has the search [trace methods](Reproducer::with_method_traces) where that pays: on a device
    /// that it does not slow, and on any other if a [library](Self::with_library) has been set.
    #[must_use]
    pub fn with_traces_where_useful(mut self) -> Self {
        let can = |what| self.sessions.first().is_some_and(|it| it.device().supports(what));
        if can(Capability::FreeTrace) || self.library.is_some() && can(Capability::Trace) {
            self.reproducer = self.reproducer.with_method_traces();
        }
        self
    }

    /// Sets what ranks the library's scenarios.
    #[must_use]
    pub fn with_scorer(self, scorer: impl Scorer + Send + 'static) -> Self {
        Self { scorer: Box::new(scorer), ..self }
    }

    /// Sets the most scenarios that are replayed before the search begins.
    #[must_use]
    pub fn with_candidates(self, candidates: usize) -> Self {
        Self { candidates, ..self }
    }

    /// Has each result replayed `replays` times on another device, whose word is the last. So the
    /// search can run on a fast stand-in, and the proof on a phone.
    #[must_use]
    pub fn with_confirmation(self, session: Session, replays: u32) -> Self {
        Self { confirmer: Some((session, replays)), ..self }
    }

    /// Turns to another crash of the same app.
    pub fn set_crash(&mut self, crash: Crash) {
        self.reproducer.set_crash(crash);
        self.report = BugReport::default();
    }

    /// Guides the search for the current crash by the report's written steps and breadcrumbs.
    pub fn set_report(&mut self, report: BugReport) {
        self.report = report;
    }

    /// What searches, with what it has learned.
    pub fn reproducer(&self) -> &Reproducer {
        &self.reproducer
    }

    /// The devices.
    pub fn sessions(&self) -> &[Session] {
        &self.sessions
    }

    /// The library, with what has joined it.
    pub fn library(&self) -> Option<&Library> {
        self.library.as_ref().map(|(library, _)| library)
    }

    /// Does the work. A library that cannot be written is a warning to the observer, not an error.
    pub fn run(&mut self, observer: &dyn Observer) -> Result<Outcome, Error> {
        let device = self.sessions.first().ok_or(reenact_explore::Error::NoDevice)?.device();
        if let Some((told, own)) = self.report.context.android_level.zip(device.android_level())
            && told != own
        {
            let warning = format!(
                "the report is from Android level {told}, but {} has level {own}",
                device.name()
            );
            observer.progress(Progress::Warning(&warning));
        }
        let locale = self.report.locale_behind(self.reproducer.crash());
        if let Some(told) = locale.filter(|_| locale != device.locale()) {
            let warning = format!(
                "the crash may need the report's language, {told}: see that {} is set to it",
                device.name()
            );
            observer.progress(Progress::Warning(&warning));
        }
        let mut reading = Reading::of(&self.report, device.app());
        // The route that the code suggests counts after the report's first way, and before its others.
        let mut ways = std::mem::take(&mut reading.ways).into_iter();
        self.reproducer.add_hints(ways.next().unwrap_or_default());
        #[cfg(feature = "apk")]
        let predicted = self.read_code(&reading.names, observer);
        ways.for_each(|way| self.reproducer.add_hints(way));

        let mut outcome = self.find(observer)?;
        let secrets = self.sessions[0].secrets();
        outcome.hints = reading.uses(&outcome, self.reproducer.graph(), |text| secrets.hide(text));
        #[cfg(feature = "apk")]
        if outcome.script.is_none() {
            outcome.predicted = predicted;
        }
        self.confirm(&mut outcome, observer);
        Ok(outcome)
    }

    fn confirm(&mut self, outcome: &mut Outcome, observer: &dyn Observer) {
        let (Some((session, replays)), Some(script), None) =
            (&mut self.confirmer, &outcome.script, outcome.miss)
        else {
            return;
        };
        let before = session.cost();
        match session.confirm(script, *replays, observer) {
            Ok(proof) => {
                outcome.miss = proof.hit().is_none().then_some(Miss::Unverified);
                outcome.confirmation = Some((session.device().name().to_owned(), proof));
            }
            Err(reenact_replay::Error::Interrupted) => outcome.miss = Some(Miss::Interrupted),
            Err(error) => {
                outcome.miss = Some(Miss::DeviceLost);
                outcome.failure = Some(error.to_string());
            }
        }
        outcome.total_cost += session.cost() - before;
    }

    fn find(&mut self, observer: &dyn Observer) -> Result<Outcome, Error> {
        let warn = |warning: String| observer.progress(Progress::Warning(&warning));
        let Some((library, graphs)) = &mut self.library else {
            return Ok(self.reproducer.run(&mut self.sessions, observer)?);
        };
        let stack = Stack::of(self.reproducer.crash(), package(&self.sessions)?);
        let ranking =
            library.rank(&stack, &*self.scorer, self.candidates.saturating_mul(RANKED_FOR_EACH));
        for damage in library.damaged().iter().chain(&ranking.damaged) {
            warn(format!("passing over the scenario {}: {}", damage.name, damage.error));
        }
        let scripts = ranking.candidates.iter().map(|candidate| candidate.scenario.script());
        let with_secrets = |session| scripts.clone().fold(session, Session::with_secrets_of);
        self.sessions = self.sessions.drain(..).map(with_secrets).collect();
        let has_set_up = !self.sessions[0].set_up().is_empty();
        self.reproducer.set_leads(leads::choose(
            &stack,
            &ranking.candidates,
            self.candidates,
            has_set_up,
        ));
        let mut outcome = self.reproducer.run(&mut self.sessions, observer)?;

        if let Err(error) = graphs.save(&outcome.package, self.reproducer.graph()) {
            warn(format!("the library's graph was not updated: {error}"));
        }
        let verified = outcome.script.clone().filter(|_| outcome.miss.is_none());
        let session = self.sessions.iter_mut().find(|it| it.device().name() == outcome.device);
        if let Some((script, session)) =
            verified.filter(|it| !is_among(it, &ranking.candidates)).zip(session)
        {
            let before = session.cost();
            let plain = Scenario::new(script).with_title(title(&outcome.crash));
            // With no calls it is still found by its crash.
            let scenario = match plain.clone().capture(session, observer) {
                Ok(traced) if traced.script().crash().is_some() => traced,
                // Tracing slows the app, which can hide a crash that was verified without it.
                Ok(traced) => plain.with_profile(traced.profile().clone()),
                Err(_) => plain,
            };
            outcome.total_cost += session.cost() - before;
            if let Err(error) = library.add(&scenario) {
                warn(format!("the result did not join the library: {error}"));
            }
        }
        Ok(outcome)
    }

    /// Gives the devices back, to be [closed](Session::close).
    pub fn into_sessions(self) -> Vec<Session> {
        self.sessions.into_iter().chain(self.confirmer.map(|(session, _)| session)).collect()
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Pipeline").field("library", &self.library).finish_non_exhaustive()
    }
}

fn package(sessions: &[Session]) -> Result<&str, Error> {
    Ok(sessions.first().ok_or(reenact_explore::Error::NoDevice)?.device().app().package())
}

/// Whether the library already has as short a way to this crash.
fn is_among(script: &Script, candidates: &[Candidate]) -> bool {
    candidates.iter().map(|candidate| candidate.scenario.script()).any(|known| {
        known.crash().zip(script.crash()).is_some_and(|(a, b)| a.is_same(b))
            && leads::are_alike(known.steps(), script.steps())
    })
}

pub(crate) fn title(crash: &Crash) -> String {
    format!("Crash: {}", crash.title())
}
