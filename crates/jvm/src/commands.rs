//! What the Java half can be told, and how each input is made of that.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reenact_device::{Error, Input};
use reenact_ui::{Action, Orientation, Point};
use serde::Serialize;

// Times are milliseconds of the phone's clock, which skips ahead while the app is idle.
const TAP: u64 = 50;
const BETWEEN_TAPS: u64 = 100;
const LONG_PRESS: u64 = 1000;
const STROKE: u64 = 500;
const SETTLE: u64 = 1000;
const LAUNCH: u64 = 3000;

/// 2025-05-14 10:20 UTC, a Wednesday. It is the same at every start, so that replays see one date.
const START_TIME: u64 = 1_747_218_000_000;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(crate) enum Command {
    Observe,
    Screenshot,
    Reset(Start),
    TakeCalls,
    Run { millis: u64 },
    Stroke { from: Vec<[i32; 2]>, to: Vec<[i32; 2]>, millis: u64 },
    Key { code: u16 },
    Type { text: String },
    ClearFocus,
    Open,
    OpenLink { url: String },
    Home,
    EndProcess { with_task: bool },
    ClearData,
    RevokePermissions,
    Landscape { on: bool },
    Dark { on: bool },
    Offline { on: bool },
    KeepActivities { on: bool },
    PutFile { path: String, content: String },
}

/// What a clean start begins with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Start {
    /// In milliseconds since 1970.
    pub(crate) time: u64,
    /// Of the app's random numbers.
    pub(crate) seed: u32,
    /// The Java packages whose calls are logged.
    pub(crate) traced: BTreeSet<String>,
    /// Class files in Base64, by the names of the classes that they stand in for.
    pub(crate) replaced: BTreeMap<String, String>,
}

impl Default for Start {
    fn default() -> Self {
        Self { time: START_TIME, seed: 1, traced: BTreeSet::new(), replaced: BTreeMap::new() }
    }
}

pub(crate) fn restart(start: Start) -> Vec<Command> {
    vec![Command::Reset(start), Command::Open, run(LAUNCH), Command::Observe]
}

pub(crate) fn wait(time: Duration) -> Vec<Command> {
    vec![run(time.as_millis().min(u32::MAX.into()) as u64), Command::Observe]
}

pub(crate) fn perform(input: &Input) -> Result<Vec<Command>, Error> {
    use Command::*;
    let tap = |at| stroke(&[at], &[at], TAP);
    let type_in = |at, text: &str| vec![tap(at), run(STROKE), Type { text: text.to_owned() }];
    let end_in_background = [Home, run(SETTLE), EndProcess { with_task: false }];
    let open = [Open, run(LAUNCH)];
    let mut commands = match input {
        Input::Tap(at) => vec![tap(*at)],
        Input::DoubleTap(at) => vec![tap(*at), run(BETWEEN_TAPS), tap(*at)],
        Input::LongPress(at) => vec![stroke(&[*at], &[*at], LONG_PRESS)],
        Input::Swipe { from, to } => vec![stroke(&[*from], &[*to], STROKE)],
        Input::Pinch { from, to } => vec![stroke(from, to, STROKE)],
        Input::Type { at, text } => type_in(*at, text),
        Input::Pick { at, value } => [type_in(*at, value), vec![ClearFocus]].concat(),
        Input::Key(key) => vec![Key { code: key.0 }],
        Input::Wait(time) => return Ok(wait(*time)),
        Input::Rotate(to) => vec![Landscape { on: *to == Orientation::Landscape }],
        Input::DarkMode(on) => vec![Dark { on: *on }],
        Input::Offline(on) => vec![Offline { on: *on }],
        Input::DontKeepActivities(on) => vec![KeepActivities { on: !on }],
        Input::Background => vec![Home, run(SETTLE), Open],
        Input::ProcessDeath => [&end_in_background[..], &open].concat(),
        Input::DenyPermissions => [&end_in_background[..], &[RevokePermissions], &open].concat(),
        Input::Relaunch { clear_data } => {
            let clear: &[Command] = if *clear_data { &[ClearData] } else { &[] };
            [&[EndProcess { with_task: true }], clear, &open].concat()
        }
        Input::OpenLink(url) => vec![OpenLink { url: url.clone() }],
        Input::PutFile { from, to } if Action::is_storage_path(to) => {
            let content = reenact_files::read(from, MAX_FILE_BYTES);
            let content = content.map_err(|error| Error::Refused(error.to_string()))?;
            vec![PutFile { path: to.clone(), content: BASE64_STANDARD.encode(content) }]
        }
        _ => return Err(Error::Refused(format!("the JVM cannot do {input:?}"))),
    };
    commands.extend([run(SETTLE), Observe]);
    Ok(commands)
}

fn run(millis: u64) -> Command {
    Command::Run { millis }
}

fn stroke(from: &[Point], to: &[Point], millis: u64) -> Command {
    let pairs = |points: &[Point]| points.iter().map(|point| [point.x, point.y]).collect();
    Command::Stroke { from: pairs(from), to: pairs(to), millis }
}
