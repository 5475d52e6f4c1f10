//! Recording and raw play, on a stand-in phone and through a real kernel.
#![cfg(feature = "adb")]

mod kernel;
mod raw_play;
mod recording;
mod support;
