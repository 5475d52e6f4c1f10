//! A simulated device behind a phone's protocols.
