//! Reading a log, and saying what was wrong with it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::getevent::{Program, Reader, Recording};
use reenact::replay::Script;

use crate::input;
use crate::output::Output;

const MAX_WARNINGS: u64 = 10;
/// Enough to tell what a file is, after any comment at its top.
const HEAD_BYTES: u64 = 16 << 10;

#[derive(clap::Args)]
pub(super) struct LogFlags {
    /// A getevent log, evemu recording, RERAN script, binary records, compiled program or recorded script
    pub(super) log: PathBuf,
    /// The recording device's axis ranges, from `getevent -p`
    #[arg(long, value_name = "FILE")]
    caps: Option<PathBuf>,
    /// Refuse a damaged line, instead of skipping it with a warning
    #[arg(long)]
    strict: bool,
}

/// What a file of touches turned out to be.
pub(crate) enum Input {
    Log(Recording),
    Script(Box<Script>),
}

/// Reads a script, or a log with the axis ranges in `caps`.
pub(crate) fn read_input(
    path: &Path,
    caps: Option<&Path>,
    output: &Output,
) -> anyhow::Result<Input> {
    let flags = LogFlags { log: path.to_owned(), caps: caps.map(Path::to_owned), strict: false };
    Ok(match flags.open_any(path, output)? {
        Input::Log(recording) => Input::Log(flags.with_caps(recording, output)?),
        script => script,
    })
}

impl LogFlags {
    pub(super) fn read(&self, output: &Output) -> anyhow::Result<Recording> {
        Ok(self.read_with_script(output)?.0)
    }

    /// Also gives the script, where the events come from one.
    pub(super) fn read_with_script(
        &self,
        output: &Output,
    ) -> anyhow::Result<(Recording, Option<Script>)> {
        let (recording, script) = self.open(&self.log, output)?;
        Ok((self.with_caps(recording, output)?, script))
    }

    fn with_caps(&self, recording: Recording, output: &Output) -> anyhow::Result<Recording> {
        let Some(caps) = &self.caps else { return Ok(recording) };
        Ok(recording.with_devices(self.read_file(caps, output)?.devices()))
    }

    pub(super) fn read_file(&self, path: &Path, output: &Output) -> anyhow::Result<Recording> {
        Ok(self.open(path, output)?.0)
    }

    fn open(&self, path: &Path, output: &Output) -> anyhow::Result<(Recording, Option<Script>)> {
        let script = match self.open_any(path, output)? {
            Input::Log(recording) => return Ok((recording, None)),
            Input::Script(script) => script,
        };
        let name = input::name(path);
        let log = script
            .events()
            .context("this script has no raw events; `reenact replay` plays its steps");
        let recording = log.and_then(|log| self.parse(log.as_bytes(), &name, output));
        Ok((recording.context(name)?, Some(*script)))
    }

    fn open_any(&self, path: &Path, output: &Output) -> anyhow::Result<Input> {
        let (mut source, name) = (input::open(path)?, input::name(path));
        let mut start = Vec::new();
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut start).with_context(|| name.clone())?;
        let head = reenact::files::decode(&start).unwrap_or_default();
        if Script::is_flow(&head) && path.is_file() {
            return Ok(Input::Script(Box::new(Script::load(path)?)));
        }
        let read = || {
            let source = start.as_slice().chain(source);
            // A fence or a comment before it should get JSON's error, not a log's.
            let opens_json = head.lines().take(3).any(|line| line.trim_start().starts_with('{'));
            if !opens_json && !Script::is_flow(&head) {
                return Ok(Input::Log(self.parse(source, &name, output)?));
            }
            let json = reenact::files::read_limited(source, Program::MAX_BYTES)?;
            if opens_json && !reenact::files::decode(&json)?.contains("\"steps\"") {
                return Ok(Input::Log(Program::parse(json)?.into()));
            }
            anyhow::Ok(Input::Script(Box::new(Script::parse(json)?)))
        };
        read().with_context(|| name.clone())
    }

    fn parse(&self, source: impl Read, name: &str, output: &Output) -> anyhow::Result<Recording> {
        let (mut reader, mut damaged) = (Reader::new(source)?, 0);
        let recording = Recording::collect(&mut reader, |error| {
            if self.strict {
                return Err(error);
            }
            damaged += 1;
            if damaged <= MAX_WARNINGS {
                output.warn(format_args!("{name}: {error}; skipped"));
            }
            Ok(())
        })?;
        if damaged > MAX_WARNINGS {
            output.warn(format_args!("{name}: {damaged} damaged lines were skipped in all"));
        }
        for label in reader.unknown_labels() {
            output.warn(format_args!("{name}: {label} has no known number; record without -l"));
        }
        let found = recording.events().len() as u64;
        if let Some(declared) = reader.declared_events().filter(|&it| it != found) {
            output.warn(format_args!("{name}: declares {declared} events, but holds {found}"));
        }
        Ok(recording)
    }
}
