//! Reports in JSON: Sentry events, and anything that holds a trace in a string.

use serde_json::{Deserializer, Value};

use super::collector::Collector;
use crate::Error;

/// Whether the text is meant as JSON from its first character.
pub(crate) fn is_whole(text: &str) -> bool {
    let text = text.trim();
    text.starts_with(['{', '[', '"']) && text.ends_with(['}', ']', '"'])
}

/// The JSON values that the text consists of, or a Sentry event with prose or a fence around it.
pub(crate) fn values(text: &str) -> Result<Vec<Value>, Error> {
    if is_whole(text)
        && let Ok(values) = Deserializer::from_str(text).into_iter().collect()
    {
        return Ok(values);
    }
    let is_event = text.contains("\"stacktrace\"") && text.contains("\"frames\"");
    let opens_object = |at: &usize| {
        text[at + 1..].trim_start_matches(|c: char| c.is_whitespace() || c == '>').starts_with('"')
    };
    let Some(start) =
        text.match_indices('{').map(|(at, _)| at).find(opens_object).filter(|_| is_event)
    else {
        return Ok(Vec::new());
    };
    // Blank lines in place of the prose keep the line numbers in an error true.
    let lines = text[start..]
        .lines()
        .map(|line| line.trim_start_matches(|c: char| c.is_whitespace() || c == '>'));
    let json =
        "\n".repeat(text[..start].matches('\n').count()) + &lines.collect::<Vec<_>>().join("\n");
    match Deserializer::from_str(&json).into_iter().next() {
        Some(Err(error)) if !text.contains("\tat ") => Err(Error::malformed("Sentry event", error)),
        first => Ok(first.into_iter().flatten().collect()),
    }
}

/// Reads every string, and the fields that name the app. ACRA and Android Studio export these.
pub(super) fn feed(value: &Value, collector: &mut Collector) {
    match value {
        Value::String(text) if text.contains('\n') || text.contains('(') => {
            collector.passage(text);
            _ = collector.gap();
        }
        Value::Array(items) if items.iter().all(Value::is_string) => {
            feed(
                &items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into(),
                collector,
            );
        }
        Value::Array(items) => items.iter().for_each(|item| feed(item, collector)),
        Value::Object(fields) => {
            if let (Some(header), Some(Value::String(message))) =
                (fields.get("header"), fields.get("message"))
            {
                return log_entry(header, message, collector);
            }
            for (key, text) in fields.iter().filter_map(|(key, value)| Some((key, value.as_str()?)))
            {
                collector.app().read(key, text);
            }
            for (key, value) in fields {
                match value {
                    Value::String(trace) if key == "STACK_TRACE" => {
                        feed(&format!("STACK_TRACE={trace}").into(), collector)
                    }
                    _ => feed(value, collector),
                }
            }
        }
        _ => {}
    }
}

/// One entry of Android Studio's `.logcat` export.
fn log_entry(header: &Value, message: &str, collector: &mut Collector) {
    let text = |key: &str| header[key].as_str().unwrap_or("?");
    let (pid, tid, level) = (&header["pid"], &header["tid"], text("logLevel"));
    collector.line(&format!("{pid}-{tid}/{} {level}/{}:", text("applicationId"), text("tag")));
    message.lines().for_each(|line| collector.line(line));
}
