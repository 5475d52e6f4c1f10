//! `reenact scenario rank`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use reenact::crash::{self, Crash};
use reenact::scenario::{CallPath, Candidate, Library, Paper, Scorer, Stack};
use serde_json::{Value, json};

use super::LibraryFlag;
use crate::commands::crash::warn_of_doubts;
use crate::exit::Answer;
use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A crash report, or - for standard input; of several crashes the first is taken
    crash: PathBuf,
    #[command(flatten)]
    library: LibraryFlag,
    /// The R8 or ProGuard mapping of the build that crashed
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// The app, where the library has several
    #[arg(long)]
    package: Option<String>,
    /// How many candidates to show
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    #[command(flatten)]
    scorer: ScorerFlags,
}

#[derive(clap::Args, serde::Serialize)]
pub(crate) struct ScorerFlags {
    /// What ranks the library's scenarios
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = ["default", "paper"])]
    scorer: String,
    /// The paper's m: how many of the innermost frames count [default: 5]
    #[arg(long, value_name = "M", hide_short_help = true)]
    frames: Option<usize>,
    /// The paper's n: how many of those a candidate must run [default: 1]
    #[arg(long, value_name = "N", hide_short_help = true)]
    shared: Option<usize>,
    /// The paper's τ: the least score, from 0 to 1 [default: 0]
    #[arg(long, value_name = "T", hide_short_help = true)]
    threshold: Option<f64>,
}

impl ScorerFlags {
    pub(crate) fn scorer(&self) -> anyhow::Result<Box<dyn Scorer + Send>> {
        if self.scorer != "paper" {
            let is_plain = self.frames.or(self.shared).is_none() && self.threshold.is_none();
            ensure!(is_plain, "--frames, --shared and --threshold go with --scorer paper");
            return Ok(Box::new(CallPath::new()));
        }
        ensure!(
            self.threshold.is_none_or(|it| (0.0..=1.0).contains(&it)),
            "--threshold is from 0 to 1"
        );
        ensure!(
            self.frames.unwrap_or(5) >= self.shared.unwrap_or(1).max(1),
            "--frames is at least 1, and at least --shared"
        );
        let mut paper = Paper::new();
        if let Some(frames) = self.frames {
            paper = paper.with_frames(frames);
        }
        if let Some(shared) = self.shared {
            paper = paper.with_shared(shared);
        }
        if let Some(threshold) = self.threshold {
            paper = paper.with_threshold(threshold);
        }
        Ok(Box::new(paper))
    }
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let scorer = self.scorer.scorer()?;
        let crashes =
            crash::read(input::open(&self.crash)?).with_context(|| input::name(&self.crash))?;
        let crash = crashes.into_iter().next().context("there is no crash")?;
        let mapping = self.mapping.as_deref().map(input::mapping).transpose()?;
        warn_of_doubts(&crash, mapping.as_ref(), output);
        let crash = mapping.map(|mapping| mapping.retrace(&crash)).unwrap_or(crash);
        let library = self.library.open_existing(output)?;
        let stack = Stack::of(&crash, &self.app(&crash, &library)?);
        let ranking = library.rank(&stack, &scorer, self.top as usize);
        for damage in &ranking.damaged {
            output
                .warn(format_args!("passing over the scenario {}: {}", damage.name, damage.error));
        }
        let methods: Vec<_> = stack.methods().iter().map(ToString::to_string).collect();
        let candidates: Vec<_> = ranking.candidates.iter().map(shown).collect();
        output.result(&json!({"stack": methods, "candidates": candidates}), |out| {
            if ranking.candidates.is_empty() {
                writeln!(out, "No scenario fits {}", crash.title())?;
            }
            for (place, Candidate { name, scenario, evidence, .. }) in
                (1..).zip(&ranking.candidates)
            {
                let nearness = if evidence.is_near() { ", passes near" } else { "" };
                writeln!(out, "{place}. {name} (score {:.3}{nearness})", evidence.score())?;
                match evidence.prefix(scenario.script().steps()) {
                    [] => writeln!(out, "   At the app's launch")?,
                    way @ [.., step] => {
                        writeln!(out, "   At step {}: {}", way.len(), step.description())?
                    }
                }
                writeln!(out, "   Why: {}", evidence.reason())?;
            }
            Ok(())
        })?;
        Ok(if ranking.candidates.is_empty() { Answer::No } else { Answer::Yes })
    }

    /// A library is made with a debug build, whose package may have a suffix that the crash's lacks.
    fn app(&self, crash: &Crash, library: &Library) -> anyhow::Result<String> {
        let known: BTreeSet<_> = library.entries().iter().map(|entry| entry.package()).collect();
        ensure!(
            !known.is_empty(),
            "the library has no scenario; `reenact scenario explore` fills it"
        );
        let wanted = self.package.as_deref().or(crash.package());
        let fits =
            |known: &&str| wanted.is_none_or(|it| known.starts_with(it) || it.starts_with(known));
        let exact = wanted.filter(|wanted| known.contains(wanted));
        match (exact, &known.iter().copied().filter(fits).collect::<Vec<_>>()[..]) {
            (Some(package), _) | (None, &[package]) => Ok(package.to_owned()),
            _ => bail!(
                "the library has scenarios of {}: pick one with --package",
                Vec::from_iter(known).join(", ")
            ),
        }
    }
}

fn shown(Candidate { name, scenario, evidence, .. }: &Candidate) -> Value {
    let steps = scenario.script().steps();
    json!({
        "name": name, "title": scenario.title(), "score": evidence.score(),
        "reason": evidence.reason(), "near": evidence.is_near(),
        "step": evidence.prefix(steps).len(), "steps": evidence.worth_replaying(steps),
    })
}
