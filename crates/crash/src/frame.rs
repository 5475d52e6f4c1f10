use std::fmt;

use serde::{Deserialize, Serialize};

/// One call on a stack.
///
/// A frame of native code has an empty class, its symbol as the method, and its library as the
/// file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub(crate) class: String,
    pub(crate) method: String,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u32>,
}

impl Frame {
    /// The class as the trace has it: `org.example.Editor$1`.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The method as the trace has it: `lambda$onCreate$0`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// What stands in the brackets before the line: `Editor.kt`, `SourceFile` or `Native Method`.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, where the trace gives one.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    pub(crate) fn is_native(&self) -> bool {
        self.class.is_empty()
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_native() {
            f.write_str(self.file().unwrap_or("<unknown>"))?;
            return if self.method.is_empty() { Ok(()) } else { write!(f, " ({})", self.method) };
        }
        write!(f, "{}.{}({}", self.class, self.method, self.file().unwrap_or("Unknown Source"))?;
        match self.line {
            Some(line) => write!(f, ":{line})"),
            None => f.write_str(")"),
        }
    }
}
