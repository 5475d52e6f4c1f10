//! What a device says that it can report.

use std::collections::{BTreeMap, BTreeSet};

use crate::contacts::MAX_FINGERS;
use crate::{Code, EventType};

/// `INPUT_PROP_DIRECT`: the device lies on a display.
pub(crate) const DIRECT: u16 = 1;
/// A phone has about ten.
pub(crate) const MAX_DEVICES: usize = 256;

/// One input device, as `getevent -p` or an evemu header describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Capabilities {
    pub(crate) node: Option<u16>,
    pub(crate) name: String,
    /// Bus, vendor, product and version.
    pub(crate) ids: [u16; 4],
    pub(crate) properties: BTreeSet<u16>,
    /// All but the absolute axes.
    pub(crate) codes: BTreeSet<Code>,
    pub(crate) axes: BTreeMap<u16, Axis>,
}

/// The range of an absolute axis, with both ends, as in the kernel's `input_absinfo`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Axis {
    /// The least value.
    pub min: i32,
    /// The greatest value.
    pub max: i32,
    /// The kernel smooths changes of about this size.
    pub fuzz: i32,
    /// A joystick's dead zone.
    pub flat: i32,
    /// Units to a millimetre, or 0.
    pub resolution: i32,
}

/// How a device reports fingers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Protocol {
    /// One finger, by `ABS_X`, `ABS_Y` and `BTN_TOUCH`.
    Single,
    /// Changes only, by slot and tracking id.
    B,
    /// Every finger in every frame, each closed by `SYN_MT_REPORT`.
    A,
}

impl Axis {
    /// An axis from `min` to `max`.
    pub const fn new(min: i32, max: i32) -> Self {
        Self { min, max, fuzz: 0, flat: 0, resolution: 0 }
    }

    pub(crate) fn of_length(length: u16) -> Self {
        Self::new(0, i32::from(length.max(1)) - 1)
    }

    pub(crate) fn length(self) -> i64 {
        (i64::from(self.max) - i64::from(self.min) + 1).max(1)
    }

    /// The value of `target` that holds the middle of this axis's `value`.
    pub(crate) fn project(self, value: i32, target: Self) -> i32 {
        let halves = 2 * (i128::from(value) - i128::from(self.min)) + 1;
        let offset = halves * i128::from(target.length()) / i128::from(2 * self.length());
        (i128::from(target.min) + offset.clamp(0, i128::from(target.length() - 1))) as i32
    }
}

impl Capabilities {
    /// A device that can do nothing yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A typical touchscreen whose axes count `width` by `height` units.
    pub fn touchscreen(protocol: Protocol, width: u16, height: u16) -> Self {
        let mut device = Self::new("reenact touchscreen").with_code(Code::BTN_TOUCH);
        device.properties.insert(DIRECT);
        let [x, y] = protocol.position_codes();
        device = device.with_axis(x, Axis::of_length(width)).with_axis(y, Axis::of_length(height));
        if protocol != Protocol::Single {
            device = device.with_axis(Code::ABS_MT_TRACKING_ID, Axis::new(0, 0xffff));
        }
        if protocol == Protocol::B {
            device = device.with_axis(Code::ABS_MT_SLOT, Axis::new(0, 9));
        }
        device
    }

    /// The same device as `/dev/input/event{node}`.
    #[must_use]
    pub fn with_node(self, node: u16) -> Self {
        Self { node: Some(node), ..self }
    }

    /// The same device with a key, a switch or another code that has no range.
    #[must_use]
    pub fn with_code(mut self, code: Code) -> Self {
        self.add(code);
        self
    }

    /// The same device with an absolute axis.
    #[must_use]
    pub fn with_axis(mut self, code: Code, axis: Axis) -> Self {
        self.axes.insert(code.number(), axis);
        self
    }

    /// The N of `/dev/input/eventN`.
    pub fn node(&self) -> Option<u16> {
        self.node
    }

    /// The driver's name for the device.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every code that it reports, in order. A plain log names devices but lists no codes.
    pub fn codes(&self) -> impl Iterator<Item = Code> + use<> {
        let axes = self.axes.keys().map(|&number| Code::new(EventType::ABS, number));
        self.codes.iter().copied().chain(axes).collect::<BTreeSet<_>>().into_iter()
    }

    /// Whether it reports `code`.
    pub fn has(&self, code: Code) -> bool {
        self.codes.contains(&code) || self.axis(code).is_some()
    }

    /// The range of an absolute axis.
    pub fn axis(&self, code: Code) -> Option<Axis> {
        self.axes.get(&code.number()).copied().filter(|_| code.event_type() == EventType::ABS)
    }

    /// How it reports fingers, if it does.
    pub fn protocol(&self) -> Option<Protocol> {
        if self.has(Code::ABS_MT_POSITION_X) {
            return Some(if self.has(Code::ABS_MT_SLOT) { Protocol::B } else { Protocol::A });
        }
        (self.has(Code::ABS_X) && self.has(Code::BTN_TOUCH)).then_some(Protocol::Single)
    }

    /// The ranges of a finger's x and y.
    pub fn position_axes(&self) -> Option<[Axis; 2]> {
        let [x, y] = self.protocol()?.position_codes().map(|code| self.axis(code));
        Some([x?, y?]).filter(|axes| axes.iter().all(|axis| axis.min < axis.max))
    }

    /// The likeliest touchscreen: one on a display before a pad, and many fingers before a pen.
    pub fn find_touchscreen(devices: &[Self]) -> Option<&Self> {
        let screens = devices.iter().filter(|device| device.position_axes().is_some());
        screens.min_by_key(|it| (!it.properties.contains(&DIRECT), it.fingers() == 1))
    }

    /// The device that events from `node` belong to. Logs of one device leave the node out.
    pub(crate) fn find(devices: &[Self], node: Option<u16>) -> Option<&Self> {
        let unnamed = || Self::find_touchscreen(devices).filter(|it| it.node.and(node).is_none());
        devices.iter().find(|it| it.node == node).or_else(unnamed)
    }

    /// Adds devices from another listing, which replace those with the same node.
    pub(crate) fn merge(devices: &mut Vec<Self>, others: &[Self]) {
        devices.retain(|known| others.iter().all(|other| other.node != known.node));
        devices.extend_from_slice(others);
    }

    pub(crate) fn add(&mut self, code: Code) {
        match code.event_type() {
            EventType::SYN => {}
            EventType::ABS => drop(self.axes.entry(code.number()).or_default()),
            _ => drop(self.codes.insert(code)),
        }
    }

    pub(crate) fn fingers(&self) -> usize {
        match (self.protocol(), self.axis(Code::ABS_MT_SLOT)) {
            (None, _) => 0,
            (Some(Protocol::Single), _) => 1,
            (_, Some(slots)) => slots.length().min(MAX_FINGERS as i64) as usize,
            (_, None) => MAX_FINGERS,
        }
    }
}

impl Protocol {
    /// `single`, `A` or `B`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::A => "A",
            Self::B => "B",
        }
    }

    pub(crate) fn position_codes(self) -> [Code; 2] {
        match self {
            Self::Single => [Code::ABS_X, Code::ABS_Y],
            Self::A | Self::B => [Code::ABS_MT_POSITION_X, Code::ABS_MT_POSITION_Y],
        }
    }
}
