//! The `touch` commands.

mod compile;
mod export;
mod gestures;
mod log;
mod play;
mod record;

use std::path::Path;

use crate::exit::Answer;
use crate::output::Output;
pub(super) use gestures::size;
pub(super) use log::{Input, read_input};
pub(super) use record::record_on;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the taps, swipes, pinches and keys in an input event log
    #[command(
        after_help = "Examples:\n  reenact gestures touch.log\n  reenact gestures touch.log --caps caps.txt --size 1080x2400"
    )]
    Gestures(gestures::Flags),
    /// Turn an input event log into a timed program for a player
    #[command(
        after_help = "Examples:\n  reenact compile touch.log --to reran --warp 500ms\n  reenact compile touch.log --caps caps.txt --to uinput"
    )]
    Compile(compile::Flags),
    /// Write a script for Maestro, Monkey, UI Automator, Appium or the shell
    #[command(
        after_help = "Example:\n  reenact export reenact-out/script.json --to maestro > flow.yaml"
    )]
    Export(export::Flags),
    /// Make a script from what you do in an app on a phone
    #[command(
        after_help = "Example:\n  reenact record --package org.example.notes --out recording"
    )]
    Record(record::Flags),
    /// Play a log's or a recorded script's raw events on a phone, with their own timing
    #[command(after_help = "Example:\n  reenact play recording/script.json --warp 1s")]
    Play(play::Flags),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        match self {
            Self::Gestures(flags) => flags.run(output)?,
            Self::Compile(flags) => flags.run(output)?,
            Self::Export(flags) => flags.run(output)?,
            Self::Record(flags) => return flags.run(output),
            Self::Play(flags) => return flags.run(output),
        }
        Ok(Answer::Yes)
    }
}

/// Prints what was made from `source`, or writes it to `file`.
fn deliver(
    bytes: &[u8],
    file: Option<&Path>,
    source: &Path,
    output: &Output,
) -> anyhow::Result<()> {
    let Some(path) = file else {
        return Ok(output.result(&String::from_utf8_lossy(bytes), |out| out.write_all(bytes))?);
    };
    crate::input::keep([source], path)?;
    reenact::files::write(path, bytes)?;
    Ok(output.result(&serde_json::json!({ "path": path.to_string_lossy() }), |_| Ok(()))?)
}

/// The serial of the one phone that the flags name, where they give one.
pub(super) fn phone_serial(devices: &crate::devices::DeviceFlags) -> anyhow::Result<Option<&str>> {
    match devices.names() {
        [name] if name == "adb" => Ok(None),
        [name] if name.starts_with("adb:") => Ok(name.strip_prefix("adb:")),
        _ => anyhow::bail!("raw touches need one phone on adb: give --device adb or adb:SERIAL"),
    }
}
