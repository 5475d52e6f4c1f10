//! A whole log in memory.

use std::collections::BTreeSet;
use std::io::Read;

use crate::capabilities::MAX_DEVICES;
use crate::{Capabilities, Code, Error, Event, Program, Reader};

/// About ten hours of constant touching, which take 512 MB.
const MAX_EVENTS: usize = 16_000_000;

/// The events of a log in its own order, with the devices that it describes.
///
/// A log may have 16 million events from 256 devices. A [`Reader`] streams any number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recording {
    devices: Vec<Capabilities>,
    events: Vec<Event>,
}

impl Recording {
    /// Events that were collected elsewhere.
    pub fn new(devices: Vec<Capabilities>, events: Vec<Event>) -> Self {
        Self { devices, events }
    }

    /// Reads any form, and stops at the first damaged line. A capability listing has no events.
    pub fn read(source: impl Read) -> Result<Self, Error> {
        Self::collect(&mut Reader::new(source)?, Err)
    }

    /// Reads to the end. `on_damage` skips a bad line or record by returning `Ok`.
    pub fn collect<R: Read>(
        reader: &mut Reader<R>,
        mut on_damage: impl FnMut(Error) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (mut events, mut nodes) = (Vec::new(), BTreeSet::new());
        for event in &mut *reader {
            match event {
                Ok(_) if events.len() == MAX_EVENTS => {
                    return Err(Error::TooManyEvents { limit: MAX_EVENTS });
                }
                Ok(event) if nodes.insert(event.node) && nodes.len() > MAX_DEVICES => {
                    return Err(Error::TooManyDevices { limit: MAX_DEVICES });
                }
                Ok(event) => events.push(event),
                Err(error) if error.is_recoverable() => on_damage(error)?,
                Err(error) => return Err(error),
            }
        }
        if events.is_empty() && reader.devices().iter().all(|it| it.codes().next().is_none()) {
            return Err(Error::NoEvents);
        }
        Ok(Self::new(reader.devices().to_vec(), events))
    }

    /// With the devices of a separate listing, which replace those with the same node.
    ///
    /// Nodes are numbered anew at each boot. So where the listing has one touchscreen, and all touches
    /// come from one node that it does not describe as such, they are that touchscreen's.
    #[must_use]
    pub fn with_devices(mut self, devices: &[Capabilities]) -> Self {
        let mut devices = devices.to_vec();
        let mut screens = devices.iter_mut().filter(|it| it.position_axes().is_some());
        if let (Some(screen), None, Some(node)) =
            (screens.next(), screens.next(), self.touched_node())
            && screen.node != Some(node)
        {
            let moved = screen.clone().with_node(node);
            devices.retain(|it| it.position_axes().is_none() && it.node != Some(node));
            devices.push(moved);
        }
        Capabilities::merge(&mut self.devices, &devices);
        self
    }

    /// The one node that reports positions.
    fn touched_node(&self) -> Option<u16> {
        let is_position = |it: &&Event| [Code::ABS_MT_POSITION_X, Code::ABS_X].contains(&it.code);
        let mut nodes = self.events.iter().filter(is_position).map(|it| it.node);
        nodes.next().filter(|first| nodes.all(|node| node == *first))?
    }

    /// With the events that name no device, and the device that names no node, put on `node`.
    #[must_use]
    pub fn with_default_node(mut self, node: u16) -> Self {
        let unnamed = Capabilities::find(&self.devices, None).cloned();
        if let Some(device) = unnamed.filter(|_| self.events.iter().any(|it| it.node.is_none()))
            && Capabilities::find(&self.devices, Some(node)).is_none_or(|it| it.node.is_none())
        {
            self.devices.retain(|other| other.node.is_some());
            self.devices.push(device.with_node(node));
        }
        self.events.iter_mut().for_each(|event| event.node = event.node.or(Some(node)));
        self
    }

    /// The devices that the log names or describes.
    pub fn devices(&self) -> &[Capabilities] {
        &self.devices
    }

    /// The events.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl From<Program> for Recording {
    fn from(program: Program) -> Self {
        Self::new(program.devices, program.events)
    }
}
