//! `reenact export`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use reenact::gate::Scripts;
use reenact::replay::Script;
use reenact::replay::export::Format;
use serde_json::json;

use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A script, - for standard input, or a folder of scripts or results
    script: PathBuf,
    /// The format to write
    #[arg(long, value_enum)]
    to: Tool,
    /// The activity that starts the app, for Monkey, where the script does not give it
    #[arg(long, value_name = "CLASS")]
    launcher: Option<String>,
    /// Write this file instead of standard output; for a folder, write a file each into this one
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tool {
    Maestro,
    Monkey,
    Uiautomator,
    Appium,
    Shell,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        if self.script.is_dir() {
            return self.export_folder(output);
        }
        let text = self.format().export(&self.read(&self.script, output)?)?;
        super::deliver(text.as_bytes(), self.out.as_deref(), &self.script, output)
    }

    /// A script that is refused does not hold up the others.
    fn export_folder(&self, output: &Output) -> anyhow::Result<()> {
        let out = self.out.as_ref().context("a folder is exported to a folder: give --out DIR")?;
        let paths = input::scripts(&self.script, output)?;
        let (mut written, mut taken) = (Vec::new(), HashSet::new());
        for path in &paths {
            let export = |name: &str| -> anyhow::Result<_> {
                let exported = self.format().export_file(&self.read(path, output)?, name);
                exported.with_context(|| path.display().to_string())
            };
            let name = Scripts::name(&self.script, path);
            let exported =
                export(&name).and_then(|first| match taken.insert(first.0.to_lowercase()) {
                    true => Ok(first),
                    false => export(&format!("{name}_{}", written.len() + 1)),
                });
            match exported {
                Ok((file, text)) => {
                    let file = out.join(file);
                    input::keep(&paths, &file)?;
                    reenact::files::write(&file, text)?;
                    written.push((path.display().to_string(), file.display().to_string()));
                }
                Err(error) => output.error(format_args!("{error:#}")),
            }
        }
        let listed: Vec<_> =
            written.iter().map(|it| json!({"script": it.0, "path": it.1})).collect();
        output
            .result(&listed, |text| written.iter().try_for_each(|it| writeln!(text, "{}", it.1)))?;
        let missing = paths.len() - written.len();
        ensure!(missing == 0, "{missing} of {} scripts could not be exported", paths.len());
        Ok(())
    }

    fn read(&self, path: &Path, output: &Output) -> anyhow::Result<Script> {
        let mut script = input::script(path)?;
        if let Some(launcher) = &self.launcher {
            script = script.with_launcher(launcher);
        }
        if self.format() == Format::Monkey && script.launcher().is_none() {
            output.warn("the Monkey script does not start the app; --launcher names its activity");
        }
        if script.broken().is_some() {
            output.warn(format_args!(
                "{}: an export fails only on a crash; `reenact replay` also checks the invariant",
                input::name(path)
            ));
        }
        Ok(script)
    }

    fn format(&self) -> Format {
        match self.to {
            Tool::Maestro => Format::Maestro,
            Tool::Monkey => Format::Monkey,
            Tool::Uiautomator => Format::UiAutomator,
            Tool::Appium => Format::Appium,
            Tool::Shell => Format::Shell,
        }
    }
}
