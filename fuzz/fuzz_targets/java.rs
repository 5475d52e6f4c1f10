//! A JUnit file, then a line of three dashes, then a worker's fix for its first assertion.
#![no_main]

use reenact::crowd::junit::{JavaFile, Sources};
use reenact::crowd::review::{Batch, Choice, Grading, Responses};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (java, fix) = input.split_once("\n---\n").unwrap_or((input, "fail()"));
    let Ok(file) = JavaFile::parse("Test.java", java) else { return };
    let mut sources = Sources::new();
    sources.add(&file);
    let Ok(batch) = Batch::new(file.tasks(&sources)) else { return };
    let mut responses = Responses::new();
    for question in batch.tasks().iter().flat_map(|task| task.questions()) {
        responses.add(question.id(), "w1", Choice::Replace, fix);
    }
    if let Ok(grades) = Grading::new().grade(&batch, &responses) {
        let _ = file.patch(&grades.decisions, &sources);
    }
});
