//! Every form that the crate reads, and the input of Android's `uinput` tool.
//!
//! The functions write in small pieces, so give them a buffer.

mod evemu;
mod uinput;

use std::io::{self, Write};

pub use evemu::evemu;
pub use uinput::{uinput_evemu, uinput_json};

use crate::{Capabilities, Code, Event, EventType, Program, RecordSize, labels};

/// The look of a `getevent` log. Times and devices are written where the events have them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Numbers in hex.
    #[default]
    Hex,
    /// Names, as with `-l`.
    Labels,
    /// Hex with `sec-usec:` times, which RERAN's translator needs.
    Legacy,
}

/// Events as `getevent` prints them.
pub fn getevent(mut out: impl Write, events: &[Event], style: Style) -> io::Result<()> {
    for &Event { time_us, node, code, value } in events {
        match time_us.map(split) {
            Some((seconds, micros)) if style == Style::Legacy => {
                write!(out, "{seconds}-{micros}: ")?
            }
            Some((seconds, micros)) => write!(out, "[{seconds:8}.{micros:06}] ")?,
            None => {}
        }
        if let Some(node) = node {
            write!(out, "/dev/input/event{node}: ")?;
        }
        let event_type = code.event_type().0;
        let Some(family) = labels::TYPES.name(event_type).filter(|_| style == Style::Labels) else {
            writeln!(out, "{event_type:04x} {:04x} {value:08x}", code.number())?;
            continue;
        };
        match u16::try_from(value).ok().and_then(|value| labels::values(code).name(value)) {
            Some(word) => writeln!(out, "{family:12} {code:20} {word:20}")?,
            None => writeln!(out, "{family:12} {code:20} {value:08x}{:12}", "")?,
        }
    }
    Ok(())
}

/// Devices as `getevent -i` lists them. Put before a log, this keeps its axis ranges with it.
pub fn listing(mut out: impl Write, devices: &[Capabilities], style: Style) -> io::Result<()> {
    let name = |code: Code| match style {
        Style::Labels => code.to_string(),
        _ => format!("{:04x}", code.number()),
    };
    for (device, number) in devices.iter().zip(1..) {
        let path = device.node.map(|node| format!(" /dev/input/event{node}")).unwrap_or_default();
        writeln!(out, "add device {number}:{path}")?;
        for (field, id) in ["bus:", "vendor", "product", "version"].iter().zip(device.ids) {
            writeln!(out, "  {field:9} {id:04x}")?;
        }
        writeln!(out, "  name:     \"{}\"\n  events:", one_line(&device.name))?;
        let codes: Vec<_> = device.codes().collect();
        for family in codes.chunk_by(|a, b| a.event_type() == b.event_type()) {
            let event_type = family[0].event_type();
            let label = labels::TYPES.name(event_type.0).map_or("???", |it| &it["EV_".len()..]);
            let mut heading = format!("{label:3} ({:04x}):", event_type.0);
            for row in family.chunks(if event_type == EventType::ABS { 1 } else { 4 }) {
                let names: Vec<_> = row.iter().map(|&code| name(code)).collect();
                write!(out, "    {:11} {}", std::mem::take(&mut heading), names.join("  "))?;
                if let Some(axis) = device.axis(row[0]) {
                    write!(out, "  : value 0, min {}, max {}, ", axis.min, axis.max)?;
                    write!(out, "fuzz {}, flat {}, ", axis.fuzz, axis.flat)?;
                    write!(out, "resolution {}", axis.resolution)?;
                }
                writeln!(out)?;
            }
        }
        writeln!(out, "  input props:")?;
        for &property in &device.properties {
            match labels::PROPERTIES.name(property) {
                Some(label) => writeln!(out, "    {label}")?,
                None => writeln!(out, "    {property:04x}")?,
            }
        }
        if device.properties.is_empty() {
            writeln!(out, "    <none>")?;
        }
    }
    Ok(())
}

/// A script for RERAN's player. Events that name no device go to `event0`.
pub fn reran(mut out: impl Write, program: &Program) -> io::Result<()> {
    writeln!(out, "{}", program.events().len())?;
    let mut before = 0;
    for &Event { time_us, node, code, value } in program.events() {
        let now = time_us.unwrap_or(before);
        let (node, event_type, code) = (node.unwrap_or(0), code.event_type().0, code.number());
        writeln!(out, "{}", u128::from(now - before) * 1000)?;
        writeln!(out, "{node},{event_type},{code},{}", value.cast_unsigned())?;
        before = now;
    }
    Ok(())
}

/// Little-endian `input_event` records, which do not say their device.
pub fn binary(mut out: impl Write, events: &[Event], size: RecordSize) -> io::Result<()> {
    let mut record = Vec::with_capacity(size as usize);
    for event in events {
        let (seconds, micros) = split(event.time_us.unwrap_or(0));
        record.clear();
        record.extend(&seconds.to_le_bytes()[..size.word()]);
        record.extend(&micros.to_le_bytes()[..size.word()]);
        record.extend(event.code.event_type().0.to_le_bytes());
        record.extend(event.code.number().to_le_bytes());
        record.extend(event.value.to_le_bytes());
        // A device node refuses part of a record.
        out.write_all(&record)?;
    }
    Ok(())
}

fn split(time_us: u64) -> (u64, u64) {
    (time_us / 1_000_000, time_us % 1_000_000)
}

/// A device's name must not start a line of its own.
fn one_line(name: &str) -> String {
    name.replace(char::is_control, " ")
}
