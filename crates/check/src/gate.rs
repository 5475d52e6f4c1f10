//! The regression gate: replay stored scripts on a new build, and say which bugs are gone.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use reenact_device::Capability;
use reenact_oracle::Oracle;
use reenact_replay::{Error, Observer, Progress, Script, Session};

use crate::{Checked, Status};

/// Replays scripts until it can say whether their bugs are still there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gate {
    times: Option<u32>,
}

impl Gate {
    /// It plays a script once, or for a flaky crash until that comes or is surely gone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays each script exactly this often.
    #[must_use]
    pub fn with_times(self, times: u32) -> Self {
        Self { times: Some(times.max(1)) }
    }

    /// Plays one script. Of several replays, the one that says most is the answer.
    pub fn check(
        &self,
        script: &Script,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<Checked, Error> {
        let unreadable = |error: reenact_oracle::Error| reenact_files::Error::Malformed {
            format: "script",
            problem: format!("its `broken` cannot be read: {error}"),
        };
        let oracle = script.oracle().map(Oracle::parse).transpose().map_err(unreadable)?;
        let mut checked = Checked::not_played("");
        checked.device = Some(session.device().name().to_owned());
        checked.cleared_data = session.device().supports(Capability::ClearData);
        for _ in 0..self.times.unwrap_or(script.replays_needed()) {
            observer.progress(Progress::Verifying(checked.replays));
            checked.add(script, oracle.as_ref(), session.replay(script, observer)?);
            if self.times.is_none() && checked.status != Status::Fixed {
                break;
            }
        }
        Ok(checked)
    }

    /// Shares the scripts out over the devices. `done` hears of each by its index.
    ///
    /// The script of a device that is lost goes to another. One that is never played, since no device
    /// is left or the observer has cancelled, is [not played](Status::NotPlayed).
    pub fn check_all(
        &self,
        scripts: &[&Script],
        sessions: &mut [Session],
        observer: &dyn Observer,
        done: impl Fn(usize, &Checked) + Sync,
    ) -> Vec<Checked> {
        let waiting = Mutex::new(VecDeque::from_iter(0..scripts.len()));
        let queue = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        // Each device gives back what it has checked, and the error that ended it.
        let work = |session: &mut Session| {
            let mut own = Vec::new();
            loop {
                let Some(index) = queue().pop_front() else { return (own, None) };
                let checked = match self.check(scripts[index], session, observer) {
                    Ok(checked) => checked,
                    Err(error @ (Error::Device(_) | Error::Interrupted)) => {
                        queue().push_front(index);
                        if let Error::Device(error) = &error {
                            observer.progress(Progress::DeviceLost(session.device().name(), error));
                        }
                        return (own, Some(error));
                    }
                    Err(error) => Checked::unplayable(error.to_string()),
                };
                done(index, &checked);
                own.push((index, checked));
            }
        };
        let mut results = vec![None; scripts.len()];
        let mut usable: Vec<_> = sessions.iter_mut().collect();
        let mut why = "there is no device".to_owned();
        // A device may be lost after the others have run out of work.
        while !usable.is_empty() && !queue().is_empty() {
            let ends: Vec<_> = std::thread::scope(|scope| {
                let threads: Vec<_> =
                    usable.drain(..).map(|it| scope.spawn(|| (work(it), it))).collect();
                let joined = threads.into_iter().map(|thread| thread.join());
                joined
                    .map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            for ((own, error), session) in ends {
                for (index, checked) in own {
                    results[index] = Some(checked);
                }
                match error {
                    Some(error) => why = error.to_string(),
                    None => usable.push(session),
                }
            }
        }
        results.into_iter().map(|it| it.unwrap_or_else(|| Checked::not_played(&why))).collect()
    }
}
