//! The crate, through its public API.

mod descriptions;
mod library;
mod ranking;
mod recordings;
mod support;
mod written;
