//! The tasks of one review, and the file that keeps them.

use std::path::Path;

use reenact_files::Format;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Qualification, Question, Task};
use crate::Error;
use crate::error::quoted;
use crate::table::{canonical, trim};

const FORMAT: Format = Format::new("review tasks file", 1, Batch::MAX_BYTES);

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
    /// The size of the largest stored batch that is read.
    pub const MAX_BYTES: u64 = super::MAX_BYTES;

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

    /// Writes the stored form, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.0)?)
    }

    /// Reads the stored form.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self(FORMAT.from_json(json.as_ref())?).checked()
    }

    /// Reads the stored form from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self(FORMAT.load(path)?).checked().map_err(|error| error.in_file(path))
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
                } else if canonical(id.into()) != *id {
                    return Err(refuse("has an id with full-width letters or uncomposed accents"));
                } else if !ids.insert(id) {
                    return Err(refuse("is there twice"));
                }
            }
        }
        self.qualification().map_or(Ok(()), Qualification::check)?;
        Ok(self)
    }
}
