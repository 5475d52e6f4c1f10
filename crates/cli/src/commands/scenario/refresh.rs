//! `reenact scenario refresh`

use anyhow::Context;
use reenact::replay;
use reenact::scenario::Error;
use serde_json::json;

use super::capture::{AppFlags, warn_of_trace};
use super::{LibraryFlag, full_name};
use crate::exit::Answer;
use crate::interrupt;
use crate::output::Output;
use crate::progress::Spinner;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Their names, or how those begin [default: all that were traced on another version, or whose
    /// profile is damaged]
    names: Vec<String>,
    /// Also those that were traced on this version
    #[arg(long, conflicts_with = "names")]
    all: bool,
    #[command(flatten)]
    library: LibraryFlag,
    #[command(flatten)]
    app: AppFlags,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (equipment, mut library) = (self.app.equipment()?, self.library.open_existing(output)?);
        let named = self.names.iter().map(|start| full_name(&library, start));
        let mut names = named.collect::<anyhow::Result<Vec<_>>>()?;
        let known = library.entries().iter().map(|entry| entry.name());
        let first = names.iter().map(String::as_str).chain(library.mendable()).chain(known).next();
        let first = library.load_untraced(first.context("the library has no scenario")?)?;
        interrupt::catch();
        let device = self.app.devices.open(Some(first.script().package()), output)?.swap_remove(0);
        let app = device.app();
        if self.all {
            let own = library.entries().iter().filter(|entry| entry.package() == app.package());
            names.extend(own.map(|entry| entry.name()).chain(library.mendable()).map(String::from));
        } else if names.is_empty() {
            names = library.stale(app.package(), app.version());
        }
        let mut session = equipment.session(device);
        let spinner = Spinner::start("Launching the app", output);
        let (mut refreshed, mut failed) = (Vec::new(), Vec::new());
        for name in names {
            spinner.show(|| format!("Tracing {name}"));
            let scenario = library.load_untraced(&name)?;
            session = session.with_secrets_of(scenario.script());
            match scenario.capture(&mut session, &spinner) {
                Ok(scenario) => {
                    warn_of_trace(&scenario, output);
                    library.replace(&name, &scenario)?;
                    refreshed.push(name);
                }
                Err(
                    error @ (Error::Stopped { .. }
                    | Error::Mismatch(_)
                    | Error::Replay(replay::Error::MissingSecret { .. })),
                ) => {
                    spinner.note(format_args!("{name} is left as it was: {error}"));
                    failed.push(json!({"name": name, "reason": error.to_string()}));
                }
                Err(error) => return Err(error.into()),
            }
        }
        drop(spinner);
        session.close().unwrap_or_else(|error| output.warn(error));
        output.result(&json!({"refreshed": refreshed, "failed": failed}), |out| {
            writeln!(
                out,
                "Refreshed {} scenarios; {} no longer play.",
                refreshed.len(),
                failed.len()
            )
        })?;
        Ok(if failed.is_empty() { Answer::Yes } else { Answer::No })
    }
}
