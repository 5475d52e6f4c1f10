//! What stops the work, and what only deserves a word.

use std::fmt;

/// Why input was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or is not of its format.
    #[error(transparent)]
    File(#[from] reenact_files::Error),
    /// No column, or more than one, could have this role. [`Columns`](crate::Columns) settles it.
    #[error("cannot tell which column holds the {role}: {problem}")]
    UnclearColumn {
        /// What the column would hold.
        role: Role,
        /// What the header has instead.
        problem: String,
    },
    /// A row of a table cannot be understood.
    #[error("line {line}: {problem}")]
    Row {
        /// Where the row starts, counted from 1.
        line: u64,
        /// What was expected.
        problem: String,
    },
    /// Anything else that is wrong with the input.
    #[error("{0}")]
    Invalid(String),
}

#[cfg(feature = "review")]
impl Error {
    /// The same error, naming the file.
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        match self {
            Self::File(error) => Self::File(error.in_file(path)),
            other => Self::Invalid(format!("{}: {other}", path.display())),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::File(error.into())
    }
}

/// What a column of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// What was asked.
    Task,
    /// Who answered.
    Worker,
    /// The answer.
    Label,
    /// The correction that goes with an answer in a review.
    Fix,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Task => "task",
            Self::Worker => "worker",
            Self::Label => "label",
            Self::Fix => "fix",
        })
    }
}

/// Something that was set aside or looks like a slip, in words for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(crate) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Many slips of one kind, which make one warning.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slips {
    count: usize,
    first: String,
}

impl Slips {
    pub(crate) fn note(&mut self, example: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first = example();
        }
        self.count += 1;
    }

    pub(crate) fn warning(&self, rule: &str) -> Option<Warning> {
        match self.count {
            0 => None,
            1 => Some(Warning(format!("{rule}: {}", self.first))),
            count => Some(Warning(format!("{rule}: {}, and {} more", self.first, count - 1))),
        }
    }
}

/// A stranger's text, quoted and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(crate) fn repeated_answers(repeats: &Slips) -> Option<Warning> {
    repeats.warning("a repeated answer counts once, as the worker last gave it")
}
