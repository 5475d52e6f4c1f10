//! Crashes and buckets, for a person.

use std::io::{self, Write};

use reenact::crash::{Condition, Context, Crash, Triage};
use serde::Serialize;

use super::Entry;

const FRAMES_SHOWN: usize = 8;
const FILES_SHOWN: usize = 3;
const LONGEST_LINE: usize = 160;

pub(super) fn crashes(
    entries: &[Entry],
    package: Option<&str>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (index, Entry { crash, title, clues, context, steps, .. }) in entries.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        writeln!(
            out,
            "{gap}{}. {title}{}",
            index + 1,
            if crash.is_fatal() { " (fatal)" } else { "" }
        )?;
        let app: Vec<_> = crash.package().into_iter().chain(crash.app_version()).collect();
        row("App", [app.join(" ")], out)?;
        row("Signature", [crash.signature().to_owned()], out)?;
        let thrown = crash.exceptions().iter().map(|link| {
            match link.message().and_then(|message| message.lines().next()) {
                Some(message) => format!("{}: {message}", link.class()),
                None => link.class().to_owned(),
            }
        });
        row("Thrown", thrown, out)?;
        row("Reason", crash.reason().map(Into::into), out)?;
        row("Frames", frames(crash, package), out)?;
        row(
            "Pages",
            clues.pages().iter().map(|page| format!("{} ({})", page.class(), words(&page.kind()))),
            out,
        )?;
        row("Methods", [list(clues.methods(), |method| method.name().to_owned())], out)?;
        row("Action", [list(clues.triggers(), words)], out)?;
        row("When", [list(clues.conditions(), words)], out)?;
        row("Names", [clues.names().join(", ")], out)?;
        row("Inputs", [list(clues.inputs(), |input| format!("{input:?}"))], out)?;
        row("Steps", steps.iter().cloned(), out)?;
        row("Trail", context.trail.iter().map(ToString::to_string), out)?;
        row("Device", [device(context)], out)?;
    }
    Ok(())
}

fn device(context: &Context) -> String {
    let state = |condition: &Condition| match condition {
        Condition::Rotation => "landscape".to_owned(),
        other => words(other),
    };
    let level = context.android_level.map(|level| format!("Android level {level}"));
    let facts = level.into_iter().chain(context.locale.clone());
    facts.chain(context.conditions.iter().map(state)).collect::<Vec<_>>().join(", ")
}

/// The frame that threw, then the app's; or the top of the stack, where the app has none.
fn frames(crash: &Crash, package: Option<&str>) -> Vec<String> {
    let mut frames = crash.app_frames(package);
    match crash.frames().first() {
        _ if frames.is_empty() => frames.extend(crash.frames()),
        Some(top) if frames[0] != top => frames.insert(0, top),
        _ => {}
    }
    shortened(frames.iter().map(ToString::to_string), FRAMES_SHOWN)
}

pub(super) fn triage(triage: &Triage, out: &mut dyn Write) -> io::Result<()> {
    for bucket in triage.buckets() {
        writeln!(out, "{} × {}", bucket.files().len(), bucket.crash().title())?;
        row("Signature", [bucket.signature().to_owned()], out)?;
        row("Versions", [bucket.app_versions().collect::<Vec<_>>().join(", ")], out)?;
        row(
            "Files",
            shortened(bucket.files().iter().map(|file| file.display().to_string()), FILES_SHOWN),
            out,
        )?;
        writeln!(out)?;
    }
    for entry in triage.unreadable() {
        writeln!(out, "Unreadable: {}: {}", entry.file().display(), entry.reason())?;
    }
    let reports: usize = triage.buckets().iter().map(|bucket| bucket.files().len()).sum();
    writeln!(
        out,
        "Reports: {reports}. Bugs: {}. Unreadable: {}.",
        triage.buckets().len(),
        triage.unreadable().len()
    )
}

fn row(
    mut label: &str,
    lines: impl IntoIterator<Item = String>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for line in lines.into_iter().filter(|line| !line.is_empty()) {
        let end = line.char_indices().nth(LONGEST_LINE).map_or(line.len(), |(end, _)| end);
        writeln!(
            out,
            "   {:<10} {}{}",
            std::mem::take(&mut label),
            &line[..end],
            if end < line.len() { "…" } else { "" }
        )?;
    }
    Ok(())
}

fn shortened(lines: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let rest = lines.len().saturating_sub(most);
    lines.take(most).chain((rest > 0).then(|| format!("and {rest} more"))).collect()
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let mut shown: Vec<_> = items.iter().map(show).collect();
    shown.dedup();
    shown.join(", ")
}

/// An enum's name in JSON, with spaces.
fn words(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().trim_matches('"').replace('_', " ")
}
