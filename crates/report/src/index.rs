//! Many outcomes at a glance.

use minijinja::{Value, context};
use reenact_replay::{Conclusion, Miss};

use crate::Junit;
use crate::advice::headline;
use crate::junit::numbered;
use crate::render::render;

/// A list of crashes and what came of each.
#[derive(Clone, Debug, Default)]
pub struct Index {
    entries: Vec<IndexEntry>,
    passed_over: Vec<(String, String)>,
}

/// One crash of an [`Index`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IndexEntry {
    /// The crash in one line.
    pub title: String,
    /// What came of it, or `None` if it has not been tried yet.
    pub result: Option<(Conclusion, Option<Miss>)>,
    /// How many reports have this crash.
    pub reports: usize,
    /// The sentences of its steps.
    pub steps: Vec<String>,
    /// The folder beside the index that holds its `report.html`.
    pub folder: String,
}

impl IndexEntry {
    /// A crash that has not been tried yet.
    pub fn new(title: impl Into<String>, folder: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            result: None,
            reports: 1,
            steps: Vec::new(),
            folder: folder.into(),
        }
    }
}

impl Index {
    /// An index of these crashes, in this order.
    pub fn new(entries: Vec<IndexEntry>) -> Self {
        Self { entries, passed_over: Vec::new() }
    }

    /// Also lists a file that was not used, and why.
    #[must_use]
    pub fn with_passed_over(mut self, file: impl Into<String>, reason: impl Into<String>) -> Self {
        self.passed_over.push((file.into(), reason.into()));
        self
    }

    /// A page that links to each report.
    pub fn to_html(&self) -> String {
        render("index.html", include_str!("../templates/index.html"), self.context())
    }

    /// One test for each crash. A crash that reproduces is a failure, as the app has that bug. One
    /// that does not is skipped, as a miss proves no fix. A search that was cut short or
    /// never began is an error.
    pub fn to_junit(&self) -> String {
        let mut junit = Junit::new("reenact reproduce");
        for IndexEntry { title, result, steps, folder, .. } in &self.entries {
            let (conclusion, miss) = result.unzip();
            let mut message = conclusion.map_or("Not tried yet", headline).to_owned();
            message.extend(miss.flatten().map(|it| format!(": {}", Value::from_serialize(it))));
            let add = match miss {
                Some(None) => Junit::fail,
                Some(Some(Miss::DeviceLost | Miss::Interrupted)) | None => Junit::error,
                Some(Some(_)) => Junit::skip,
            };
            add(&mut junit, folder, title, &message, numbered(steps));
        }
        junit.to_xml()
    }

    fn context(&self) -> Value {
        let entries = self.entries.iter().map(|entry| {
            let (conclusion, miss) = entry.result.unzip();
            let escape = |byte: u8| match byte {
                b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    char::from(byte).to_string()
                }
                _ => format!("%{byte:02X}"),
            };
            context! {
                title => entry.title,
                verdict => conclusion,
                headline => conclusion.map_or("Not tried yet", headline),
                reason => miss.flatten(),
                is_reproduced => miss == Some(None),
                reports => entry.reports,
                steps => entry.steps,
                folder => entry.folder.bytes().map(escape).collect::<String>(),
            }
        });
        context! { entries => entries.collect::<Vec<_>>(), passed_over => self.passed_over }
    }
}
