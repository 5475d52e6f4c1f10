//! `reenact scenario list` and `show`

use std::collections::HashSet;

use reenact::scenario::Entry;
use serde_json::{Value, json};

use super::{LibraryFlag, full_name};
use crate::exit::Answer;
use crate::output::Output;

const METHODS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(crate) struct List {
    #[command(flatten)]
    library: LibraryFlag,
}

impl List {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let library = self.library.open_existing(output)?;
        let scenarios: Vec<_> = library.entries().iter().map(shown).collect();
        let damaged = library
            .damaged()
            .iter()
            .map(|it| json!({"name": it.name, "reason": it.error.to_string()}));
        let value = json!({"scenarios": scenarios, "damaged": damaged.collect::<Vec<_>>()});
        output.result(&value, |out| {
            let width = library.entries().iter().map(|it| it.name().len()).fold(4, usize::max);
            writeln!(out, "{:width$}  steps  methods  version  title", "name")?;
            for entry in library.entries() {
                let (name, steps, methods) = (entry.name(), entry.steps(), entry.methods());
                let (version, title) =
                    (entry.app_version().unwrap_or("-"), entry.title().replace('\n', " "));
                writeln!(out, "{name:width$}  {steps:5}  {methods:7}  {version:7}  {title}")?;
            }
            Ok(())
        })?;
        Ok(Answer::Yes)
    }
}

fn shown(entry: &Entry) -> Value {
    json!({
        "name": entry.name(), "title": entry.title(), "package": entry.package(),
        "app_version": entry.app_version(), "steps": entry.steps(), "methods": entry.methods(),
        "crash": entry.crash(),
    })
}

#[derive(clap::Args)]
pub(crate) struct Show {
    /// Its name, or how that begins
    name: String,
    #[command(flatten)]
    library: LibraryFlag,
}

impl Show {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let library = self.library.open_existing(output)?;
        let name = full_name(&library, &self.name)?;
        let scenario = library.load(&name)?;
        let (script, profile) = (scenario.script(), scenario.profile());
        if let Err(mismatch) = scenario.description().link(script.steps()) {
            output.warn(format_args!("{mismatch}\nThe script's own sentences are used instead."));
        }
        let mut methods = vec![Vec::new(); script.steps().len()];
        let mut seen = HashSet::new();
        for call in profile.calls().filter(|call| !call.method().is_synthetic()) {
            let step = call.step().filter(|&step| seen.insert((step, call.symbol())));
            if let Some(own) = step.and_then(|step| methods.get_mut(step)) {
                own.push(call.method().to_string());
            }
        }
        let crash = script.crash().map(|crash| crash.title());
        let value = json!({
            "name": name, "title": scenario.title(), "package": script.package(),
            "app_version": scenario.app_version(), "description": scenario.description().text(),
            "steps": script.steps(), "methods": methods, "crash": crash,
        });
        output.result(&value, |out| {
            let version = scenario.app_version().unwrap_or_default();
            writeln!(out, "{}\n{} {version}\n", scenario.title(), script.package())?;
            for (number, (step, methods)) in (1..).zip(script.steps().iter().zip(&methods)) {
                writeln!(out, "{number:3}. {}", step.description())?;
                methods
                    .iter()
                    .take(METHODS_SHOWN)
                    .try_for_each(|it| writeln!(out, "       {it}"))?;
                if methods.len() > METHODS_SHOWN {
                    writeln!(out, "       and {} more", methods.len() - METHODS_SHOWN)?;
                }
            }
            crash.iter().try_for_each(|title| writeln!(out, "It ends in a crash: {title}"))
        })?;
        Ok(Answer::Yes)
    }
}
