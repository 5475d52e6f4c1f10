//! Input for Android's `uinput` tool, which plays it on a virtual device and needs no root.
//!
//! The tool waits in whole milliseconds. Each frame's time is rounded, not each pause, so that
//! rounding errors do not add up.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use super::{evemu, one_line};
use crate::capabilities::DIRECT;
use crate::{Capabilities, Code, Error, Event, EventType, Program};

/// The `UI_SET_*BIT` request for each event type that needs no further setup.
const REQUESTS: [(u16, u16); 7] =
    [(1, 101), (2, 102), (3, 103), (4, 104), (0x11, 105), (0x12, 106), (5, 109)];
const SET_TYPES: u16 = 100;
const SET_PROPERTIES: u16 = 110;
/// The kernel's `UINPUT_MAX_NAME_SIZE`, less the final NUL.
const MAX_NAME: usize = 79;
/// The end of input removes the device, so Android gets this long to read the last frame.
const LINGER_MS: u128 = 100;

/// JSON commands, one a line, with numbers for all codes, which every release of the tool reads.
///
/// `settle` is the wait after registering; events that come before Android has opened the device
/// are lost. The tool's own choice for evemu input is 500 ms.
pub fn uinput_json(mut out: impl Write, program: &Program, settle: Duration) -> Result<(), Error> {
    let devices = virtual_devices(program)?;
    for (device, id) in devices.iter().zip(1..) {
        writeln!(out, "{}", register(device, id))?;
    }
    // Each device has its own queue, so each waits for itself.
    let mut clocks = vec![0; devices.len()];
    let mut wait = |out: &mut dyn Write, index: usize, until: u128| {
        let (id, duration) = (index + 1, until - std::mem::replace(&mut clocks[index], until));
        match duration {
            0 => Ok(()),
            _ => writeln!(out, r#"{{"id":{id},"command":"delay","duration":{duration}}}"#),
        }
    };
    for (time, frame) in program.frames() {
        let index = devices.iter().position(|it| it.node == frame[0].node).unwrap_or(0);
        wait(&mut out, index, settle.as_millis() + rounded_ms(time))?;
        let triple =
            |it: &Event| format!("{},{},{}", it.code.event_type().0, it.code.number(), it.value);
        let (id, events) = (index + 1, list(frame.iter().map(triple)));
        writeln!(out, r#"{{"id":{id},"command":"inject","events":[{events}]}}"#)?;
    }
    let end = settle.as_millis() + rounded_ms(program.duration()) + LINGER_MS;
    Ok((0..devices.len()).try_for_each(|index| wait(&mut out, index, end))?)
}

/// An evemu recording of a program for one device, as the tool reads it from Android 15 on.
pub fn uinput_evemu(out: impl Write, program: &Program) -> Result<(), Error> {
    let timed = |(time, frame): (Duration, &'_ [Event])| -> Vec<_> {
        frame.iter().map(|event| event.at((rounded_ms(time) * 1000) as u64)).collect()
    };
    let events: Vec<_> = program.frames().flat_map(timed).collect();
    match &virtual_devices(program)?[..] {
        [] => Err(Error::NoEvents),
        [device] => Ok(evemu(out, device, &events)?),
        several => Err(Error::SeveralDevices(several.len())),
    }
}

/// The program's devices as they must be registered for the kernel to pass every event on.
fn virtual_devices(program: &Program) -> Result<Vec<Capabilities>, Error> {
    let mut devices = program.devices().to_vec();
    for device in &mut devices {
        let mut undescribed = BTreeMap::new();
        for event in program.events().iter().filter(|event| event.node == device.node) {
            if event.code.number() != Code::UNKNOWN_NUMBER && !device.has(event.code) {
                let most = undescribed.entry(event.code).or_insert(1);
                *most = event.value.max(*most);
            }
        }
        for (code, most) in undescribed {
            device.add(code);
            let positions =
                [Code::ABS_X, Code::ABS_Y, Code::ABS_MT_POSITION_X, Code::ABS_MT_POSITION_Y];
            if code.event_type() == EventType::ABS && !positions.contains(&code) {
                device.axes.entry(code.number()).and_modify(|axis| axis.max = most);
            }
        }
        if device.protocol().is_some() {
            device.position_axes().ok_or(Error::NoRanges)?;
            // Without a property, Android moves a pointer instead of touching the screen.
            if device.properties.is_empty() {
                device.properties.insert(DIRECT);
            }
        }
        device.codes.retain(|code| REQUESTS.iter().any(|it| it.0 == code.event_type().0));
        // The events were smoothed when they were recorded.
        device.axes.values_mut().for_each(|axis| axis.fuzz = 0);
        let name = if device.name.is_empty() { "reenact" } else { &device.name };
        device.name = one_line(&name[..name.floor_char_boundary(MAX_NAME)]);
    }
    Ok(devices)
}

fn register(device: &Capabilities, id: usize) -> String {
    let numbers = |event_type| {
        list(device.codes().filter(|it| it.event_type().0 == event_type).map(Code::number))
    };
    let used = REQUESTS.iter().filter(|it| !numbers(it.0).is_empty());
    let settings = [(SET_TYPES, list(used.clone().map(|it| it.0)))]
        .into_iter()
        .chain(used.map(|&(event_type, request)| (request, numbers(event_type))))
        .chain([(SET_PROPERTIES, list(device.properties.iter()))])
        .filter(|(_, data)| !data.is_empty());
    let settings =
        list(settings.map(|(request, data)| format!(r#"{{"type":{request},"data":[{data}]}}"#)));
    let axes = list(device.axes.iter().map(|(code, axis)| {
        let range = format!(r#""value":0,"minimum":{},"maximum":{}"#, axis.min, axis.max);
        let rest = format!(r#""fuzz":0,"flat":{},"resolution":{}"#, axis.flat, axis.resolution);
        format!(r#"{{"code":{code},"info":{{{range},{rest}}}}}"#)
    }));
    let name = device.name.replace('\\', r"\\").replace('"', r#"\""#);
    let [_, vendor, product, _] = device.ids;
    let identity = format!(r#""name":"{name}","vid":{vendor},"pid":{product},"bus":"usb""#);
    format!(
        r#"{{"id":{id},"command":"register",{identity},"configuration":[{settings}],"abs_info":[{axes}]}}"#
    )
}

fn rounded_ms(time: Duration) -> u128 {
    (time.as_micros() + 500) / 1000
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}
