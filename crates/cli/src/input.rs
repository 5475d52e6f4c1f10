//! Input files, where `-` is standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use reenact::BugReport;
use reenact::crash::{Crash, Mapping};
use reenact::gate::Scripts;
use reenact::replay::Script;

use crate::output::Output;

pub(crate) fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        bail!("{} is a folder, but a file is needed here", path.display());
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// The whole input, refused past `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    if !is_stdin(path) && path.metadata().is_ok_and(|file| file.len() > limit) {
        return Err(reenact::files::Error::TooLarge { limit }).context(name(path));
    }
    reenact::files::read_limited(open(path)?, limit).with_context(|| name(path))
}

/// A script or a Maestro flow.
pub(crate) fn script(path: &Path) -> anyhow::Result<Script> {
    let bytes = read(path, Script::MAX_BYTES)?;
    let is_flow = reenact::files::decode(&bytes).is_ok_and(|text| Script::is_flow(&text));
    // Only a file can run the flows beside it.
    if is_flow && path.is_file() {
        return Ok(Script::load(path)?);
    }
    Script::parse(bytes).with_context(|| name(path))
}

/// The scripts of a folder, of which there is at least one.
pub(crate) fn scripts(folder: &Path, output: &Output) -> anyhow::Result<Vec<PathBuf>> {
    let found = Scripts::find(folder)?;
    for path in &found.unverified {
        output.warn(format_args!("passing over {}: its steps were never verified", path.display()));
    }
    if found.paths.is_empty() {
        bail!("{} holds no script", folder.display());
    }
    Ok(found.paths)
}

/// What `--mapping` names.
pub(crate) fn mapping(path: &Path) -> anyhow::Result<Mapping> {
    // A file's size is known beforehand, so no more memory than that is set aside.
    let bytes = if !is_stdin(path) && path.is_file() {
        reenact::files::read(path, Mapping::MAX_BYTES)?
    } else {
        read(path, Mapping::MAX_BYTES)?
    };
    Mapping::try_from(bytes).with_context(|| name(path))
}

/// An input may not be possible to make again, so a slip in `--out` must not replace one.
pub(crate) fn keep(inputs: impl IntoIterator<Item: AsRef<Path>>, out: &Path) -> anyhow::Result<()> {
    let Ok(target) = out.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|it| it == target)) {
        bail!("writing {} would replace the input", out.display());
    }
    Ok(())
}

/// What messages call the input.
pub(crate) fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The report, with the crash that `--pick` names or else its first.
pub(crate) fn report(
    path: &Path,
    pick: Option<u32>,
    output: &Output,
) -> anyhow::Result<(Crash, BugReport)> {
    let name = name(path);
    let mut report = BugReport::read(open(path)?).with_context(|| name.clone())?;
    let (number, count) = (pick.unwrap_or(1) as usize, report.crashes.len());
    let Some(crash) = report.crashes.get(number - 1).cloned() else {
        anyhow::bail!("{name} has no crash {number}, only {count}");
    };
    if count > 1 {
        output.note(format_args!(
            "{name} holds {count} crashes; taking number {number}: {}\n\
             `reenact crash` lists them, and --pick N takes another",
            crash.title()
        ));
    }
    // The trail ends at the first crash.
    if number > 1 {
        report.context.trail.clear();
    }
    Ok((crash, report))
}

/// As [`report`], for a command that needs a trace.
pub(crate) fn crash(path: &Path, pick: Option<u32>, output: &Output) -> anyhow::Result<Crash> {
    let (crash, _) = report(path, pick, output)?;
    if crash.is_unknown() {
        return Err(reenact::crash::Error::NoTrace).context(name(path));
    }
    Ok(crash)
}
