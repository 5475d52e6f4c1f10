//! The stored JSON formats and Maestro flows, each put to use once it has been read.
#![no_main]

use reenact::crowd::review::{Batch, Decisions};
use reenact::getevent::Program;
use reenact::oracle::Oracle;
use reenact::replay::Script;
use reenact::replay::export::Format;
use reenact::ui::Run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(script) = Script::parse(bytes) {
        let _ = (script.replays_needed(), script.event_times(0));
        for format in
            [Format::Maestro, Format::Monkey, Format::UiAutomator, Format::Appium, Format::Shell]
        {
            let _ = format.export(&script);
        }
    }
    if let Ok(oracle) = Oracle::parse(bytes) {
        static RUN: std::sync::LazyLock<Run> = std::sync::LazyLock::new(|| {
            Run::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/1/result/run"))
                .unwrap()
        });
        let _ = oracle.check(&RUN);
    }
    let _ = Program::parse(bytes).map(|program| program.frames().count());
    let _ = (Batch::parse(bytes).map(|batch| batch.page()), Decisions::parse(bytes));
});
