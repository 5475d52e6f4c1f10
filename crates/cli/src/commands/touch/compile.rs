//! `reenact compile`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;
use reenact::getevent::write::{self, Style};
use reenact::getevent::{Error, Program, Recognizer, RecordSize, Warp};

use super::log::LogFlags;
use crate::output::Output;

/// How long Android gets to open a new virtual device.
const SETTLE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    log: LogFlags,
    /// The form to write
    #[arg(long, value_enum, default_value = "program")]
    to: Form,
    /// Shorten pauses: to at most `500ms` or `2s`, or by a factor such as `4x` [with no value: 1s]
    #[arg(long, num_args = 0..=1, default_missing_value = "1s")]
    warp: Option<Warp>,
    /// Retarget to the device in this `getevent -p` listing
    #[arg(long, value_name = "FILE")]
    target: Option<PathBuf>,
    /// The N of /dev/input/eventN, for a log that names no device
    #[arg(long, value_name = "N")]
    node: Option<u16>,
    /// Make up times for a log that has none
    #[arg(long)]
    assume_times: bool,
    /// Lift what is still down when the log ends
    #[arg(long)]
    lift: bool,
    /// Write this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Program,
    Reran,
    Getevent,
    Uinput,
    Evemu,
    Binary16,
    Binary24,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let bytes = self.encode(&self.compile(output)?)?;
        if self.out.is_none() && matches!(self.to, Form::Binary16 | Form::Binary24) {
            return Ok(io::stdout().write_all(&bytes)?);
        }
        super::deliver(&bytes, self.out.as_deref(), &self.log.log, output)
    }

    fn compile(&self, output: &Output) -> anyhow::Result<Program> {
        let mut recording = self.log.read(output)?;
        if let Some(node) = self.node {
            recording = recording.with_default_node(node);
        }
        let mut program = match Program::compile(&recording) {
            Err(Error::NoTimes) if self.assume_times => Program::compile_untimed(&recording)?,
            Err(error @ Error::NoTimes) => bail!("{error}, or pass --assume-times"),
            compiled => compiled?,
        };
        if let Some(target) = &self.target {
            let kinds = |program: &Program| -> Vec<_> {
                let gestures = Recognizer::new(program.devices()).recognize(program.events());
                gestures.iter().map(|gesture| gesture.kind()).collect()
            };
            let before = kinds(&program);
            program = program.retarget(self.log.read_file(target, output)?.devices())?;
            if kinds(&program) != before {
                output
                    .warn("some gestures change on the target's axes; compare `reenact gestures`");
            }
        }
        if let Some(warp) = self.warp {
            program = program.warp(warp);
        }
        if self.lift {
            program = program.lifted();
        } else if program.ends_held() {
            output.warn("the log ends in mid-gesture; --lift releases what is still down");
        }
        if self.to == Form::Reran && program.devices().iter().any(|it| it.node().is_none()) {
            output.warn("the log names no device, so events go to event0; --node chooses another");
        }
        Ok(program)
    }

    fn encode(&self, program: &Program) -> anyhow::Result<Vec<u8>> {
        let (mut out, events) = (Vec::new(), program.events());
        match self.to {
            Form::Program => out = program.to_json()?.into_bytes(),
            Form::Reran => write::reran(&mut out, program)?,
            Form::Getevent => {
                write::listing(&mut out, program.devices(), Style::Hex)?;
                write::getevent(&mut out, events, Style::Hex)?;
            }
            Form::Uinput => write::uinput_json(&mut out, program, SETTLE)?,
            Form::Evemu => write::uinput_evemu(&mut out, program)?,
            Form::Binary16 | Form::Binary24 if program.devices().len() > 1 => {
                bail!("binary records hold one device, but the log has {}", program.devices().len())
            }
            Form::Binary16 => write::binary(&mut out, events, RecordSize::Bytes16)?,
            Form::Binary24 => write::binary(&mut out, events, RecordSize::Bytes24)?,
        }
        Ok(out)
    }
}
