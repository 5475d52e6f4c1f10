//! The stored form: `devices`, and `events` as `[microseconds, node, type, code, value]`.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use reenact_files::Format;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::{Program, time};
use crate::capabilities::MAX_DEVICES;
use crate::{Capabilities, Code, Error, Event, EventType};

const FORMAT: Format = Format::new("touch program", 1, Program::MAX_BYTES);

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(deserialize_with = "few_devices")]
    devices: Vec<Capabilities>,
    events: Vec<(u64, Option<u16>, u16, u16, i32)>,
}

impl Program {
    /// The size of the largest stored program that is read: about two million events.
    pub const MAX_BYTES: u64 = 128 << 20;

    /// Reads a stored program.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self::checked(FORMAT.load(path)?).map_err(|error| error.in_file(path))?)
    }

    /// Reads the content of a stored program.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Ok(Self::checked(FORMAT.from_json(json.as_ref())?)?)
    }

    /// Stores it, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(path, &self.stored())?)
    }

    /// The stored form. A program too long to be read again is refused.
    pub fn to_json(&self) -> Result<String, Error> {
        Ok(FORMAT.to_json(&self.stored())?)
    }

    fn stored(&self) -> Stored {
        let row =
            |it: &Event| (time(it), it.node, it.code.event_type().0, it.code.number(), it.value);
        Stored { devices: self.devices.clone(), events: self.events.iter().map(row).collect() }
    }

    fn checked(Stored { devices, events }: Stored) -> Result<Self, reenact_files::Error> {
        if let Some(index) = events.windows(2).position(|pair| pair[1].0 < pair[0].0) {
            let number = index + 2;
            return Err(
                FORMAT.malformed(format!("event {number} is earlier than the one before it"))
            );
        }
        let mut nodes = BTreeSet::new();
        if events.iter().any(|row| nodes.insert(row.1) && nodes.len() > MAX_DEVICES) {
            return Err(FORMAT.malformed(Error::TooManyDevices { limit: MAX_DEVICES }));
        }
        let events = events.into_iter().map(|(time_us, node, event_type, code, value)| {
            Event::new(Code::new(EventType(event_type), code), value).at(time_us).on(node)
        });
        Ok(Self::with_used_devices(&devices, events.collect()))
    }
}

/// Stops at the limit, since `{}` is a device and takes far more memory than text.
fn few_devices<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<Capabilities>, D::Error> {
    struct Devices;

    impl<'de> Visitor<'de> for Devices {
        type Value = Vec<Capabilities>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of devices")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut devices = Vec::new();
            while let Some(device) = list.next_element()? {
                if devices.len() == MAX_DEVICES {
                    return Err(de::Error::custom(Error::TooManyDevices { limit: MAX_DEVICES }));
                }
                devices.push(device);
            }
            Ok(devices)
        }
    }

    json.deserialize_seq(Devices)
}
