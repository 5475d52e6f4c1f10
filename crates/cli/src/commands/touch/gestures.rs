//! `reenact gestures`.

use std::io::{self, Write};
use std::time::Duration;

use reenact::getevent::{
    Capabilities, Display, Error, Gesture, Kind, Protocol, Recognizer, Rotation, Thresholds,
};
use serde::Serialize;

use super::log::LogFlags;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    log: LogFlags,
    /// Give places in pixels of a display of this unrotated size (`wm size`)
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Display>,
    /// The display's density (`wm density`)
    #[arg(long, value_name = "DPI", requires = "size")]
    density: Option<u16>,
    /// The display's rotation, 0 to 3
    #[arg(long, requires = "size", value_parser = clap::value_parser!(u8).range(..4))]
    rotation: Option<u8>,
    /// How far a finger may stray and still tap
    #[arg(long, value_name = "DP", default_value_t = 8)]
    touch_slop: u16,
    /// When a press becomes long
    #[arg(long, value_name = "MS", default_value_t = 400)]
    long_press_ms: u64,
    /// The longest pause within a double tap; 0 keeps taps apart
    #[arg(long, value_name = "MS", default_value_t = 300)]
    double_tap_ms: u64,
}

#[derive(Serialize)]
struct Report {
    events: u64,
    frames: u64,
    protocol: Option<&'static str>,
    contacts: u64,
    contacts_up: u64,
    max_fingers: usize,
    units: &'static str,
    gestures: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    start_us: Option<u64>,
    end_us: Option<u64>,
    fingers: usize,
    direction: Option<&'static str>,
    key: Option<String>,
    from: Option<[i32; 2]>,
    to: Option<[i32; 2]>,
    doubts: Vec<&'static str>,
}

impl Flags {
    pub(super) fn run(self, output: &Output) -> anyhow::Result<()> {
        let recording = self.log.read(output)?;
        let thresholds = Thresholds::default()
            .with_touch_slop(self.touch_slop.into())
            .with_long_press(Duration::from_millis(self.long_press_ms))
            .with_double_tap(Duration::from_millis(self.double_tap_ms));
        let mut recognizer = Recognizer::new(recording.devices()).with_thresholds(thresholds);
        if let Some(display) = self.size {
            let display = self.density.map_or(display, |dpi| display.with_density(dpi));
            let rotation = Rotation::from_quarter_turns(self.rotation.unwrap_or(0));
            recognizer.set_display(display.with_rotation(rotation));
            let mut screens = recording.devices().iter().filter(|it| it.position_axes().is_some());
            let is_heard = |screen: &Capabilities| {
                recording
                    .events()
                    .iter()
                    .any(|it| it.node.zip(screen.node()).is_none_or(|(a, b)| a == b))
            };
            if !screens.any(is_heard) {
                output.warn(
                    "without --caps for the log's device, its coordinates are taken for pixels",
                );
            }
        }
        let gestures = recognizer.recognize(recording.events());
        if recording.events().is_empty() {
            output.warn(format_args!("this file only describes devices: {}", Error::NoEvents));
        } else if recording.events().iter().all(|event| event.time_us.is_none()) {
            output.warn(
                "the log has no times, so it cannot tell a tap from a long press or a double tap, \
                 or a swipe from a drag; record it with `getevent -t`",
            );
        }
        let summary = recognizer.summary();
        let report = Report {
            events: summary.events,
            frames: summary.frames,
            protocol: summary.protocol.map(Protocol::name),
            contacts: summary.contacts_down,
            contacts_up: summary.contacts_up,
            max_fingers: summary.max_fingers,
            units: if self.size.is_some() { "pixels" } else { "axis" },
            gestures: gestures.iter().map(Entry::new).collect(),
        };
        Ok(output.result(&report, |out| report.describe(out))?)
    }
}

impl Entry {
    fn new(gesture: &Gesture) -> Self {
        let (direction, key) = match gesture.kind() {
            Kind::Swipe(direction) | Kind::Drag(direction) => (Some(direction.name()), None),
            Kind::PinchIn => (Some("in"), None),
            Kind::PinchOut => (Some("out"), None),
            Kind::Key(code) => (None, Some(code.to_string())),
            _ => (None, None),
        };
        let stroke = gesture.strokes().first();
        Self {
            kind: gesture.kind().name(),
            start_us: gesture.start_us(),
            end_us: gesture.end_us(),
            fingers: gesture.fingers(),
            direction,
            key,
            from: stroke.map(|it| [it.start().x, it.start().y]),
            to: stroke.map(|it| [it.end().x, it.end().y]),
            doubts: gesture.doubts().iter().map(|doubt| doubt.name()).collect(),
        }
    }
}

impl Report {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        for entry in &self.gestures {
            if let Some((start, end)) = entry.start_us.zip(entry.end_us) {
                write!(out, "{:12.3} s {:6} ms  ", start as f64 / 1e6, (end - start) / 1000)?;
            }
            let words = [
                Some(entry.kind.replace('_', " ")),
                entry.direction.map(str::to_owned).or(entry.key.clone()),
                (entry.fingers > 1).then(|| format!("with {} fingers", entry.fingers)),
                entry.from.map(|[x, y]| format!("at {x},{y}")),
                entry.direction.and(entry.to).map(|[x, y]| format!("to {x},{y}")),
                (!entry.doubts.is_empty()).then(|| format!("({})", entry.doubts.join(", "))),
            ];
            writeln!(out, "{}", words.into_iter().flatten().collect::<Vec<_>>().join(" "))?;
        }
        let (events, contacts) = (self.events, self.contacts);
        writeln!(out, "events: {events}, contacts: {contacts}, gestures: {}", self.gestures.len())
    }
}

pub(crate) fn size(text: &str) -> Result<Display, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&pixels| pixels > 0);
    let sides = text.split_once(['x', 'X']).and_then(|(w, h)| side(w).zip(side(h)));
    sides.map(|(w, h)| Display::new(w, h)).ok_or("expected a size such as 1080x2400")
}
