//! Stacks that another runtime puts inside a Java exception, and that say more than its frames.

use crate::{Exception, Frame, message, names};

/// What tells apart two crashes whose Java frames are all a framework's.
pub(super) fn place(chain: &[Exception]) -> Option<String> {
    let composable = || {
        let frame = composition(chain).next()?;
        Some(format!("{}.{}", frame.class, frame.method))
    };
    chain.iter().find_map(script_error).or_else(composable)
}

/// The app's composables that were being composed, innermost first.
pub(crate) fn composition(chain: &[Exception]) -> impl Iterator<Item = &Frame> {
    let suppressed = chain.iter().rev().flat_map(|link| link.suppressed.iter().flatten());
    let is_stack =
        |link: &&Exception| link.message().is_some_and(|it| it.contains("Composition stack"));
    let frames = suppressed.filter(is_stack).flat_map(|link| &link.frames);
    frames.filter(|frame| !names::is_library_class(&frame.class))
}

/// React Native's `TypeError: …, stack:` and its innermost function that has a name.
fn script_error(link: &Exception) -> Option<String> {
    let class = names::simple(&link.class);
    let text =
        link.message().filter(|_| ["JavascriptException", "JSException"].contains(&class))?;
    let error = text.lines().next()?.split(", js engine:").next()?.split(", stack:").next()?;
    let lines =
        text.rsplit("stack:").next().filter(|_| text.contains("stack:")).unwrap_or("").lines();
    let functions =
        lines.filter_map(|line| line.trim().trim_start_matches("at ").split(['@', ' ']).next());
    // A minifier's names change with each build.
    let mut named = functions.filter(|name| name.len() > 2 && !name.contains("anonymous"));
    Some(format!("{} {}", message::words(error).join(" "), named.next().unwrap_or_default()))
}
