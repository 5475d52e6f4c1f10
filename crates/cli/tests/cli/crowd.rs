//! The `crowd` commands, as a user runs them.
