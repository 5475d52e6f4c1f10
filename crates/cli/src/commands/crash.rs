//! `crash`, `retrace` and `triage`.

mod describe;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use reenact::BugReport;
use reenact::crash::{self, Clues, Crash, Mapping, Triage};
use serde::Serialize;
use serde_json::json;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// `retrace` holds the text and its restored copy in memory.
const LARGEST_TEXT: u64 = 256 << 20;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the crashes in a report, and the clues in each
    #[command(
        after_help = "Examples:\n  reenact crash report.txt --mapping mapping.txt\n  adb logcat -d | reenact crash -"
    )]
    Crash {
        /// A trace, log, tombstone, ANR dump, Sentry event or bug report; `-` is standard input
        file: PathBuf,
        /// The build's R8 or ProGuard mapping.txt
        #[arg(long, value_name = "FILE")]
        mapping: Option<PathBuf>,
        /// The app's package, which tells its frames from libraries'
        #[arg(long)]
        package: Option<String>,
    },
    /// Print a report with the names restored that R8 or ProGuard changed
    #[command(
        after_help = "Examples:\n  reenact retrace report.txt --mapping app/build/outputs/mapping/release/mapping.txt"
    )]
    Retrace {
        /// A trace or log; `-` is standard input
        file: PathBuf,
        /// The build's R8 or ProGuard mapping.txt
        #[arg(long, value_name = "FILE")]
        mapping: PathBuf,
    },
    /// Sort reports into one bucket for each bug, largest first
    #[command(after_help = "Examples:\n  reenact triage reports/ one-more.txt")]
    Triage {
        /// Reports, and folders of them; `-` is standard input
        #[arg(required = true, value_name = "FILE_OR_FOLDER")]
        paths: Vec<PathBuf>,
        /// An R8 or ProGuard mapping.txt, for the reports that it fits
        #[arg(long, value_name = "FILE")]
        mapping: Option<PathBuf>,
    },
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    crash: Crash,
    title: String,
    obfuscated: bool,
    clues: Clues,
    /// What else the report says. It goes with the first crash.
    context: crash::Context,
    steps: Vec<String>,
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let load = |mapping: Option<PathBuf>| mapping.as_deref().map(input::mapping).transpose();
        match self {
            Self::Crash { file, mapping, package } => {
                list(&file, load(mapping)?.as_ref(), package.as_deref(), output)?
            }
            Self::Retrace { file, mapping } => retrace(&file, &input::mapping(&mapping)?, output)?,
            Self::Triage { paths, mapping } => triage(&paths, load(mapping)?.as_ref(), output)?,
        }
        Ok(Answer::Yes)
    }
}

fn list(
    file: &Path,
    mapping: Option<&Mapping>,
    package: Option<&str>,
    output: &Output,
) -> anyhow::Result<()> {
    let report = BugReport::read(input::open(file)?).with_context(|| input::name(file))?;
    let mut crashes = report.crashes;
    if crashes[0].is_unknown() {
        let told = report.ways.first().map_or(0, Vec::len);
        let offer = format!("`reenact reproduce` can search by its words, which tell {told} steps");
        bail!("{}: {}; {offer}", input::name(file), crash::Error::NoTrace);
    }
    warn_of_doubts(&crashes[0], mapping, output);
    if let Some(mapping) = mapping {
        crashes = crashes.iter().map(|crash| mapping.retrace(crash)).collect();
    }
    let entry = |crash: Crash| Entry {
        title: crash.title(),
        obfuscated: crash.looks_obfuscated(),
        clues: Clues::of(&crash, package, &[]),
        context: Default::default(),
        steps: Vec::new(),
        crash,
    };
    let mut entries: Vec<Entry> = crashes.into_iter().map(entry).collect();
    entries[0].context = report.context;
    entries[0].steps = report.ways.into_iter().take(1).flatten().map(|step| step.text).collect();
    entries[0].steps.dedup();
    Ok(output.result(&entries, |out| describe::crashes(&entries, package, out))?)
}

fn retrace(file: &Path, mapping: &Mapping, output: &Output) -> anyhow::Result<()> {
    let bytes = input::read(file, LARGEST_TEXT)?;
    let text = reenact::files::decode(&bytes).with_context(|| input::name(file))?;
    match crash::parse(&text) {
        Ok(crashes) => warn_of_misfit(mapping, &crashes[0], output),
        // A few frames, or an exception's line alone, are worth restoring too.
        Err(crash::Error::NoException { .. } | crash::Error::NoFrames { .. }) => {}
        Err(error) => return Err(error).context(input::name(file)),
    }
    let restored = mapping.retrace_text(&text);
    drop(text);
    drop(bytes);
    Ok(output.result(&restored, |out| {
        restored.lines().try_for_each(|line| writeln!(out, "{}", line.trim_end_matches('\r')))
    })?)
}

/// Says what may have been misread or be missing in a crash that is not yet retraced.
pub(super) fn warn_of_doubts(crash: &Crash, mapping: Option<&Mapping>, output: &Output) {
    if let Some(mapping) = mapping {
        warn_of_misfit(mapping, crash, output);
    } else if crash.looks_obfuscated() {
        output.warn("the trace looks obfuscated; give the build's mapping.txt with --mapping to restore its names");
    }
    if crash.is_cut_off() {
        output.warn(
            "the trace is cut off in mid-line; its later frames and any `Caused by` are missing",
        );
    }
    for line in crash.unread_lines() {
        output.warn(format_args!("this line looks like a frame, but could not be read: {line}"));
    }
}

fn warn_of_misfit(mapping: &Mapping, crash: &Crash, output: &Output) {
    if let Some(misfit) = mapping.misfit(crash) {
        output.warn(format_args!(
            "the mapping does not fit this trace, so names may be wrong: {misfit}"
        ));
    }
}

fn triage(paths: &[PathBuf], mapping: Option<&Mapping>, output: &Output) -> anyhow::Result<()> {
    let triage = Triage::load_with(paths, mapping, |path| match input::is_stdin(path) {
        true => crash::read(std::io::stdin()),
        false => crash::read(std::fs::File::open(path)?),
    });
    let name = |path: &Path| path.display().to_string();
    let buckets = triage.buckets().iter().map(|bucket| {
        let crash = bucket.crash();
        let (files, versions): (Vec<_>, Vec<_>) = (bucket.files().iter().map(|file| name(file)).collect(), bucket.app_versions().collect());
        json!({"signature": bucket.signature(), "title": crash.title(), "kind": crash.kind(), "package": crash.package(), "app_versions": versions, "files": files})
    });
    let unreadable = triage
        .unreadable()
        .iter()
        .map(|entry| json!({"file": name(entry.file()), "reason": entry.reason().to_string()}));
    let result = json!({"buckets": buckets.collect::<Vec<_>>(), "unreadable": unreadable.collect::<Vec<_>>()});
    output.result(&result, |out| describe::triage(&triage, out))?;

    let obfuscated =
        triage.buckets().iter().filter(|bucket| bucket.crash().looks_obfuscated()).count();
    if obfuscated > 0 {
        let remedy =
            if mapping.is_some() { "the mapping does not fit them" } else { "give --mapping" };
        output.warn(format_args!(
            "obfuscated buckets: {obfuscated}; their names differ in each build, and {remedy}"
        ));
    }
    if let [first, ..] = triage.files_with_more() {
        let count = triage.files_with_more().len();
        output.warn(format_args!("files with more than one bug: {count}, such as {}; each counts under its first, and `reenact crash` lists the rest", name(first)));
    }
    match (triage.buckets(), triage.unreadable()) {
        ([], []) => bail!(
            "there are no files in {}",
            paths.iter().map(|path| name(path)).collect::<Vec<_>>().join(", ")
        ),
        ([], [first, ..]) => {
            bail!("no report could be read; {}: {}", name(first.file()), first.reason())
        }
        _ => Ok(()),
    }
}
