//! A phone's input devices and display.

use reenact_device::Error::Unavailable;
use reenact_device::adb::Shell;
use reenact_getevent::{Axis, Capabilities, Code, Display, Recording, Rotation};
use reenact_ui::{Key, Point};

use crate::Error;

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
    code.android_key().map(Key)
}
