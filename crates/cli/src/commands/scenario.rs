//! The `scenario` commands.

mod add;
mod capture;
mod explore;
mod list;
mod rank;
mod record;
mod refresh;

use std::path::PathBuf;

use anyhow::ensure;
use reenact::scenario::Library;

use crate::exit::Answer;
use crate::output::Output;
pub(super) use rank::ScorerFlags;

pub(super) const EXAMPLES: &str = "Examples:\n  reenact scenario explore --device sim:demo\n  \
    reenact demo --trace | reenact scenario rank -";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Record what you do in an app on a phone, and add it to the library
    #[command(
        after_help = "Example:\n  reenact scenario record --apk app-debug.apk --description search.txt"
    )]
    Record(record::Flags),
    /// Add a script, or a getevent log, to the library
    #[command(
        after_help = "Examples:\n  reenact scenario add recording/script.json --title \"Search by name\"\n  \
        reenact scenario add touch.log --description search.txt --package org.example.notes"
    )]
    Add(add::Flags),
    /// Fill the library by exploring the app
    #[command(
        after_help = "Example:\n  reenact scenario explore --apk app-debug.apk --clear-data --timeout 20m"
    )]
    Explore(explore::Flags),
    /// Trace scenarios again on the installed build
    #[command(after_help = "Example:\n  reenact scenario refresh --apk app-debug.apk --clear-data")]
    Refresh(refresh::Flags),
    /// List the library's scenarios
    #[command(after_help = "Example:\n  reenact scenario list --library library")]
    List(list::List),
    /// Show a scenario's sentences, with the methods that each step runs
    #[command(after_help = "Example:\n  reenact scenario show search-by-name")]
    Show(list::Show),
    /// Say which scenarios fit a crash, why, and at which step
    #[command(
        after_help = "Examples:\n  reenact scenario rank crash.txt\n  reenact scenario rank crash.txt --scorer paper --frames 3"
    )]
    Rank(rank::Flags),
}

impl Command {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        match self {
            Self::Record(flags) => flags.run(output),
            Self::Add(flags) => flags.run(output),
            Self::Explore(flags) => flags.run(output),
            Self::Refresh(flags) => flags.run(output),
            Self::List(flags) => flags.run(output),
            Self::Show(flags) => flags.run(output),
            Self::Rank(flags) => flags.run(output),
        }
    }
}

#[derive(clap::Args)]
struct LibraryFlag {
    /// The library's folder
    #[arg(long, value_name = "DIR", default_value = "library")]
    library: PathBuf,
}

impl LibraryFlag {
    fn open(&self, output: &Output) -> anyhow::Result<Library> {
        let library = Library::open(&self.library)?;
        for damage in library.damaged() {
            output
                .warn(format_args!("passing over the scenario {}: {}", damage.name, damage.error));
        }
        Ok(library)
    }

    /// For a command that only reads, where a missing folder is most likely a slip.
    fn open_existing(&self, output: &Output) -> anyhow::Result<Library> {
        let folder = self.library.display();
        let is_library =
            ["scenarios", "graphs"].iter().any(|part| self.library.join(part).is_dir());
        ensure!(is_library, "there is no library at {folder}; --library names another");
        self.open(output)
    }
}

/// The one name that is `start`, or begins with it.
fn full_name(library: &Library, start: &str) -> anyhow::Result<String> {
    let names = library.entries().iter().map(|entry| entry.name());
    let names = names.chain(library.damaged().iter().map(|damage| damage.name.as_str()));
    let names: Vec<_> = names.filter(|name| name.starts_with(start)).collect();
    match names[..] {
        [only] => Ok(only.to_owned()),
        [first, second, ..] if !names.contains(&start) => {
            anyhow::bail!(
                "{} scenarios begin with {start:?}, such as {first} and {second}",
                names.len()
            )
        }
        _ => Ok(start.to_owned()),
    }
}
