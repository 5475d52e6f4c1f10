//! One device's share of a search.

mod leads;
mod outside;
mod settling;
mod tracing;
mod walking;

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reenact_profile::Method;
use reenact_replay::{Miss, Observer, OtherCrash, Place, Progress, Session};
use reenact_ui::{Action, Run, Step};
use rustc_hash::FxHashSet;

use super::{Ending, State};
use crate::snapshot::Snapshot;
use crate::{Choice, Effect, Goal, Lead, Strategy, Transition, Turn};

/// After this many starts in a row that gave no turn, the app cannot be searched.
const MOST_FALSE_STARTS: u32 = 5;
/// Refusals cost nothing, so a strategy that only asks the impossible must be stopped otherwise.
const MOST_REFUSALS: u32 = 1000;
const WAKE_EVERY: Duration = Duration::from_millis(100);

pub(super) struct Crew<'a> {
    pub(super) goal: &'a Goal,
    pub(super) most_cost: u64,
    pub(super) deadline: Option<Instant>,
    pub(super) observer: &'a dyn Observer,
    pub(super) state: Mutex<&'a mut State>,
    /// Locked only while the state is.
    pub(super) strategy: Mutex<&'a mut dyn Strategy>,
    pub(super) news: Condvar,
}

type Locked<'a, 'b> = MutexGuard<'b, &'a mut State>;

/// Why a worker stops.
enum Stop {
    /// The search has its ending.
    Ended,
    Failed(reenact_replay::Error),
}

impl From<reenact_replay::Error> for Stop {
    fn from(error: reenact_replay::Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Crew<'a> {
    fn lock(&self) -> Locked<'a, '_> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn strategy(&self) -> MutexGuard<'_, &'a mut dyn Strategy> {
        self.strategy.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, state: &mut State, ending: Ending) -> Stop {
        // A hit that was under way when another device ran out of budget still counts.
        let replaces = |old: &Result<Ending, _>| {
            matches!((old, &ending), (Ok(Ending::Miss(_)), Ending::Hit { .. }))
        };
        if state.ending.as_ref().is_none_or(replaces) {
            state.ending = Some(Ok(ending));
        }
        self.news.notify_all();
        Stop::Ended
    }

    /// Takes `cost` from the budget before it is spent, so that devices cannot overdraw together.
    fn reserve(&self, state: &mut State, cost: u64) -> Result<(), Stop> {
        if state.ending.is_some() {
            Err(Stop::Ended)
        } else if self.observer.cancelled() {
            Err(self.end(state, Ending::Miss(Miss::Interrupted)))
        } else if state.cost + cost > self.most_cost
            || cost > 0 && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(self.end(state, Ending::Miss(Miss::Budget)))
        } else {
            state.cost += cost;
            Ok(())
        }
    }
}

pub(super) struct Worker<'a, 'b> {
    crew: &'b Crew<'a>,
    device: usize,
    session: &'b mut Session,
    run: Run,
    snapshot: Snapshot,
    fresh_start: bool,
    false_starts: u32,
    refusals: u32,
    unchanged: u32,
    reads_early: bool,
    /// The pages whose progress indicator did not go away.
    always_busy: FxHashSet<u64>,
    /// The lead that has been followed since the clean start.
    lead: Option<Lead>,
    is_traced: bool,
    /// The crash's methods that the last step ran.
    ran: Vec<Method>,
}

impl<'a, 'b> Worker<'a, 'b> {
    pub(super) fn new(crew: &'b Crew<'a>, device: usize, session: &'b mut Session) -> Self {
        Self {
            crew,
            device,
            session,
            run: Run::new(),
            snapshot: Snapshot::default(),
            fresh_start: false,
            false_starts: 0,
            refusals: 0,
            unchanged: 0,
            reads_early: false,
            always_busy: FxHashSet::default(),
            lead: None,
            is_traced: false,
            ran: Vec::new(),
        }
    }

    pub(super) fn work(mut self) {
        let Err(stop) = self.search();
        self.retire_run();
        let mut state = self.crew.lock();
        match stop {
            Stop::Ended => {}
            Stop::Failed(reenact_replay::Error::Device(error)) => {
                self.crew
                    .observer
                    .progress(Progress::DeviceLost(self.session.device().name(), &error));
                state.lost.insert(self.device);
                state.failure = Some(error.to_string());
                state.working -= 1;
                state.resting.clear();
                self.crew.strategy().forget_device(self.device);
            }
            Stop::Failed(error) => drop(state.ending.get_or_insert(Err(error.into()))),
        }
        self.crew.news.notify_all();
    }

    fn search(&mut self) -> Result<std::convert::Infallible, Stop> {
        self.restart()?;
        loop {
            if !self.session.crashes().is_empty() {
                self.note_crashes()?;
                self.restart()?;
            } else if let Some(lead) = self.next_lead() {
                self.follow(lead)?;
            } else if self.session.place() == Place::Outside {
                self.return_to_app()?;
            } else {
                self.take_turn()?;
            }
        }
    }

    fn take_turn(&mut self) -> Result<(), Stop> {
        let (crew, device) = (self.crew, self.device);
        let mut guard = crew.lock();
        crew.reserve(&mut guard, 0)?;
        let state = &mut **guard;
        let mut turn = Turn {
            goal: crew.goal,
            here: state.graph.add(&self.snapshot),
            graph: &state.graph,
            snapshot: &self.snapshot,
            device,
            fresh_start: self.fresh_start,
            was_led: self.lead.is_some(),
            restart_cost: self.session.restart_cost(),
            random: &mut state.random,
        };
        let choice = crew.strategy().choose(&mut turn);
        (self.fresh_start, self.false_starts) = (false, 0);
        let step = match choice {
            Choice::Act(step) if self.refusals < MOST_REFUSALS => step,
            Choice::Restart => {
                drop(guard);
                // A late crash would be lost in the restart.
                self.session.observe()?;
                return if self.session.crashes().is_empty() { self.restart() } else { Ok(()) };
            }
            _ => return self.rest(guard),
        };
        drop(guard);
        self.attempt(&step, |strategy, transition| strategy.learn(transition)).map(drop)
    }

    /// Does a step, unless its widget is missing or forbidden, and tells the strategy.
    fn attempt(
        &mut self,
        step: &Step,
        tell: fn(&mut dyn Strategy, &Transition<'_>),
    ) -> Result<Effect, Stop> {
        let (crew, device, goal) = (self.crew, self.device, self.crew.goal);
        let (before, is_first) = (self.snapshot.clone(), self.run.entries().len() == 1);
        self.ran.clear();
        let touches = matches!(step.action(), Action::Tap | Action::LongPress | Action::DoubleTap);
        let allowed = |step: &Step| {
            let under = step.point().and_then(|point| before.screen.receiver(step.action(), point));
            !touches || under.is_none_or(|widget| !goal.forbids(widget))
        };
        let located = step.locate(&before.screen).filter(allowed);
        let effect = located.map_or(Ok(Effect::Refused), |step| self.perform(step))?;
        self.refusals = if effect == Effect::Refused { self.refusals + 1 } else { 0 };

        let state = &mut **crew.lock();
        if effect == Effect::Stayed {
            state.graph.note(&before, step, &self.snapshot);
        }
        let transition = Transition {
            goal,
            graph: &state.graph,
            device,
            before: &before,
            step,
            after: &self.snapshot,
            effect,
            ran: &self.ran,
            is_first,
        };
        tell(&mut **crew.strategy(), &transition);
        state.resting.clear();
        crew.news.notify_all();
        crew.observer.progress(Progress::Searched {
            step,
            cost: state.cost,
            screens: state.places.len(),
        });
        Ok(effect)
    }

    /// Waits for another device to find something new, or ends the search if none can.
    fn rest(&mut self, mut state: Locked<'a, '_>) -> Result<(), Stop> {
        state.resting.insert(self.device);
        if state.resting.len() < state.working {
            drop(self.crew.news.wait_timeout(state, WAKE_EVERY));
            return Ok(());
        }
        drop(state);
        self.session.linger()?;
        if !self.session.crashes().is_empty() {
            return Ok(());
        }
        Err(self.crew.end(&mut self.crew.lock(), Ending::Miss(Miss::Exhausted)))
    }

    fn restart(&mut self) -> Result<(), Stop> {
        self.retire_run();
        self.false_starts += 1;
        if self.false_starts > MOST_FALSE_STARTS {
            let mut state = self.crew.lock();
            state.failure = Some("the app does not stay on the screen after its launch".to_owned());
            return Err(self.crew.end(&mut state, Ending::Miss(Miss::Exhausted)));
        }
        self.lead = None;
        self.launch()?;
        self.settle(false)?;
        self.look(None);
        self.note_calls()?;
        self.fresh_start = true;
        let first = self.snapshot.clone();
        let dismissal = self.dismiss()?;
        if self.session.crashes().is_empty() && self.session.place() != Place::Outside {
            let graph = &mut self.crew.lock().graph;
            graph.note_start(&first);
            if let Some(step) = dismissal {
                graph.note(&first, &step, &self.snapshot);
            }
        }
        Ok(())
    }

    fn perform(&mut self, step: Step) -> Result<Effect, Stop> {
        if !self.send(step)? {
            return Ok(Effect::Refused);
        }
        self.dismiss()?;
        Ok(match self.session.place() {
            _ if !self.session.crashes().is_empty() => Effect::Crashed,
            Place::Outside => Effect::Left,
            _ => Effect::Stayed,
        })
    }

    /// Whether the device took the step.
    fn send(&mut self, step: Step) -> Result<bool, Stop> {
        match self.spend(1, |session| session.perform(&step)) {
            Err(Stop::Failed(reenact_replay::Error::Device(error))) if error.is_recoverable() => {
                return Ok(false);
            }
            done => done?,
        }
        self.settle(*self.session.screen() == self.snapshot.screen)?;
        self.look(Some(step));
        self.note_calls()?;
        Ok(true)
    }

    /// The session's own count settles what was reserved.
    fn spend(
        &mut self,
        estimate: u64,
        work: impl FnOnce(&mut Session) -> Result<(), reenact_replay::Error>,
    ) -> Result<(), Stop> {
        self.crew.reserve(&mut self.crew.lock(), estimate)?;
        let before = self.session.cost();
        let done = work(self.session);
        let mut state = self.crew.lock();
        state.cost = state.cost + (self.session.cost() - before) - estimate;
        Ok(done?)
    }

    fn look(&mut self, step: Option<Step>) {
        let (goal, screen) = (self.crew.goal, self.session.screen());
        self.run.push(step, screen.clone());
        if *screen == self.snapshot.screen {
            return;
        }
        let mut state = self.crew.lock();
        self.snapshot = state.guard.snapshot(goal, screen);
        let running = self.session.crashes().is_empty();
        if !running || self.session.place() != Place::App || !state.places.insert(self.snapshot.key)
        {
            return;
        }
        state.found_page |= goal.is_crash_page(screen);
        state.knows_fragments |= !screen.fragments().is_empty();
        let forbidden = self.snapshot.forbidden.iter().filter_map(|&index| screen.widget(index));
        state.avoided.extend(forbidden.map(|widget| widget.name()));
        if state.reached.iter().all(|known| known.activity() != screen.activity()) {
            state.reached.push(screen.clone());
        }
    }

    fn note_crashes(&mut self) -> Result<(), Stop> {
        let mut state = self.crew.lock();
        let crashes = self.session.crashes();
        if let Some(crash) = crashes.iter().find(|crash| self.crew.goal.is_hit(crash, &self.run)) {
            state.hit = Some(crash.clone());
            let (run, lead) = (self.run.clone(), self.lead.clone());
            let hit = Ending::Hit { device: self.device, run, lead };
            return Err(self.crew.end(&mut state, hit));
        }
        for crash in crashes {
            let met = (OtherCrash::new(crash.clone(), &self.run), self.run.clone());
            match state.other_crashes.iter_mut().find(|(known, _)| known.crash().is_same(crash)) {
                Some(known) if met.0.steps().len() < known.0.steps().len() => *known = met,
                Some(_) => {}
                None => {
                    self.crew.observer.progress(Progress::OtherCrash(crash));
                    state.other_crashes.push(met);
                }
            }
        }
        Ok(())
    }

    fn retire_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        if let Some(runs) = &mut self.crew.lock().runs {
            runs.extend((!run.entries().is_empty()).then_some(run));
        }
    }
}
