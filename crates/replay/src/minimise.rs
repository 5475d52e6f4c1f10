//! Cutting steps to the fewest that still do the same.

use std::collections::HashSet;

use reenact_crash::Crash;
use reenact_ui::{Action, Detail, Run, Screen, Selector, Step};

use crate::loops::{Keep, remove_loops};
use crate::play::Manner;
use crate::{Error, Observer, Progress, Replay, Session, Verdict};

/// Past this, the steps found so far are good enough: on a phone it is an hour or two.
const MOST_COST: u64 = 4000;

/// What is known of an app beyond one run. It saves replays, and cannot make a result wrong.
pub trait Guide {
    /// Shorter ways that may end as the run did, the most promising first.
    fn shortcuts(&self, run: &Run) -> Vec<Vec<Step>>;

    /// Whether one of these steps is known to lack its widget when its turn comes.
    fn rules_out(&self, steps: &[Step]) -> bool;
}

/// Shortens a run: it takes shortcuts, removes loops, and then delta-debugs. Last, it puts the
/// mildest step that works in the place of a harsh one.
///
/// Every shorter list is played from a clean start before it is believed.
pub struct Minimiser<'a> {
    run: &'a Run,
    crash: Option<&'a Crash>,
    judge: Box<dyn FnMut(&Replay) -> bool + 'a>,
    guide: Option<&'a dyn Guide>,
    attempts: u32,
    best: Vec<Step>,
    /// The screen that each of the best steps was done on.
    screens: Vec<Screen>,
    tried: HashSet<Vec<(Action, Option<Selector>)>>,
}

impl<'a> Minimiser<'a> {
    /// For a run from a clean start that ended in `crash`.
    pub fn for_crash(run: &'a Run, crash: &'a Crash) -> Self {
        let same = |replay: &Replay| replay.verdict() == Verdict::SameCrash;
        Self { crash: Some(crash), ..Self::new(run, same) }
    }

    /// For a run from a clean start, where `judge` says whether a replay still shows what it did.
    pub fn new(run: &'a Run, judge: impl FnMut(&Replay) -> bool + 'a) -> Self {
        let best = run.transitions().map(|(_, step, _)| step.clone()).collect();
        let (judge, tried) = (Box::new(judge), HashSet::new());
        Self {
            run,
            crash: None,
            judge,
            guide: None,
            attempts: 1,
            best,
            screens: screens(run),
            tried,
        }
    }

    /// Takes shortcuts from a guide, and skips what it rules out.
    #[must_use]
    pub fn with_guide(self, guide: &'a dyn Guide) -> Self {
        Self { guide: Some(guide), ..self }
    }

    /// Plays a list this often before giving it up, for what happens only sometimes.
    #[must_use]
    pub fn with_attempts(self, attempts: u32) -> Self {
        Self { attempts: attempts.max(1), ..self }
    }

    /// The fewest steps so far. After an error, too, they are the best that is known.
    pub fn steps(&self) -> &[Step] {
        &self.best
    }

    /// Shortens the [steps](Self::steps) until no single one can go.
    pub fn run(&mut self, session: &mut Session, observer: &dyn Observer) -> Result<(), Error> {
        observer.progress(Progress::Minimising(self.best.len()));
        let limit = session.cost() + MOST_COST;
        let mut test = |this: &mut Self, steps: &[Step]| {
            if session.cost() < limit { this.adopt(steps, session, observer) } else { Ok(false) }
        };
        let mut guesses = self.guide.map(|guide| guide.shortcuts(self.run)).unwrap_or_default();
        guesses.extend([Keep::Conditions, Keep::Input].map(|keep| remove_loops(self.run, keep)));
        guesses.sort_by_key(Vec::len);
        for guess in &guesses {
            if guess.len() < self.best.len() && test(self, guess)? {
                break;
            }
        }
        // Cutting down a long run is slow, and a guess may have failed by bad luck alone.
        self.tried.retain(|tried| {
            guesses.iter().all(|guess| *tried != key(guess) || 2 * guess.len() > self.best.len())
        });
        for guess in &guesses {
            if 2 * guess.len() <= self.best.len() && test(self, guess)? {
                break;
            }
        }
        loop {
            let before = self.best.len();
            // Cutting out a loop leaves a list that can still be played, which few other cuts do.
            let mut start = 0;
            while start < self.best.len() {
                let mut was_cut = false;
                for end in loop_ends(&self.best, &self.screens, start) {
                    let shorter = [&self.best[..start], &self.best[end..]].concat();
                    was_cut = test(self, &shorter)?;
                    if was_cut {
                        break;
                    }
                }
                start += usize::from(!was_cut);
            }
            for (size, stride) in cuts(self.best.len()) {
                // From the end, so that a step goes before the ones that only lead up to it.
                let mut end = self.best.len();
                while end >= size {
                    // The last step raises the crash, unless that came late: it goes only alone.
                    if end < self.best.len() || size == 1 {
                        let shorter = [&self.best[..end - size], &self.best[end..]].concat();
                        if test(self, &shorter)? {
                            end = (end - size).min(self.best.len());
                            continue;
                        }
                    }
                    end = end.saturating_sub(if end == self.best.len() { 1 } else { stride });
                }
            }
            if self.best.len() == before {
                break;
            }
        }
        for index in 0..self.best.len() {
            for action in self.best.get(index).map_or(&[][..], |step| milder(step.action())) {
                let mut steps = self.best.clone();
                steps[index] = Step::new(action.clone());
                if test(self, &steps)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Makes `steps` the best, if they work.
    fn adopt(
        &mut self,
        steps: &[Step],
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<bool, Error> {
        let named = steps.iter().all(|s| s.selector().is_some() || !s.action().needs_widget());
        if named && !self.tried.insert(key(steps))
            || self.guide.is_some_and(|guide| guide.rules_out(steps))
        {
            return Ok(false);
        }
        for _ in 0..self.attempts {
            let replay = session.play(steps, self.crash, Manner::Patient, observer)?;
            if (self.judge)(&replay) {
                // A crash may have come before the last step.
                self.best = replay.steps();
                self.screens = screens(replay.run());
                observer.progress(Progress::Minimising(self.best.len()));
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn screens(run: &Run) -> Vec<Screen> {
    run.transitions().map(|(before, ..)| before.clone()).collect()
}

/// The later steps that could be done in place of `start`: the last, then halfway to that, and so on.
fn loop_ends(steps: &[Step], screens: &[Screen], start: usize) -> Vec<usize> {
    let Some(first) = screens.get(start) else { return Vec::new() };
    let fits = |step: &Step, screen: &Screen| {
        screen.state(Detail::Layout) == first.state(Detail::Layout)
            || screen.activity() == first.activity()
                && step.selector().is_some()
                && step.locate(first).is_some()
    };
    let later = steps.iter().zip(screens).enumerate().skip(start + 1);
    let returns: Vec<_> =
        later.filter(|(_, (step, screen))| fits(step, screen)).map(|(at, _)| at).collect();
    let counts = std::iter::successors(Some(returns.len()), |count| Some(count / 2));
    counts.take_while(|&count| count > 0).map(|count| returns[count - 1]).collect()
}

/// What an action also does on its way, the mildest first. Taking permissions away kills the app.
fn milder(action: &Action) -> &'static [Action] {
    match action {
        Action::DenyPermissions => &[Action::Background, Action::ProcessDeath],
        Action::ProcessDeath => &[Action::Background],
        _ => &[],
    }
}

fn key(steps: &[Step]) -> Vec<(Action, Option<Selector>)> {
    steps.iter().map(|step| (step.action().clone(), step.selector().cloned())).collect()
}

/// How many steps to cut at once, and how far to move the cut. Halves come first, as in delta
/// debugging. Pairs overlap, because "open, then close" can start anywhere.
fn cuts(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let halves = std::iter::successors(Some(length / 2), |size| Some(size / 2));
    halves.take_while(|&size| size > 2).map(|size| (size, size)).chain([(1, 1), (2, 1)])
}

impl std::fmt::Debug for Minimiser<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Minimiser").field("best", &self.best).finish_non_exhaustive()
    }
}
