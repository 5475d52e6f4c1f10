//! The XML of `uiautomator dump` and of Appium's page source.
//!
//! Both nest elements under `<hierarchy rotation="N">`. uiautomator calls each `node`; Appium
//! names each after its class, and may leave out empty attributes.

use std::fmt::Write;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::errors::SyntaxError;
use quick_xml::events::{BytesStart, Event};

use crate::view::Attributes;
use crate::{Error, Flag, Rect, Screen, Widget};

const CUT_OFF: &str = "it is cut off before </hierarchy>";
const FLAGS: [(&str, Flag); 10] = [
    ("checkable", Flag::Checkable),
    ("checked", Flag::Checked),
    ("clickable", Flag::Clickable),
    ("enabled", Flag::Enabled),
    ("focusable", Flag::Focusable),
    ("focused", Flag::Focused),
    ("scrollable", Flag::Scrollable),
    ("long-clickable", Flag::LongClickable),
    ("password", Flag::Password),
    ("selected", Flag::Selected),
];

impl Screen {
    /// Parses a dump in any encoding. Text around the hierarchy, such as adb's, is passed over.
    ///
    /// The limits are [`Screen::MAX_BYTES`], 20,000 nodes and 512 levels.
    pub fn parse(xml: impl AsRef<[u8]>) -> Result<Self, Error> {
        if xml.as_ref().len() as u64 > Self::MAX_BYTES {
            return Err(reenact_files::Error::TooLarge { limit: Self::MAX_BYTES }.into());
        }
        let text = reenact_files::decode(xml.as_ref())?;
        let Some(start) = text.find("<hierarchy") else {
            return Err(Error::Xml { line: 1, problem: what_came_instead(&text) });
        };
        let mut reader = Reader::from_str(&text[start..]);
        read_hierarchy(&mut reader).map_err(|problem| {
            let end = (start + reader.buffer_position() as usize).min(text.len());
            let line = 1 + text.as_bytes()[..end].iter().filter(|&&byte| byte == b'\n').count();
            Error::Xml { line, problem }
        })
    }

    /// Reads and [parses](Self::parse) a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::parse(reenact_files::read(path, Self::MAX_BYTES)?)
            .map_err(|error| error.in_file(path))
    }

    /// The screen as `uiautomator dump` writes it.
    pub fn to_xml(&self) -> String {
        let mut xml = String::from("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>");
        let _ = write!(xml, "<hierarchy rotation=\"{}\">", self.rotation());
        // For each open element, where it ends and how many children it has so far.
        let mut open = vec![(usize::MAX, 0)];
        for widget in self.widgets() {
            if let Some((_, children)) = open.last_mut() {
                write_node(&mut xml, widget, *children);
                *children += 1;
            }
            let next = widget.index() + 1;
            if widget.node().end > next {
                xml.push('>');
                open.push((widget.node().end, 0));
            } else {
                xml.push_str(" />");
            }
            while open.pop_if(|(end, _)| *end == next).is_some() {
                xml.push_str("</node>");
            }
        }
        xml + "</hierarchy>"
    }
}

fn what_came_instead(text: &str) -> String {
    match text.lines().map(str::trim).find(|line| !line.is_empty()) {
        None => "the input is empty".to_owned(),
        Some(line) if line.starts_with("ERROR:") => format!("the dump failed with {line:?}"),
        Some(_) => "expected a <hierarchy> element, as uiautomator and Appium write".to_owned(),
    }
}

fn read_hierarchy(reader: &mut Reader<&[u8]>) -> Result<Screen, String> {
    let mut nodes = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut rotation = None;
    loop {
        let event = reader.read_event().map_err(|error| match error {
            // Every other syntax error is something left unclosed.
            quick_xml::Error::Syntax(fault) if fault != SyntaxError::InvalidBangMarkup => {
                CUT_OFF.to_owned()
            }
            error => error.to_string(),
        });
        let (element, has_children) = match event? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(_) if open.pop().is_none() => break,
            Event::Eof => return Err(CUT_OFF.to_owned()),
            _ => continue,
        };
        if rotation.is_none() {
            let turns = element.try_get_attribute("rotation").map_err(|e| e.to_string())?;
            rotation = Some(turns.and_then(|turns| turns.value.parse().ok()).unwrap_or(0));
            if has_children { continue } else { break }
        }
        if nodes.len() == Screen::MAX_NODES {
            return Err(format!("it has more than {} nodes", Screen::MAX_NODES));
        }
        if open.len() == Screen::MAX_DEPTH {
            return Err(format!("it is nested more than {} deep", Screen::MAX_DEPTH));
        }
        nodes.push((read_node(&element)?, open.last().copied()));
        open.extend(has_children.then_some(nodes.len() - 1));
    }
    Ok(Screen::from_nodes(nodes).with_rotation(rotation.unwrap_or(0)))
}

fn read_node(element: &BytesStart<'_>) -> Result<Attributes, String> {
    let mut node = Attributes::new(String::new(), Rect::default());
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let raw = &*attribute.value;
        match attribute.key.0 {
            "class" => node.class = unescape(raw),
            "package" => node.package = unescape(raw),
            "resource-id" => node.resource_id = unescape(raw),
            "text" => node.text = unescape(raw),
            "content-desc" => node.description = unescape(raw),
            "hint" => node.hint = unescape(raw),
            "bounds" => {
                let expected = || format!("bounds {raw:?} are not like \"[0,0][1080,1920]\"");
                node.bounds = parse_bounds(raw).ok_or_else(expected)?;
            }
            "displayed" | "visible-to-user" => node.set(Flag::Visible, raw == "true"),
            name => {
                if let Some((_, flag)) = FLAGS.iter().find(|(known, _)| *known == name) {
                    node.set(*flag, raw == "true");
                }
            }
        }
    }
    if node.class.is_empty() && element.name().0 != "node" {
        element.name().0.clone_into(&mut node.class);
    }
    node.set(Flag::Editable, node.has_field_class());
    Ok(node)
}

fn parse_bounds(text: &str) -> Option<Rect> {
    let (first, second) = text.trim().strip_prefix('[')?.strip_suffix(']')?.split_once("][")?;
    let corner = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some((x.trim().parse().ok()?, y.trim().parse().ok()?))
    };
    let ((left, top), (right, bottom)) = (corner(first)?, corner(second)?);
    Some(Rect::new(left, top, right, bottom))
}

/// Some releases write an emoji as two references to surrogates, which XML forbids. One odd label
/// should not cost the screen, so those are joined, and anything else unknown stays as written.
fn unescape(raw: &str) -> String {
    if let Ok(text) = quick_xml::escape::unescape(raw) {
        return text.into_owned();
    }
    let mut units = Vec::new();
    for piece in raw.split_inclusive(';') {
        let (plain, reference) = piece.split_at(piece.rfind('&').unwrap_or(piece.len()));
        units.extend(plain.encode_utf16());
        let number = reference.strip_prefix("&#").and_then(|rest| rest.strip_suffix(';'));
        match number.and_then(|number| number.parse::<u16>().ok()) {
            Some(unit) => units.push(unit),
            None => {
                let known = quick_xml::escape::unescape(reference);
                units.extend(known.as_deref().unwrap_or(reference).encode_utf16());
            }
        }
    }
    String::from_utf16_lossy(&units)
}

fn write_node(xml: &mut String, widget: Widget<'_>, index: usize) {
    let _ = write!(xml, "<node index=\"{index}\"");
    write_attribute(xml, "text", widget.text());
    write_attribute(xml, "resource-id", widget.resource_id());
    write_attribute(xml, "class", widget.class());
    write_attribute(xml, "package", widget.package());
    write_attribute(xml, "content-desc", widget.description());
    for (name, flag) in FLAGS {
        let _ = write!(xml, " {name}=\"{}\"", widget.is(flag));
    }
    let Rect { left, top, right, bottom } = widget.bounds();
    let _ = write!(xml, " bounds=\"[{left},{top}][{right},{bottom}]\"");
    if !widget.hint().is_empty() {
        write_attribute(xml, "hint", widget.hint());
    }
    if !widget.is(Flag::Visible) {
        xml.push_str(" displayed=\"false\"");
    }
}

fn write_attribute(xml: &mut String, name: &str, value: &str) {
    let _ = write!(xml, " {name}=\"");
    for c in quick_xml::escape::escape(value).chars() {
        match c {
            '\t' | '\n' | '\r' => drop(write!(xml, "&#{};", u32::from(c))),
            // XML cannot hold these; uiautomator writes a dot too.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml.push('.'),
            _ => xml.push(c),
        }
    }
    xml.push('"');
}
