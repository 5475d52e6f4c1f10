//! The `touch` commands, as a user runs them.
