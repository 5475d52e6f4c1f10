//! evemu recordings: `N`, `I`, `P`, `B` and `A` lines in that order, then `E` lines.

use std::io::{self, Write};

use super::{one_line, split};
use crate::{Capabilities, Event};

/// The events of one device as `evemu-record` writes them.
pub fn evemu(mut out: impl Write, device: &Capabilities, events: &[Event]) -> io::Result<()> {
    let [bus, vendor, product, version] = device.ids;
    let name = one_line(&device.name);
    writeln!(out, "# EVEMU 1.3\nN: {}", if name.trim().is_empty() { "reenact" } else { &name })?;
    writeln!(out, "I: {bus:04x} {vendor:04x} {product:04x} {version:04x}")?;
    bitmap(&mut out, "P:", device.properties.iter().copied())?;
    let codes: Vec<_> = device.codes().collect();
    // The bitmap of type 0 lists the types.
    bitmap(&mut out, "B: 00", codes.iter().map(|code| code.event_type().0).chain([0]))?;
    for family in codes.chunk_by(|a, b| a.event_type() == b.event_type()) {
        let prefix = format!("B: {:02x}", family[0].event_type().0);
        bitmap(&mut out, &prefix, family.iter().map(|code| code.number()))?;
    }
    for (number, axis) in &device.axes {
        write!(out, "A: {number:02x} {} {} ", axis.min, axis.max)?;
        writeln!(out, "{} {} {}", axis.fuzz, axis.flat, axis.resolution)?;
    }
    for event in events {
        let (seconds, micros) = split(event.time_us.unwrap_or(0));
        let (event_type, code) = (event.code.event_type().0, event.code.number());
        writeln!(out, "E: {seconds}.{micros:06} {event_type:04x} {code:04x} {:04}", event.value)?;
    }
    Ok(())
}

fn bitmap(out: &mut impl Write, prefix: &str, bits: impl Iterator<Item = u16>) -> io::Result<()> {
    let mut rows = vec![0u64];
    for bit in bits.map(usize::from) {
        rows.resize(rows.len().max(bit / 64 + 1), 0);
        rows[bit / 64] |= 1 << (bit % 64);
    }
    for row in rows {
        let bytes = row.to_le_bytes().map(|byte| format!("{byte:02x}"));
        writeln!(out, "{prefix} {}", bytes.join(" "))?;
    }
    Ok(())
}
