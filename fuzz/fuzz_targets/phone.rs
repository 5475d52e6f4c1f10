//! What a phone prints: `dumpsys` and the log.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| reenact::device::adb::read_as_any_reply(text));
