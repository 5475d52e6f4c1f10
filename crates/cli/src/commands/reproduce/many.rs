//! Reproducing a folder of reports.

use std::path::Path;

use anyhow::{Context, ensure};
use reenact::crash::Triage;
use reenact::replay::{Conclusion, Tally};
use reenact::{Batch, Summary};

use super::flags::SearchFlags;
use super::single::answer;
use super::told::Told;
use crate::exit::Answer;
use crate::output::Output;
use crate::progress::Spinner;

pub(super) fn run(reports: &Path, flags: &SearchFlags, output: &Output) -> anyhow::Result<Answer> {
    let equipment = flags.equipment()?;
    let mapping = equipment.mapping.as_deref();
    let triage = Triage::load(&[reports], mapping);
    let mut batch = Batch::of(&triage);
    for unreadable in triage.unreadable() {
        output.warn(format_args!("{}: {}", unreadable.file().display(), unreadable.reason()));
    }
    for file in triage.files_with_more() {
        output.warn(format_args!(
            "{} holds other crashes too; only its first is taken",
            file.display()
        ));
    }
    let typical = batch
        .typical_crash()
        .with_context(|| format!("{} holds no crash report", reports.display()))?;
    if triage.buckets().iter().any(|bucket| bucket.crash().looks_obfuscated()) {
        output.warn("some traces look obfuscated; the right --mapping would let their names guide the search");
    }

    let mut work = flags.open(typical.clone(), Told::default(), equipment, output)?;
    let device = work.pipeline.sessions()[0].device();
    let (build, settings) = flags.stamps(device);
    batch.set_conditions(build, settings);
    let foreign = batch.keep_app(device.app().package());
    ensure!(
        foreign.len() < triage.buckets().len(),
        "no report in {} is from {}",
        reports.display(),
        device.app().package()
    );
    for crash in foreign {
        let package = crash.package().unwrap_or_default();
        output.warn(format_args!(
            "passing over a crash of another app, {package}: {}",
            crash.title()
        ));
    }
    let spinner = Spinner::start("Launching the app", output);
    let tell = |summary: &Summary, earlier: bool| {
        spinner.note(format_args!(
            "{}{}",
            line(summary),
            if earlier { " (from an earlier run)" } else { "" }
        ));
    };
    let summaries = batch.run(&mut work.pipeline, &work.folder, &spinner, tell);
    drop(spinner);
    let index = work.folder.path().join("index.html");
    work.finish(output);
    let summaries = summaries?;
    output.result(&summaries, |out| {
        let reproduced = summaries.iter().filter(|summary| summary.reason.is_none()).count();
        let flaky = summaries.iter().filter(|it| it.verdict == Conclusion::Flaky).count();
        let flaky = if flaky > 0 { format!(", {flaky} of them flaky") } else { String::new() };
        writeln!(
            out,
            "Reproduced {reproduced} of {} crashes{flaky}.\nIndex: {}",
            summaries.len(),
            index.display()
        )
    })?;
    Ok(summaries.iter().map(answer).max_by_key(|answer| *answer as u8).unwrap_or(Answer::No))
}

fn line(summary: &Summary) -> String {
    let Tally { hits, tries } = summary.confirmations.unwrap_or(summary.replays);
    match summary.reason {
        None if summary.verdict == Conclusion::Flaky => {
            format!("flaky, in {hits} of {tries} replays: {}", summary.title)
        }
        None => format!("reproduced in {} steps: {}", summary.steps.len(), summary.title),
        Some(_) => format!("not reproduced: {}", summary.title),
    }
}
