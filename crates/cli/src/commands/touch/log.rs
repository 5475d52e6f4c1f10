//! Reading a log, and saying what was wrong with it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use reenact::getevent::{Program, Reader, Recording};

use crate::input;
use crate::output::Output;

const MAX_WARNINGS: u64 = 10;
const MAX_PROGRAM: u64 = 256 << 20;

#[derive(clap::Args)]
pub(super) struct LogFlags {
    /// A getevent log, evemu recording, RERAN script, binary records or a compiled program
    log: PathBuf,
    /// The recording device's axis ranges, from `getevent -p`
    #[arg(long, value_name = "FILE")]
    caps: Option<PathBuf>,
    /// Refuse a damaged line, instead of skipping it with a warning
    #[arg(long)]
    strict: bool,
}

impl LogFlags {
    pub(super) fn read(&self, output: &Output) -> anyhow::Result<Recording> {
        let recording = self.read_file(&self.log, output)?;
        Ok(match &self.caps {
            Some(caps) => recording.with_devices(self.read_file(caps, output)?.devices()),
            None => recording,
        })
    }

    pub(super) fn read_file(&self, path: &Path, output: &Output) -> anyhow::Result<Recording> {
        let (source, name) = (input::open(path)?, input::name(path));
        self.parse(source, &name, output).context(name)
    }

    fn parse(
        &self,
        mut source: impl Read,
        name: &str,
        output: &Output,
    ) -> anyhow::Result<Recording> {
        let mut start = Vec::new();
        source.by_ref().take(256).read_to_end(&mut start)?;
        let source = start.as_slice().chain(source);
        if reenact::files::decode(&start).is_ok_and(|text| text.contains("\"touch program\"")) {
            let program = Program::from_json(&reenact::files::read_limited(source, MAX_PROGRAM)?)?;
            return Ok(Recording::new(program.devices().to_vec(), program.events().to_vec()));
        }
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
