//! The `profile` command.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use reenact::profile::{Method, Profile, Reader, Weight};
use serde::Serialize;

use crate::exit::Answer;
use crate::input;
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  reenact profile app.trace
  reenact profile app.trace --package org.example.notes --mapping mapping.txt
  reenact profile app.trace --folded - | inferno-flamegraph > app.svg";

const DEFAULT_TOP: usize = 10;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Summarise an ART or Dalvik method trace, or export its stacks for a flame graph
    #[command(after_help = EXAMPLES)]
    Profile(Arguments),
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A trace from `am profile` or Debug.startMethodTracing, or - for standard input
    trace: PathBuf,
    /// Keep only the calls within this package or class (repeatable)
    #[arg(long, value_name = "NAME", visible_alias = "namespace", value_delimiter = ',')]
    package: Vec<String>,
    /// Restore obfuscated names with this R8 or ProGuard mapping
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// List the N methods with the most self time [default: 10, with any other option]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write folded stacks to this file, or with - in place of the summary
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Weigh folded stacks by calls, not by microseconds
    #[arg(long, requires = "folded")]
    by_calls: bool,
    /// Store the kept calls in this file, for the reenact-profile library
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Summary {
    version: u16,
    streaming: bool,
    threads: u64,
    methods: u64,
    records: u64,
    enters: u64,
    exits: u64,
    unwinds: u64,
    unmatched_exits: u64,
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kept: Option<Kept>,
}

#[derive(Serialize)]
struct Kept {
    calls: usize,
    methods: usize,
    top: Vec<Busy>,
}

#[derive(Serialize)]
struct Busy {
    method: String,
    calls: u64,
    self_us: u128,
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let Self::Profile(arguments) = self;
        arguments.check_outputs()?;
        let profile = arguments.read()?;
        profile.warnings().iter().for_each(|warning| output.warn(warning));
        if !arguments.package.is_empty() && profile.methods().is_empty() {
            output.warn(format_args!(
                "no call is within {}; check the name, and give --mapping if the app is obfuscated",
                arguments.package.join(" or ")
            ));
        }
        if let Some(path) = &arguments.out {
            profile.save(path)?;
        }
        let weight = if arguments.by_calls { Weight::Calls } else { Weight::Time };
        match &arguments.folded {
            Some(path) if input::is_stdin(path) => {
                profile.write_folded(BufWriter::new(io::stdout().lock()), weight)?;
                return Ok(Answer::Yes);
            }
            Some(path) => {
                reenact::files::write_with(path, |out| profile.write_folded(out, weight))?
            }
            None => {}
        }
        let top = arguments.needs_calls().then(|| arguments.top.unwrap_or(DEFAULT_TOP));
        let summary = Summary::new(&profile, top);
        output.result(&summary, |out| summary.describe(&profile, out))?;
        Ok(Answer::Yes)
    }
}

impl Arguments {
    /// The counts alone take no memory for calls, however large the trace.
    fn needs_calls(&self) -> bool {
        !self.package.is_empty()
            || self.top.is_some()
            || [&self.mapping, &self.folded, &self.out].iter().any(|path| path.is_some())
    }

    fn check_outputs(&self) -> anyhow::Result<()> {
        let real = |path: &Path| path.canonicalize().ok();
        let inputs: Vec<_> =
            self.mapping.iter().chain([&self.trace]).flat_map(|p| real(p)).collect();
        for path in self.folded.iter().chain(&self.out) {
            let is_input = real(path).is_some_and(|path| inputs.contains(&path));
            ensure!(!is_input, "{} is an input, and would be overwritten", path.display());
        }
        ensure!(self.out.is_none() || self.out != self.folded, "--out and --folded name one file");
        ensure!(!self.out.as_deref().is_some_and(input::is_stdin), "--out needs a file, not -");
        Ok(())
    }

    fn read(&self) -> anyhow::Result<Profile> {
        let mut reader = self.package.iter().fold(Reader::new(), Reader::with_namespace);
        if let Some(path) = &self.mapping {
            let mapping = input::mapping(path)?;
            reader = reader.with_retrace(move |method, signature| {
                let (class, name) = mapping.method(method.class(), method.name(), signature)?;
                Some(Method::new(&class, &name))
            });
        }
        if !self.needs_calls() {
            reader = reader.with_filter(|_| false);
        }
        reader.read(input::open(&self.trace)?).with_context(|| input::name(&self.trace))
    }
}

impl Summary {
    fn new(profile: &Profile, top: Option<usize>) -> Self {
        let counts = profile.counts();
        let kept = top.map(|top| Kept {
            calls: profile.calls().len(),
            methods: profile.methods().len(),
            top: (profile.totals().iter().take(top))
                .map(|total| Busy {
                    method: total.method.to_string(),
                    calls: total.calls,
                    self_us: total.self_time.as_micros(),
                })
                .collect(),
        });
        Self {
            version: profile.format().version(),
            streaming: profile.format().is_streaming(),
            threads: counts.threads,
            methods: counts.methods,
            records: counts.records,
            enters: counts.enters,
            exits: counts.exits,
            unwinds: counts.unwinds,
            unmatched_exits: counts.unmatched_exits,
            warnings: profile.warnings().iter().map(ToString::to_string).collect(),
            kept,
        }
    }

    fn describe(&self, profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
        let Self { threads, methods, records, enters, exits, unwinds, .. } = self;
        writeln!(out, "Format   {}", profile.format())?;
        writeln!(out, "Threads  {threads}\nMethods  {methods}")?;
        writeln!(out, "Records  {records} (enter {enters}, exit {exits}, exception {unwinds})")?;
        let Some(Kept { calls, methods, top }) = &self.kept else {
            return writeln!(out, "\nAdd --package NAME or --top N to see the busiest methods.");
        };
        writeln!(out, "Kept     calls {calls}, distinct methods {methods}")?;
        if !top.is_empty() {
            writeln!(out, "\n{:>12} {:>9}  Method", "Self ms", "Calls")?;
        }
        top.iter().try_for_each(|Busy { method, calls, self_us }| {
            writeln!(out, "{:>12.3} {calls:>9}  {method}", *self_us as f64 / 1000.0)
        })
    }
}
