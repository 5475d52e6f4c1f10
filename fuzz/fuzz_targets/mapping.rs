//! A mapping, then a line of three dashes, then text to retrace.
#![no_main]

use reenact::crash::{self, Mapping};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (mapping, text) = input.split_once("\n---\n").unwrap_or((input, "\tat a.a(:1)"));
    let Ok(mapping) = Mapping::parse(mapping) else { return };
    let _ = mapping.retrace_text(text);
    crash::parse(text).iter().flatten().for_each(|crash| drop(mapping.retrace(crash)));
});
