//! Who wrote a line of a log.

use super::found::Origin;
use crate::syntax::prefix::Prefix;

#[derive(Clone, Default)]
pub(super) struct Writer {
    pub(super) pid: Option<u32>,
    tid: Option<u32>,
    pub(super) tag: String,
    pub(super) package: Option<String>,
    pub(super) is_error: bool,
    pub(super) stamp: String,
}

impl Writer {
    pub(super) fn set(&mut self, prefix: Prefix<'_>) {
        // Studio can hide a tag that repeats.
        if !prefix.tag.is_empty() || prefix.pid != self.pid {
            prefix.tag.clone_into(&mut self.tag);
        }
        prefix.stamp.clone_into(&mut self.stamp);
        (self.pid, self.tid, self.is_error) = (prefix.pid, prefix.tid, prefix.is_error);
        self.package = prefix.package.map(Into::into);
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        (self.pid, self.tid) == (other.pid, other.tid) && self.tag == other.tag
    }

    /// Whether the text is a bare report, as opposed to part of a log.
    pub(super) fn is_unnamed(&self) -> bool {
        self.pid.is_none() && self.tag.is_empty()
    }

    /// Whether this is where Android reports the exception that ends a process.
    pub(super) fn is_runtime(&self) -> bool {
        self.is_error && self.tag == "AndroidRuntime"
    }

    pub(super) fn origin(&self, line: u64) -> Origin {
        Origin { line, pid: self.pid, tag: self.tag.clone() }
    }
}
