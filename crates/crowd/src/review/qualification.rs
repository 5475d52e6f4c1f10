//! The test that workers must pass.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Key, Question, Responses, Task};
use crate::error::quoted;
use crate::fix::Fix;
use crate::{Error, Share};

/// Questions with known answers, worth 100 points in all.
///
/// As in the paper, each right choice is one item and each right fix is another, all items weigh
/// the same, and 60 points pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qualification {
    tasks: Vec<Task>,
    key: Key,
    pass: f64,
}

impl Qualification {
    /// Refuses a key that does not answer exactly the tasks' questions.
    pub fn new(tasks: Vec<Task>, key: Key) -> Result<Self, Error> {
        let qualification = Self { tasks, key, pass: 60.0 };
        qualification.check()?;
        Ok(qualification)
    }

    /// The share of the points that passes.
    #[must_use]
    pub fn with_pass_mark(self, share: Share) -> Self {
        Self { pass: share.get() * 100.0, ..self }
    }

    /// The test's tasks.
    pub fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.key.check(self.questions())?;
        let problem = match self.questions().find(|it| self.key.get(&it.id).is_none()) {
            Some(question) => format!("the key has no answer to {}", quoted(&question.id)),
            None if self.tasks.is_empty() => "the qualification test has no question".into(),
            None => return Ok(()),
        };
        Err(Error::Invalid(problem))
    }

    pub(super) fn is_passed_with(&self, points: f64) -> bool {
        points >= self.pass - 1e-6
    }

    /// The points of each worker who answered any of the questions.
    pub(super) fn points<'a>(&self, responses: &'a Responses) -> FxHashMap<&'a str, f64> {
        let mut items = 0;
        let mut right: FxHashMap<&str, u32> = FxHashMap::default();
        for question in self.questions() {
            let Some(entry) = self.key.get(&question.id) else { continue };
            let fixes = entry.right_fixes(question);
            items += 1 + u32::from(!fixes.is_empty());
            for response in responses.list.iter().filter(|it| it.question == question.id) {
                let fixed = Fix::parse(question, &response.fix).is_ok_and(|it| it.is_among(&fixes));
                let earned = u32::from(response.choice == entry.choice) + u32::from(fixed);
                *right.entry(&response.worker).or_default() += earned;
            }
        }
        let points = |right: u32| f64::from(100 * right) / f64::from(items);
        right.into_iter().map(|(worker, right)| (worker, points(right))).collect()
    }

    pub(super) fn questions(&self) -> impl Iterator<Item = &Question> {
        self.tasks.iter().flat_map(|task| &task.questions)
    }
}
