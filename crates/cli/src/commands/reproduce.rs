//! `reenact reproduce` and `reenact demo`

mod flags;
mod many;
mod single;
mod stamps;
mod told;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use reenact::crash::{self, Crash};
use reenact::sim::demo;
use reenact::ui::Action;

use self::flags::SearchFlags;
use self::told::Told;
use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// Find short, verified steps that make a crash happen again
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact reproduce crash.txt --apk app.apk --clear-data\n  \
    reenact reproduce issue.md --device jvm --apk app.apk --hint \"rotate in the editor\"\n  \
    reenact reproduce reports/ --mapping mapping.txt --device adb:A --device adb:B")]
pub(crate) struct Reproduce {
    /// A trace, an issue with or without one, - for standard input, or a folder of reports
    crash: PathBuf,
    /// Which crash of the file to take, as `reenact crash` numbers them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pick: Option<u32>,
    /// A step or more in your own words, as in "open the settings, then rotate"; may repeat
    #[arg(long, value_name = "WORDS")]
    hint: Vec<String>,
    #[command(flatten)]
    search: SearchFlags,
}

impl Reproduce {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        if self.crash.is_dir() {
            ensure!(self.pick.is_none(), "--pick takes one crash of a file, not of a folder");
            ensure!(self.hint.is_empty(), "--hint tells of one crash, not of a folder");
            return many::run(&self.crash, &self.search, output);
        }
        let (crash, report) = input::report(&self.crash, self.pick, output)?;
        let told = Told { report, hints: self.hint };
        single::run(crash, told, &self.search, self.search.equipment()?, output)
    }
}

/// Reproduce a planted crash in the built-in demo app, with no phone
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  reenact demo --out demo-result",
    mut_arg("device", |device| device.default_value("sim:demo"))
)]
pub(crate) struct Demo {
    /// Which planted crash to take
    #[arg(
        long,
        value_name = "NAME",
        default_value = demo::crashes()[0].name(),
        value_parser = demo::crashes().iter().map(|planted| planted.name()).collect::<Vec<_>>()
    )]
    crash: String,
    /// Only print that crash's trace
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Demo {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let planted = demo::crashes().iter().find(|planted| planted.name() == self.crash);
        let planted = planted.context("the demo app has no such crash")?;
        let trace = planted.trace();
        if self.trace {
            output.result(&trace, |out| out.write_all(trace.as_bytes()))?;
            return Ok(Answer::Yes);
        }
        let crash: Crash = crash::parse(trace)?.remove(0);
        // What the app's developer would put in a config.
        let mut equipment = self.search.equipment()?;
        if planted.needs_login() {
            equipment.config = equipment
                .config
                .with_input("Email", demo::EMAIL)
                .with_input("Password", demo::PASSWORD);
        }
        if planted.solution().iter().any(|step| matches!(step.action(), Action::OpenLink { .. })) {
            equipment.config = equipment.config.with_deep_links(true);
        }
        single::run(crash, Told::default(), &self.search, equipment, output)
    }
}
