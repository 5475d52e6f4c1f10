//! `oracle patrol`

use std::io::{self, Write};
use std::path::PathBuf;

use reenact::oracle::Verdict;
use reenact::patrol::Inspection;
use reenact::replay::{Script, Tally};
use serde_json::{Value, json};

use super::check::{Judged, offer_to_accept, tally};
use super::load;
use super::walks::{CutShort, Interruptible, WalkFlags};
use crate::exit::Answer;
use crate::output::Output;

/// Explore a new build, and cut the steps to each violation and each crash to the fewest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle patrol --apk new.apk --clear-data --oracle oracle.json --out patrol")]
pub(crate) struct Patrol {
    /// From `oracle learn` or `oracle train`
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
    /// A new folder for the page, the scripts and the runs
    #[arg(long, value_name = "DIR", default_value = "reenact-patrol")]
    out: PathBuf,
    /// How many walks from a clean start
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    walks: WalkFlags,
}

impl Patrol {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let oracle = load(&self.oracle)?;
        let mut walks = self.walks.open(Some(&self.out), output)?;
        let mut inspection = Inspection::new(&oracle);
        let mut cut_short = walks
            .walk(self.runs, output, |name, run, session| inspection.add(&name, &run, session))?;
        let (broken, crashes) = (inspection.findings().len(), inspection.crashes().len());
        if cut_short.is_none() && broken + crashes > 0 {
            output.note(format_args!(
                "Broken invariants: {broken}. Crashes: {crashes}. Minimising their steps."
            ));
            let minimised = inspection.minimise(&mut walks.session, &Interruptible);
            cut_short =
                minimised.err().map(|error| CutShort::by(&error, "while cutting the steps"));
        }
        if let Some(CutShort { why, .. }) = &cut_short {
            inspection.set_cut_short(why);
        } else if inspection.verdicts().all(|verdict| verdict == Verdict::Unknown) {
            let why = "no walk could be judged: the oracle does not know these screens";
            inspection.set_cut_short(why);
            cut_short = Some(CutShort { why: why.to_owned(), answer: Answer::No });
        }
        let scripts = inspection.save(&self.out)?;

        let report = self.out.join("violations.html").display().to_string();
        let mut result = to_json(&inspection, &scripts);
        result["report"] = json!(report);
        result["cut_short"] = json!(cut_short.as_ref().map(|it| &it.why));
        output.result(&result, |text| {
            describe(&inspection, text)?;
            for found in inspection.findings() {
                offer_to_accept(
                    found.violation(),
                    std::slice::from_ref(&self.out),
                    &self.oracle,
                    text,
                )?;
            }
            writeln!(text, "{}\nReport: {report}", tally(inspection.verdicts()))
        })?;
        let fails = inspection.verdicts().any(|verdict| verdict == Verdict::Fail);
        walks.finish(cut_short, if fails { Answer::No } else { Answer::Yes }, output)
    }
}

/// `scripts` are the findings', and then the crashes'.
fn to_json(inspection: &Inspection<'_>, scripts: &[PathBuf]) -> Value {
    let mut scripts = scripts.iter().map(|path| path.display().to_string());
    let findings = inspection.findings().iter().map(|found| {
        json!({
            "violation": found.violation(), "steps": found.script().steps(),
            "replays": {"hits": found.hits(), "tries": found.tries()}, "script": scripts.next(),
        })
    });
    let findings: Vec<_> = findings.collect();
    let crashes = inspection.crashes().iter().map(|found| {
        json!({
            "title": found.crash().title(), "crash": found.crash(), "runs": found.runs(),
            "steps": found.script().steps(), "replays": found.replays(), "script": scripts.next(),
        })
    });
    let runs = inspection.runs().zip(inspection.verdicts()).map(|((path, judgement), verdict)| {
        let mut run = json!(Judged { path, judgement });
        run["verdict"] = json!(verdict);
        run
    });
    json!({"runs": Value::from_iter(runs), "findings": findings, "crashes": Value::from_iter(crashes)})
}

fn describe(inspection: &Inspection<'_>, out: &mut dyn Write) -> io::Result<()> {
    for found in inspection.findings() {
        writeln!(out, "{} [{}]", found.violation(), found.violation().invariant().id())?;
        describe_steps(found.script(), Tally { hits: found.hits(), tries: found.tries() }, out)?;
    }
    for found in inspection.crashes() {
        let (count, all) = (found.runs().len(), inspection.runs().len());
        writeln!(out, "The app crashed in {count} of {all} walks: {}", found.crash().title())?;
        describe_steps(found.script(), found.replays(), out)?;
    }
    Ok(())
}

fn describe_steps(script: &Script, replays: Tally, out: &mut dyn Write) -> io::Result<()> {
    for (number, step) in (1..).zip(script.steps()) {
        writeln!(out, "  {number}. {}", step.description())?;
    }
    writeln!(out, "  Seen again in {} of {} replays.", replays.hits, replays.tries)
}
