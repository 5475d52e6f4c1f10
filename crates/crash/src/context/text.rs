//! The fields of a report in text, and the activity starts of a log.

use super::{Context, Crumb, level_of};
use crate::{message, names};

/// A longer line is no field, and is mostly a run-on trace.
const LONGEST_LINE: usize = 1000;

pub(super) fn read(text: &str, context: &mut Context) {
    let mut mentioned = None;
    let (mut is_past_crash, mut is_initial) = (false, false);
    for line in text.split(['\n', '\r']).filter(|line| line.len() <= LONGEST_LINE) {
        is_past_crash |=
            ["FATAL EXCEPTION", "Fatal signal ", "ANR in "].iter().any(|it| line.contains(it));
        if !is_past_crash {
            read_log_line(line, context);
        }
        let line = line.trim_start_matches([' ', '\t', '-', '*', '#', '>', '|', '/']);
        // ACRA lists the configuration at the app's start too. Its own keys are in capitals.
        if let Some((key, _)) =
            line.split_once('=').filter(|(key, _)| !key.contains(char::is_lowercase))
        {
            is_initial = key == "INITIAL_CONFIGURATION";
        }
        let field =
            line.strip_prefix("CRASH_CONFIGURATION=").unwrap_or(line).split_once([':', '=', '|']);
        if let Some((key, value)) = field.filter(|(key, _)| key.len() <= 32 && !is_initial) {
            context.field(key, value);
        }
        mentioned = mentioned.or_else(|| {
            line.match_indices("Android ").find_map(|(at, word)| level_of(&line[at + word.len()..]))
        });
    }
    context.android_level = context.android_level.or(mentioned);
}

/// Android's `START u0 {… cmp=org.example/.Edit}`, or an app's own `EditActivity onResume`.
pub(super) fn read_log_line(line: &str, context: &mut Context) {
    let after = |mark: &str| line.split_once(mark)?.1.split([' ', '}', ':']).next();
    let started = after("cmp=").filter(|_| line.contains("START ")).or_else(|| after("Displayed "));
    let logged = || {
        let is_shown = ["onCreate", "onResume"].iter().any(|it| line.contains(it))
            && !line.contains("at ")
            && !line.contains(".java")
            && !line.contains(".kt");
        let words = line.split(|c: char| !c.is_alphanumeric()).filter(|_| is_shown);
        words.into_iter().find(|word| {
            word.len() > 8
                && (word.ends_with("Activity") || word.ends_with("Fragment"))
                && word.starts_with(char::is_uppercase)
        })
    };
    if let Some(class) = started.and_then(message::full_name).or_else(|| logged().map(Into::into)) {
        let is_same = |last: &Crumb| matches!(last, Crumb::Screen(it) if names::simple(it) == names::simple(&class));
        if !context.trail.last().is_some_and(is_same) {
            context.add(Crumb::Screen(class));
        }
    }
}
