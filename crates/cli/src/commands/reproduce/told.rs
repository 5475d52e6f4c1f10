//! What the report, the user and a model tell of the way to a crash.

use reenact::BugReport;
use reenact::replay::Secrets;

use crate::model::Model;
use crate::output::Output;

#[derive(Default)]
pub(super) struct Told {
    pub(super) report: BugReport,
    /// Of `--hint`.
    pub(super) hints: Vec<String>,
}

impl Told {
    /// The user's words count first, then the model's reading, then our own.
    pub(super) fn into_report(
        self,
        model: &Model,
        secrets: &Secrets,
        output: &Output,
    ) -> BugReport {
        let Self { mut report, hints } = self;
        let has_prose = !report.ways.is_empty() || report.crashes.iter().any(|it| it.is_unknown());
        if let Some(steps) =
            has_prose.then(|| model.read_steps(&secrets.hide(&report.text))).flatten()
        {
            report.add_steps(&steps);
        }
        if report.add_steps(&hints.join("\n\n")) == 0 && !hints.is_empty() {
            output.warn("--hint names no step; write what to do, as in \"tap Save\"");
        }
        report
    }
}
