//! Events on a timeline, ready to be played.

mod encode;
mod release;
#[cfg(feature = "serde")]
mod stored;
mod warp;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

pub use warp::Warp;

use crate::gesture::FRAME_US;
use crate::{Capabilities, Code, Error, Event, Recognizer, Recording};

/// The pause that stands in where the log's clock says nothing.
const UNKNOWN_PAUSE_US: u64 = 1_000_000;

/// Events in the order of their times, which all have, with the devices that they go to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub(crate) devices: Vec<Capabilities>,
    pub(crate) events: Vec<Event>,
}

impl Program {
    /// Every event of the recording, timed from the first.
    ///
    /// Devices are merged by time, and each keeps its own order. Where a device's clock jumps back
    /// by more than a second, as in joined logs, the program goes on after a second.
    pub fn compile(recording: &Recording) -> Result<Self, Error> {
        let mut events = recording.events().to_vec();
        let mut times = events.iter().filter_map(|event| event.time_us);
        let first =
            times.next().ok_or(if events.is_empty() { Error::NoEvents } else { Error::NoTimes })?;
        // Records that were written to be injected carry the time 0.
        if first == 0 && events.len() > 2 && times.all(|time| time == 0) {
            return Err(Error::NoTimes);
        }
        let (mut logged, mut clocks) = (first, BTreeMap::new());
        for event in &mut events {
            logged = event.time_us.unwrap_or(logged);
            let (last, shift) = clocks.entry(event.node).or_insert((0u64, 0u64));
            let behind = last.saturating_sub(logged.saturating_add(*shift));
            if behind > UNKNOWN_PAUSE_US {
                *shift = shift.saturating_add(behind).saturating_add(UNKNOWN_PAUSE_US);
            }
            *last = logged.saturating_add(*shift).max(*last);
            event.time_us = Some(*last);
        }
        events.sort_by_key(time);
        let start = time(&events[0]);
        events.iter_mut().for_each(|event| *event = event.at(time(event) - start));
        Ok(Self::with_used_devices(recording.devices(), events))
    }

    /// Like [`compile`](Self::compile), with made-up times: 8 ms a frame, and a second between
    /// gestures. A long press that sent no frames while it was held becomes a tap.
    pub fn compile_untimed(recording: &Recording) -> Result<Self, Error> {
        let (mut recognizer, mut clock) = (Recognizer::new(&[]), 0);
        let pace = |event: &Event| {
            let event = event.at(clock);
            recognizer.push(event);
            if event.code == Code::SYN_REPORT {
                clock += if recognizer.is_idle() { UNKNOWN_PAUSE_US } else { FRAME_US };
            }
            event
        };
        let events: Vec<_> = recording.events().iter().map(pace).collect();
        if events.is_empty() {
            return Err(Error::NoEvents);
        }
        Ok(Self::with_used_devices(recording.devices(), events))
    }

    fn with_used_devices(described: &[Capabilities], events: Vec<Event>) -> Self {
        let nodes: BTreeSet<_> = events.iter().map(|event| event.node).collect();
        let describe = |node| Capabilities {
            node,
            ..Capabilities::find(described, node).cloned().unwrap_or_default()
        };
        Self { devices: nodes.into_iter().map(describe).collect(), events }
    }

    /// The devices that get events, one for each [`Event::node`].
    pub fn devices(&self) -> &[Capabilities] {
        &self.devices
    }

    /// The events.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The time of the last event.
    pub fn duration(&self) -> Duration {
        Duration::from_micros(self.events.last().map_or(0, time))
    }

    /// Runs of events for one device, each up to its `SYN_REPORT`, with the time of its last event.
    pub fn frames(&self) -> impl Iterator<Item = (Duration, &[Event])> {
        let frames = self.events.chunk_by(|a, b| a.code != Code::SYN_REPORT && a.node == b.node);
        frames.map(|frame| (Duration::from_micros(frame.last().map_or(0, time)), frame))
    }
}

fn time(event: &Event) -> u64 {
    event.time_us.unwrap_or(0)
}
