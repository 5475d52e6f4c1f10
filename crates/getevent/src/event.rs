//! What the kernel reports. Numbers without a name survive as numbers.

use std::fmt;

use crate::labels;

/// One kernel input event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// Microseconds on the log's clock, if it has one.
    pub time_us: Option<u64>,
    /// The N of `/dev/input/eventN`, if the log names devices.
    pub node: Option<u16>,
    /// What changed.
    pub code: Code,
    /// Its new value.
    pub value: i32,
}

impl Event {
    /// An event with no time and no device.
    pub const fn new(code: Code, value: i32) -> Self {
        Self { time_us: None, node: None, code, value }
    }

    /// The same event at a time.
    #[must_use]
    pub const fn at(self, time_us: u64) -> Self {
        Self { time_us: Some(time_us), ..self }
    }

    /// The same event from a device.
    #[must_use]
    pub const fn on(self, node: Option<u16>) -> Self {
        Self { node, ..self }
    }
}

/// A family of codes, such as `EV_KEY`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EventType(pub u16);

impl EventType {
    /// Markers between packets and frames.
    pub const SYN: Self = Self(0);
    /// Keys and buttons.
    pub const KEY: Self = Self(1);
    /// Relative axes.
    pub const REL: Self = Self(2);
    /// Absolute axes.
    pub const ABS: Self = Self(3);
}

/// An event type with a code of that type. Displays as its label, or else in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Code(u16, u16);

#[expect(missing_docs, reason = "these are the kernel's own names")]
impl Code {
    pub const SYN_REPORT: Self = Self(0, 0);
    pub const SYN_MT_REPORT: Self = Self(0, 2);
    pub const SYN_DROPPED: Self = Self(0, 3);
    pub const BTN_TOOL_FINGER: Self = Self(1, 0x145);
    pub const BTN_TOUCH: Self = Self(1, 0x14a);
    pub const REL_X: Self = Self(2, 0);
    pub const REL_Y: Self = Self(2, 1);
    pub const REL_Z: Self = Self(2, 2);
    pub const ABS_X: Self = Self(3, 0);
    pub const ABS_Y: Self = Self(3, 1);
    pub const ABS_PRESSURE: Self = Self(3, 0x18);
    pub const ABS_MT_SLOT: Self = Self(3, 0x2f);
    pub const ABS_MT_TOUCH_MAJOR: Self = Self(3, 0x30);
    pub const ABS_MT_POSITION_X: Self = Self(3, 0x35);
    pub const ABS_MT_POSITION_Y: Self = Self(3, 0x36);
    pub const ABS_MT_TOOL_TYPE: Self = Self(3, 0x37);
    pub const ABS_MT_TRACKING_ID: Self = Self(3, 0x39);
    pub const ABS_MT_PRESSURE: Self = Self(3, 0x3a);
}

impl Code {
    /// The number given to a label that only the vendor's kernel knows. No device has this code.
    pub const UNKNOWN_NUMBER: u16 = u16::MAX;

    /// The code `number` of a type.
    pub const fn new(event_type: EventType, number: u16) -> Self {
        Self(event_type.0, number)
    }

    /// The code that the kernel calls `label`, such as `KEY_BACK`.
    pub fn named(label: &str) -> Option<Self> {
        labels::code(label.as_bytes())
    }

    /// Its type.
    pub const fn event_type(self) -> EventType {
        EventType(self.0)
    }

    /// Its number within the type.
    pub const fn number(self) -> u16 {
        self.1
    }

    /// The kernel's name for it.
    pub fn label(self) -> Option<&'static str> {
        labels::of_code(self)
    }

    /// Whether a person presses it, unlike the buttons that say which tool touches a screen.
    pub(crate) fn is_key(self) -> bool {
        self.event_type() == EventType::KEY
            && !matches!(self.1, 0x140..=0x148 | 0x14a | 0x14d..=0x14f | Self::UNKNOWN_NUMBER)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label() {
            Some(label) => f.pad(label),
            None => f.pad(&format!("{:04x}", self.1)),
        }
    }
}
