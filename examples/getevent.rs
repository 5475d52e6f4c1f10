//! Prints gestures as they happen: `adb shell -tt getevent -t | cargo run --example getevent`.

use std::io::{self, Write};
use std::time::Duration;

use reenact::getevent::{Reader, Recognizer, Thresholds};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Without double taps, no tap has to wait for a second one.
    let thresholds = Thresholds::default().with_double_tap(Duration::ZERO);
    let mut recognizer = Recognizer::new(&[]).with_thresholds(thresholds);
    for event in Reader::live(io::stdin()) {
        recognizer.push(event?);
        while let Some(gesture) = recognizer.pop() {
            writeln!(io::stdout(), "{:?}", gesture.kind())?;
        }
    }
    Ok(())
}
