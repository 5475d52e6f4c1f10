//! One module for each group of commands.

mod bench;
mod completions;
mod crash;
mod crowd;
mod doctor;
mod explain;
mod graph;
mod oracle;
mod pairs;
mod profile;
mod replay;
mod reproduce;
mod scenario;
mod screen;
mod touch;

use crate::exit::Answer;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Demo(reproduce::Demo),
    Reproduce(Box<reproduce::Reproduce>),
    Explain(explain::Explain),
    Replay(replay::Replay),
    /// Keep a library of recorded uses of an app, and rank them against a crash
    #[command(subcommand, after_help = scenario::EXAMPLES)]
    Scenario(scenario::Command),
    Screen(screen::Screen),
    Graph(graph::Graph),
    Bench(bench::Bench),
    Pairs(pairs::Pairs),
    #[command(flatten)]
    Crash(crash::Command),
    #[command(flatten)]
    Crowd(crowd::Command),
    #[command(flatten)]
    Doctor(doctor::Command),
    #[command(flatten)]
    Oracle(oracle::Command),
    #[command(flatten)]
    Profile(profile::Command),
    #[command(flatten)]
    Touch(touch::Command),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        match self {
            Self::Demo(command) => command.run(output),
            Self::Reproduce(command) => command.run(output),
            Self::Explain(command) => command.run(output),
            Self::Replay(command) => command.run(output),
            Self::Scenario(command) => command.run(output),
            Self::Completions(command) => command.run(output),
            Self::Screen(command) => command.run(output),
            Self::Graph(command) => command.run(output),
            Self::Pairs(command) => command.run(output),
            Self::Bench(command) => command.run(output),
            Self::Crash(command) => command.run(output),
            Self::Crowd(command) => command.run(output),
            Self::Doctor(command) => command.run(output),
            Self::Oracle(command) => command.run(output),
            Self::Profile(command) => command.run(output),
            Self::Touch(command) => command.run(output),
        }
    }
}
