//! The report of one outcome.

use minijinja::{Value, context};
use reenact_crash::Crash;
use reenact_replay::{HintUse, Outcome, Replay};
use reenact_ui::{PageType, Screen, Step};

use crate::advice::{headline, next_steps, summary};
use crate::render::{render, shell_command};
use crate::{Picture, trace};

/// One [`Outcome`], for people.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    outcome: &'a Outcome,
    command: Option<String>,
}

impl<'a> Report<'a> {
    /// The report of this outcome.
    pub fn new(outcome: &'a Outcome) -> Self {
        Self { outcome, command: None }
    }

    /// Shows the command that replays the script. Its words are quoted for a shell.
    #[must_use]
    pub fn with_command(self, words: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { command: Some(shell_command(words)), ..self }
    }

    /// The verdict in a few words.
    pub fn headline(&self) -> &'static str {
        headline(self.outcome.conclusion())
    }

    /// The verdict in a sentence or two.
    pub fn summary(&self) -> String {
        summary(self.outcome)
    }

    /// After a miss, what to try next.
    pub fn advice(&self) -> Vec<String> {
        next_steps(self.outcome)
    }

    /// One page that needs no other file and runs no script.
    pub fn to_html(&self) -> String {
        render("report.html", include_str!("../templates/report.html"), self.context(true))
    }

    /// Text to paste into a tracker.
    pub fn to_markdown(&self) -> String {
        render("report.md", include_str!("../templates/report.md"), self.context(false))
    }

    fn context(&self, with_pictures: bool) -> Value {
        let outcome = self.outcome;
        let coverage = &outcome.coverage;
        let replay = outcome.replay.as_ref();
        let pictures = replay.filter(|_| with_pictures).map(pictures).unwrap_or_default();
        let steps = outcome.steps().iter().enumerate().map(|(number, step)| {
            context! { text => step.description(), picture => pictures.get(number) }
        });
        let reached = coverage.reached.iter().filter(|_| outcome.miss.is_some()).map(|screen| {
            let picture =
                with_pictures.then(|| Value::from_safe_string(Picture::new(screen).to_svg()));
            context! { name => simple_name(screen.activity().unwrap_or("The app")), picture }
        });
        let shown = |crash: &Crash| match with_pictures {
            true => trace::to_html(crash, Some(&outcome.package)),
            false => crash.to_string().into(),
        };
        let traces = match (outcome.had_trace.then_some(&outcome.crash), outcome.raised()) {
            (Some(given), Some(raised)) if trace::are_identical(given, raised) => {
                vec![("Given and reproduced", shown(given))]
            }
            (given, raised) => [("Given", given), ("Reproduced", raised)]
                .into_iter()
                .filter_map(|(heading, crash)| Some((heading, shown(crash?))))
                .collect(),
        };
        let others = outcome.other_crashes.iter().map(|other| {
            let (title, trace) = (other.crash().title(), shown(other.crash()));
            context! { title, trace, steps => sentences(other.steps()) }
        });
        let crash_page = coverage.crash_page.as_ref().map(|(class, reached)| {
            let status = match reached {
                Some(true) => "was reached",
                Some(false) => "was never reached",
                None => "cannot be told from the screens",
            };
            format!("The crash's page, {}, {status}.", simple_name(class))
        });
        let hints = outcome.hints.iter().map(|hint| {
            let used = match hint.used {
                HintUse::InSteps => "In the steps",
                HintUse::Tried => "Tried",
                _ => "Not used",
            };
            context! { text => hint.text, used }
        });
        let start = if outcome.cleared_data {
            "The app's data is cleared"
        } else {
            "The app is only restarted: its data is kept"
        };
        context! {
            title => outcome.crash.title(),
            verdict => outcome.conclusion(),
            headline => self.headline(),
            summary => self.summary(),
            missed => outcome.miss.is_some(),
            failure => outcome.failure,
            facts => [
                ("App", outcome.package.clone()),
                ("Version", outcome.app_version.clone().unwrap_or("Not known".to_owned())),
                ("Android", outcome.android_level.map_or("Not known".to_owned(), android)),
                ("Device", match outcome.script.as_ref().and_then(|it| it.locale()) {
                    Some(locale) => format!("{}, in the language {locale}", outcome.device),
                    None => outcome.device.clone(),
                }),
                ("Clean start", start.to_owned()),
                ("Actions", format!("{} to search, {} in all", outcome.search_cost, outcome.total_cost)),
            ],
            has_script => outcome.script.is_some(),
            set_up => sentences(&outcome.set_up),
            steps => steps.collect::<Vec<_>>(),
            command => self.command.as_ref().filter(|_| outcome.script.is_some()),
            predicted => outcome.predicted,
            hints => hints.collect::<Vec<_>>(),
            advice => self.advice(),
            screens => coverage.screens,
            crash_page,
            reached => reached.collect::<Vec<_>>(),
            unreached => coverage.unreached.iter().map(|class| simple_name(class)).collect::<Vec<_>>(),
            others => others.collect::<Vec<_>>(),
            faults => outcome.faults,
            had_trace => outcome.had_trace,
            traces,
        }
    }
}

/// For each step, the screen that it was done on.
fn pictures(replay: &Replay) -> Vec<Value> {
    let mut page: Option<&Screen> = None;
    let steps = replay.run().transitions().enumerate().map(|(number, (screen, step, _))| {
        let mut picture = Picture::new(screen);
        if screen.page_type() == PageType::General || screen.drawer().is_some() {
            page = Some(screen);
        } else if let Some(page) = page.filter(|page| page.rotation() == screen.rotation()) {
            picture = picture.with_backdrop(page);
        }
        if let Some(screenshot) = replay.screenshot(number) {
            picture = picture.with_screenshot(screenshot);
        }
        if let Some(bounds) = step.bounds() {
            picture = picture.with_mark(bounds);
        }
        Value::from_safe_string(picture.to_svg())
    });
    steps.collect()
}

fn android(level: u32) -> String {
    let version = match level {
        24 => "7.0".to_owned(),
        25 => "7.1".to_owned(),
        26 => "8.0".to_owned(),
        27 => "8.1".to_owned(),
        28..=31 => (level - 19).to_string(),
        32 => "12L".to_owned(),
        33..=37 => (level - 20).to_string(),
        _ => return format!("API {level}"),
    };
    format!("{version} (API {level})")
}

fn sentences(steps: &[Step]) -> Vec<&str> {
    steps.iter().map(Step::description).collect()
}

fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
