//! The phone as Appium's UiAutomator2 driver shows it. As there, most commands are shell commands.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use reenact_device::Input;
use reenact_ui::{Key, Point, Screen};
use serde_json::{Value, json};

use super::handset::{Handset, Life, PERMISSION};
use super::{Fault, Shared, dumpsys, services, timing};

pub(super) struct Failure {
    pub(super) status: u16,
    pub(super) kind: &'static str,
    pub(super) message: String,
}

type Answer = Result<Value, Failure>;

fn fail<T>(kind: &'static str, message: impl Into<String>) -> Result<T, Failure> {
    let status = match kind {
        "invalid argument" => 400,
        "invalid session id" | "unknown command" | "no such element" => 404,
        _ => 500,
    };
    Err(Failure { status, kind, message: message.into() })
}

pub(super) fn answer(shared: &Shared, method: &str, path: &str, body: &Value) -> Answer {
    let words: Vec<_> = path.split('/').skip(1).collect();
    let in_session = |id: &str| shared.handset().session.as_deref() == Some(id);
    let answer = match (method, &words[..]) {
        ("GET", ["status"]) => return Ok(json!({"ready": true})),
        ("POST", ["session"]) => return new_session(shared, &body["capabilities"]["alwaysMatch"]),
        (_, ["session", id, ..]) if !in_session(id) => {
            return fail("invalid session id", "A session is either terminated or not started");
        }
        ("DELETE", ["session", _]) => {
            shared.handset().session = None;
            return Ok(Value::Null);
        }
        ("POST", ["session", _, "execute", "sync"]) => {
            let name = body["script"].as_str().and_then(|script| script.strip_prefix("mobile: "));
            mobile(shared, name.unwrap_or_default(), &body["args"][0])
        }
        (_, ["session", _, rest @ ..]) => standard(&mut shared.handset(), method, rest, body),
        _ => fail("unknown command", "The requested resource could not be found"),
    };
    if shared.has(Fault::Unplugged) {
        return fail(
            "unknown error",
            "Could not proxy command to the remote server: socket hang up",
        );
    }
    answer
}

fn new_session(shared: &Shared, wanted: &Value) -> Answer {
    let mut handset = shared.handset();
    if handset.session.is_some() || handset.faults.contains(&Fault::Unplugged) {
        return fail("session not created", "Could not find a free Android device");
    }
    if wanted["appium:noReset"] != true {
        let clear = format!("pm clear {}", handset.package());
        handset.scripts.push(clear);
    }
    let idle_timeout = wanted["appium:settings[waitForIdleTimeout]"].as_u64();
    handset.idle_timeout = idle_timeout.map_or(timing::NEVER_QUIET, Duration::from_millis);
    let id = format!("stand-in-{}", handset.now().as_micros());
    (handset.session, handset.log_sent) = (Some(id.clone()), 0);
    let mut granted = json!({
        "platformName": "Android",
        "deviceModel": "Stand-in",
        "deviceUDID": "standin",
        "deviceApiLevel": handset.api_level,
        "platformVersion": handset.release(),
    });
    if let Some(package) = wanted["appium:appPackage"].as_str() {
        granted["appPackage"] = json!(package);
    }
    Ok(json!({"sessionId": id, "capabilities": granted}))
}

fn standard(handset: &mut Handset, method: &str, path: &[&str], body: &Value) -> Answer {
    if path != ["element", "active"] {
        handset.finish_touch();
    }
    Ok(match (method, path) {
        ("GET", ["source"]) => return source(handset),
        ("GET", ["screenshot"]) => match handset.device.screenshot() {
            Ok(Some(picture)) => json!(BASE64_STANDARD.encode(picture)),
            _ => return fail("unable to capture screen", "Failed to capture a screenshot"),
        },
        ("GET", ["orientation"]) => json!(["PORTRAIT", "LANDSCAPE"][usize::from(handset.turned)]),
        ("POST", ["orientation"]) => {
            // The driver's rotation is no setting of the owner's.
            handset.turned = body["orientation"] == "LANDSCAPE";
            handset.tell_settings();
            Value::Null
        }
        ("GET", ["element", "active"]) if handset.touch.is_some() || handset.focus.is_some() => {
            json!({"element-6066-11e4-a52e-4f735466cecf": "focused"})
        }
        ("GET", ["element", "active"]) => return fail("no such element", "Nothing has the focus"),
        ("POST", ["actions"]) => return touch(handset, &body["actions"]),
        ("POST", ["se", "log"]) if body["type"] == "logcat" => {
            let first = std::mem::replace(&mut handset.log_sent, handset.log.len());
            let entries = handset.log.iter().skip(first);
            entries.map(|it| json!({"timestamp": it.time.as_millis() as u64, "level": "ALL", "message": it.line()})).collect()
        }
        _ => {
            handset.rejected.push(format!("{method} {}", path.join("/")));
            return fail("unknown command", "The requested resource could not be found");
        }
    })
}

fn source(handset: &mut Handset) -> Answer {
    if handset.faults.contains(&Fault::Ticking) {
        handset.spend(handset.idle_timeout);
    }
    if handset.hang.is_some() {
        handset.spend(timing::NEVER_QUIET);
    }
    if handset.fail_dump() || handset.hang.is_some() {
        return fail("unknown error", "Timed out waiting for the root AccessibilityNodeInfo");
    }
    let screen = handset.dump();
    handset.starting = handset.starting.saturating_sub(1);
    Ok(json!(page_source(&screen.to_dumped())))
}

/// As the driver counts: 1 for not running, 3 for in the background and 4 for in front.
fn app_state(handset: &mut Handset) -> u8 {
    handset.starting = handset.starting.saturating_sub(1);
    match handset.life {
        Life::Front if handset.screen().package() == Some(handset.package()) => 4,
        Life::Front | Life::Away(Input::Background) => 3,
        _ => 1,
    }
}

/// One finger that comes down once or twice, or two that come down once.
fn touch(handset: &mut Handset, fingers: &Value) -> Answer {
    let fingers: Vec<_> = fingers.as_array().into_iter().flatten().map(strokes).collect();
    match fingers.iter().map(Vec::as_slice).collect::<Vec<_>>()[..] {
        [own @ ([_] | [_, _])] => {
            own.iter().for_each(|&(from, to, millis)| handset.stroke(from, to, millis));
        }
        [[a], [b]] => handset.perform(&Input::Pinch { from: [a.0, b.0], to: [a.1, b.1] }),
        _ => return fail("invalid argument", "Expected a finger that comes down and lifts"),
    }
    Ok(Value::Null)
}

/// Each time that a finger comes down: where, where it lifts, and the milliseconds between.
fn strokes(finger: &Value) -> Vec<(Point, Point, i32)> {
    let (mut at, mut down, mut millis) = (Point::default(), None, 0);
    let mut strokes = Vec::new();
    let actions =
        finger["actions"].as_array().filter(|_| finger["parameters"]["pointerType"] == "touch");
    for action in actions.into_iter().flatten() {
        let number = |name| action[name].as_f64().unwrap_or(0.0) as i32;
        millis = number("duration").saturating_add(millis);
        match (action["type"].as_str().unwrap_or_default(), down) {
            ("pointerMove", _) => at = Point::new(number("x"), number("y")),
            ("pointerDown", None) => (down, millis) = (Some(at), 0),
            ("pointerUp", Some(from)) => {
                strokes.push((from, at, millis));
                down = None;
            }
            ("pause", _) => {}
            _ => return Vec::new(),
        }
    }
    strokes
}

fn mobile(shared: &Shared, name: &str, arguments: &Value) -> Answer {
    let text = |name| arguments[name].as_str().unwrap_or_default();
    let list = |name| arguments[name].as_array().into_iter().flatten().filter_map(Value::as_str);
    let sh = |script: String| match services::capture(shared, &script) {
        (0, output) if !output.contains("\nError") => Ok(output),
        (_, output) => fail("unknown error", format!("Error executing adbExec: {output}")),
    };
    let done = |script| sh(script).map(|_| Value::Null);
    if name == "replaceElementValue" {
        shared.handset().edit(|field| text("text").clone_into(field));
        return Ok(Value::Null);
    }
    shared.handset().finish_touch();
    let (app, own) = (text("appId"), shared.handset().package().to_owned());
    let component = dumpsys::front(&shared.handset()).map(|(_, component)| component);
    let front = component.as_deref().and_then(|component| component.split_once('/'));
    let switch = |radio| {
        arguments[radio]
            .as_bool()
            .map(|on| format!("svc {radio} {}", if on { "enable" } else { "disable" }))
    };
    match name {
        "shell" => {
            sh([text("command")].into_iter().chain(list("args")).collect::<Vec<_>>().join(" "))
                .map(Value::from)
        }
        "getCurrentPackage" => Ok(json!(front.map(|(package, _)| package))),
        "getCurrentActivity" => Ok(json!(front.map(|(_, activity)| activity))),
        "queryAppState" => Ok(json!(app_state(&mut shared.handset()))),
        "isAppInstalled" => Ok(json!(app == own)),
        "listApps" => Ok(json!({&own: {"packageName": own}})),
        "installApp" | "installMultipleApks" => {
            let mut paths = list("apks").chain(arguments["appPath"].as_str());
            let missing = paths.find(|path| !std::path::Path::new(path).is_absolute());
            missing.map_or(Ok(Value::Null), |path| {
                fail("unknown error", format!("{path} does not exist"))
            })
        }
        "activateApp" => done(format!("monkey -p {app} -c android.intent.category.LAUNCHER 1")),
        "terminateApp" if sh(format!("pidof {app}")).is_err() => Ok(json!(false)),
        "terminateApp" => sh(format!("am force-stop {app}")).map(|_| json!(true)),
        "clearApp" => done(format!("pm clear {app}")),
        "deepLink" => done(format!("am start -W -d '{}' {}", text("url"), text("package"))),
        "pressKey" => done(format!("input keyevent {}", arguments["keycode"])),
        "isKeyboardShown" => Ok(json!(shared.handset().keyboard)),
        "hideKeyboard" if !shared.handset().keyboard => Ok(json!(false)),
        // Escape comes first, and may reach the app.
        "hideKeyboard" => sh(format!("input keyevent 111 {}", Key::BACK.0)).map(|_| json!(true)),
        "isLocked" => Ok(json!(shared.handset().is_locked())),
        "unlock" => done("wm dismiss-keyguard".to_owned()),
        "getUiMode" => {
            sh(format!("cmd uimode {}", text("mode"))).map(|it| json!(it.split_whitespace().last()))
        }
        "setUiMode" => done(format!("cmd uimode {} {}", text("mode"), text("value"))),
        "getConnectivity" => connectivity(&shared.handset()),
        "setConnectivity" => done(
            [switch("wifi"), switch("data")].into_iter().flatten().collect::<Vec<_>>().join(" && "),
        ),
        "pushFile" => {
            let content = BASE64_STANDARD.decode(text("payload")).ok();
            match content.map(|content| shared.handset().write_file(text("remotePath"), content)) {
                Some(true) => Ok(Value::Null),
                _ => fail("unknown error", "Cannot push the file"),
            }
        }
        "pullFile" => match shared.handset().files.get(text("remotePath")) {
            Some(content) => Ok(json!(BASE64_STANDARD.encode(content))),
            None => fail("unknown error", "The remote file does not exist"),
        },
        "deleteFile" => Ok(json!(shared.handset().files.remove(text("remotePath")).is_some())),
        "getPermissions" => {
            let granted = shared.handset().setting("permission/granted").to_owned();
            let listed = granted == "true" || granted == "false" && text("type") != "granted";
            Ok(["android.permission.INTERNET"]
                .into_iter()
                .chain(listed.then_some(PERMISSION))
                .collect())
        }
        "changePermissions" => {
            let change =
                |name| sh(format!("pm {} {} {name}", text("action"), text("appPackage"))).map(drop);
            list("permissions").try_for_each(change).map(Value::from)
        }
        _ => {
            shared.handset().rejected.push(format!("mobile: {name}"));
            fail("unsupported operation", format!("Unsupported execute method 'mobile: {name}'"))
        }
    }
}

fn connectivity(handset: &Handset) -> Answer {
    match ["global/wifi_on", &handset.data_key()].map(|key| handset.setting(key)) {
        ["null", _] => fail("unknown error", "The device has no radios"),
        [wifi, data] => Ok(json!({"wifi": wifi != "0", "data": data != "0"})),
    }
}

/// As a dump, but with each element named after its class.
fn page_source(screen: &Screen) -> String {
    let name = |class: &str| class.replace(|c: char| !c.is_alphanumeric() && c != '.', "_");
    let mut names = screen
        .widgets()
        .map(|it| if it.class().is_empty() { "node".into() } else { name(it.class()) });
    let mut open = Vec::new();
    let rename = |tag: &str| match tag.strip_prefix("<node ") {
        Some(rest) => {
            let name = names.next().unwrap_or_default();
            open.extend((!rest.ends_with("/>")).then(|| name.clone()));
            format!("\n<{name} displayed=\"true\" {rest}")
        }
        None if tag == "</node>" => format!("</{}>", open.pop().unwrap_or_default()),
        None => tag.to_owned(),
    };
    screen.to_xml().split_inclusive('>').map(rename).collect()
}
