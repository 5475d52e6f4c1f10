//! `reenact graph`

use std::path::PathBuf;

use anyhow::bail;
use reenact::Graphs;
use serde_json::json;

use crate::exit::Answer;
use crate::output::Output;

/// Print the graph that a library keeps of an app, as DOT
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reenact graph my-library | dot -Tsvg > app.svg")]
pub(crate) struct Graph {
    /// The folder that was given to `reproduce --library`
    library: PathBuf,
    /// The app, where the library has several
    #[arg(long)]
    package: Option<String>,
}

impl Graph {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let (library, folder) = (Graphs::new(&self.library), self.library.display());
        let known = library.packages();
        let package = match (&self.package, &known[..]) {
            (_, []) => bail!("{folder} holds no graph; `reenact reproduce --library` keeps one"),
            (Some(package), _) if known.contains(package) => package,
            (None, [only]) => only,
            _ => bail!("{folder} has graphs of {}: pick one with --package", known.join(", ")),
        };
        let graph = library.load(package)?;
        let (screens, steps, dot) =
            (graph.screens().count(), graph.transitions().count(), graph.to_dot());
        let value = json!({"package": package, "screens": screens, "steps": steps, "dot": dot});
        output.result(&value, |out| out.write_all(dot.as_bytes()))?;
        Ok(Answer::Yes)
    }
}
