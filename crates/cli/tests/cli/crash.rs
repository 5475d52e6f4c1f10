//! The `crash` commands, as a user runs them.
