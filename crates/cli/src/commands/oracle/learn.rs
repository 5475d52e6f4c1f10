//! `oracle learn` and `oracle revise`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::files::{self, Turn};
use reenact::oracle::{Invariant, Learner, Method, Oracle, Source};
use serde_json::json;

use crate::exit::Answer;
use crate::output::Output;

/// Below this, few invariants have the support that they need.
const FEW_RUNS: usize = 10;

/// Learn invariants from runs of a build that works
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact oracle learn runs/good --out oracle.json")]
pub(crate) struct Learn {
    /// Runs, folders of runs, or DroidBot recordings
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// The oracle to write. An earlier one is replaced, and what was muted in it stays muted
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// `paper` is the published method, for comparison
    #[arg(long, default_value = "default", value_parser = ["default", "paper"])]
    method: String,
}

impl Learn {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        check_out(&self.out)?;
        let method = if self.method == "paper" { Method::Paper } else { Method::Default };
        let mut learner = Learner::for_method(method);
        learner.add_all(&Source::find_all(&self.runs)?)?;
        finish(&learner, &self.out, output)?;
        Ok(Answer::Yes)
    }
}

/// Fails before the work if its result could not be kept. Says whether an oracle is there.
pub(super) fn check_out(out: &Path) -> anyhow::Result<bool> {
    files::check_writable(out)?;
    Ok(earlier(out)?.is_some())
}

/// The oracle that is about to be replaced. Any other file is left alone.
fn earlier(out: &Path) -> anyhow::Result<Option<Oracle>> {
    if !out.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(None);
    }
    let refusal = || format!("{} is in the way: remove it, or give another --out", out.display());
    Oracle::load(out).map(Some).with_context(refusal)
}

pub(super) fn finish(learner: &Learner, out: &Path, output: &Output) -> anyhow::Result<()> {
    let mut oracle = learner.oracle()?;
    // It is read only now, since someone may have muted more during the work.
    let turn = Turn::wait(out);
    let kept = earlier(out)?.map_or(0, |earlier| oracle.keep_reviews(&earlier));
    oracle.save(out)?;
    drop(turn);
    let dormant = oracle.dormant().len();
    let (invariants, states, runs) =
        (oracle.invariants().len(), oracle.states().len(), oracle.runs());
    if runs < FEW_RUNS {
        output.warn(format_args!("{runs} runs justify few invariants; 50 are a good start"));
    }
    let out = out.display().to_string();
    let result = json!({
        "invariants": invariants, "states": states, "runs": runs, "reviews_kept": kept,
        "reviews_dormant": dormant, "oracle": out,
    });
    output.result(&result, |text| {
        writeln!(text, "Learned {invariants} invariants over {states} states from {runs} runs.")?;
        if kept > 0 {
            writeln!(text, "Kept the status of {kept} from the earlier oracle.")?;
        }
        if dormant > 0 {
            writeln!(
                text,
                "{dormant} that were reviewed are not among them. Their status is kept."
            )?;
        }
        writeln!(text, "Oracle: {out}")
    })?;
    Ok(())
}

/// Drop the invariants that more good runs refute, without the runs that they were learned from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact oracle revise runs/false-alarm --oracle oracle.json")]
pub(crate) struct Revise {
    /// Runs that are known to be right
    #[arg(required = true)]
    runs: Vec<PathBuf>,
    /// The oracle to change
    #[arg(long, value_name = "FILE")]
    oracle: PathBuf,
}

impl Revise {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let _turn = Turn::wait(&self.oracle);
        let (mut oracle, mut refuted) = (Oracle::load(&self.oracle)?, Vec::new());
        for source in Source::find_all(&self.runs)? {
            refuted.extend(oracle.revise(&source.load()?));
        }
        oracle.save(&self.oracle)?;
        let dropped: Vec<&str> = refuted.iter().map(Invariant::words).collect();
        let left = oracle.invariants().len();
        output.result(&json!({"invariants": left, "dropped": dropped}), |text| {
            dropped.iter().try_for_each(|words| writeln!(text, "Dropped: {words}"))?;
            writeln!(text, "{} dropped, {left} left.", dropped.len())
        })?;
        Ok(Answer::Yes)
    }
}
