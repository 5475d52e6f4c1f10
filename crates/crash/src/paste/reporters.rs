//! Crash reporters that print a trace in a layout of their own, rewritten into Android's.

use std::borrow::Cow;

use crate::syntax::{frame, header};

type Lines<'a> = Vec<Cow<'a, str>>;

pub(super) fn rewrite(mut lines: Lines<'_>) -> Lines<'_> {
    let mut state = State::default();
    for line in &mut lines {
        if let Some(plain) = state.rewrite(line.trim()) {
            *line = plain.into();
        }
    }
    if state.has_bugsnag_frames {
        join_bugsnag_message(&mut lines);
    }
    lift_late_exception(&mut lines);
    lines
}

#[derive(Default)]
struct State {
    native_frames: usize,
    in_composition: bool,
    has_bugsnag_frames: bool,
}

impl State {
    fn rewrite(&mut self, text: &str) -> Option<String> {
        self.in_composition |= text.contains("Composition stack");
        if let Some(frame) = grapheneos_frame(text) {
            self.native_frames += 1;
            return Some(format!("#{:02} pc {frame}", self.native_frames - 1));
        }
        if let Some(frame) = bugsnag_frame(text) {
            self.has_bugsnag_frames = true;
            return Some(frame);
        }
        self.native_frames = 0;
        let composable = self.in_composition.then(|| composable_frame(text)).flatten();
        composable.or_else(|| grapheneos_field(text)).or_else(|| app_center_version(text))
    }
}

/// `/lib/libx.so (draw+12, pc 1b018)` or `/lib/libx.so (pc 1c70c)`, without its number.
fn grapheneos_frame(text: &str) -> Option<String> {
    let (start, counter) = text.strip_suffix(')')?.rsplit_once("pc ")?;
    u64::from_str_radix(counter, 16).ok()?;
    match start.strip_suffix(", ") {
        Some(named) if named.contains(" (") => Some(format!("{counter}  {named})")),
        _ => Some(format!("{counter}  {}", start.strip_suffix(" (")?)),
    }
}

fn grapheneos_field(text: &str) -> Option<String> {
    match text.split_once(": ")? {
        ("signal", signal) if signal.contains("(SIG") => Some(format!("signal {signal}")),
        ("abortMessage", message) => Some(format!("Abort message: '{message}'")),
        ("info", notice) if notice.starts_with("ANR in ") => Some(notice.to_owned()),
        _ => None,
    }
}

/// `Editor.kt:12 - org.example.Editor.save`
fn bugsnag_frame(text: &str) -> Option<String> {
    let (location, name) = text.split_once(" - ")?;
    let (file, line) = location.rsplit_once(':')?;
    let is_name = name.contains('.') && name.chars().all(frame::is_name_char);
    let is_file =
        !file.contains(' ') && file.starts_with(char::is_alphabetic) || file == "Unknown Source";
    (is_name && is_file && line.parse::<i32>().is_ok()).then(|| format!("\tat {name}({location})"))
}

/// `**java.lang.Error** in **MainActivity**` has its message on the next line.
fn join_bugsnag_message(lines: &mut Lines<'_>) {
    let class = |line: &str| {
        let class = line.split_once(" in ")?.0.trim_matches(['*', ' ']);
        header::at_start(class)
            .filter(|it| it.is_unmistakable() || it.class.contains('.'))
            .map(|it| it.class.to_owned())
    };
    let Some((at, class)) = lines.iter().enumerate().find_map(|(at, it)| Some((at, class(it)?)))
    else {
        return;
    };
    let Some(first) = lines.iter().position(|line| line.starts_with("\tat ")).filter(|&it| it > at)
    else {
        return;
    };
    let message = lines[at + 1..first].first().map_or("", |line| line.trim());
    let thrown = format!("{class}: {message}");
    lines.splice(at..first, [Cow::Borrowed(""), thrown.into()]);
}

/// Compose prints `at Cart(CartScreen.kt:41)`, with no class.
fn composable_frame(text: &str) -> Option<String> {
    let (function, location) = frame::after_at(text)?.split_once('(')?;
    let (file, _) = location.split_once(".kt")?;
    (!function.contains(['.', ' '])).then(|| format!("\t\tat {file}Kt.{function}({location}"))
}

/// `### Version 1.0(1) ###`
fn app_center_version(text: &str) -> Option<String> {
    let version = text.strip_prefix("### Version ")?.strip_suffix("###")?;
    Some(format!("Version: {}", version.trim()))
}

/// App Center gives the exception under its frames.
fn lift_late_exception(lines: &mut Lines<'_>) {
    let is_frame =
        |line: &Cow<'_, str>| frame::in_line(line).is_some_and(|it| it.is_unmistakable());
    let is_header = |line: &Cow<'_, str>| header::anywhere(line).is_some() && !is_frame(line);
    let Some(thrown) = lines.iter().position(is_header) else { return };
    let Some(first) = lines[..thrown].iter().position(is_frame) else { return };
    let follows_title = lines[first..thrown].iter().any(|line| {
        ["reason", "exception", "message", "error"]
            .contains(&&*line.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase())
    });
    let is_alone = !lines[thrown..].iter().any(is_frame) && !lines[thrown].contains("Caused by");
    if follows_title || is_alone {
        let line = lines.remove(thrown);
        lines.insert(first, line);
    }
}
