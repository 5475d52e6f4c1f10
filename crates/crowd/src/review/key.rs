//! Answers that are known to be right.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::responses::parse_choice;
use super::{Choice, Question};
use crate::error::quoted;
use crate::fix::Fix;
use crate::table::Table;
use crate::{Columns, Error, Role};

/// The right answers to some questions: for a qualification test, as gold, or as the truth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(BTreeMap<String, Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) choice: Choice,
    /// Each is right. The first is the one that was expected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) fixes: Vec<String>,
}

impl Key {
    /// An empty key.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a question's right choice. Adding it again with another `fix` accepts that one too.
    pub fn add(&mut self, question: &str, choice: Choice, fix: &str) -> &mut Self {
        let entry = self.0.entry(question.into()).or_insert(Entry { choice, fixes: Vec::new() });
        entry.choice = choice;
        if choice != Choice::Replace {
            entry.fixes.clear();
        } else if !fix.is_empty() {
            entry.fixes.push(fix.into());
        }
        self
    }

    /// Reads a table with the columns `task`, `label` and perhaps `fix`, such as the file that
    /// the page saves when you answer the questions yourself. It may have a million rows.
    pub fn parse(csv: impl AsRef<[u8]>) -> Result<Self, Error> {
        let (mut key, mut rows) = (Self::new(), 0);
        let roles = [Role::Task, Role::Label, Role::Fix];
        Table::open(csv.as_ref(), &Columns::new().of_truth(), roles, 2)?.for_each_known(|row| {
            let [question, label, fix] = row.cells;
            rows += 1;
            if rows > super::MAX_RESPONSES {
                return Err(row.error("more than the limit of a million rows".into()));
            }
            if let Some(choice) = parse_choice(label, fix).map_err(|problem| row.error(problem))? {
                if key.get(question).is_some_and(|earlier| earlier.choice != choice) {
                    return Err(row.error(format!("{} has another label above", quoted(question))));
                }
                key.add(question, choice, fix);
            }
            Ok(())
        })?;
        if key.0.is_empty() {
            Err(Error::Invalid("the key holds no answer".into()))
        } else {
            Ok(key)
        }
    }

    pub(super) fn get(&self, question: &str) -> Option<&Entry> {
        self.0.get(question)
    }

    /// A key with a slip in it would fail good workers, so it is refused.
    pub(super) fn check<'a>(
        &self,
        questions: impl Iterator<Item = &'a Question>,
    ) -> Result<(), Error> {
        let questions: BTreeMap<_, _> = questions.map(|it| (it.id.as_str(), it)).collect();
        for (id, entry) in &self.0 {
            let refuse =
                |problem: &str| Error::Invalid(format!("the key's {} {problem}", quoted(id)));
            let question =
                questions.get(id.as_str()).ok_or_else(|| refuse("is not among the questions"))?;
            if let Some(why) = entry.fixes.iter().find_map(|fix| Fix::parse(question, fix).err()) {
                return Err(refuse(&format!("has a fix that cannot be used: {why}")));
            }
        }
        Ok(())
    }
}

impl Entry {
    pub(super) fn right_fixes(&self, question: &Question) -> Vec<Fix> {
        self.fixes.iter().filter_map(|fix| Fix::parse(question, fix).ok()).collect()
    }
}
