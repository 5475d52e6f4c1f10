//! What the replays of one script came to.

use std::fmt;

use reenact_crash::Crash;
use reenact_oracle::{Oracle, Violation};
use reenact_replay::{Replay, Script, Tally, Verdict};
use reenact_report::Junit;
use reenact_ui::Run;
use serde::Serialize;

/// Whether a script's bug is gone. Of several, the least says most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Its crash was raised, or its invariant was broken.
    StillThere,
    /// A step could not be done, or the app crashed in another way. That shows no fix.
    Unplayable,
    /// Every step was done, and nothing went wrong.
    Fixed,
    /// The work was cut short before its turn.
    NotPlayed,
}

/// The answer for one script, as `reenact replay --json` prints it. It shows as a sentence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The answer in a word.
    pub status: Status,
    /// How the replay that says most ended, if there was one.
    pub verdict: Option<Verdict>,
    /// How many replays showed the bug.
    pub replays: Tally,
    /// How each one ended.
    pub verdicts: Vec<Verdict>,
    /// The device that played it.
    pub device: Option<String>,
    /// Whether a clean start cleared the app's data.
    pub cleared_data: bool,
    /// The crash that was raised.
    pub crash: Option<Crash>,
    /// The script's invariant, where it was broken again.
    pub violation: Option<Violation>,
    /// The step that could not be done.
    pub failed_step: Option<FailedStep>,
    /// Any other reason why there is no answer.
    pub problem: Option<String>,
    /// The screens of the replay that says most.
    #[serde(skip)]
    pub run: Run,
}

/// A step that could not be done.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FailedStep {
    /// Counted from 1.
    pub number: usize,
    /// The step's sentence.
    pub description: String,
    /// What was in the way.
    pub reason: String,
}

impl Checked {
    /// For a script whose turn has not come.
    pub fn not_played(why: impl Into<String>) -> Self {
        Self {
            status: Status::NotPlayed,
            verdict: None,
            replays: Tally::default(),
            verdicts: Vec::new(),
            device: None,
            cleared_data: false,
            crash: None,
            violation: None,
            failed_step: None,
            problem: Some(why.into()),
            run: Run::new(),
        }
    }

    /// For a script that cannot even be started, such as a damaged one.
    pub fn unplayable(why: impl Into<String>) -> Self {
        Self { status: Status::Unplayable, ..Self::not_played(why) }
    }

    pub(crate) fn add(&mut self, script: &Script, oracle: Option<&Oracle>, replay: Replay) {
        let (run, verdict) = (replay.run(), replay.verdict());
        let judged = oracle.map(|oracle| oracle.check(run));
        let violation = judged.as_ref().and_then(|it| it.violations().first());
        // On screens that the oracle does not know, an invariant is never broken.
        let is_unjudged = oracle.zip(judged.as_ref()).is_some_and(|(oracle, judged)| {
            let mut invariants = oracle.invariants().iter();
            judged.new_screens() > 0
                && invariants.all(|it| oracle.examples(it.id(), run).is_empty())
        });
        let status = match verdict {
            _ if verdict == Verdict::SameCrash || violation.is_some() => Status::StillThere,
            Verdict::NoCrash if !is_unjudged => Status::Fixed,
            _ => Status::Unplayable,
        };
        self.verdicts.push(verdict);
        self.replays.tries += 1;
        self.replays.hits += u32::from(status == Status::StillThere);
        if (self.status, self.verdict) <= (status, Some(verdict)) {
            return;
        }
        self.status = status;
        self.verdict = Some(verdict);
        self.crash = replay.crash().cloned();
        self.violation = violation.cloned();
        self.failed_step = replay.failure().map(|(index, reason)| {
            let step = script.steps().get(index).map_or("Launch the app", |it| it.description());
            FailedStep { number: index + 1, description: step.into(), reason: reason.into() }
        });
        self.problem = (status == Status::Unplayable && verdict == Verdict::NoCrash)
            .then(|| "Its screens have changed too much for its invariant to be checked".into());
        self.run = run.clone();
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { hits, tries } = self.replays;
        let count = self.verdicts.iter().filter(|it| Some(**it) == self.verdict).count();
        let times = format!("{count} of {tries} replays");
        if let Some(violation) = &self.violation {
            write!(f, "Broken again in {hits} of {tries} replays. {violation}")
        } else if let Some(crash) = &self.crash {
            let which = if self.status == Status::StillThere { "Same" } else { "Another" };
            write!(f, "{which} crash in {times}: {}", crash.title())
        } else if let Some(FailedStep { number, description, reason }) = &self.failed_step {
            write!(f, "Step {number} ({description}) failed in {times}: {reason}.")
        } else if let Some(problem) = &self.problem {
            f.write_str(problem)
        } else {
            write!(f, "No crash: every step was done in {times}.")
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillThere => "still there",
            Self::Unplayable => "no longer playable",
            Self::Fixed => "fixed",
            Self::NotPlayed => "not played",
        })
    }
}

/// One test for each script, given by its name and the status that is expected of it.
///
/// The other of "fixed" and "still there" is a failure, as is another crash. No answer is an error.
pub fn to_junit<'a>(scripts: impl IntoIterator<Item = (&'a str, Status, &'a Checked)>) -> String {
    let mut junit = Junit::new("reenact replay");
    for (name, expected, checked) in scripts {
        let message = format!("{}: {checked}", checked.status);
        let trace = checked.crash.iter().map(ToString::to_string).collect();
        match checked.status {
            status if status == expected => junit.pass("replay", name),
            Status::Unplayable | Status::NotPlayed if checked.crash.is_none() => {
                junit.error("replay", name, &message, trace);
            }
            _ => junit.fail("replay", name, &message, trace),
        }
    }
    junit.to_xml()
}
