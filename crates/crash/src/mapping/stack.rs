//! Restoring the frames of a stack, by R8's rules.

use proguard::StackFrame;

use super::index::Index;
use super::messages;
use crate::{Crash, Exception, Frame, names};

pub(super) fn retrace(index: &Index, crash: &Crash) -> Crash {
    let mut crash = crash.clone();
    if is_restored(index, crash.path().into_iter().map(Frame::class)) {
        return crash;
    }
    chain(index, &mut crash.exceptions);
    crash.frames = frames(index, None, &crash.frames);
    crash.sealed()
}

/// Restoring twice would take true line numbers for the short ones that R8 gave out.
pub(super) fn is_restored<'a>(index: &Index, classes: impl IntoIterator<Item = &'a str>) -> bool {
    let mut has_original = false;
    for class in classes {
        match index.remap_class(class) {
            Some(original) if original != class => return false,
            Some(_) => {}
            None => has_original |= index.was_renamed(class) && !names::is_library_class(class),
        }
    }
    has_original
}

fn chain(index: &Index, links: &mut [Exception]) {
    for link in links {
        if let Some(class) = index.remap_class(&link.class) {
            link.class = class.to_owned();
        }
        link.message = link.message().map(|message| messages::restore(index, message));
        link.frames = frames(index, Some(&link.class), &link.frames);
        link.suppressed.iter_mut().for_each(|suppressed| chain(index, suppressed));
    }
}

pub(super) fn frames(index: &Index, thrown: Option<&str>, frames: &[Frame]) -> Vec<Frame> {
    let mut walk = Walk::new(thrown);
    let restore = |frame: &Frame| {
        let mut restored = walk.restore(index, frame);
        if are_alternatives(index, frame) {
            restored.truncate(1);
        }
        restored
    };
    frames.iter().flat_map(restore).collect()
}

/// Several results are inlined calls only where a line range picked them.
pub(super) fn are_alternatives(index: &Index, frame: &Frame) -> bool {
    let at = |line: u32| {
        let found = Walk::new(None).restore(index, &Frame { line: Some(line), ..frame.clone() });
        found.into_iter().map(|frame| frame.method).collect::<Vec<_>>()
    };
    frame.line.is_none_or(|line| line == 0 || at(line) == at(u32::MAX >> 1))
}

/// Goes down one stack. R8's rules for a frame depend on the exception and on the frame above.
pub(super) struct Walk {
    thrown: Option<String>,
    outline_position: Option<usize>,
}

impl Walk {
    pub(super) fn new(thrown: Option<&str>) -> Self {
        Self { thrown: thrown.map(proguard::class_name_to_descriptor), outline_position: None }
    }

    /// None for a frame that R8 made up; the frame itself where the mapping does not know it.
    pub(super) fn restore(&mut self, index: &Index, frame: &Frame) -> Vec<Frame> {
        let thrown = self.thrown.take();
        let Some((class, tables)) = index.remap_class(&frame.class).zip(index.tables(&frame.class))
        else {
            return vec![frame.clone()];
        };
        let is_outline = tables.is_outline(&frame.method);
        let tables = tables.cache();
        let line = frame.line.unwrap_or(0) as usize;
        let given = match frame.file() {
            Some(file) => StackFrame::with_file(&frame.class, &frame.method, line, file),
            None => StackFrame::new(&frame.class, &frame.method, line),
        };
        let convert = |found: StackFrame<'_>| {
            let line =
                found.line().and_then(|line| u32::try_from(line).ok()).filter(|line| *line > 0);
            let stem = |file: Option<&str>, end| Some(file?.strip_suffix(end)?.to_owned());
            // Where the mapping names no file, `.java` is only made up from the class.
            let is_kotlin = stem(frame.file(), ".kt").is_some_and(|it| {
                stem(found.file(), ".java").is_some_and(|made| made == it || made == it + "Kt")
            });
            let is_kept =
                frame.offset.is_some() || frame.file() == Some("Native Method") || is_kotlin;
            let file = if is_kept { frame.file() } else { found.file() };
            Frame { offset: frame.offset, ..Frame::java(found.class(), found.method(), file, line) }
        };
        if is_outline {
            // Its caller's line depends on the place in it, and what was inlined into it is real.
            let given = tables.prepare_frame_for_mapping(&given, &mut self.outline_position);
            self.outline_position = given.line();
            return tables
                .remap_frame(&given)
                .filter(|it| it.class() != class)
                .map(convert)
                .collect();
        }
        let found = tables.remap_frame_with_context(
            &given,
            thrown.as_deref(),
            thrown.is_some(),
            &mut self.outline_position,
        );
        let Some(found) = found else { return Vec::new() };
        let is_known = found.had_mappings();
        let restored: Vec<Frame> = found.map(convert).collect();
        if restored.is_empty() && !is_known {
            vec![Frame { class: class.into(), ..frame.clone() }]
        } else {
            restored
        }
    }
}
