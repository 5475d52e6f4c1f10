//! Bugsnag's event JSON, as its SDK sends it and as its API returns it.

use serde_json::Value;

use crate::{Crash, Exception, Frame, Kind, names};

/// The events of a payload, or the value itself.
pub(crate) fn events(value: &Value) -> &[Value] {
    let list = value["events"].as_array().or(value.as_array());
    list.map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub(super) fn crashes(values: &[Value]) -> Vec<Crash> {
    values.iter().flat_map(events).filter_map(crash).collect()
}

/// The SDK writes `errorClass`, and the API `error_class`.
fn field<'a>(value: &'a Value, keys: [&str; 2]) -> &'a Value {
    value.get(keys[0]).unwrap_or(&value[keys[1]])
}

fn crash(event: &Value) -> Option<Crash> {
    let thrown = event["exceptions"].as_array()?;
    let is_java = |link: &Value| link["type"].as_str().is_none_or(|kind| kind == "android");
    let exceptions: Vec<_> = thrown.iter().map_while(exception).collect();
    if exceptions.is_empty() || !thrown.iter().all(is_java) {
        return None;
    }
    let app = &event["app"];
    let mut crash = Crash {
        fatal: event["unhandled"] == true,
        package: app["id"].as_str().and_then(names::package_of).map(Into::into),
        app_version: app["version"].as_str().map(Into::into),
        exceptions,
        ..Crash::new(Kind::Java)
    };
    if crash.exceptions[0].class == "ANR" {
        let Exception { message, frames, .. } = crash.exceptions.swap_remove(0);
        crash = Crash { kind: Kind::Anr, exceptions: Vec::new(), reason: message, frames, ..crash };
    }
    Some(crash.sealed())
}

fn exception(link: &Value) -> Option<Exception> {
    let frame = |frame: &Value| {
        let (class, method) = frame["method"].as_str()?.rsplit_once('.')?;
        let line = field(frame, ["lineNumber", "line_number"]).as_u64();
        Some(Frame::java(
            class,
            method,
            frame["file"].as_str(),
            line.and_then(|it| it.try_into().ok()),
        ))
    };
    let class = field(link, ["errorClass", "error_class"]).as_str()?;
    Some(Exception {
        frames: link["stacktrace"].as_array()?.iter().filter_map(frame).collect(),
        ..Exception::new(class, link["message"].as_str().unwrap_or(""))
    })
}
