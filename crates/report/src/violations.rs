//! What an oracle found, as a page or as JUnit XML.

use minijinja::{Value, context};
use reenact_oracle::{Judgement, Marked, Verdict, Violation};
use reenact_ui::Step;
use serde::Serialize;

use crate::Picture;
use crate::render::render;

/// One self-contained page: each broken invariant once, with its screens, and then every run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Violations<'a> {
    runs: Vec<(&'a str, &'a Judgement)>,
    shortest: Vec<(&'a Violation, &'a [Step])>,
}

#[derive(Serialize)]
struct Page<'a> {
    verdict: Verdict,
    failed: usize,
    unknown: usize,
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
}

impl<'a> Violations<'a> {
    /// For these runs, each with its name.
    pub fn new(runs: impl IntoIterator<Item = (&'a str, &'a Judgement)>) -> Self {
        Self { runs: runs.into_iter().collect(), shortest: Vec::new() }
    }

    /// Shows this violation of its invariant, with the steps that lead to it.
    pub fn with_steps(mut self, violation: &'a Violation, steps: &'a [Step]) -> Self {
        self.shortest.push((violation, steps));
        self
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let mut broken = Vec::<Broken<'a>>::new();
        for &(name, judged) in &self.runs {
            for violation in judged.violations() {
                let known = broken.iter().position(|one| one.id == violation.invariant().id());
                let at = known.unwrap_or_else(|| {
                    broken.push(self.describe(violation));
                    broken.len() - 1
                });
                broken[at].places.push(format!("{name}, step {}", violation.step()));
            }
        }
        let count = |verdict| self.runs.iter().filter(|run| run.1.verdict() == verdict).count();
        let (failed, unknown) = (count(Verdict::Fail), count(Verdict::Unknown));
        let verdict = match (failed, unknown) {
            (0, 0) => Verdict::Pass,
            (0, _) => Verdict::Unknown,
            _ => Verdict::Fail,
        };
        let runs = self.runs.iter().map(|&(name, judged)| Row {
            name,
            verdict: judged.verdict(),
            screens: judged.screens(),
            new_screens: judged.new_screens(),
            broken: judged.violations().iter().map(|one| one.invariant().id()).collect(),
        });
        let page = Page { verdict, failed, unknown, broken, runs: runs.collect() };
        render("violations.html", include_str!("../templates/violations.html"), page)
    }

    /// A JUnit test case for each run. One that is [unknown](Verdict::Unknown) is skipped.
    pub fn to_junit(&self) -> String {
        let cases = self.runs.iter().map(|&(name, judged)| {
            let lines: Vec<_> = judged.violations().iter().map(ToString::to_string).collect();
            context! {
                name, lines,
                verdict => judged.verdict(),
                message => judged.violations().first().map(|first| first.invariant().words()),
                screens => judged.screens(),
                new_screens => judged.new_screens(),
            }
        });
        let context = context! { runs => cases.collect::<Vec<_>>() };
        render("violations.xml", include_str!("../templates/violations.xml"), context)
    }

    fn describe(&self, first: &'a Violation) -> Broken<'a> {
        let id = first.invariant().id();
        let shortest = self.shortest.iter().find(|(other, _)| other.invariant().id() == id);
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
