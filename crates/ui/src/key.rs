//! Keys, by name and by code.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// An Android key code. In text it is its name in lower case, or else its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(pub u16);

macro_rules! keys {
    ($($constant:ident $name:literal $code:literal,)*) => {
        impl Key {
            $(#[doc = concat!("The key `", $name, "`.")] pub const $constant: Self = Self($code);)*
            const NAMED: &[(Self, &str)] = &[$((Self::$constant, $name)),*];
        }
    };
}

keys! {
    HOME "home" 3,
    BACK "back" 4,
    DPAD_UP "dpad_up" 19,
    DPAD_DOWN "dpad_down" 20,
    DPAD_LEFT "dpad_left" 21,
    DPAD_RIGHT "dpad_right" 22,
    DPAD_CENTER "dpad_center" 23,
    VOLUME_UP "volume_up" 24,
    VOLUME_DOWN "volume_down" 25,
    POWER "power" 26,
    CAMERA "camera" 27,
    TAB "tab" 61,
    SPACE "space" 62,
    ENTER "enter" 66,
    DELETE "delete" 67,
    MENU "menu" 82,
    SEARCH "search" 84,
    ESCAPE "escape" 111,
    APP_SWITCH "app_switch" 187,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMED.iter().find(|(key, _)| key == self) {
            Some((_, name)) => f.write_str(name),
            None => write!(f, "{}", self.0),
        }
    }
}

impl Key {
    pub(crate) fn names() -> String {
        Self::NAMED.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::NAMED.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        let key = named.map(|(key, _)| *key).or_else(|| text.parse().ok().map(Self));
        key.ok_or_else(|| Error::UnknownKey(text.to_owned()))
    }
}

impl TryFrom<String> for Key {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}
