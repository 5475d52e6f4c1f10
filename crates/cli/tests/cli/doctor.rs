//! The `doctor` commands, as a user runs them.
