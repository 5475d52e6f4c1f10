//! What an oracle found, as a page or as JUnit XML.

use minijinja::{Value, context};
use reenact_crash::Crash;
use reenact_oracle::{Judgement, Marked, Verdict, Violation};
use reenact_ui::Step;
use serde::Serialize;

use crate::junit::numbered;
use crate::render::render;
use crate::{Junit, Picture, trace};

/// One self-contained page: each finding once, with its screens, and then every run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Violations<'a> {
    runs: Vec<(&'a str, &'a Judgement)>,
    shortest: Vec<(&'a Violation, &'a [Step])>,
    crashes: Vec<Crashed<'a>>,
    cut_short: Option<&'a str>,
}

#[derive(Clone, Debug)]
struct Crashed<'a> {
    crash: &'a Crash,
    runs: &'a [String],
    steps: Vec<&'a str>,
}

#[derive(Serialize)]
struct Page<'a> {
    verdict: Verdict,
    failed: usize,
    unknown: usize,
    cut_short: Option<&'a str>,
    crashes: Vec<Value>,
    broken: Vec<Broken<'a>>,
    runs: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Broken<'a> {
    id: &'a str,
    words: &'a str,
    support: String,
    expected: &'a str,
    actual: &'a str,
    places: Vec<String>,
    steps: Vec<&'a str>,
    pictures: Vec<(String, Value)>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    verdict: Verdict,
    screens: usize,
    new_screens: usize,
    broken: Vec<&'a str>,
    has_crashed: bool,
}

impl<'a> Violations<'a> {
    /// For these runs, each with its name.
    pub fn new(runs: impl IntoIterator<Item = (&'a str, &'a Judgement)>) -> Self {
        Self { runs: runs.into_iter().collect(), ..Self::default() }
    }

    /// Shows this violation of its invariant, with the steps that lead to it.
    pub fn with_steps(mut self, violation: &'a Violation, steps: &'a [Step]) -> Self {
        self.shortest.push((violation, steps));
        self
    }

    /// Shows a crash with its steps. The runs of these names, which it ended, fail.
    pub fn with_crash(mut self, crash: &'a Crash, runs: &'a [String], steps: &'a [Step]) -> Self {
        self.crashes.push(Crashed {
            crash,
            runs,
            steps: steps.iter().map(Step::description).collect(),
        });
        self
    }

    /// Says why the runs are not all that were wanted. In JUnit XML that is an error.
    pub fn with_cut_short(self, why: &'a str) -> Self {
        Self { cut_short: Some(why), ..self }
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let findings = Violation::findings(self.runs.iter().flat_map(|run| run.1.violations()));
        let place = |violation| findings.iter().position(|it| it.is_same_finding(violation));
        let mut broken: Vec<_> = findings.iter().map(|first| self.describe(first)).collect();
        for &(name, judged) in &self.runs {
            for violation in judged.violations() {
                if let Some(at) = place(violation) {
                    broken[at].places.push(format!("{name}, step {}", violation.step()));
                }
            }
        }
        let count = |verdict| self.runs.iter().filter(|run| self.verdict(run) == verdict).count();
        let (failed, unknown) = (count(Verdict::Fail), count(Verdict::Unknown));
        let verdict = match (failed, unknown) {
            (0, 0) if self.cut_short.is_none() => Verdict::Pass,
            (0, _) => Verdict::Unknown,
            _ => Verdict::Fail,
        };
        let runs = self.runs.iter().map(|&(name, judged)| Row {
            name,
            verdict: self.verdict(&(name, judged)),
            has_crashed: self.crash_in(name).is_some(),
            screens: judged.screens(),
            new_screens: judged.new_screens(),
            broken: judged
                .violations()
                .iter()
                .filter_map(place)
                .map(|at| findings[at].invariant().id())
                .collect(),
        });
        let crashes = self.crashes.iter().map(|Crashed { crash, runs, steps }| {
            context! { title => crash.title(), trace => trace::to_html(crash, None), runs, steps }
        });
        let (crashes, runs, cut_short) = (crashes.collect(), runs.collect(), self.cut_short);
        let page = Page { verdict, failed, unknown, cut_short, crashes, broken, runs };
        render("violations.html", include_str!("../templates/violations.html"), page)
    }

    /// A JUnit test case for each run. One that is [unknown](Verdict::Unknown) is skipped.
    pub fn to_junit(&self) -> String {
        let mut junit = Junit::new("reenact oracle");
        for &(name, judged) in &self.runs {
            let mut lines: Vec<_> = judged.violations().iter().map(ToString::to_string).collect();
            if let Some(Crashed { crash, steps, .. }) = self.crash_in(name) {
                lines.extend(numbered(steps).into_iter().chain([crash.to_string()]));
                junit.fail("oracle", name, &format!("The app crashed: {}", crash.title()), lines);
                junit.set_kind("crash");
            } else if let Some(first) = judged.violations().first() {
                junit.fail("oracle", name, first.invariant().words(), lines);
                junit.set_kind("invariant");
            } else if judged.verdict() == Verdict::Unknown {
                let (new, all) = (judged.new_screens(), judged.screens());
                junit.skip(
                    "oracle",
                    name,
                    &format!("{new} of {all} screens are too new to judge"),
                    lines,
                );
            } else {
                junit.pass("oracle", name);
            }
        }
        if let Some(why) = self.cut_short {
            junit.error("oracle", "the patrol", why, Vec::new());
        }
        junit.to_xml()
    }

    fn crash_in(&self, run: &str) -> Option<&Crashed<'a>> {
        self.crashes.iter().find(|crashed| crashed.runs.iter().any(|name| name == run))
    }

    fn verdict(&self, (name, judged): &(&str, &Judgement)) -> Verdict {
        self.crash_in(name).map_or(judged.verdict(), |_| Verdict::Fail)
    }

    fn describe(&self, first: &'a Violation) -> Broken<'a> {
        let id = first.invariant().id();
        let shortest = self.shortest.iter().find(|(other, _)| other.is_same_finding(first));
        let (violation, steps) = shortest.copied().unwrap_or((first, &[]));
        let (invariant, scene) = (violation.invariant(), violation.scene());
        let after = match scene.step() {
            Some(step) => format!("After: {}", step.description()),
            None => "At launch".to_owned(),
        };
        let before = scene.before().map(|before| ("Before".to_owned(), picture(before)));
        Broken {
            id,
            words: invariant.words(),
            support: invariant.support().to_string(),
            expected: violation.expected(),
            actual: violation.actual(),
            places: Vec::new(),
            steps: steps.iter().map(Step::description).collect(),
            pictures: before.into_iter().chain([(after, picture(scene.after()))]).collect(),
        }
    }
}

fn picture(marked: &Marked) -> Value {
    let screen = marked.screen();
    let boxes = marked.widgets().iter().filter_map(|&index| Some(screen.widget(index)?.bounds()));
    Value::from_safe_string(boxes.fold(Picture::new(screen), Picture::with_mark).to_svg())
}
