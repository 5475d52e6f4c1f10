//! Java's syntax, for the tests that become tasks and for the fixes that workers type.

pub(crate) mod assertion;
pub(crate) mod syntax;
