//! Lists the first calls that an app's own code made in a method trace.
//!
//! `cargo run --example profile -- app.trace org.example.app`, or with no arguments on a trace that
//! the example writes.

#![expect(clippy::print_stdout, reason = "the example shows its result")]

use std::error::Error;
use std::io;
use std::time::Duration;

use reenact::profile::{Format, Reader, Writer};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let profile = match arguments.next() {
        Some(path) => arguments.fold(Reader::new(), Reader::with_namespace).open(path)?,
        None => Reader::new().with_namespace("org.example").read(&crashed_app()?[..])?,
    };
    for warning in profile.warnings() {
        println!("warning: {warning}");
    }
    for call in profile.calls().take(50) {
        let indent = "  ".repeat(call.stack().count());
        let note = if call.threw() { " (threw)" } else { "" };
        println!("{:>10.1?} {}{indent}{}{note}", call.start(), call.thread().name(), call.method());
    }
    Ok(())
}

/// A tap whose handler throws, after which the process dies.
fn crashed_app() -> io::Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, Duration::ZERO)?;
    writer.thread(1, "main")?;
    let stack = [
        writer.method("android.view.View", "performClick", "()Z", "View.java")?,
        writer.method("org.example.Editor", "onSave", "()V", "Editor.kt")?,
        writer.method("org.example.Notes", "insert", "(I)V", "Notes.kt")?,
    ];
    for (ms, method) in (100..).zip(stack) {
        writer.enter(1, method, Duration::from_millis(ms))?;
    }
    for method in stack.into_iter().rev() {
        writer.unwind(1, method, Duration::from_millis(110))?;
    }
    writer.abandon()
}
