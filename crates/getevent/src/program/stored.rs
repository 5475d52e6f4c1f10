//! The stored form: `devices`, and `events` as `[microseconds, node, type, code, value]`.

use reenact_files::Format;
use serde::{Deserialize, Serialize};

use super::{Program, time};
use crate::{Capabilities, Code, Error, Event, EventType};

const FORMAT: Format = Format::new("touch program", 1, 256 << 20);

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    devices: Vec<Capabilities>,
    events: Vec<(u64, Option<u16>, u16, u16, i32)>,
}

impl Program {
    /// As a JSON file with a format name and version.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(FORMAT.to_json(self)?)
    }

    /// Reads what [`to_json`](Self::to_json) wrote, up to 256 MiB.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        Ok(FORMAT.from_json(bytes)?)
    }
}

impl From<Program> for Stored {
    fn from(Program { devices, events }: Program) -> Self {
        let row =
            |it: &Event| (time(it), it.node, it.code.event_type().0, it.code.number(), it.value);
        Self { devices, events: events.iter().map(row).collect() }
    }
}

impl TryFrom<Stored> for Program {
    type Error = String;

    fn try_from(Stored { devices, events }: Stored) -> Result<Self, String> {
        if let Some(index) = events.windows(2).position(|pair| pair[1].0 < pair[0].0) {
            return Err(format!("event {} is earlier than the one before it", index + 2));
        }
        let events = events.into_iter().map(|(time_us, node, event_type, code, value)| {
            Event::new(Code::new(EventType(event_type), code), value).at(time_us).on(node)
        });
        Ok(Self::with_used_devices(&devices, events.collect()))
    }
}
