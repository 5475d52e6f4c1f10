use std::fmt;

use serde::{Deserialize, Serialize};

/// One call on a stack.
///
/// A frame of native code has an empty class, its symbol (if any) as the method, and its library
/// as the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub(crate) class: String,
    pub(crate) method: String,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) offset: Option<u64>,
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

    /// In a native backtrace, the program counter relative to the library.
    pub fn offset(&self) -> Option<u64> {
        self.offset
    }

    pub(crate) fn java(class: &str, method: &str, file: Option<&str>, line: Option<u32>) -> Self {
        let file = file.filter(|file| !file.is_empty() && *file != UNKNOWN_SOURCE);
        Self {
            class: class.into(),
            method: method.into(),
            file: file.map(Into::into),
            line,
            offset: None,
        }
    }

    /// The unwinder also names the Java methods on a native stack; those get their class.
    pub(crate) fn native(symbol: &str, library: Option<&str>, offset: u64) -> Self {
        let is_java = |(class, _): &(&str, &str)| {
            class.contains('.')
                && !symbol.contains([':', '(', ' '])
                && !symbol.starts_with('_')
                && class.rsplit('.').next().is_some_and(|name| name.starts_with(char::is_uppercase))
        };
        let (class, method) = symbol.rsplit_once('.').filter(is_java).unwrap_or(("", symbol));
        Self { offset: Some(offset), ..Self::java(class, method, library, None) }
    }

    pub(crate) fn is_native(&self) -> bool {
        self.class.is_empty()
    }

    /// The library's file name, without the folder that differs between devices.
    pub(crate) fn library(&self) -> &str {
        self.file().and_then(|path| path.rsplit(['/', '!']).next()).unwrap_or("")
    }
}

pub(crate) const UNKNOWN_SOURCE: &str = "Unknown Source";
pub(crate) const UNKNOWN_LIBRARY: &str = "<unknown>";

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { class, method, .. } = self;
        if self.is_native() || self.offset.is_some() {
            f.write_str(self.file().unwrap_or(UNKNOWN_LIBRARY))?;
            return match (class.as_str(), method.as_str()) {
                ("", "") => Ok(()),
                ("", _) => write!(f, " ({method})"),
                _ => write!(f, " ({class}.{method})"),
            };
        }
        write!(f, "{class}.{method}({}", self.file().unwrap_or(UNKNOWN_SOURCE))?;
        match self.line {
            Some(line) => write!(f, ":{line})"),
            None => f.write_str(")"),
        }
    }
}
