//! Monkey scripts. Nothing can be escaped, and a keyword counts anywhere in a line.

use std::cell::Cell;

use reenact_device::Input;
use reenact_ui::{Action, Key, Orientation, Point, Step};

use super::target::{self, point};
use super::{Format, Lines, Refusal, UNKNOWN_ACTION, check_ascii, indented};
use crate::Script;

const KEYWORDS: [&str; 24] = [
    "DispatchPointer",
    "DispatchTrackball",
    "DispatchKey",
    "DispatchFlip",
    "DispatchPress",
    "DispatchString",
    "LaunchActivity",
    "LaunchInstrumentation",
    "RotateScreen",
    "UserWait",
    "ProfileWait",
    "LongPress",
    "PressAndHold",
    "PowerLog",
    "WriteLog",
    "RunCmd",
    "Tap",
    "Drag",
    "PinchZoom",
    "DeviceWakeUp",
    "StartCaptureFramerate",
    "EndCaptureFramerate",
    "StartCaptureAppFramerate",
    "EndCaptureAppFramerate",
];
/// Monkey does not look at the screen, so each step gets this long.
const WAIT: &str = "UserWait(1500)";
/// Ctrl-A, down and up.
const SELECT_ALL: [&str; 2] =
    ["DispatchKey(-1,-1,0,29,0,4096,-1,0)", "DispatchKey(-1,-1,1,29,0,4096,-1,0)"];

/// The system reports an app that does not respond only once a key has waited for five seconds.
const AWAIT_CRASH: [&str; 3] =
    ["DispatchKey(-1,-1,0,0,0,0,-1,0)", "DispatchKey(-1,-1,1,0,0,0,-1,0)", "UserWait(8000)"];
/// Monkey itself exits 0 after a crash in a script.
const RUN: &str = "adb shell monkey -v -f /data/local/tmp/script.monkey 1 2>&1 | \
    awk '{ print } /CRASH|NOT RESPONDING/ { bad = 1 } /Monkey finished/ { end = 1 } END { exit bad || !end }'";
const MOVES: i64 = 10;

pub(super) fn script(script: &Script) -> Result<String, Refusal> {
    let package = script.package();
    let launch = script.launcher().map(|class| {
        let class = if class.starts_with('.') { format!("{package}{class}") } else { class.into() };
        let checked = check_argument(package).and(check_argument(&class));
        checked.map(|()| format!("LaunchActivity({package},{class})"))
    });
    let launch =
        launch.transpose().map_err(|why| Format::Monkey.refuse(format!("the launch: {why}")))?;
    let number = Cell::new(0);
    let [set_up, steps] = Format::Monkey.translate(script, |step, _| {
        number.set(number.get() + 1);
        Ok([commands(step, number.get(), launch.as_deref())?, vec![WAIT.to_owned()]].concat())
    })?;
    let lines: Vec<_> = launch
        .iter()
        .cloned()
        .chain(["UserWait(3000)".into()])
        .chain(set_up)
        .chain(steps)
        .chain(AWAIT_CRASH.map(str::to_owned))
        .collect();
    let start = match launch {
        Some(_) => String::new(),
        None => format!(
            "# Start the app: adb shell monkey -p {package} -c android.intent.category.LAUNCHER 1\n"
        ),
    };
    Ok(format!(
        "{start}# Push this file, then run this, which fails on a crash:\n# {RUN}\n\
         type= raw events\ncount= {}\nspeed= 1.0\nstart data >>\n{}",
        lines.len(),
        indented(&lines, "")
    ))
}

fn commands(step: &Step, number: u32, launch: Option<&str>) -> Lines {
    let tap = |held: &str| point(step).map(|Point { x, y }| format!("Tap({x},{y}{held})"));
    let press = |key: Key| match key {
        Key::DELETE => "DispatchPress(KEYCODE_DEL)".to_owned(),
        _ if key.to_string() == key.0.to_string() => format!("DispatchPress({key})"),
        _ => format!("DispatchPress(KEYCODE_{})", key.to_string().to_uppercase()),
    };
    Ok(match step.action() {
        Action::Tap => vec![tap("")?],
        Action::LongPress => vec![tap(",1000")?],
        Action::Type { secret: Some(_), .. } => {
            return Err("it cannot read a secret from the environment".to_owned());
        }
        Action::Type { text, .. } => {
            check_argument(text)?;
            let mut lines = vec![tap("")?, "UserWait(500)".to_owned()];
            lines.extend(SELECT_ALL.map(str::to_owned).into_iter().chain([press(Key::DELETE)]));
            // `%s` becomes a space, so a literal one goes in two calls.
            let split = text.replace("%s", "%\ns").replace(' ', "%s");
            lines.extend(split.lines().map(|piece| format!("DispatchString({piece})")));
            lines
        }
        Action::DoubleTap => vec![tap("")?, "UserWait(100)".to_owned(), tap("")?],
        Action::Wait { millis } => vec![format!("UserWait({millis})")],
        Action::Pick { value } => {
            let field = Step::at(Action::type_text(value), step.bounds().ok_or("it needs pixels")?);
            [commands(&field, number, launch)?, vec![press(Key::TAB)]].concat()
        }
        Action::Scroll { .. }
        | Action::Swipe { .. }
        | Action::EdgeSwipe { .. }
        | Action::Slide { .. } => {
            let [from, to] = target::ends(step)?;
            drag(from, to, number)
        }
        Action::Pinch { .. } => {
            let Some(Input::Pinch { from, to }) = Input::for_step(step) else {
                return Err("it needs pixels, and the step has no `bounds`".to_owned());
            };
            let [left, right] =
                [0, 1].map(|it| format!("{},{},{},{}", from[it].x, from[it].y, to[it].x, to[it].y));
            vec![format!("PinchZoom({left},{right},30)")]
        }
        Action::Key { key } => vec![press(*key)],
        Action::Rotate { orientation } => {
            vec![format!("RotateScreen({},1)", u8::from(*orientation == Orientation::Landscape))]
        }
        Action::Background => {
            let launch = launch.ok_or("it returns by the launcher activity, which is not known")?;
            vec![press(Key::HOME), WAIT.to_owned(), launch.to_owned()]
        }
        _ => return Err(UNKNOWN_ACTION.to_owned()),
    })
}

/// Over half a second, as in a replay. `Drag` has no pauses, and so flings.
///
/// Events with the same first time are one touch, and are given the time at which they are sent.
fn drag(from: Point, to: Point, touch: u32) -> Vec<String> {
    let event = |action: u8, moves: i64| {
        let between = |a: i32, b: i32| i64::from(a) + (i64::from(b) - i64::from(a)) * moves / MOVES;
        let (x, y) = (between(from.x, to.x), between(from.y, to.y));
        format!("DispatchPointer({touch},{touch},{action},{x},{y},1,0,0,1,1,0,0)")
    };
    let moves = (1..=MOVES).flat_map(|moves| ["UserWait(50)".to_owned(), event(2, moves)]);
    [event(0, 0)].into_iter().chain(moves).chain([event(1, MOVES)]).collect()
}

fn check_argument(text: &str) -> Result<(), String> {
    check_ascii(text)?;
    match [",", ")"].iter().chain(&KEYWORDS).find(|word| text.contains(**word)) {
        Some(word) => Err(format!("it would read {word:?} in the text as part of a command")),
        None => Ok(()),
    }
}
