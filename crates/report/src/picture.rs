//! A screen as SVG.

use std::fmt::Write;

use base64::Engine;
use reenact_ui::{Flag, Rect, Screen, Widget};

use crate::render::markup;

/// A screen with marked widgets: its screenshot where there is one, or else a wireframe.
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture<'a> {
    screen: &'a Screen,
    screenshot: Option<&'a [u8]>,
    below: Option<&'a Screen>,
    marks: Vec<Rect>,
}

impl<'a> Picture<'a> {
    /// A wireframe with no marks.
    pub fn new(screen: &'a Screen) -> Self {
        Self { screen, screenshot: None, below: None, marks: Vec::new() }
    }

    /// Shows this PNG or JPEG instead. Anything else is ignored.
    pub fn with_screenshot(self, image: &'a [u8]) -> Self {
        Self { screenshot: Some(image), ..self }
    }

    /// For a dialog or a menu: the page that it floats over, which its own dump leaves out.
    pub fn with_backdrop(self, page: &'a Screen) -> Self {
        Self { below: Some(page), ..self }
    }

    /// Adds a red box.
    pub fn with_mark(mut self, bounds: Rect) -> Self {
        self.marks.push(bounds);
        self
    }

    /// An `<svg>` element that needs no other file, and scales to its container.
    pub fn to_svg(&self) -> String {
        let window = self.screen.bounds();
        let page = self.below.map_or(window, Screen::bounds);
        // A lone dialog is taken to lie in the middle of the display.
        let mut width = f64::from(page.right.max(window.right)) + f64::from(page.left.max(0));
        let mut height = f64::from(page.bottom.max(window.bottom)) + f64::from(page.top.max(0));
        let mut body = String::new();
        if let Some((kind, size, image)) = self.screenshot.and_then(image_facts) {
            width = width.max(size.width as f64);
            height = width * size.height as f64 / size.width.max(1) as f64;
            let data = base64::engine::general_purpose::STANDARD.encode(image);
            let _ = write!(
                body,
                r#"<image width="{width}" height="{height:.0}" href="data:image/{kind};base64,{data}"/>"#
            );
        } else {
            (width, height) = (width.max(1.0), height.max(1.0));
            let unit = width.min(height) / 360.0;
            if let Some(page) = self.below {
                wireframe(&mut body, page, unit);
            }
            let veil = if self.below.is_some() { 0.45 } else { 0.12 };
            let _ = write!(
                body,
                r##"<rect width="{width}" height="{height}" fill="#1d2430" opacity="{veil}"/>"##
            );
            wireframe(&mut body, self.screen, unit);
        }
        let line = width.min(height) / 90.0;
        for mark in &self.marks {
            let style = format!(
                r##"fill="#e01b24" fill-opacity=".08" stroke="#e01b24" stroke-width="{line:.1}""##
            );
            // Inside the bounds, so that a widget at the display's edge keeps all four sides.
            rectangle(&mut body, *mark, line / 2.0, line, &style);
        }
        let class = if width > height { r#" class="wide""# } else { "" };
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height:.0}" width="{width}" height="{height:.0}"{class} role="img" aria-label="Screen" font-family="sans-serif">{body}</svg>"#
        )
    }
}

fn image_facts(image: &[u8]) -> Option<(&'static str, imagesize::ImageSize, &[u8])> {
    let kind = match imagesize::image_type(image).ok()? {
        imagesize::ImageType::Png => "png",
        _ => "jpeg",
    };
    Some((kind, imagesize::blob_size(image).ok()?, image))
}

/// `unit` is about one density-independent pixel.
fn wireframe(svg: &mut String, screen: &Screen, unit: f64) {
    let drawer = screen.drawer();
    for widget in screen.widgets().filter(|w| w.is(Flag::Visible) && !w.bounds().is_empty()) {
        let bounds = widget.bounds();
        let is_leaf = widget.children().next().is_none();
        let outline =
            |fill, stroke| format!(r#"fill="{fill}" stroke="{stroke}" stroke-width="{unit:.1}""#);
        let is_button = widget.class().ends_with("Button") && !widget.is(Flag::Checkable);
        let style = if widget.parent().is_none() || Some(widget) == drawer {
            outline("#fff", "#c5ccd6")
        } else if widget.is(Flag::Editable) {
            outline("#fff", "#6b7686")
        } else if is_button {
            outline("#dfe8f7", "#9db4d9")
        } else if widget.takes_touch() && !widget.is_list() {
            outline("none", "#c5ccd6")
        } else if is_leaf && widget.class().contains("Image") {
            outline("#eceff3", "none")
        } else {
            String::new()
        };
        if !style.is_empty() {
            let inset = if widget.parent().is_some() { unit } else { 0.0 };
            rectangle(svg, bounds, inset, 4.0 * inset, &style);
        }
        if is_leaf || !widget.text().is_empty() {
            caption(svg, widget, is_button, unit);
        }
    }
}

fn rectangle(svg: &mut String, bounds: Rect, inset: f64, radius: f64, style: &str) {
    let (x, y) = (f64::from(bounds.left) + inset, f64::from(bounds.top) + inset);
    let side = |length: i32| (f64::from(length) - 2.0 * inset).max(0.0);
    let (width, height) = (side(bounds.width()), side(bounds.height()));
    let _ = write!(
        svg,
        r#"<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="{radius:.0}" {style}/>"#
    );
}

fn caption(svg: &mut String, widget: Widget<'_>, centred: bool, unit: f64) {
    let typed = Some(widget.text()).filter(|text| !text.is_empty() && *text != widget.hint());
    let shown = typed.map_or("", |text| if widget.is(Flag::Password) { "••••" } else { text });
    let stand_in = if widget.hint().is_empty() { widget.description() } else { widget.hint() };
    let (text, colour) = if shown.is_empty() { (stand_in, "#6b7686") } else { (shown, "#1d2430") };
    let tick = match (widget.is(Flag::Checkable), widget.is(Flag::Checked)) {
        (false, _) => "",
        (true, true) => "☑ ",
        (true, false) => "☐ ",
    };
    let text = format!("{tick}{text}");
    if text.trim().is_empty() {
        return;
    }
    let bounds = widget.bounds();
    let (width, height) = (f64::from(bounds.width()), f64::from(bounds.height()));
    let is_icon = shown.is_empty() && tick.is_empty() && !widget.is(Flag::Editable);
    let size = (if is_icon { 10.0 } else { 16.0 } * unit).min(height * 0.85);
    let pad = if widget.is(Flag::Editable) {
        8.0 * unit
    } else if is_icon {
        unit
    } else {
        (4.0 * unit).min(width / 20.0)
    };
    // Bounds often fit the text exactly, in a font that is narrower or smaller than ours.
    let lines_at = |size: f64| {
        wrap(&text, (width - 2.0 * pad) / (0.55 * size), (height / (1.15 * size)) as usize)
    };
    let is_whole = |size: &f64| lines_at(*size).join(" ").split(' ').eq(text.split_whitespace());
    let sizes = [1.0, 0.9, 0.8, 0.7, 0.6, 0.5].map(|scale| scale * size);
    let size = sizes.into_iter().find(is_whole).unwrap_or(0.7 * size);
    let lines = lines_at(size);
    let (x, anchor) = if centred || is_icon { (width / 2.0, "middle") } else { (pad, "start") };
    let x = f64::from(bounds.left) + x;
    let first = f64::from(bounds.centre().y) + size * (0.35 - 0.575 * (lines.len() as f64 - 1.0));
    for (number, line) in lines.iter().enumerate() {
        let (y, line) = (first + 1.15 * size * number as f64, markup(line));
        let _ = write!(
            svg,
            r#"<text x="{x:.0}" y="{y:.0}" font-size="{size:.0}" fill="{colour}" text-anchor="{anchor}">{line}</text>"#
        );
    }
}

/// In average letters. Ideographs take two.
fn breadth(text: &str) -> f64 {
    text.chars()
        .map(|c| {
            if c >= '\u{2e80}' {
                2.0
            } else if c.is_uppercase() {
                1.25
            } else {
                1.0
            }
        })
        .sum()
}

/// Lines of at most `columns` letters. What does not fit ends in an ellipsis.
fn wrap(text: &str, columns: f64, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_last = lines.len() >= most_lines.max(1);
        match lines.last_mut() {
            Some(line) if is_last || breadth(line) + 1.0 + breadth(word) <= columns => {
                line.extend([" ", word]);
                if breadth(line) > columns + 1.0 {
                    break;
                }
            }
            _ => lines.push(word.to_owned()),
        }
    }
    for line in lines.iter_mut().filter(|line| breadth(line) > columns + 1.0) {
        *line = line.chars().take(columns as usize + 1).collect();
        while breadth(line) > columns - 1.0 && line.pop().is_some() {}
        line.push('…');
    }
    lines
}
