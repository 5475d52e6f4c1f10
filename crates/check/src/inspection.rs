//! What an oracle makes of the walks through a new build.

use std::path::{Path, PathBuf};

use reenact_oracle::{Judgement, Oracle, Verdict};
use reenact_replay::{Error, Observer, Session};
use reenact_report::violations::Violations;
use reenact_ui::Run;

use crate::{Crashed, Finding};

/// Judges runs as they are made, and keeps one [`Finding`] for each invariant that they break,
/// or each label that has changed.
/// A run in which the app crashed fails too.
#[derive(Clone, Debug)]
pub struct Inspection<'a> {
    oracle: &'a Oracle,
    runs: Vec<(String, Judgement)>,
    findings: Vec<Finding>,
    crashes: Vec<Crashed>,
    cut_short: Option<String>,
}

impl<'a> Inspection<'a> {
    /// No runs yet.
    pub fn new(oracle: &'a Oracle) -> Self {
        Self {
            oracle,
            runs: Vec::new(),
            findings: Vec::new(),
            crashes: Vec::new(),
            cut_short: None,
        }
    }

    /// Judges a run that has just been made in `session`.
    pub fn add(&mut self, name: &str, run: &Run, session: &Session) {
        let judged = self.oracle.check(run);
        for violation in judged.violations() {
            if !self.findings.iter().any(|found| found.violation().is_same_finding(violation)) {
                let mut finding = Finding::new(violation.clone(), run, session);
                finding.carry(self.oracle);
                self.findings.push(finding);
            }
        }
        if let Some(crash) = session.crashes().first() {
            match self.crashes.iter_mut().find(|known| known.crash().is_same(crash)) {
                Some(known) => known.runs.push(name.to_owned()),
                None => self.crashes.push(Crashed::new(crash, name, run, session)),
            }
        }
        self.runs.push((name.to_owned(), judged));
    }

    /// [Minimises](Finding::minimise) each finding and each crash. After an error all hold the best that is known.
    pub fn minimise(
        &mut self,
        session: &mut Session,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        self.findings.iter_mut().try_for_each(|it| it.minimise(self.oracle, session, observer))?;
        self.crashes.iter_mut().try_for_each(|it| it.minimise(session, observer))
    }

    /// Notes why the work is not whole, which the page says and the JUnit file counts as an error.
    pub fn set_cut_short(&mut self, why: impl Into<String>) {
        self.cut_short = Some(why.into());
    }

    /// For each run, the oracle's verdict, or a failure where the app crashed.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> + Clone {
        self.runs.iter().map(|(name, judged)| {
            let has_crashed = self.crashes.iter().any(|crashed| crashed.runs.contains(name));
            if has_crashed { Verdict::Fail } else { judged.verdict() }
        })
    }

    /// Each different crash, in the order in which they came.
    pub fn crashes(&self) -> &[Crashed] {
        &self.crashes
    }

    /// Each run's name and judgement.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = (&str, &Judgement)> + Clone {
        self.runs.iter().map(|(name, judged)| (name.as_str(), judged))
    }

    /// In the order in which they were found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Writes `violations.html`, `junit.xml` and the scripts. It gives their paths: the findings',
    /// and then the crashes'.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let (folder, mut scripts) = (folder.as_ref(), Vec::new());
        let mut page = Violations::new(self.runs());
        for (found, number) in self.findings.iter().zip(1..) {
            let path = folder.join(format!("violation-{number}.json"));
            found.script().save(&path)?;
            scripts.push(path);
            page = page.with_steps(found.violation(), found.script().steps());
        }
        for (found, number) in self.crashes.iter().zip(1..) {
            let path = folder.join(format!("crash-{number}.json"));
            found.script().save(&path)?;
            scripts.push(path);
            page = page.with_crash(found.crash(), found.runs(), found.script().steps());
        }
        if let Some(why) = &self.cut_short {
            page = page.with_cut_short(why);
        }
        reenact_files::write(folder.join("violations.html"), page.to_html())?;
        reenact_files::write(folder.join("junit.xml"), page.to_junit())?;
        Ok(scripts)
    }
}
