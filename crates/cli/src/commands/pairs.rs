//! `reenact pairs`

use std::path::PathBuf;

use reenact::explore::llm::fine_tuning_pairs;
use reenact::ui::Recording;

use crate::exit::Answer;
use crate::output::Output;

/// Print examples for fine-tuning a language model to find its way in apps, as JSON lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reenact pairs recordings/* > pairs.jsonl")]
pub(crate) struct Pairs {
    /// DroidBot output folders
    #[arg(required = true)]
    recordings: Vec<PathBuf>,
}

impl Pairs {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let mut lines = Vec::new();
        for folder in &self.recordings {
            lines.extend(fine_tuning_pairs(&Recording::load(folder)?));
        }
        let values = lines.iter().map(|line| serde_json::from_str(line));
        let values: Vec<serde_json::Value> = values.collect::<Result<_, _>>()?;
        output.result(&values, |out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
        Ok(Answer::Yes)
    }
}
