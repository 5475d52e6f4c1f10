//! Reproducing one crash.

use std::io::{self, Write};

use reenact::Summary;
use reenact::crash::Crash;
use reenact::replay::{HintUse, Miss, Outcome};
use reenact::report::{Report, shell_command};

use super::flags::SearchFlags;
use super::told::Told;
use crate::commands::crash::warn_of_doubts;
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::output::Output;
use crate::progress::Spinner;

pub(super) fn run(
    crash: Crash,
    told: Told,
    flags: &SearchFlags,
    equipment: Equipment,
    output: &Output,
) -> anyhow::Result<Answer> {
    let crash = equipment.config.secrets().hide_in(crash);
    let mapping = equipment.mapping.as_deref();
    warn_of_doubts(&crash, mapping, output);
    let crash = mapping.map(|mapping| mapping.retrace(&crash)).unwrap_or(crash);
    let mut work = flags.open(crash, told, equipment, output)?;
    let outcome = work.pipeline.run(&Spinner::start("Launching the app", output))?;
    let saved = work.folder.save(&outcome).inspect_err(|_| {
        // The steps took long to find, and must outlive a full disk.
        outcome.steps().iter().for_each(|step| output.note(step.description()));
    });
    let command = shell_command(work.folder.replay_command());
    work.finish(output);
    let summary = saved?;
    if let Some(earlier) = &summary.earlier {
        output.note(format_args!("the earlier result was moved to {}", earlier.display()));
    }
    output.result(&summary, |out| describe(out, &outcome, &summary, &command))?;
    Ok(answer(&summary))
}

pub(super) fn answer(summary: &Summary) -> Answer {
    match summary.reason {
        None => Answer::Yes,
        Some(Miss::DeviceLost) => Answer::DeviceLost,
        Some(_) => Answer::No,
    }
}

fn describe(
    out: &mut dyn Write,
    outcome: &Outcome,
    summary: &Summary,
    command: &str,
) -> io::Result<()> {
    let report = Report::new(outcome);
    writeln!(out, "{}: {}\n", report.headline(), summary.title)?;
    for (number, step) in (1..).zip(&summary.steps) {
        writeln!(out, "{number:>3}. {}", step.description())?;
    }
    if !summary.steps.is_empty() {
        writeln!(out)?;
    }
    writeln!(out, "{}", report.summary())?;
    if let Some(failure) = &summary.failure {
        writeln!(out, "Cause: {failure}")?;
    }
    if summary.reason.is_none() {
        writeln!(
            out,
            "The search took {} actions, {} with cutting and verifying.",
            summary.search_cost, summary.total_cost
        )?;
        if !summary.cleared_data {
            writeln!(out, "The app was only restarted; its data was kept (see --clear-data).")?;
        }
    }
    let used = summary.hints.iter().filter(|hint| hint.used != HintUse::NotUsed).count();
    if !summary.hints.is_empty() {
        writeln!(out, "The search followed {used} of the report's {} hints.", summary.hints.len())?;
    }
    report.advice().iter().try_for_each(|line| writeln!(out, "  - {line}"))?;
    if !summary.predicted.is_empty() {
        writeln!(out, "\nThe app's code suggests these steps, which are not verified:")?;
        for (number, step) in (1..).zip(&summary.predicted) {
            writeln!(out, "{number:>3}. {step}")?;
        }
    }
    if !summary.faults.is_empty() {
        writeln!(out, "\nThe device could not run some of the app, which is not the app's fault:")?;
        summary.faults.iter().try_for_each(|fault| writeln!(out, "  - {fault}"))?;
    }
    writeln!(out, "\nReport: {}", summary.report.display())?;
    if summary.script.is_some() {
        writeln!(out, "Replay: {command}")?;
    }
    Ok(())
}
