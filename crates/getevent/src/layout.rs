//! What Android makes of the kernel's keys.

use crate::Code;

/// The part of Android's generic key layout that phones and navigation use.
const KEYS: [(&str, u16); 19] = [
    ("HOME", 3),
    ("HOMEPAGE", 3),
    ("BACK", 4),
    ("UP", 19),
    ("DOWN", 20),
    ("LEFT", 21),
    ("RIGHT", 22),
    ("VOLUMEUP", 24),
    ("VOLUMEDOWN", 25),
    ("POWER", 26),
    ("CAMERA", 27),
    ("TAB", 61),
    ("SPACE", 62),
    ("ENTER", 66),
    ("BACKSPACE", 67),
    ("MENU", 82),
    ("SEARCH", 84),
    ("ESC", 111),
    ("APPSELECT", 187),
];

impl Code {
    /// The `KeyEvent` code that a phone gives this key, for its own keys, letters and digits.
    pub fn android_key(self) -> Option<u16> {
        let name = self.label()?.strip_prefix("KEY_")?;
        match *name.as_bytes() {
            [digit @ b'0'..=b'9'] => Some(7 + u16::from(digit - b'0')),
            [letter @ b'A'..=b'Z'] => Some(29 + u16::from(letter - b'A')),
            _ => KEYS.iter().find(|key| key.0 == name).map(|key| key.1),
        }
    }
}
