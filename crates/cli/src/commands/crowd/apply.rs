//! `crowd apply`

use std::path::PathBuf;

use anyhow::{Context, bail};
use reenact::crowd::junit::Patch;
use reenact::crowd::review::{Decisions, Kind, Skipped};
use reenact::files;
use reenact::oracle::Oracle;
use serde::Serialize;

use super::java;
use super::options::beside;
use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// Turn decisions into a patch for the Java tests, or write them into an oracle
///
/// Run it in the folder where `crowd tasks` ran. No fix is ever run: read the patch before you
/// build it. The exit status is 1 if a decision could not be carried out.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact crowd apply review/decisions.json --sources src/main/java && git apply review/review.patch
  reenact crowd apply review/decisions.json --oracle oracle.json")]
pub(crate) struct Arguments {
    /// The file that `crowd grade` wrote
    decisions: PathBuf,
    /// Where to write the patch [default: review.patch beside the decisions]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also change the Java files in place
    #[arg(long)]
    write: bool,
    /// The code under test, to find the package of an exception that a fix names
    #[arg(long, value_name = "PATH")]
    sources: Vec<PathBuf>,
    /// The oracle file, in which invariants are confirmed, muted or corrected
    #[arg(long, value_name = "FILE")]
    oracle: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Report {
    applied: Vec<String>,
    skipped: Vec<Skipped>,
    patch: Option<String>,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let decisions = Decisions::parse(input::read(&self.decisions, Decisions::MAX_BYTES)?);
        let decisions = decisions.with_context(|| input::name(&self.decisions))?;
        let mut report = Report::default();
        let _turn = self.oracle.as_ref().map(files::Turn::wait);
        let oracle = self.oracle.as_ref().map(Oracle::load).transpose()?;
        if oracle.is_none() && decisions.as_slice().iter().any(|it| it.kind == Kind::Claim) {
            bail!("these decisions are about an oracle's invariants; name its file with --oracle");
        }
        self.patch(&decisions, &mut report, output)?;
        if let Some((mut oracle, path)) = oracle.zip(self.oracle.as_ref()) {
            let applied = reenact::review::apply(&decisions, &mut oracle);
            oracle.save(path)?;
            for (id, _) in applied.changed {
                if oracle
                    .invariant(&id)
                    .is_some_and(|it| it.correction().is_some() && !it.is_checked())
                {
                    output.note(format_args!(
                        "{id} keeps its correction as words, and is no longer checked"
                    ));
                }
                report.applied.push(id);
            }
            report.skipped.extend(applied.skipped);
        }
        output.result(&report, |out| {
            for it in &report.skipped {
                writeln!(out, "skipped {}: {}", it.question, it.reason)?;
            }
            writeln!(
                out,
                "Decisions applied: {}. Skipped: {}.",
                report.applied.len(),
                report.skipped.len()
            )?;
            let done = if self.write { "The files are changed; the" } else { "The" };
            report.patch.iter().try_for_each(|path| writeln!(out, "{done} patch is in {path}."))
        })?;
        Ok(if report.skipped.is_empty() { Answer::Yes } else { Answer::No })
    }

    fn patch(
        &self,
        decisions: &Decisions,
        report: &mut Report,
        output: &Output,
    ) -> anyhow::Result<()> {
        let patches = decisions.patches(&java::sources(&self.sources, output)?);
        let patches = patches.context("run this in the folder where `crowd tasks` ran")?;
        let out = self.out.clone().unwrap_or_else(|| beside(&self.decisions, "review.patch"));
        input::keep(patches.iter().map(Patch::path), &out)?;
        input::keep(self.oracle.iter().chain([&self.decisions]), &out)?;
        for patch in &patches {
            report.applied.extend_from_slice(patch.applied());
            report.skipped.extend_from_slice(patch.skipped());
        }
        let diff: Vec<u8> = patches.iter().flat_map(|patch| patch.diff()).collect();
        if diff.is_empty() {
            if out.is_file() && self.oracle.is_none() {
                output.warn(format_args!("nothing changes; {} is an earlier patch", out.display()));
            }
            return Ok(());
        }
        files::write(&out, diff)?;
        report.patch = Some(out.display().to_string());
        for patch in patches.iter().filter(|_| self.write) {
            patch.content().map_or(Ok(()), |content| files::write(patch.path(), content))?;
        }
        Ok(())
    }
}
