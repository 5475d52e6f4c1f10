//! The `reenact` command line: arguments, progress and printing.

mod commands;
mod devices;
mod equipment;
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// The words of each `reenact` command in a line of shell.
    fn calls(line: &str) -> impl Iterator<Item = Vec<String>> {
        line.split("reenact ").skip(1).map(|call| {
            let call = call.split(['|', '>', ')', '#', '&']).next().unwrap_or_default();
            let parts = call.split('"').enumerate().flat_map(|(number, part)| match number % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
            std::iter::once("reenact").chain(parts).map(str::to_owned).collect()
        })
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        Arguments::command().debug_assert();
        let mut pending: Vec<_> = Arguments::command().get_subcommands().cloned().collect();
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let lines = help.lines().skip_while(|line| !line.starts_with("Example"));
            let examples: Vec<_> =
                lines.filter(|line| line.starts_with("  ")).flat_map(calls).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for words in examples {
                if let Err(error) = Arguments::try_parse_from(&words) {
                    panic!("{words:?}: {error}");
                }
            }
            pending.extend(command.get_subcommands().cloned());
        }
    }
}
