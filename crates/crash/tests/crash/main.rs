//! The crate as its users see it.

mod forms;
mod shared;

use reenact_crash::Crash;

#[track_caller]
fn first(text: &str) -> Crash {
    reenact_crash::parse(text).unwrap_or_else(|error| panic!("{error}:\n{text}")).remove(0)
}
