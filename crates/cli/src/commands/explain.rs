//! `reenact explain`

use std::io::{self, Write};
use std::path::PathBuf;

use reenact::apk::{Explanation, Fit, Guess, Map, Reader};
use reenact::device::App;
use serde::Serialize;

use super::crash::warn_of_doubts;
use crate::equipment::Equipment;
use crate::exit::Answer;
use crate::input;
use crate::output::Output;

/// How many triggers a person is shown with their evidence. `--json` has them all.
const SHOWN: usize = 3;

/// Say from a crash and the app's code what the user most likely did, with nothing run
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  reenact explain crash.txt --apk app.apk\n  \
    reenact explain crash.txt --apk splits/ --mapping mapping.txt --locale de\n\n\
    Exit status: 0 a step was found, 1 the code suggests none.")]
pub(crate) struct Explain {
    /// A crash report, or - for standard input
    crash: PathBuf,
    /// The APK, a split or a folder of them; may repeat
    #[arg(long, value_name = "FILE", required = true)]
    apk: Vec<PathBuf>,
    /// The R8 or ProGuard mapping of the build
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// The language of the labels, as in de or pt-BR
    #[arg(long, value_name = "TAG", default_value = "en-US")]
    locale: String,
    /// Which crash of the file to take, as `reenact crash` numbers them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pick: Option<u32>,
}

#[derive(Serialize)]
struct Shown {
    title: String,
    package: String,
    version: Option<String>,
    /// Nothing was run.
    verified: bool,
    #[serde(flatten)]
    explanation: Explanation,
}

impl Explain {
    pub(crate) fn run(self, output: &Output) -> anyhow::Result<Answer> {
        let mut crash = input::crash(&self.crash, self.pick, output)?;
        let mapping = Equipment::load(None, self.mapping.as_deref())?.mapping;
        warn_of_doubts(&crash, mapping.as_deref(), output);
        let mut reader = Reader::new().with_locale(self.locale);
        if let Some(mapping) = mapping {
            crash = mapping.retrace(&crash);
            reader = reader.with_mapping(mapping);
        }
        let apk = reader.open(&self.apk)?;
        let mut explanation = Map::new(&apk).explain(&crash);

        let mut app = App::new(apk.package()).with_activities(apk.activities());
        if let Some(version) = apk.version() {
            app = app.with_version(version);
        }
        explanation.warnings.extend(reenact::misfits(&crash, &app));
        explanation.warnings.iter().for_each(|warning| output.warn(warning));
        let shown = Shown {
            title: crash.title(),
            package: apk.package().to_owned(),
            version: apk.version().map(str::to_owned),
            verified: false,
            explanation,
        };
        output.result(&shown, |out| shown.describe(out))?;
        Ok(if shown.explanation.triggers.is_empty() { Answer::No } else { Answer::Yes })
    }
}

impl Shown {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let explanation = &self.explanation;
        writeln!(out, "{}\n", self.title)?;
        self.describe_fit(out)?;
        if explanation.triggers.is_empty() {
            return writeln!(out, "\nThe code shows no step that leads to this crash.");
        }
        writeln!(out, "\nWhat the user most likely did last:")?;
        for (number, trigger) in (1..).zip(explanation.triggers.iter().take(SHOWN)) {
            describe_step(out, &format!("{number:>3}."), trigger, true)?;
        }
        writeln!(out, "\nThe likely steps from the launch:")?;
        if !explanation.is_route_whole {
            writeln!(out, "     (The code does not show the way to the first of them.)")?;
        }
        for (number, step) in (1..).zip(&explanation.route) {
            // The trigger's evidence stands above.
            describe_step(out, &format!("{number:>3}."), step, number < explanation.route.len())?;
        }
        if !(explanation.fields.is_empty() && explanation.settings.is_empty()) {
            writeln!(out, "\nWhat the crash may depend on:")?;
        }
        for input in explanation.fields.iter().chain(&explanation.settings) {
            describe_step(out, "   -", input, true)?;
        }
        writeln!(
            out,
            "\nThese steps are not verified: nothing was run. `reenact reproduce` tries them."
        )
    }

    fn describe_fit(&self, out: &mut dyn Write) -> io::Result<()> {
        let build = format!("{} {}", self.package, self.version.as_deref().unwrap_or_default());
        let build = build.trim_end();
        match self.explanation.fit {
            Fit::Exact => writeln!(out, "The trace fits {build} by class, method and line."),
            Fit::LinesDiffer => {
                writeln!(out, "The trace fits {build} by class and method, but not by line.")
            }
            Fit::CodeDiffers => writeln!(out, "The trace does not fit {build}."),
            _ => writeln!(out, "The trace has no frame of the app, so it may be of any build."),
        }?;
        for mismatch in self.explanation.mismatches.iter().take(SHOWN) {
            writeln!(out, "  no such {}: {}", mismatch.missing, mismatch.frame)?;
        }
        Ok(())
    }
}

fn describe_step(
    out: &mut dyn Write,
    mark: &str,
    step: &Guess,
    with_evidence: bool,
) -> io::Result<()> {
    let activity = step.activity.as_deref().and_then(|class| class.rsplit('.').next());
    let place = activity.map(|name| format!(", in {name}")).unwrap_or_default();
    writeln!(out, "{mark} {}{place}", step.description)?;
    let mut evidence = step.evidence.iter().filter(|_| with_evidence);
    evidence.try_for_each(|sentence| writeln!(out, "       {sentence}"))
}
