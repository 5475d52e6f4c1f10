//! `oracle train`

use std::path::PathBuf;

use reenact::oracle::Learner;

use super::learn;
use super::walks::WalkFlags;
use crate::exit::Answer;
use crate::output::Output;

/// Explore a build that works, and learn an oracle from it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  reenact oracle train --apk good.apk --clear-data --out oracle.json --keep runs/good")]
pub(crate) struct Train {
    /// The oracle to write. An earlier one is replaced, and what was muted in it stays muted
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Save the runs in this new folder, to learn from again or to review
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// How many walks from a clean start
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    #[command(flatten)]
    walks: WalkFlags,
}

impl Train {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let has_earlier = learn::check_out(&self.out)?;
        let mut walks = self.walks.open(self.keep.as_deref(), output)?;
        let (mut learner, mut crashes) = (Learner::new(), 0);
        let cut_short = walks.walk(self.runs, output, |name, run, session| {
            crashes += usize::from(!session.crashes().is_empty());
            learner.add(&name, &run);
        })?;
        if crashes > 0 {
            output.warn(format_args!("the app crashed in {crashes} walks, which end before that"));
        }
        let mut out = self.out.clone();
        if cut_short.is_some() && has_earlier {
            output.note(format_args!("{} is left as it was.", out.display()));
            out.set_extension("partial.json");
        }
        learn::finish(&learner, &out, output)?;
        walks.finish(cut_short, Answer::Yes, output)
    }
}
