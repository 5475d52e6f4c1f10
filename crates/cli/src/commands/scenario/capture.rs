//! What the commands that trace an app have in common.

use std::path::PathBuf;

use anyhow::Context;
use reenact::replay::Session;
use reenact::scenario::{Description, Library, Scenario};
use serde_json::json;

use crate::devices::DeviceFlags;
use crate::equipment::Equipment;
use crate::input;
use crate::output::Output;
use crate::progress::Spinner;

#[derive(clap::Args)]
pub(super) struct AppFlags {
    /// The R8 or ProGuard mapping of the installed build
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// A TOML file with a set-up script, inputs, secrets and widgets never to touch
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    pub(super) devices: DeviceFlags,
}

impl AppFlags {
    pub(super) fn equipment(&self) -> anyhow::Result<Equipment> {
        Equipment::load(self.config.as_deref(), self.mapping.as_deref())
    }
}

#[derive(clap::Args)]
pub(super) struct WordFlags {
    /// What is done, in sentences such as: I tapped “Search”. [default: written from the steps]
    #[arg(long, value_name = "FILE")]
    description: Option<PathBuf>,
    /// A few words for lists and for the folder's name [default: the last labels touched]
    #[arg(long)]
    title: Option<String>,
}

impl WordFlags {
    pub(super) fn description(&self) -> anyhow::Result<Option<Description>> {
        let read = |path: &PathBuf| {
            Description::parse(input::read(path, Description::MAX_BYTES)?)
                .with_context(|| input::name(path))
        };
        self.description.as_ref().map(read).transpose()
    }

    pub(super) fn entitle(&self, scenario: Scenario) -> Scenario {
        match &self.title {
            Some(title) => scenario.with_title(title),
            None => scenario,
        }
    }
}

/// Traces the scenario, stores it and says so.
pub(super) fn keep(
    scenario: Scenario,
    session: Session,
    library: &mut Library,
    output: &Output,
) -> anyhow::Result<()> {
    let mut session = session.with_secrets_of(scenario.script());
    let captured =
        scenario.capture(&mut session, &Spinner::start("Replaying with the profiler on", output));
    session.close().unwrap_or_else(|error| output.warn(error));
    let scenario = captured?;
    warn_of_trace(&scenario, output);
    let name = library.add(&scenario)?;
    let (script, profile, path) = (scenario.script(), scenario.profile(), library.path(&name));
    let (steps, methods, crash) =
        (script.steps(), profile.methods().len(), script.crash().map(|it| it.title()));
    let value = json!({"name": name, "path": path.to_string_lossy(), "steps": steps, "methods": methods, "crash": crash});
    Ok(output.result(&value, |out| {
        for (number, step) in (1..).zip(steps) {
            writeln!(out, "{number:3}. {}", step.description())?;
        }
        crash.iter().try_for_each(|title| writeln!(out, "It ends in a crash: {title}"))?;
        writeln!(out, "Added {}, which runs {methods} methods of the app.", path.display())
    })?)
}

pub(super) fn warn_of_trace(scenario: &Scenario, output: &Output) {
    scenario.profile().warnings().iter().for_each(|warning| output.warn(warning));
    if scenario.profile().methods().is_empty() {
        output.warn("the trace holds no method of the app, so no crash will match it");
    }
}
