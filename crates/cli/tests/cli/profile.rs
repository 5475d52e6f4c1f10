//! The `profile` commands, as a user runs them.
