//! The `reenact` command line: arguments, progress and printing.

mod commands;
mod devices;
mod exit;
mod input;
mod interrupt;
mod model;
mod output;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use crate::output::Output;

/// Turn an Android stack trace into short, verified steps that reproduce the crash.
#[derive(Parser)]
#[command(name = "reenact", version, after_help = exit::HELP)]
struct Arguments {
    /// Print one JSON value on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output::new(arguments.json);
    exit::finish(arguments.command.run(&output), &output)
}
