//! What an oracle makes of the walks through a new build.

use std::path::{Path, PathBuf};

use reenact_oracle::{Judgement, Oracle};
use reenact_replay::{Error, Observer, Session};
use reenact_report::violations::Violations;
use reenact_ui::Run;

use super::Finding;

/// Judges runs as they are made, and keeps one [`Finding`] for each invariant that they break.
#[derive(Clone, Debug)]
pub struct Inspection<'a> {
    oracle: &'a Oracle,
    runs: Vec<(String, Judgement)>,
    findings: Vec<Finding>,
}

impl<'a> Inspection<'a> {
    /// No runs yet.
    pub fn new(oracle: &'a Oracle) -> Self {
        Self { oracle, runs: Vec::new(), findings: Vec::new() }
    }

    /// Judges a run that was made in `session`.
    pub fn add(&mut self, name: &str, run: &Run, session: &Session) {
        let judged = self.oracle.check(run);
        for violation in judged.violations() {
            let id = violation.invariant().id();
            if self.findings.iter().all(|found| found.violation().invariant().id() != id) {
                self.findings.push(Finding::new(violation.clone(), run, session));
            }
        }
        self.runs.push((name.to_owned(), judged));
    }

    /// [Minimises](Finding::minimise) each finding. After an error all hold the best that is known.
    pub fn minimise(
        &mut self,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        self.findings.iter_mut().try_for_each(|it| it.minimise(self.oracle, session, observer))
    }

    /// Each run's name and judgement.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = (&str, &Judgement)> + Clone {
        self.runs.iter().map(|(name, judged)| (name.as_str(), judged))
    }

    /// In the order in which they were found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Writes `violations.html`, `junit.xml` and each finding's script, and gives the scripts' paths.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let (folder, mut scripts) = (folder.as_ref(), Vec::new());
        let mut page = Violations::new(self.runs());
        for (found, number) in self.findings.iter().zip(1..) {
            let path = folder.join(format!("violation-{number}.json"));
            found.script().save(&path)?;
            scripts.push(path);
            page = page.with_steps(found.violation(), found.script().steps());
        }
        reenact_files::write(folder.join("violations.html"), page.to_html())?;
        reenact_files::write(folder.join("junit.xml"), page.to_junit())?;
        Ok(scripts)
    }
}
