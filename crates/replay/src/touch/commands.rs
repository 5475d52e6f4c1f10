//! Gestures as calls of Android's `input` command, each of which lifts its own finger.

use std::time::{Duration, Instant};

use reenact_device::Error::{Glitch, Refused};
use reenact_device::adb::Shell;
use reenact_getevent::{Gesture, Kind, Program, Recognizer, Stroke};
use reenact_ui::Screen;

use super::POLL;
use super::hardware::{Hardware, android_key};
use crate::{Error, Observer};

const DUMP: &str =
    "f=/data/local/tmp/reenact-play.xml; uiautomator dump $f >/dev/null; cat $f; rm -f $f";

pub(super) fn play(
    shell: &Shell,
    hardware: &Hardware,
    program: &Program,
    observer: &dyn Observer,
) -> Result<(), Error> {
    let mut recognizer = Recognizer::new(program.devices()).with_display(hardware.display());
    let gestures = recognizer.recognize(program.events());
    // Unlike a touchscreen's, the command's coordinates turn with the picture.
    let turns = Screen::parse(shell.run_script(DUMP)?.text()).map_or(0, |screen| screen.rotation());
    let calls = (1..).zip(&gestures).map(|(number, gesture)| {
        call(gesture, hardware, turns).map_err(|what| {
            Refused(format!("gesture {number} is {what}, which the `input` command cannot play"))
        })
    });
    let calls: Vec<_> = calls.collect::<Result<_, _>>()?;

    let (mut before, mut ended) = (0, Instant::now());
    for (gesture, call) in gestures.iter().zip(calls) {
        let [start, end] = [gesture.start_us(), gesture.end_us()].map(Option::unwrap_or_default);
        // No pause is cut to catch up, since the app may need all of it.
        let pause = Duration::from_micros(start.saturating_sub(before));
        while ended.elapsed() < pause && !observer.cancelled() {
            std::thread::sleep(pause.saturating_sub(ended.elapsed()).min(POLL));
        }
        if observer.cancelled() {
            return Err(Error::Interrupted);
        }
        let output = shell
            .with_timeout(super::GRACE + Duration::from_micros(end - start))
            .run_script(&call)?;
        if output.status() != 0 {
            return Err(Glitch(format!("`{call}` failed: {}", output.errors().trim())).into());
        }
        (before, ended) = (end, Instant::now());
    }
    Ok(())
}

fn call(gesture: &Gesture, hardware: &Hardware, turns: u8) -> Result<String, String> {
    let place = |point| {
        let at = hardware.turned(point, turns);
        format!("{} {}", at.x, at.y)
    };
    let tap = |stroke: &Stroke| format!("input tap {}", place(stroke.start()));
    let held_ms =
        gesture.end_us().zip(gesture.start_us()).map_or(0, |(end, start)| (end - start) / 1000);
    Ok(match (gesture.kind(), gesture.strokes()) {
        (Kind::Key(code), _) => {
            let key = android_key(code).ok_or_else(|| format!("the key {code}"))?;
            format!("input keyevent {}{}", if held_ms >= 500 { "--longpress " } else { "" }, key.0)
        }
        (Kind::PinchIn | Kind::PinchOut, _) => return Err("a pinch".to_owned()),
        (Kind::DoubleTap, [first, second]) => format!("{} && {}", tap(first), tap(second)),
        (Kind::Tap | Kind::Touch, [stroke]) => tap(stroke),
        (Kind::LongPress, [stroke]) => {
            format!("input swipe {0} {0} {held_ms}", place(stroke.start()))
        }
        (kind, [stroke]) => {
            let verb = if matches!(kind, Kind::Drag(_)) { "draganddrop" } else { "swipe" };
            format!("input {verb} {} {} {held_ms}", place(stroke.start()), place(stroke.end()))
        }
        (_, strokes) => return Err(format!("made with {} fingers", strokes.len())),
    })
}
