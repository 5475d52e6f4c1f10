//! The `oracle` commands, as a user runs them.
