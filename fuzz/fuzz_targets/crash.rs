//! Crash text in any form: what is read can be printed, and reads back as the same crash.
#![no_main]

use reenact::crash::{self, Clues};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = crash::scan_log(&String::from_utf8_lossy(bytes));
    for crash in crash::read(bytes).unwrap_or_default() {
        let _ = (crash.title(), Clues::of(&crash, None, &[]), crash::parse(&crash.to_string()));
        let stored: crash::Crash = serde_json::from_value(serde_json::json!(crash)).unwrap();
        assert_eq!(stored.signature(), crash.signature());
    }
});
