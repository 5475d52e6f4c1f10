//! Tasks from JUnit 4 and 5 tests, and patches from the decisions on them.
//!
//! A [`JavaFile`] gives a task for each test, in which names open their Javadoc from the
//! [`Sources`]. Later it takes the decisions, and gives a [`Patch`]. Nothing is compiled or run.
//!
//! ```
//! use reenact_crowd::junit::{JavaFile, Sources};
//! use reenact_crowd::review::{Batch, Choice, Grading, Responses};
//!
//! let java = "class SumTest {\n  @Test void adds() {\n    assertEquals(0, sum(5, 3));\n  }\n}\n";
//! let file = JavaFile::parse("SumTest.java", java)?;
//! let batch = Batch::new(file.tasks(&Sources::new()))?;
//!
//! let mut responses = Responses::new();
//! let question = batch.tasks()[0].questions()[0].id();
//! responses.add(question, "w1", Choice::Replace, "assertEquals(8, sum(5, 3)) // 5 + 3");
//! let grades = Grading::new().grade(&batch, &responses)?;
//!
//! let patch = file.patch(&grades.decisions, &Sources::new());
//! assert_eq!(patch.content(), Some(java.replace("(0,", "(8,").as_bytes()));
//! # Ok::<(), reenact_crowd::Error>(())
//! ```

mod exceptions;
mod file;
mod folders;
mod javadoc;
mod links;
mod listing;
mod patch;
mod rewrite;
mod sources;
mod test_case;

pub use file::JavaFile;
pub use patch::Patch;
pub use sources::Sources;

use crate::Error;
use crate::review::{Choice, Key, Qualification};

/// A qualification test with the plan of the paper's: a wrong assertion, a right one and a wrong
/// exception. The three choices and the two fixes are worth 20 points each, and 60 pass.
pub fn qualification() -> Result<Qualification, Error> {
    let file = JavaFile::parse("", include_bytes!("junit/Qualification.java"))?;
    let mut sources = Sources::new();
    sources.add(&file);
    let tasks = file.tasks(&sources);
    let answers: [&[_]; 3] = [
        &[
            (Choice::Replace, "assertTrue(shelf.isEmpty())"),
            (Choice::Replace, "assertEquals(0, shelf.size())"),
        ],
        &[(Choice::Fine, "")],
        &[(Choice::Replace, "IndexOutOfBoundsException")],
    ];
    let mut key = Key::new();
    for (question, answers) in tasks.iter().flat_map(|task| task.questions()).zip(answers) {
        for (choice, fix) in answers {
            key.add(question.id(), *choice, fix);
        }
    }
    Qualification::new(tasks, key)
}
