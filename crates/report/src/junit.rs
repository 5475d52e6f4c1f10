//! JUnit XML, which CI servers show.

use serde::Serialize;

use crate::render::render;

/// One suite of tests.
#[derive(Clone, Debug, Serialize)]
pub struct Junit {
    suite: String,
    cases: Vec<Case>,
}

#[derive(Clone, Debug, Serialize)]
struct Case {
    class: String,
    name: String,
    /// `failure`, `error` or `skipped`. A test that passed has none.
    element: Option<&'static str>,
    kind: Option<&'static str>,
    message: String,
    lines: Vec<String>,
}

impl Junit {
    /// A suite with no tests yet.
    pub fn new(suite: impl Into<String>) -> Self {
        Self { suite: suite.into(), cases: Vec::new() }
    }

    /// Adds a test that passed.
    pub fn pass(&mut self, class: &str, name: &str) {
        self.add(class, name, None, "", Vec::new());
    }

    /// Adds a test that found the app at fault.
    pub fn fail(&mut self, class: &str, name: &str, message: &str, lines: Vec<String>) {
        self.add(class, name, Some("failure"), message, lines);
    }

    /// Adds a test that could not be carried out.
    pub fn error(&mut self, class: &str, name: &str, message: &str, lines: Vec<String>) {
        self.add(class, name, Some("error"), message, lines);
    }

    pub(crate) fn skip(&mut self, class: &str, name: &str, message: &str, lines: Vec<String>) {
        self.add(class, name, Some("skipped"), message, lines);
    }

    /// Gives the last test's failure a `type`.
    #[cfg(feature = "oracle")]
    pub(crate) fn set_kind(&mut self, kind: &'static str) {
        if let Some(last) = self.cases.last_mut() {
            last.kind = Some(kind);
        }
    }

    /// The file.
    pub fn to_xml(&self) -> String {
        render("junit.xml", include_str!("../templates/junit.xml"), self)
    }

    fn add(
        &mut self,
        class: &str,
        name: &str,
        element: Option<&'static str>,
        message: &str,
        lines: Vec<String>,
    ) {
        let (class, name, message) = (class.to_owned(), name.to_owned(), message.to_owned());
        self.cases.push(Case { class, name, element, kind: None, message, lines });
    }
}

pub(crate) fn numbered(steps: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    (1..).zip(steps).map(|(number, step)| format!("{number}. {}", step.as_ref())).collect()
}
