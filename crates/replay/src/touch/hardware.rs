//! A phone's input devices and display.

use reenact_device::Error::Unavailable;
use reenact_device::adb::Shell;
use reenact_getevent::{Axis, Capabilities, Code, Display, Recording, Rotation};
use reenact_ui::{Key, Point};

use crate::Error;

/// Android's generic key layout, for the keys that steps have names for.
const KEYS: [(&str, Key); 19] = [
    ("KEY_BACK", Key::BACK),
    ("KEY_HOME", Key::HOME),
    ("KEY_HOMEPAGE", Key::HOME),
    ("KEY_MENU", Key::MENU),
    ("KEY_APPSELECT", Key::APP_SWITCH),
    ("KEY_SEARCH", Key::SEARCH),
    ("KEY_POWER", Key::POWER),
    ("KEY_CAMERA", Key::CAMERA),
    ("KEY_VOLUMEUP", Key::VOLUME_UP),
    ("KEY_VOLUMEDOWN", Key::VOLUME_DOWN),
    ("KEY_UP", Key::DPAD_UP),
    ("KEY_DOWN", Key::DPAD_DOWN),
    ("KEY_LEFT", Key::DPAD_LEFT),
    ("KEY_RIGHT", Key::DPAD_RIGHT),
    ("KEY_ENTER", Key::ENTER),
    ("KEY_TAB", Key::TAB),
    ("KEY_SPACE", Key::SPACE),
    ("KEY_BACKSPACE", Key::DELETE),
    ("KEY_ESC", Key::ESCAPE),
];

#[derive(Clone, Debug)]
pub(crate) struct Hardware {
    pub(crate) devices: Vec<Capabilities>,
    /// Width and height when not rotated.
    pub(crate) size: [u16; 2],
    pub(crate) dpi: u16,
}

impl Hardware {
    pub(crate) fn read(shell: &Shell) -> Result<Self, Error> {
        let listing = shell.run(&["getevent", "-p"])?;
        // A phone that hides its devices can still take `input` commands.
        let devices = Recording::read(listing.bytes()).unwrap_or_default().devices().to_vec();
        // An override comes after the physical value.
        let last = |what| -> Result<String, Error> {
            let text = shell.run(&["wm", what])?.text();
            Ok(text.split_whitespace().last().unwrap_or_default().to_owned())
        };
        let (size, density) = (last("size")?, last("density")?);
        let sides =
            size.split_once('x').and_then(|(w, h)| Some([w.parse().ok()?, h.parse().ok()?]));
        let unknown = || Unavailable(format!("`wm size` on adb:{} said {size:?}", shell.serial()));
        let size: [u16; 2] = sides.ok_or_else(unknown)?;
        let typical = size[0].min(size[1]) / 5 * 2;
        Ok(Self { devices, size, dpi: density.parse().unwrap_or(typical) })
    }

    pub(crate) fn touchscreen(&self) -> Option<&Capabilities> {
        Capabilities::find_touchscreen(&self.devices)
    }

    pub(crate) fn display(&self) -> Display {
        Display::new(self.size[0], self.size[1]).with_density(self.dpi)
    }

    /// Where a pixel of the unrotated display lies in a picture that is turned.
    pub(crate) fn turned(&self, pixel: reenact_getevent::Point, quarter_turns: u8) -> Point {
        let display = self.display().with_rotation(Rotation::from_quarter_turns(quarter_turns));
        let turned = display.to_pixels(pixel, self.size.map(|it| Axis::new(0, i32::from(it) - 1)));
        Point::new(turned.x, turned.y)
    }

    pub(crate) fn pixels(&self, dp: i32) -> i32 {
        dp * i32::from(self.dpi) / 160
    }
}

pub(crate) fn android_key(code: Code) -> Option<Key> {
    let label = code.label()?;
    let named = KEYS.iter().find(|it| it.0 == label).map(|it| it.1);
    named.or(match *label.strip_prefix("KEY_")?.as_bytes() {
        [digit @ b'0'..=b'9'] => Some(Key(7 + u16::from(digit - b'0'))),
        [letter @ b'A'..=b'Z'] => Some(Key(29 + u16::from(letter - b'A'))),
        _ => None,
    })
}
