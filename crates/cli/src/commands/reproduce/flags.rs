//! The flags of a search, and what they become before it starts.

use std::path::PathBuf;
use std::time::Duration;

use reenact::apk::Apk;
use reenact::crash::Crash;
use reenact::device::Device;
use reenact::explore::{Budget, Reproducer};
use reenact::{Folder, Pipeline, connect};

use super::told::Told;
use crate::commands::scenario::ScorerFlags;
use crate::devices::DeviceFlags;
use crate::equipment::Equipment;
use crate::interrupt;
use crate::model::{Model, ModelFlags};
use crate::output::Output;

#[derive(clap::Args)]
pub(super) struct SearchFlags {
    /// The R8 or ProGuard mapping of the build
    #[arg(long, value_name = "FILE")]
    pub(super) mapping: Option<PathBuf>,
    /// A TOML file with a set-up script, inputs, secrets and widgets never to touch
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Also enter the app through the links that its manifest declares
    #[arg(long)]
    pub(super) deep_links: bool,
    /// Do not read the app's code for hints
    #[arg(long)]
    pub(super) no_map: bool,
    /// A scenario library: its best candidates are replayed first, and the result joins it
    #[arg(long, value_name = "DIR")]
    pub(super) library: Option<PathBuf>,
    /// The most scenarios to replay before searching
    #[arg(long, value_name = "N", default_value_t = 3, requires = "library")]
    pub(super) candidates: usize,
    #[command(flatten)]
    pub(super) scorer: ScorerFlags,
    /// Trace the app's methods to guide the search, which on a phone needs a debuggable build; auto does with --library and on sim:demo
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub(super) trace_methods: When,
    /// default, paper, random, systematic or weighted
    #[arg(long, value_name = "NAME", default_value = "default")]
    pub(super) strategy: String,
    /// The seed of the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// The most that the search may cost: 1 for an action, 3 for a restart
    #[arg(long, value_name = "N")]
    pub(super) max_actions: Option<u64>,
    /// The longest that the search for one crash may take, as in 90s or 1h30m
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = humantime::parse_duration)]
    pub(super) timeout: Duration,
    /// How often the steps are replayed before they are believed
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) replays: u32,
    /// Also replay the steps on this device, such as adb, which then has the last word
    #[arg(long, value_name = "DEVICE")]
    pub(super) confirm_on: Option<String>,
    /// Where the script and reports go; an earlier result there moves to DIR/earlier
    #[arg(long, value_name = "DIR", default_value = "reenact-out")]
    out: PathBuf,
    #[command(flatten)]
    pub(super) devices: DeviceFlags,
    #[command(flatten)]
    pub(super) model: ModelFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

/// Everything that a search needs, checked and opened.
pub(super) struct Work {
    pub(super) pipeline: Pipeline,
    pub(super) folder: Folder,
    model: Model,
}

impl SearchFlags {
    pub(super) fn equipment(&self) -> anyhow::Result<Equipment> {
        Equipment::load(self.config.as_deref(), self.mapping.as_deref())
    }

    /// `crash` is retraced, and tells which app to open.
    pub(super) fn open(
        &self,
        crash: Crash,
        told: Told,
        equipment: Equipment,
        output: &Output,
    ) -> anyhow::Result<Work> {
        let model = self.model.open()?;
        let strategy = model.strategy(&self.strategy)?;
        let scorer = self.scorer.scorer()?;
        let guessed = || Some(crash.app_frames(None).last()?.class().rsplit_once('.')?.0);
        interrupt::catch();
        let package = crash.package().or_else(guessed);
        let open_confirmer = |name| connect::open_with(name, &self.devices.options(package));
        let confirmer = self.confirm_on.as_deref().map(open_confirmer).transpose()?;
        let confirmer = confirmer.map(|device| equipment.session(device));
        let (level, locale) =
            (told.report.context.android_level, told.report.locale_behind(&crash));
        let devices = self.devices.open_on(package, level, locale, output)?;
        let folder = Folder::open(&self.out)?.with_replay_flags(self.replay_flags());
        let sessions: Vec<_> = devices.into_iter().map(|it| equipment.session(it)).collect();
        let apk = self.code(sessions[0].device(), &equipment, output);
        let config = equipment.config;
        let config = if self.deep_links { config.with_deep_links(true) } else { config };

        let app = sessions[0].device().app();
        reenact::misfits(&crash, app).into_iter().for_each(|sign| output.warn(sign));
        let budget = Budget::default()
            .with_time(self.timeout)
            .with_actions(self.max_actions.unwrap_or(u64::MAX));
        let reproducer = Reproducer::new(crash)
            .with_strategy(strategy)
            .with_config(config)
            .with_budget(budget)
            .with_seed(self.seed)
            .with_replays(self.replays);
        let reproducer = match self.trace_methods {
            When::Always => reproducer.with_method_traces(),
            When::Auto | When::Never => reproducer,
        };
        let pipeline = Pipeline::new(reproducer, sessions).with_candidates(self.candidates);
        let mut pipeline = pipeline.with_scorer(scorer);
        if let Some(apk) = apk {
            pipeline = pipeline.with_apk(apk);
        }
        if let Some(session) = confirmer {
            pipeline = pipeline.with_confirmation(session, self.replays);
        }
        if let Some(library) = &self.library {
            pipeline = pipeline.with_library(library).map_err(|error| match error {
                reenact::Error::Explore(_) => anyhow::Error::from(error).context(
                    "the library's graph cannot be used; without that file it is learned anew",
                ),
                error => error.into(),
            })?;
        }
        if self.trace_methods == When::Auto {
            pipeline = pipeline.with_traces_where_useful();
        }
        let report = told.into_report(&model, pipeline.sessions()[0].secrets(), output);
        pipeline.set_report(report);
        Ok(Work { pipeline, folder, model })
    }

    /// The app's code, from `--apk` or else from the phone. The search can do without it.
    fn code(&self, device: &dyn Device, equipment: &Equipment, output: &Output) -> Option<Apk> {
        if self.no_map {
            return None;
        }
        let problem = match self.devices.read_code(device, equipment) {
            Ok(apk) => return apk,
            Err(problem) => problem,
        };
        output.warn(format_args!("searching without hints from the app's code: {problem}"));
        None
    }

    fn replay_flags(&self) -> Vec<String> {
        let mut words = self.devices.words();
        for (flag, file) in [("--mapping", &self.mapping), ("--config", &self.config)] {
            words
                .extend(file.iter().flat_map(|file| [flag.to_owned(), file.display().to_string()]));
        }
        words
    }
}

impl Work {
    /// Puts the devices back. The result stands even if that fails.
    pub(super) fn finish(self, output: &Output) {
        self.model.finish(output);
        for error in self.pipeline.into_sessions().into_iter().filter_map(|it| it.close().err()) {
            output.warn(error);
        }
    }
}
