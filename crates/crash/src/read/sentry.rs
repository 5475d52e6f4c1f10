//! Sentry's event JSON, as the SDK sends it and as the web API returns it.
//!
//! Sentry lists the root cause first and the throwing frame last.

use std::collections::HashMap;

use serde_json::Value;

use super::foreign;
use crate::{Crash, Error, Exception, Frame, Kind, names};

pub(super) fn crashes(values: &[Value]) -> Result<Vec<Crash>, Error> {
    let events = values
        .iter()
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let events = events.map(unwrapped);
    let (crashes, refused): (Vec<_>, Vec<_>) = events.filter_map(crash).partition(Result::is_ok);
    if crashes.is_empty() { refused } else { crashes }.into_iter().collect()
}

/// A webhook wraps the event.
pub(crate) fn unwrapped(event: &Value) -> &Value {
    let paths = ["/data/event", "/data/error", "/event"];
    paths.iter().find_map(|path| event.pointer(path)).unwrap_or(event)
}

fn crash(event: &Value) -> Option<Result<Crash, Error>> {
    let thrown = section(event, "exception");
    let outermost = thrown.last().filter(|last| last["type"].is_string())?;
    if let Some(runtime) = runtime(event, outermost) {
        return Some(Err(Error::Foreign { runtime }));
    }
    let mechanism = &outermost["mechanism"];
    let class = outermost["type"].as_str()?;
    let signal = mechanism["meta"]["signal"]["name"]
        .as_str()
        .or(Some(class).filter(|class| class.starts_with("SIG")));
    let is_anr = mechanism["type"] == "ANR" || class.ends_with("ApplicationNotResponding");
    let kind = match signal {
        _ if is_anr => Kind::Anr,
        Some(_) => Kind::Native,
        None => Kind::Java,
    };
    let mut crash = Crash::new(kind);
    crash.fatal = kind != Kind::Java
        || event["level"] == "fatal"
        || thrown.iter().any(|link| link["mechanism"]["handled"] == false);
    (crash.package, crash.app_version) = app(event);
    let reason =
        outermost["value"].as_str().and_then(|reason| reason.lines().next()).map(Into::into);
    match kind {
        Kind::Java => crash.exceptions = chain(thrown, event),
        Kind::Native => {
            (crash.signal, crash.frames) = (signal.map(Into::into), frames(outermost, event))
        }
        Kind::Anr => {
            let stack =
                thrown.iter().map(|link| frames(link, event)).find(|frames| !frames.is_empty());
            (crash.native_frames, crash.frames) =
                stack.unwrap_or_default().into_iter().partition(|frame| frame.offset.is_some());
            crash.reason = reason;
        }
    }
    Some(Ok(crash.sealed()))
}

/// The list under `exception`, `threads` or `breadcrumbs`, wherever this form of event keeps it.
pub(crate) fn section<'a>(event: &'a Value, name: &str) -> &'a [Value] {
    let entry = || {
        event["entries"]
            .as_array()?
            .iter()
            .find(|entry| entry["type"] == name)
            .map(|entry| &entry["data"])
    };
    let section = event.get(name).or_else(entry).unwrap_or(&Value::Null);
    section.get("values").unwrap_or(section).as_array().map_or(&[], Vec::as_slice)
}

fn runtime(event: &Value, thrown: &Value) -> Option<&'static str> {
    let mut files = thrown["stacktrace"]["frames"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|frame| frame["filename"].as_str());
    match event["platform"].as_str() {
        _ if files.any(|file| file.ends_with(".dart")) => Some(foreign::DART),
        Some("dart" | "flutter") => Some(foreign::DART),
        Some("javascript" | "node" | "react-native") => Some(foreign::JAVASCRIPT),
        Some("cocoa" | "objc" | "swift") => Some(foreign::IOS),
        Some("csharp") => Some(foreign::DOTNET),
        Some("python") => Some(foreign::PYTHON),
        _ => None,
    }
}

/// A release is named `org.example@2.5+25`.
fn app(event: &Value) -> (Option<String>, Option<String>) {
    let release = event["release"]
        .as_str()
        .or(event["release"]["version"].as_str())
        .and_then(|release| release.split_once('@'));
    let field = |key: &str| event["contexts"]["app"][key].as_str();
    let package =
        field("app_identifier").or(release.map(|(package, _)| package)).and_then(names::package_of);
    (
        package.map(Into::into),
        field("app_version").or(release.map(|(_, version)| version)).map(Into::into),
    )
}

fn chain(thrown: &[Value], event: &Value) -> Vec<Exception> {
    let mut chain: Vec<Exception> = Vec::new();
    // By each exception's id: its place in the chain, or that of the one that suppressed it.
    let mut places: HashMap<u64, (usize, Option<usize>)> = HashMap::new();
    for link in thrown.iter().rev() {
        let name = link["type"].as_str().unwrap_or("Throwable");
        let class = match link["module"].as_str() {
            Some(module) if !module.is_empty() && !name.contains('.') => format!("{module}.{name}"),
            _ => name.to_owned(),
        };
        let exception = Exception {
            frames: frames(link, event),
            ..Exception::new(&class, link["value"].as_str().unwrap_or(""))
        };
        let mechanism = &link["mechanism"];
        let parent = mechanism["parent_id"].as_u64().and_then(|id| places.get(&id).copied());
        let place = match parent.or(chain.len().checked_sub(1).map(|last| (last, None))) {
            Some((owner, _)) if mechanism["type"] == "suppressed" => {
                chain[owner].suppressed.push(vec![exception]);
                (owner, Some(chain[owner].suppressed.len() - 1))
            }
            Some((owner, Some(suppressed))) => {
                chain[owner].suppressed[suppressed].push(exception);
                (owner, Some(suppressed))
            }
            _ => {
                chain.push(exception);
                (chain.len() - 1, None)
            }
        };
        places.extend(mechanism["exception_id"].as_u64().map(|id| (id, place)));
    }
    chain
}

fn frames(thrown: &Value, event: &Value) -> Vec<Frame> {
    let own = |owner: &Value| {
        Some(owner["stacktrace"]["frames"].as_array()?.iter().rev().filter_map(frame).collect())
    };
    let of_thread = || {
        let is_it = |thread: &&Value| {
            thread["crashed"] == true
                || !thread["id"].is_null() && thread["id"] == thrown["thread_id"]
        };
        own(section(event, "threads")
            .iter()
            .find(is_it)
            .filter(|_| section(event, "exception").len() == 1)?)
    };
    own(thrown).or_else(of_thread).unwrap_or_default()
}

fn frame(frame: &Value) -> Option<Frame> {
    let text = |keys: &[&str]| {
        keys.iter().find_map(|key| frame[*key].as_str()).filter(|text| !text.is_empty())
    };
    let address =
        |keys: &[&str]| u64::from_str_radix(text(keys)?.trim_start_matches("0x"), 16).ok();
    let function = text(&["function", "symbol"]);
    if let Some(counter) = address(&["instruction_addr", "instructionAddr"]) {
        // Libraries load at a random page, so without the base only the place in the page holds.
        let offset = address(&["image_addr"])
            .and_then(|base| counter.checked_sub(base))
            .unwrap_or(counter & 0xfff);
        return Some(Frame::native(function.unwrap_or(""), text(&["package"]), offset));
    }
    let line =
        frame["lineno"].as_u64().or(frame["lineNo"].as_u64()).and_then(|line| line.try_into().ok());
    match text(&["module"]) {
        Some(class) => Some(Frame::java(class, function?, text(&["filename", "abs_path"]), line)),
        None => Some(Frame::native(function?, Some(text(&["package"])?), 0)),
    }
}
