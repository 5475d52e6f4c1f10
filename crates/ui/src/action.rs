//! What a person can do to an app.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Direction;

/// What a [`Step`](crate::Step) does. In JSON the variant is the field `action`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Tap a widget.
    Tap,
    /// Touch a widget and hold.
    LongPress,
    /// Focus a field and replace its text.
    Type {
        /// The new text. Empty where it is a secret.
        text: String,
        /// The name of a secret, whose value is supplied when the step is played.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        secret: Option<String>,
    },
    /// Move through a widget's content. `Down` brings later content into view.
    Scroll {
        /// Through the content.
        direction: Direction,
    },
    /// Move a finger across a widget.
    Swipe {
        /// Of the finger.
        direction: Direction,
    },
    /// Spread two fingers on a widget, or close them.
    Pinch {
        /// `In` spreads them.
        zoom: Zoom,
    },
    /// Press a key.
    Key {
        /// Which.
        key: Key,
    },
    /// Turn the device.
    Rotate {
        /// Afterwards.
        orientation: Orientation,
    },
    /// Switch the system's dark theme.
    DarkMode {
        /// Afterwards.
        on: bool,
    },
    /// Leave the app and return to it.
    Background,
    /// Leave the app, have the system end its process, and return to the saved state.
    ProcessDeath,
    /// Cut the network, or bring it back.
    Offline {
        /// Whether the device is offline afterwards.
        on: bool,
    },
    /// Take away the app's runtime permissions, and return to it.
    DenyPermissions,
    /// Open a link in the app.
    OpenLink {
        /// A link that the app's manifest declares.
        url: String,
    },
}

impl Action {
    /// Typing this text.
    pub fn type_text(text: impl Into<String>) -> Self {
        Self::Type { text: text.into(), secret: None }
    }

    /// Typing the secret of this name.
    pub fn type_secret(name: impl Into<String>) -> Self {
        Self::Type { text: String::new(), secret: Some(name.into()) }
    }

    /// Whether it is done to a widget, rather than to the app or the device.
    pub fn needs_widget(&self) -> bool {
        self.is_stroke()
            || matches!(self, Self::Tap | Self::LongPress | Self::Type { .. } | Self::Pinch { .. })
    }

    pub(crate) fn is_stroke(&self) -> bool {
        matches!(self, Self::Scroll { .. } | Self::Swipe { .. })
    }

    /// The sentence for a person, where `widget` is the target as it reads in one.
    pub(crate) fn sentence(&self, widget: &str) -> String {
        match self {
            Self::Tap => format!("Tap {widget}"),
            Self::LongPress => format!("Long-press {widget}"),
            Self::Type { secret: Some(name), .. } => format!("Type your {name} into {widget}"),
            Self::Type { text, .. } if text.is_empty() => format!("Clear {widget}"),
            Self::Type { text, .. } => match text.char_indices().nth(60) {
                Some((cut, _)) => {
                    let length = text.chars().count();
                    format!("Type “{}…” ({length} characters) into {widget}", &text[..cut])
                }
                None => format!("Type “{text}” into {widget}"),
            },
            Self::Scroll { direction } => format!("Scroll {direction} in {widget}"),
            Self::Swipe { direction } => format!("Swipe {direction} on {widget}"),
            Self::Pinch { zoom: Zoom::In } => format!("Pinch to zoom in on {widget}"),
            Self::Pinch { zoom: Zoom::Out } => format!("Pinch to zoom out on {widget}"),
            Self::Key { key } => {
                let name = key.to_string().replace('_', " ");
                format!("Press {}{}", name[..1].to_uppercase(), &name[1..])
            }
            Self::Rotate { orientation: Orientation::Portrait } => "Rotate to portrait".into(),
            Self::Rotate { orientation: Orientation::Landscape } => "Rotate to landscape".into(),
            Self::DarkMode { on: true } => "Switch the dark theme on".into(),
            Self::DarkMode { on: false } => "Switch the dark theme off".into(),
            Self::Background => "Leave the app and return to it".into(),
            Self::ProcessDeath => "Leave the app, let the system kill it, and return to it".into(),
            Self::Offline { on: true } => "Go offline".into(),
            Self::Offline { on: false } => "Go online".into(),
            Self::DenyPermissions => "Take away the app's permissions and return to it".into(),
            Self::OpenLink { url } => format!("Open the link “{url}”"),
        }
    }
}

/// Which way up the device is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    /// Upright.
    Portrait,
    /// On its side.
    Landscape,
}

/// What a pinch does to the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Zoom {
    /// The fingers spread, and it grows.
    In,
    /// The fingers close, and it shrinks.
    Out,
}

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

impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::NAMED.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        named.map(|(key, _)| *key).or_else(|| text.parse().ok().map(Self)).ok_or_else(|| {
            let names: Vec<_> = Self::NAMED.iter().map(|(_, name)| *name).collect();
            format!("unknown key {text:?}, expected a key code or one of {}", names.join(", "))
        })
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}
