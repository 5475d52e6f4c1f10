//! Parsing speed for each form of log, and peak memory as the log grows.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use reenact::getevent::write::{self, Style};
use reenact::getevent::{Capabilities, Gesture, Point, Program, Protocol, Reader, RecordSize};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let screen = [Capabilities::touchscreen(Protocol::B, 1080, 2400).with_node(2)];
    let pinch = Gesture::pinch(Point::new(540, 1200), 100, 900, Duration::from_millis(600));
    let gestures: Vec<_> = (0..40).map(|n| pinch.clone().at((90_000 + n) * 1_000_000)).collect();
    let program = Program::synthesize(&gestures, &screen, None)?;
    let events = program.events();
    let mut logs = ["getevent -t", "getevent -lt", "evemu", "binary"].map(|it| (it, Vec::new()));
    write::getevent(&mut logs[0].1, events, Style::Hex)?;
    write::getevent(&mut logs[1].1, events, Style::Labels)?;
    write::evemu(&mut logs[2].1, &screen[0], events)?;
    write::binary(&mut logs[3].1, events, RecordSize::Bytes24)?;
    for (form, log) in &logs {
        for copies in [10, 200] {
            let mut best = Duration::MAX;
            for _ in 0..3 {
                let start = Instant::now();
                let mut reader = Reader::new(Repeated { log, rest: &[], copies })?;
                let count = reader.try_fold(0, |count, event| event.map(|_| count + 1))?;
                best = best.min(start.elapsed());
                assert_eq!(count, copies * events.len());
            }
            let count = copies * events.len();
            let rate = count as f64 / best.as_secs_f64() / 1e6;
            writeln!(io::stdout(), "{form:13} {count:8} events {rate:6.1} M/s, peak {}", peak())?;
        }
    }
    Ok(())
}

/// A long log that takes no memory.
struct Repeated<'a> {
    log: &'a [u8],
    rest: &'a [u8],
    copies: usize,
}

impl Read for Repeated<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() && self.copies > 0 {
            (self.rest, self.copies) = (self.log, self.copies - 1);
        }
        self.rest.read(buffer)
    }
}

fn peak() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}
