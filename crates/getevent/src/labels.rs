//! The kernel's names for types, codes, values and device properties.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::{Code, EventType};

/// `getevent -l` cuts labels to this many characters.
const PRINTED_WIDTH: usize = 20;

/// A short list of names and their numbers.
pub(crate) struct Names(&'static [(&'static str, u16)]);

pub(crate) const TYPES: Names = Names(&[
    ("EV_ABS", 3),
    ("EV_SYN", 0),
    ("EV_KEY", 1),
    ("EV_REL", 2),
    ("EV_MSC", 4),
    ("EV_SW", 5),
    ("EV_LED", 0x11),
    ("EV_SND", 0x12),
    ("EV_REP", 0x14),
    ("EV_FF", 0x15),
    ("EV_PWR", 0x16),
    ("EV_FF_STATUS", 0x17),
]);

pub(crate) const PROPERTIES: Names = Names(&[
    ("INPUT_PROP_POINTER", 0),
    ("INPUT_PROP_DIRECT", 1),
    ("INPUT_PROP_BUTTONPAD", 2),
    ("INPUT_PROP_SEMI_MT", 3),
    ("INPUT_PROP_TOPBUTTONPAD", 4),
    ("INPUT_PROP_POINTING_STICK", 5),
    ("INPUT_PROP_ACCELEROMETER", 6),
]);

impl Names {
    pub(crate) fn number(&self, name: &[u8]) -> Option<u16> {
        self.0.iter().find(|entry| entry.0.as_bytes() == name).map(|entry| entry.1)
    }

    pub(crate) fn name(&self, number: u16) -> Option<&'static str> {
        self.0.iter().find(|entry| entry.1 == number).map(|entry| entry.0)
    }
}

/// The words that stand for values of `code`.
pub(crate) fn values(code: Code) -> Names {
    Names(match code {
        Code::ABS_MT_TOOL_TYPE => &[
            ("MT_TOOL_FINGER", 0),
            ("MT_TOOL_PEN", 1),
            ("MT_TOOL_PALM", 2),
            ("MT_TOOL_DIAL", 10),
            ("MT_TOOL_MAX", 15),
        ],
        _ if code.event_type() == EventType::KEY => &[("UP", 0), ("DOWN", 1), ("REPEAT", 2)],
        _ => &[],
    })
}

pub(crate) fn code(label: &[u8]) -> Option<Code> {
    // These are nearly all of a touch log, and comparing is cheaper than hashing.
    match label {
        b"ABS_MT_POSITION_X" => Some(Code::ABS_MT_POSITION_X),
        b"ABS_MT_POSITION_Y" => Some(Code::ABS_MT_POSITION_Y),
        b"ABS_MT_PRESSURE" => Some(Code::ABS_MT_PRESSURE),
        b"ABS_MT_TOUCH_MAJOR" => Some(Code::ABS_MT_TOUCH_MAJOR),
        b"ABS_MT_TRACKING_ID" => Some(Code::ABS_MT_TRACKING_ID),
        b"SYN_MT_REPORT" => Some(Code::SYN_MT_REPORT),
        b"SYN_REPORT" => Some(Code::SYN_REPORT),
        _ => TABLE.codes.get(label).copied(),
    }
}

pub(crate) fn of_code(code: Code) -> Option<&'static str> {
    TABLE.labels.get(&code).copied()
}

#[derive(Default)]
struct Table {
    codes: HashMap<&'static [u8], Code>,
    labels: HashMap<Code, &'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for line in include_str!("labels.txt").lines() {
        let mut words = line.split(' ');
        let mut hex = || u16::from_str_radix(words.next()?, 16).ok();
        let (Some(event_type), Some(first)) = (hex(), hex()) else { continue };
        for (names, number) in words.zip(first..) {
            let code = Code::new(EventType(event_type), number);
            for name in names.split('=') {
                table.labels.entry(code).or_insert(name);
                table.codes.insert(name.as_bytes(), code);
                let printed = &name.as_bytes()[..name.len().min(PRINTED_WIDTH)];
                table.codes.entry(printed).or_insert(code);
            }
        }
    }
    table
});
