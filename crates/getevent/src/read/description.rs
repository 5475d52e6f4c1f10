//! Device descriptions: the listings of `getevent -p`, `-lp` and `-i`, and evemu headers.
//!
//! Indentation is ignored, since pasted listings lose it.

use std::collections::BTreeMap;

use super::line::{self, Expected, NODE_PREFIX};
use crate::capabilities::MAX_DEVICES;
use crate::{Axis, Capabilities, Code, EventType, labels};

/// The kernel's `EV_MAX`.
const MAX_TYPE: u16 = 0x1f;
/// The kernel's `KEY_MAX`, the greatest code of any type.
const MAX_CODE: u16 = 0x2ff;

#[derive(Default)]
pub(super) struct Description {
    devices: Vec<Capabilities>,
    current: Option<usize>,
    list: Option<List>,
    /// How many bits of each evemu bitmap have been read.
    bits: BTreeMap<List, u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum List {
    Codes(EventType),
    Properties,
}

impl Description {
    pub(super) fn devices(&self) -> &[Capabilities] {
        &self.devices
    }

    pub(super) fn is_in_list(&self) -> bool {
        self.list.is_some()
    }

    /// Whether the line belongs to a description.
    pub(super) fn read(&mut self, text: &str) -> Result<bool, Expected> {
        let list = self.list.take();
        let (key, rest) = text.split_once([':', ' ']).unwrap_or((text, ""));
        let rest = rest.trim();
        match key {
            "add" if rest.starts_with("device") => {
                let node = rest.split_once(NODE_PREFIX).and_then(|(_, node)| node.parse().ok());
                self.select(node)?;
            }
            "name" => {
                let name = rest.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
                self.device()?.name = name.unwrap_or(rest).to_owned();
            }
            "bus" | "vendor" | "product" | "version" => {
                let index = ["bus", "vendor", "product"].iter().position(|&it| it == key);
                // The second `version` is the driver's, and has dots.
                if let Some(id) = line::hex_short(rest.as_bytes()) {
                    self.device()?.ids[index.unwrap_or(3)] = id;
                }
            }
            "location" | "id" | "events" | "<none>" | "<not" => {}
            "input" if rest.starts_with("props") => self.list = Some(List::Properties),
            "N" | "I" | "P" | "B" | "A" | "L" | "S" if text[1..].starts_with(':') => {
                self.evemu(key, rest).ok_or("a line of an evemu device description")?;
            }
            _ => return self.list_line(text, list),
        }
        Ok(true)
    }

    /// `KEY (0001): 0066 008b`, or a line that continues such a list.
    fn list_line(&mut self, text: &str, list: Option<List>) -> Result<bool, Expected> {
        let heading = text.split_once("):").and_then(|(head, items)| {
            let number = line::hex_short(head.split_once('(')?.1.as_bytes())?;
            Some((List::Codes(EventType(number)), items))
        });
        let Some((list, items)) = heading.or(list.map(|list| (list, text))) else {
            return Ok(false);
        };
        // A star marks a key that is down.
        let mut words = items.split([' ', ',', ':', '*']).filter(|word| !word.is_empty());
        let is_item = |word: &str| {
            line::hex_short(word.as_bytes()).is_some()
                || (word.contains('_') && !word.starts_with("EV_") && word == word.to_uppercase())
        };
        let is_axis = list == List::Codes(EventType::ABS);
        let checked = if is_axis { 1 } else { usize::MAX };
        if heading.is_none() && !words.clone().take(checked).all(is_item) {
            return Ok(false);
        }
        self.list = Some(list);
        let device = self.device()?;
        match list {
            List::Properties => device.properties.extend(words.filter_map(|word| {
                line::hex_short(word.as_bytes()).or(labels::PROPERTIES.number(word.as_bytes()))
            })),
            List::Codes(EventType::ABS) => {
                let code = words.next().and_then(|it| line::code(EventType::ABS, it.as_bytes()));
                let field = |name| words.clone().skip_while(|&it| it != name).nth(1)?.parse().ok();
                let (min, max) = field("min").zip(field("max")).ok_or("an axis's min and max")?;
                let [fuzz, flat, resolution] =
                    ["fuzz", "flat", "resolution"].map(|name| field(name).unwrap_or(0));
                let axis = Axis { min, max, fuzz, flat, resolution };
                device.axes.extend(code.map(|code| (code.number(), axis)));
            }
            List::Codes(event_type) => words
                .filter_map(|word| line::code(event_type, word.as_bytes()))
                .filter(|code| event_type.0 <= MAX_TYPE && code.number() <= MAX_CODE)
                .for_each(|code| device.add(code)),
        }
        Ok(true)
    }

    fn evemu(&mut self, key: &str, rest: &str) -> Option<()> {
        let mut words = rest.split('#').next()?.split_whitespace();
        let hex = |word: &str| u16::from_str_radix(word, 16).ok();
        match key {
            "N" => {
                self.select(None).ok()?;
                self.device().ok()?.name = rest.to_owned();
            }
            "I" => {
                let ids: Vec<_> = words.map(hex).collect::<Option<_>>()?;
                self.device().ok()?.ids = ids.try_into().ok()?;
            }
            "P" => self.bitmap(List::Properties, words)?,
            "B" => {
                let event_type = hex(words.next()?).filter(|&number| number <= MAX_TYPE)?;
                self.bitmap(List::Codes(EventType(event_type)), words)?;
            }
            "A" => {
                let number = hex(words.next()?)?;
                let mut field = || words.next()?.parse().ok();
                let (min, max, fuzz, flat) = (field()?, field()?, field()?, field()?);
                let axis = Axis { min, max, fuzz, flat, resolution: field().unwrap_or(0) };
                self.device().ok()?.axes.insert(number, axis);
            }
            _ => {}
        }
        Some(())
    }

    fn bitmap<'a>(&mut self, list: List, bytes: impl Iterator<Item = &'a str>) -> Option<()> {
        for byte in bytes {
            let byte = u8::from_str_radix(byte, 16).ok()?;
            let read = self.bits.entry(list).or_default();
            let first = *read;
            if first > MAX_CODE {
                break;
            }
            *read += 8;
            let device = self.device().ok()?;
            for number in (0..8).filter(|bit| byte >> bit & 1 == 1).map(|bit| first + bit) {
                match list {
                    List::Properties => drop(device.properties.insert(number)),
                    List::Codes(event_type) => device.add(Code::new(event_type, number)),
                }
            }
        }
        Some(())
    }

    /// A log that follows a listing names the same devices again.
    fn select(&mut self, node: Option<u16>) -> Result<usize, Expected> {
        let known = self.devices.iter().position(|device| device.node == node);
        if known.is_none() {
            if self.devices.len() == MAX_DEVICES {
                return Err("at most 256 devices");
            }
            self.devices.push(Capabilities { node, ..Capabilities::default() });
        }
        self.bits.clear();
        Ok(*self.current.insert(known.unwrap_or(self.devices.len() - 1)))
    }

    fn device(&mut self) -> Result<&mut Capabilities, Expected> {
        let index = match self.current {
            Some(index) => index,
            None => self.select(None)?,
        };
        Ok(&mut self.devices[index])
    }
}
