//! Have people review an oracle's invariants.
