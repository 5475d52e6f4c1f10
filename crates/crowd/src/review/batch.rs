//! The tasks of one review, and the file that keeps them.

use std::io::{self, Write};

use reenact_files::Format;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Choice, MAX_FILE, Qualification, Question, Task};
use crate::Error;
use crate::error::quoted;
use crate::table::{trim, write_row};

const FORMAT: Format = Format::new("review tasks file", 1, MAX_FILE);

/// Tasks that go out together, perhaps behind a qualification test.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch(Content);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Content {
    tasks: Vec<Task>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    qualification: Option<Qualification>,
}

impl Batch {
    /// Refuses an empty list, and two questions with one id.
    pub fn new(tasks: Vec<Task>) -> Result<Self, Error> {
        Self(Content { tasks, qualification: None }).checked()
    }

    /// Shows the test first. Only the answers of those who pass it will count.
    pub fn with_qualification(mut self, qualification: Qualification) -> Result<Self, Error> {
        self.0.qualification = Some(qualification);
        self.checked()
    }

    /// The tasks, without the qualification test.
    pub fn tasks(&self) -> &[Task] {
        &self.0.tasks
    }

    /// The tasks with these ids, for another round. Answers to it are answers to this batch.
    pub fn only(&self, ids: &[String]) -> Result<Self, Error> {
        let ids: FxHashSet<_> = ids.iter().collect();
        let tasks = self.tasks().iter().filter(|task| ids.contains(&task.id)).cloned().collect();
        Self(Content { tasks, qualification: self.0.qualification.clone() }).checked()
    }

    /// The stored form. It holds the key to the qualification test, so it is not for workers.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(FORMAT.to_json(&self.0)?)
    }

    /// Reads the stored form.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        Self(FORMAT.from_json(bytes)?).checked()
    }

    /// Writes a CSV row for each question, whose `worker`, `label` and `fix` are to be filled in.
    ///
    /// Pictures are left out. No cell is a live formula.
    pub fn write_sheet(&self, out: &mut dyn Write) -> io::Result<()> {
        // The mark tells Excel that this is UTF-8.
        out.write_all("\u{feff}".as_bytes())?;
        write_row(
            out,
            &["task", "worker", "label", "fix", "to judge", "options", "shown", "docs"],
        )?;
        for task in self.shown() {
            let docs = task.docs.iter().map(|doc| format!("{}\n{}", doc.title, doc.text));
            let docs = docs.collect::<Vec<_>>().join("\n\n");
            let parts = [&task.title, &task.code].into_iter().chain(&task.notes);
            let shown: Vec<_> = parts.filter(|it| !it.is_empty()).map(String::as_str).collect();
            let shown = shown.join("\n");
            for question in &task.questions {
                let option = |it: Choice| format!("{}: {}", it.name(), question.kind.wording(it));
                let options = Choice::ALL.map(option).join("\n");
                let [text, shown, docs] = [&question.text, &shown, &docs].map(|it| fit_cell(it));
                write_row(out, &[&question.id, "", "", "", text, &options, shown, docs])?;
            }
        }
        Ok(())
    }

    pub(crate) fn qualification(&self) -> Option<&Qualification> {
        self.0.qualification.as_ref()
    }

    pub(crate) fn quiz(&self) -> &[Task] {
        self.qualification().map_or(&[], Qualification::tasks)
    }

    /// Everything that a worker sees, in order.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Task> {
        self.quiz().iter().chain(self.tasks())
    }

    pub(crate) fn questions(&self) -> impl Iterator<Item = (&Task, &Question)> {
        self.tasks().iter().flat_map(|task| task.questions.iter().map(move |it| (task, it)))
    }

    fn checked(self) -> Result<Self, Error> {
        if self.tasks().is_empty() {
            return Err(Error::Invalid("there is nothing to review".into()));
        }
        let mut ids = FxHashSet::default();
        for task in self.shown() {
            let refuse =
                |problem: &str| Error::Invalid(format!("task {} {problem}", quoted(&task.id)));
            task.check().map_err(refuse)?;
            for Question { id, .. } in &task.questions {
                if id.is_empty() || trim(id) != id {
                    return Err(refuse("has an id that is empty or has spaces around it"));
                } else if !ids.insert(id) {
                    return Err(refuse("is there twice"));
                }
            }
        }
        self.qualification().map_or(Ok(()), Qualification::check)?;
        Ok(self)
    }
}

/// Excel spills a cell of more than 32,767 characters over the rows below.
fn fit_cell(text: &str) -> &str {
    &text[..text.floor_char_boundary(32_000)]
}
