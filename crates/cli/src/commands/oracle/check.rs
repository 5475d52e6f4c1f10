//! `oracle check`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use reenact::device::adb::quote;
use reenact::oracle::{Judgement, Source, Verdict, Violation};
use reenact::report::violations::Violations;
use serde::Serialize;

use super::load;
use crate::exit::Answer;
use crate::output::Output;

/// Judge runs by an oracle. The exit status is 1 where any fails
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle check runs/new --oracle oracle.json --html violations.html --junit oracle.xml")]
pub(crate) struct Check {
    /// Runs, folders of runs, or DroidBot recordings
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// From `oracle learn` or `oracle train`, or - for standard input
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// Write a page that shows each violation, with its widgets marked
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

#[derive(Serialize)]
pub(super) struct Judged<'a> {
    pub(super) path: &'a str,
    #[serde(flatten)]
    pub(super) judgement: &'a Judgement,
}

impl Check {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (oracle, sources) = (load(&self.oracle)?, Source::find_all(&self.runs)?);
        for out in self.html.iter().chain(&self.junit) {
            crate::input::keep([&self.oracle], out)?;
        }
        let judgements = oracle.check_all(&sources)?;
        let named = || sources.iter().map(Source::name).zip(&judgements);
        if let Some(path) = &self.html {
            reenact::files::write(path, Violations::new(named()).to_html())?;
        }
        if let Some(path) = &self.junit {
            reenact::files::write(path, Violations::new(named()).to_junit())?;
        }
        let runs: Vec<_> = named().map(|(path, judgement)| Judged { path, judgement }).collect();
        let findings = Violation::findings(judgements.iter().flat_map(Judgement::violations));
        output.result(&serde_json::json!({"runs": runs, "findings": findings}), |text| {
            for (path, judged) in named().filter(|(_, judged)| judged.verdict() != Verdict::Pass) {
                writeln!(text, "{:7} {path}", judged.verdict())?;
                for violation in judged.violations() {
                    writeln!(text, "  {violation} [{}]", violation.invariant().id())?;
                }
                if judged.verdict() == Verdict::Unknown {
                    let (new, all) = (judged.new_screens(), judged.screens());
                    writeln!(text, "  {new} of its {all} screens are too new to judge.")?;
                }
            }
            for finding in &findings {
                offer_to_accept(finding, &self.runs, &self.oracle, text)?;
            }
            writeln!(text, "{}", tally(judgements.iter().map(Judgement::verdict)))
        })?;
        let any_fails = judgements.iter().any(|judged| judged.verdict() == Verdict::Fail);
        Ok(if any_fails { Answer::No } else { Answer::Yes })
    }
}

/// For a changed label, prints the command that accepts it.
pub(super) fn offer_to_accept(
    violation: &Violation,
    runs: &[PathBuf],
    oracle: &Path,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some((old, new)) = violation.changed_label() else { return Ok(()) };
    let word = |path: &Path| quote(&path.to_string_lossy()).into_owned();
    let runs: Vec<_> = runs.iter().map(|path| word(path)).collect();
    let id = violation.invariant().id();
    writeln!(out, "“{old}” has become “{new}”. If that is meant:")?;
    writeln!(out, "  reenact oracle accept {id} {} --oracle {}", runs.join(" "), word(oracle))
}

pub(super) fn tally(verdicts: impl Iterator<Item = Verdict> + Clone) -> String {
    let count = |verdict| verdicts.clone().filter(|it| *it == verdict).count();
    let [pass, fail, unknown] = [Verdict::Pass, Verdict::Fail, Verdict::Unknown].map(count);
    format!("{pass} pass, {fail} fail, {unknown} unknown.")
}
