//! Have people review an oracle's invariants.
//!
//! A learned invariant records what the app did, bugs included. A [`TaskMaker`] turns an invariant
//! or a violation into a task for [`crowd::review`](reenact_crowd::review), and [`apply`] writes the
//! decisions back. Tasks have pictures of their screens where the `report` feature is on.
//!
//! ```
//! use reenact_crowd::review::{Batch, Choice, Grading, Responses};
//! use reenact_oracle::{Learner, Status};
//! use reenact_review::{TaskMaker, apply};
//! use reenact_ui::{Rect, Run, Screen, View};
//!
//! let title = View::new("android.widget.TextView", Rect::new(0, 0, 500, 90));
//! let mut run = Run::new();
//! run.push(None, Screen::new([title.resource_id("title").text("Wellcome")]));
//! let mut learner = Learner::new();
//! for name in 0..20 {
//!     learner.add(&name.to_string(), &run);
//! }
//! let mut oracle = learner.oracle()?;
//!
//! let invariant = &oracle.invariants()[0];
//! let batch = Batch::new(vec![TaskMaker::new(&oracle).invariant(invariant)])?;
//! let mut responses = Responses::new();
//! responses.add(invariant.id(), "w1", Choice::Remove, "");
//! apply(&Grading::new().grade(&batch, &responses)?.decisions, &mut oracle);
//! assert_eq!(oracle.invariants()[0].status(), Status::Muted);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(docsrs, feature(doc_cfg))]

use std::collections::BTreeMap;

use reenact_crowd::review::{Choice, Decision, Decisions, Kind, Skipped, Task};
use reenact_oracle::{Invariant, Judgement, Oracle, Scene, Source, Status, Violation};
use reenact_ui::Run;

/// Makes tasks from one oracle. A task has its invariant's id, so a batch takes one for each.
#[derive(Debug)]
pub struct TaskMaker<'a> {
    oracle: &'a Oracle,
    /// The states to ask about, or none for all.
    states: Vec<String>,
    asks_of_labels: bool,
    limit: usize,
    /// Training runs by name. Nothing for one that could not be read.
    runs: BTreeMap<String, Option<Run>>,
}

impl<'a> TaskMaker<'a> {
    /// Training runs are read when they are needed, from the paths that the oracle names.
    pub fn new(oracle: &'a Oracle) -> Self {
        Self {
            oracle,
            states: Vec::new(),
            asks_of_labels: true,
            limit: usize::MAX,
            runs: BTreeMap::new(),
        }
    }

    /// Supplies a training run that is not on disk under its name.
    pub fn add_run(&mut self, name: &str, run: Run) {
        self.runs.insert(name.to_owned(), Some(run));
    }

    /// Keeps [`unreviewed`](Self::unreviewed) and [`broken`](Self::broken) to these
    /// [states](Oracle::states).
    #[must_use]
    pub fn with_states(self, states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { states: states.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets whether [`unreviewed`](Self::unreviewed) asks about [labels](Invariant::is_label) too.
    #[must_use]
    pub fn with_labels(self, asks_of_labels: bool) -> Self {
        Self { asks_of_labels, ..self }
    }

    /// Sets the most tasks that [`unreviewed`](Self::unreviewed) and [`broken`](Self::broken) make.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// A task for each invariant that nobody has reviewed yet, [by its worth](Oracle::by_worth).
    pub fn unreviewed(&mut self) -> Vec<Task> {
        let mut wanted = self.oracle.by_worth();
        wanted.retain(|it| it.status() == Status::Learned && self.wants(it));
        wanted.retain(|it| self.asks_of_labels || !it.is_label());
        wanted.truncate(self.limit);
        wanted.into_iter().map(|it| self.invariant(it)).collect()
    }

    /// A task for each finding in these runs, which shows its first violation.
    pub fn broken(&mut self, runs: &[Judgement]) -> Vec<Task> {
        let all = runs.iter().flat_map(Judgement::violations);
        let mut wanted = Violation::findings(all.filter(|it| self.wants(it.invariant())));
        wanted.truncate(self.limit);
        wanted.into_iter().map(|it| self.violation(it)).collect()
    }

    /// Asks whether the invariant should hold, and shows a place where it did.
    pub fn invariant(&mut self, invariant: &Invariant) -> Task {
        let task = Task::claim(invariant.id(), invariant.words())
            .with_title(invariant.state())
            .with_note(format!("It {}.", invariant.support()));
        let task = match invariant.value() {
            Some(_) => task.with_note("To correct it, give only the right value."),
            None => task,
        };
        match self.example(invariant) {
            Some(scene) => with_scene(task, "Where it held", &scene),
            None => task,
        }
    }

    /// Asks the same of an invariant that a run broke, and shows that run's screens too.
    pub fn violation(&mut self, violation: &Violation) -> Task {
        let (expected, actual) = (violation.expected(), violation.actual());
        let task = self.invariant(violation.invariant()).with_note(format!(
            "A later run broke it: expected {expected}, found {actual}. \
             If the rule should always hold, that run shows a bug."
        ));
        with_scene(task, "Where it broke", violation.scene())
    }

    /// The training runs that could not be read, so that some tasks lack their example.
    pub fn missing_runs(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().filter(|(_, run)| run.is_none()).map(|(name, _)| name.as_str())
    }

    fn wants(&self, invariant: &Invariant) -> bool {
        self.states.is_empty() || self.states.iter().any(|state| state == invariant.state())
    }

    fn example(&mut self, invariant: &Invariant) -> Option<Scene> {
        let (name, step) = invariant.example()?;
        let load = || Source::named(name).and_then(|source| source.load()).ok();
        let run = self.runs.entry(name.to_owned()).or_insert_with(load).as_ref()?;
        let scenes = self.oracle.examples(invariant.id(), run);
        scenes.into_iter().min_by_key(|scene| scene.index().abs_diff(step))
    }
}

#[cfg(feature = "report")]
fn with_scene(task: Task, place: &str, scene: &Scene) -> Task {
    use reenact_crowd::review::Picture;
    use reenact_oracle::Marked;

    let draw = |caption: String, marked: &Marked| {
        let widgets = marked.widgets().iter().filter_map(|&index| marked.screen().widget(index));
        let plain = reenact_report::Picture::new(marked.screen());
        let picture = widgets.fold(plain, |picture, widget| picture.with_mark(widget.bounds()));
        Picture::svg(caption, &picture.to_svg())
    };
    let Some(before) = scene.before() else {
        return task.with_picture(draw(place.to_owned(), scene.after()));
    };
    let step = scene.step().map_or("Launch the app", |step| step.description());
    task.with_picture(draw(format!("{place}, before"), before))
        .with_picture(draw(format!("{place}, after: {step}"), scene.after()))
}

#[cfg(not(feature = "report"))]
fn with_scene(task: Task, _place: &str, _scene: &Scene) -> Task {
    task
}

/// What [`apply`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Applied {
    /// The ids of the invariants that were decided on, with the status that each has now.
    pub changed: Vec<(String, Status)>,
    /// The decisions that could not be carried out.
    pub skipped: Vec<Skipped>,
}

/// Confirms what is fine, mutes what should be removed, and corrects what should be replaced.
///
/// An invariant that was found unclear, or not decided, stays as it is.
pub fn apply(decisions: &Decisions, oracle: &mut Oracle) -> Applied {
    let mut applied = Applied::default();
    for decision in decisions.as_slice().iter().filter(|decision| decision.kind == Kind::Claim) {
        let status = match decision.choice {
            Some(Choice::Fine) => Status::Confirmed,
            Some(Choice::Remove) => Status::Muted,
            Some(Choice::Replace) => Status::Corrected,
            Some(Choice::Unclear) | None => continue,
        };
        match carry_out(decision, status, oracle) {
            Ok(()) => applied.changed.push((decision.question.clone(), status)),
            Err(reason) => applied.skipped.push(decision.skipped(reason)),
        }
    }
    applied
}

fn carry_out(decision: &Decision, status: Status, oracle: &mut Oracle) -> Result<(), &'static str> {
    const UNKNOWN: &str = "this oracle has no such invariant";
    let id = &decision.question;
    // An invariant of the precedents is not listed until someone has reviewed it.
    let alone = oracle.invariant(id).is_none().then(|| oracle.only(id));
    let invariant = alone.as_ref().unwrap_or(oracle).invariant(id).ok_or(UNKNOWN)?;
    // An id outlives learning again, even where the constant in the invariant does not.
    if invariant.words() != decision.text {
        return Err("the invariant has changed since it was reviewed");
    } else if status != Status::Corrected {
        return oracle.set_status(id, status).map_err(|_| UNKNOWN);
    }
    let fix = decision.fix.as_deref().ok_or("it is wrong, but no correction was agreed on")?;
    let correction = if invariant.value().is_some() { value_in(fix, &decision.text) } else { fix };
    oracle.correct(id, correction).map_err(|_| UNKNOWN)
}

/// The value alone, where a worker gave it in quotes or wrote the claim's sentence again.
fn value_in<'a>(fix: &'a str, claim: &str) -> &'a str {
    let inside_quotes = |text: &'a str| {
        let (_, rest) = text.split_once(['"', '“'])?;
        Some(rest.rsplit_once(['"', '”'])?.0)
    };
    let before_value = claim.split_once('"').or(claim.rsplit_once(' ')).map_or(claim, |it| it.0);
    let value = match fix.strip_prefix(before_value) {
        Some(rest) => rest.trim().trim_end_matches('.'),
        None => fix,
    };
    inside_quotes(value).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_found_however_it_is_given() {
        let (text, number) = (r#"On Main, title is "Hi there"."#, "On Main, fee is 4.");
        for (fix, claim, value) in [
            ("Good day.", text, "Good day."),
            ("it should say “Good day”", text, "Good day"),
            (r#"On Main, title is "Good day"."#, text, "Good day"),
            ("On Main, title is Good day.", text, "Good day"),
            ("On Main, fee is 4.5.", number, "4.5"),
        ] {
            assert_eq!(super::value_in(fix, claim), value);
        }
    }
}
