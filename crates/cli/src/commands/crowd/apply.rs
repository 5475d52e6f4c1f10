//! `crowd apply`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use reenact::crowd::junit::JavaFile;
use reenact::crowd::review::{Choice, Decisions, Kind, MAX_FILE};
use reenact::files;
use reenact::oracle::Oracle;
use serde::Serialize;

use super::options::{beside, keep_inputs, read_sources};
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

#[derive(Serialize)]
struct Skipped {
    question: String,
    reason: String,
}

impl Arguments {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let decisions = Decisions::from_json(&input::read(&self.decisions, MAX_FILE)?);
        let decisions = decisions.with_context(|| input::name(&self.decisions))?;
        let mut report = Report::default();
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
            let skipped = applied.skipped.into_iter();
            report
                .skipped
                .extend(skipped.map(|(question, why)| Skipped { question, reason: why.into() }));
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
        let wrong =
            decisions.as_slice().iter().filter(|it| it.choice.is_some_and(Choice::is_wrong));
        let paths: BTreeSet<_> =
            wrong.filter_map(|it| it.file.as_ref().map(PathBuf::from)).collect();
        let out = self.out.clone().unwrap_or_else(|| beside(&self.decisions, "review.patch"));
        keep_inputs(&out, paths.iter().chain([&self.decisions]).chain(&self.oracle))?;
        let sources = read_sources(&self.sources, output)?;
        let patch_of = |path: &Path| {
            let file =
                JavaFile::read(path).context("run this in the folder where `crowd tasks` ran")?;
            anyhow::Ok(file.patch(decisions, &sources))
        };
        // All are read before any is written.
        let patches =
            paths.iter().map(|path| patch_of(path)).collect::<anyhow::Result<Vec<_>>>()?;
        for patch in &patches {
            report.applied.extend_from_slice(patch.applied());
            let skipped = patch.skipped().iter().cloned();
            report
                .skipped
                .extend(skipped.map(|it| Skipped { question: it.question, reason: it.reason }));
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
        for (path, patch) in paths.iter().zip(&patches).filter(|_| self.write) {
            patch.content().map_or(Ok(()), |content| files::write(path, content))?;
        }
        Ok(())
    }
}
