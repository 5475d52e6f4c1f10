//! The breadcrumbs and contexts of reports in JSON.

use serde_json::Value;

use super::{Context, Crumb, level_of, text};
use crate::Condition;
use crate::read::{bugsnag, sentry};

pub(super) fn read(value: &Value, context: &mut Context) {
    let Some(event) = bugsnag::events(value).first().map(sentry::unwrapped) else { return };
    let crashlytics = event["logs_and_breadcrumbs"].as_array().into_iter().flatten();
    for crumb in sentry::section(event, "breadcrumbs").iter().chain(crashlytics) {
        of_sentry(crumb, context);
        of_bugsnag(crumb, context);
        of_crashlytics(crumb, context);
    }
    // The state at the crash counts over the changes before it.
    #[rustfmt::skip]
    let parts = [
        "", "/contexts/device", "/contexts/culture", "/tags", "/device", "/device/runtimeVersions",
        "/metaData/device", "/custom_keys", "/keys", "/CRASH_CONFIGURATION", "/CUSTOM_DATA",
        "/BUILD/VERSION",
    ];
    for part in parts.into_iter().filter_map(|path| event.pointer(path)) {
        for (key, value) in pairs(part) {
            context.field(key, &value.as_str().map_or_else(|| value.to_string(), Into::into));
        }
    }
    for key in ["CRASH_CONFIGURATION", "LOGCAT"] {
        text::read(event[key].as_str().unwrap_or_default(), context);
    }
    let versions = ["/contexts/os/version", "/operating_system/display_version"];
    let version = versions.into_iter().find_map(|path| event.pointer(path)?.as_str());
    context.android_level = context.android_level.or(version.and_then(level_of));

    let shown = event["contexts"]["app"]["view_names"][0].as_str().or(event["context"].as_str());
    if let Some(screen) = shown.filter(|it| is_class(it)).map(|it| Crumb::Screen(it.into()))
        && context.trail.iter().rfind(|it| matches!(it, Crumb::Screen(_))) != Some(&screen)
    {
        context.add(screen);
    }
}

/// The fields of an object, or of a list of `{"key": …, "value": …}` or of pairs.
fn pairs(part: &Value) -> Vec<(&str, &Value)> {
    fn pair(item: &Value) -> Option<(&str, &Value)> {
        Some((item.get("key").unwrap_or(&item[0]).as_str()?, item.get("value").unwrap_or(&item[1])))
    }
    let fields = part.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
    let all = fields.chain(part.as_array().into_iter().flatten().filter_map(pair));
    all.filter(|(_, value)| !value.is_object() && !value.is_array()).collect()
}

fn is_class(name: &str) -> bool {
    !name.contains([' ', '/']) && crate::names::simple(name).starts_with(char::is_uppercase)
}

fn of_sentry(crumb: &Value, context: &mut Context) {
    let data = |key: &str| crumb["data"][key].as_str();
    let view = data("view.id").or(data("view.tag")).map(str::to_owned);
    match (crumb["category"].as_str().unwrap_or_default(), data("state")) {
        ("ui.lifecycle" | "ui.fragment.lifecycle", Some("created" | "resumed")) => {
            data("screen").into_iter().for_each(|screen| context.add(Crumb::Screen(screen.into())));
        }
        ("ui.click", _) => view.into_iter().for_each(|id| context.add(Crumb::Tap(id))),
        ("ui.scroll" | "ui.swipe", _) => {
            view.into_iter().for_each(|id| context.add(Crumb::Scroll(id)))
        }
        ("app.lifecycle", Some("background")) => context.add(Crumb::Background),
        ("device.orientation", _) => turn(data("position"), context),
        ("network.event", _) if data("action") != Some("NETWORK_CAPABILITIES_CHANGED") => {
            context.set(Condition::Offline, data("action") == Some("NETWORK_LOST"));
        }
        _ => {}
    }
}

fn of_bugsnag(crumb: &Value, context: &mut Context) {
    let data = &crumb["metaData"];
    let name = crumb["name"].as_str().unwrap_or_default();
    match name
        .split_once('#')
        .unwrap_or((name, data["ActivityLifecycle"].as_str().unwrap_or_default()))
    {
        (screen, "onCreate()" | "onResume()") => context.add(Crumb::Screen(screen.into())),
        ("Orientation changed", _) => turn(data["to"].as_str(), context),
        ("Connectivity changed", _) => {
            context.set(Condition::Offline, data["hasConnection"] == false)
        }
        _ => {}
    }
}

fn of_crashlytics(crumb: &Value, context: &mut Context) {
    let parameters = pairs(&crumb["params"]);
    let class = parameters
        .iter()
        .find(|(key, _)| matches!(*key, "firebase_screen_class" | "screen_class" | "_sc"));
    if let Some(class) = class.and_then(|(_, value)| value.as_str()).filter(|it| is_class(it)) {
        context.add(Crumb::Screen(class.into()));
    }
    text::read_log_line(crumb["message"].as_str().unwrap_or_default(), context);
}

fn turn(to: Option<&str>, context: &mut Context) {
    context.add(Crumb::Rotation);
    context.field("orientation", to.unwrap_or_default());
}
