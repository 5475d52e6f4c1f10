//! Input event logs: gestures come of any, and the events read back from their own log.
#![no_main]

use reenact::getevent::write::{self, Style};
use reenact::getevent::{Program, Reader, Recognizer, Recording};
use reenact::scenario::Scenario;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut reader) = Reader::new(bytes) else { return };
    let Ok(recording) = Recording::collect(&mut reader, |_| Ok(())) else { return };
    let _ = Recognizer::new(recording.devices()).recognize(recording.events());
    let _ = Scenario::from_recording("org.app", &recording, None, None);
    let Ok(program) = Program::compile(&recording) else { return };
    let mut log = Vec::new();
    write::getevent(&mut log, program.events(), Style::Hex).unwrap();
    if !log.is_empty() {
        assert_eq!(Recording::read(&log[..]).unwrap().events().len(), program.events().len());
    }
});
