//! Invariants over runs of an app: learn them, check them.
