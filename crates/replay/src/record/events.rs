//! The raw events that a script may keep.

use std::collections::BTreeMap;

use reenact_getevent::write::{self, Style};
use reenact_getevent::{Code, Event, Gesture, Program, Recording};

use super::capture::Capture;

/// A key's report can come a moment after the key.
const REPORT_US: u64 = 1000;
/// Protocol B leaves these out while they stay the same.
const CARRIED: [Code; 3] = [Code::ABS_MT_SLOT, Code::ABS_MT_POSITION_X, Code::ABS_MT_POSITION_Y];

/// A `getevent` log of these gestures alone. A pen that hovers over the keys is in none.
pub(super) fn log(capture: &Capture, kept: &[&Gesture]) -> String {
    let mut spans = BTreeMap::<_, BTreeMap<u64, u64>>::new();
    for gesture in kept {
        spans.entry(gesture.node()).or_default().extend(gesture.start_us().zip(gesture.end_us()));
    }
    let mut devices = BTreeMap::<_, Device>::new();
    let mut events = Vec::new();
    for &event in &capture.events {
        let device = devices.entry(event.node).or_default();
        device.frame.push(event);
        if event.code == Code::SYN_REPORT {
            let time = event.time_us.unwrap_or(0);
            let span = spans.get(&event.node).and_then(|it| it.range(..=time).next_back());
            events.extend(device.end_frame(span.is_some_and(|(_, end)| time <= end + REPORT_US)));
        }
    }
    let mut log = Vec::new();
    if let Ok(program) = Program::compile(&Recording::new(capture.hardware.devices.clone(), events))
    {
        let program = program.lifted();
        write::listing(&mut log, program.devices(), Style::Hex)
            .and_then(|()| write::getevent(&mut log, program.events(), Style::Hex))
            .expect("memory takes any write");
    }
    String::from_utf8_lossy(&log).into_owned()
}

#[derive(Default)]
struct Device {
    frame: Vec<Event>,
    /// What frames that were left out have changed.
    missed: BTreeMap<Code, i32>,
}

impl Device {
    fn end_frame(&mut self, keep: bool) -> Vec<Event> {
        let mut frame = std::mem::take(&mut self.frame);
        if !keep {
            self.missed.extend(
                frame.iter().filter(|it| CARRIED.contains(&it.code)).map(|it| (it.code, it.value)),
            );
            return Vec::new();
        }
        for (code, value) in std::mem::take(&mut self.missed) {
            // The value is this frame's own too, so it gives nothing away.
            if frame.iter().all(|event| event.code != code) {
                let mut event = frame[frame.len() - 1];
                (event.code, event.value) = (code, value);
                frame.insert(if code == Code::ABS_MT_SLOT { 0 } else { frame.len() - 1 }, event);
            }
        }
        frame
    }
}
