//! Two fingers, through the `uinput` tool, since the `input` command has only one.

use std::time::Duration;

use reenact_getevent::{Capabilities, Display, Gesture, Program, Protocol, Rotation, write};
use reenact_ui::Point;

use super::Shell;
use crate::Error;

const TRAVEL: Duration = Duration::from_millis(500);
/// How long Android gets to open a new virtual device.
const SETTLE: Duration = Duration::from_millis(500);

pub(super) fn play(
    shell: &Shell,
    quarter_turns: u8,
    from: [Point; 2],
    to: [Point; 2],
) -> Result<(), Error> {
    let refused = |why: &str| Error::Refused(format!("{} cannot pinch: {why}", shell.name()));
    // An override comes after the physical size.
    let size = shell.run(&["wm", "size"])?.text();
    let sides = size.split_whitespace().last().and_then(|size| size.split_once('x'));
    let sides = sides.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let (width, height) = sides.ok_or_else(|| refused("its display's size is unknown"))?;

    let place = |at: Point| reenact_getevent::Point::new(at.x, at.y);
    let fingers = [0, 1].map(|it| Gesture::swipe(place(from[it]), place(to[it]), TRAVEL));
    let display =
        Display::new(width, height).with_rotation(Rotation::from_quarter_turns(quarter_turns));
    let screen = [Capabilities::touchscreen(Protocol::B, width, height)];
    let mut commands = Vec::new();
    Program::synthesize(&fingers, &screen, Some(display))
        .and_then(|program| write::uinput_json(&mut commands, &program, SETTLE))
        .map_err(|error| refused(&error.to_string()))?;

    if shell.run(&["which", "uinput"])?.status() != 0 {
        return Err(refused("that takes the `uinput` tool of Android 12, or Appium"));
    }
    let earlier = shell.last_uinput_error()?;
    let mut tool = shell.spawn(&["uinput", "-"])?;
    // A tool that fails closes its input, and then its own words say more.
    let _ = tool.write(&commands);
    let output = tool.finish()?;
    if output.status() != 0 {
        return Err(refused(&output.said()));
    }
    match shell.last_uinput_error()? {
        Some(error) if earlier.as_ref() != Some(&error) => Err(refused(&error)),
        _ => Ok(()),
    }
}
