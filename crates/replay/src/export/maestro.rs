//! Maestro flows. Text passes through YAML, then `${…}` as JavaScript, and in a selector a regex.

use std::cell::RefCell;

use reenact_crash::Kind;
use reenact_ui::{Action, Direction, Key, Orientation, Step};

use super::target::{self, Extras, Target};
use super::{
    Format, Lines, Refusal, UNKNOWN_ACTION, check_ascii, indented, is_unprintable, purpose, quoted,
};
use crate::{Script, Secrets};

/// Without an empty list, a launch grants every permission.
const LAUNCH: &str = "- launchApp: { permissions: {} }";
const LEAVE: &str = "- pressKey: Home";
const RETURN: &str = "- launchApp: { stopApp: false, permissions: {} }";

/// Starts the comment from which the script is read back, with all that the commands leave out.
pub(crate) const SCRIPT_COMMENT: &str = "# reenact: ";

/// Starts the label of each block that is no step, and that a reader passes over.
pub(crate) const HELPER_LABEL: &str = "reenact: ";

const CRASH_DIALOG: &str = r#"{ id: "android:id/aerr_.*" }"#;
const HOME_SCREEN: &str = r#"{ id: ".*(launcher|home).*:id/(workspace|hotseat)" }"#;
const BROWSER: &str = r#"{ id: "(com.android.chrome|org.chromium.*|org.mozilla.*):id/.*" }"#;
const KEYBOARD: &str = r#"{ id: ".*(inputmethod|honeyboard|swiftkey).*:id/.*" }"#;

pub(crate) const KEYS: [(Key, &str); 12] = [
    (Key::BACK, "Back"),
    (Key::HOME, "Home"),
    (Key::ENTER, "Enter"),
    (Key::DELETE, "Backspace"),
    (Key::POWER, "Lock"),
    (Key::VOLUME_UP, "Volume Up"),
    (Key::VOLUME_DOWN, "Volume Down"),
    (Key::DPAD_UP, "Remote Dpad Up"),
    (Key::DPAD_DOWN, "Remote Dpad Down"),
    (Key::DPAD_LEFT, "Remote Dpad Left"),
    (Key::DPAD_RIGHT, "Remote Dpad Right"),
    (Key::DPAD_CENTER, "Remote Dpad Center"),
];

pub(super) fn flow(script: &Script) -> Result<String, Refusal> {
    // For each condition that is open, how many more steps it holds.
    let open = RefCell::new(Vec::new());
    let [set_up, steps] = Format::Maestro.translate(script, |step, title| {
        let mut open = open.borrow_mut();
        open.retain(|&left| left > 0);
        let indent = "      ".repeat(open.len());
        open.iter_mut().for_each(|left| *left -= 1);
        let lines = [vec![format!("# {title}")], conditional(step)?].concat();
        open.extend(step.else_skip());
        Ok(lines.iter().map(|line| format!("{indent}{line}")).collect())
    })?;
    let all = script.set_up().iter().chain(script.steps());
    let names: std::collections::BTreeSet<_> =
        all.filter_map(crate::secrets::secret_of).map(Secrets::variable).collect();
    let flags: String = names.iter().map(|name| format!(" -e {name}=\"${name}\"")).collect();
    let mut flow = format!("# {}\n# Run: maestro test{flags} flow.yaml\n", purpose(script));
    flow += &preparations(script);
    flow += &format!("appId: {}\n---\n{LAUNCH}\n", quoted(script.package(), ""));
    let first =
        script.set_up().first().filter(|it| it.action().needs_widget() && it.else_skip().is_none());
    match first.and_then(Target::of).and_then(|it| selector(&it).ok()) {
        Some(first) => {
            flow += "# The set-up, unless the app has kept its effect.\n- runFlow:\n";
            flow += &format!("    when:\n      visible: {{ {first} }}\n    commands:\n");
            flow += &indented(&set_up, "      ");
        }
        None => flow += &indented(&set_up, ""),
    }
    let escape = |c: char| match is_unprintable(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    let stored: String = script.to_line().chars().map(escape).collect();
    Ok(format!("{flow}{}{}\n{SCRIPT_COMMENT}{stored}\n", indented(&steps, ""), ending(script)))
}

/// Comments on what Maestro cannot set up itself.
fn preparations(script: &Script) -> String {
    let has = |wanted: fn(&Action) -> bool| {
        script.set_up().iter().chain(script.steps()).any(|step| wanted(step.action()))
    };
    let mut text =
        "# From Android 9, a first crash may show no dialog and go unseen. So first run:\n\
        #   adb shell settings put global show_first_crash_dialog 1\n"
            .to_owned();
    if has(|action| matches!(action, Action::OpenLink { url } if is_web(url))) {
        text += "# From Android 12, a web link opens the app only if it is verified, or after:\n";
        let package = script.package();
        text += &format!(
            "#   adb shell pm set-app-links-user-selection --user 0 --package {package} true all\n"
        );
    }
    if has(|action| matches!(action, Action::DarkMode { .. })) {
        text += "# setDarkMode needs a Maestro that is later than 2.8.0.\n";
    }
    text
}

/// Maestro cannot read the log, so a crash is known by its dialog, or by the home screen.
fn ending(script: &Script) -> String {
    let mut commands = Vec::new();
    if script.crash().is_some_and(|crash| crash.kind() == Kind::Anr) {
        // A hang is reported only once a key goes unanswered.
        commands.push("pressKey: Remote Media Stop".to_owned());
    }
    commands.push(format!(
        "extendedWaitUntil: {{ visible: {CRASH_DIALOG}, timeout: 10000, optional: true }}"
    ));
    commands.push(format!("assertNotVisible: {CRASH_DIALOG}"));
    let last = script.steps().last().map(Step::action);
    if !matches!(last, Some(Action::Key { key: Key::BACK | Key::HOME } | Action::EdgeSwipe { .. }))
    {
        commands.push(format!("assertNotVisible: {HOME_SCREEN}"));
    }
    let commands: String = commands.iter().flat_map(|line| ["\n      - ", line]).collect();
    format!(
        "- runFlow:\n    label: \"{HELPER_LABEL}the app has not crashed\"\n    commands:{commands}"
    )
}

fn helper(label: &str, fields: &str) -> String {
    format!("- runFlow: {{ label: \"{HELPER_LABEL}{label}\", {fields} }}")
}

/// `eraseText` only deletes backwards, so what followed the tapped point takes more taps.
fn erasing() -> Vec<String> {
    let round = "{ tapOn: { focused: true, optional: true } }, { eraseText: 200 }";
    let rest = helper("erase the rest", &format!("commands: [{round}, {round}]"));
    vec!["- eraseText: 200".to_owned(), rest]
}

fn is_web(url: &str) -> bool {
    url.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("http"))
}

/// An optional step opens a block, which the steps that depend on it continue.
fn conditional(step: &Step) -> Lines {
    let (until, own) = (Extras::of(step).until, commands(step)?);
    let (Some(dependants), Some(target)) = (step.else_skip(), Target::of(step)) else {
        return Ok(own);
    };
    if until.is_some() && dependants == 0 {
        return Ok(vec![own[0].replacen("{ ", "{ optional: true, ", 1)]);
    }
    let state = if until.as_deref() == Some("gone") { "notVisible" } else { "visible" };
    let when = format!("    when: {{ {state}: {{ {} }} }}", selector(&target)?);
    let own = own.iter().filter(|_| until.is_none()).map(|line| format!("      {line}"));
    Ok(["- runFlow:".to_owned(), when, "    commands:".to_owned()].into_iter().chain(own).collect())
}

fn commands(step: &Step) -> Lines {
    let lines = |lines: &[&str]| Ok(lines.iter().map(|&line| line.to_owned()).collect());
    let switch = |on: &bool| if *on { "enabled" } else { "disabled" };
    let Extras { until, spot, .. } = Extras::of(step);
    if let (Some(until), Action::Wait { millis }, Some(target)) =
        (until, step.action(), Target::of(step))
    {
        let widget = selector(&target)?;
        let state = if until == "gone" { "notVisible" } else { "visible" };
        return lines(&[&match until.as_str() {
            "scrolled_to" => format!("- scrollUntilVisible: {{ element: {{ {widget} }} }}"),
            _ => format!("- extendedWaitUntil: {{ {state}: {{ {widget} }}, timeout: {millis} }}"),
        }]);
    }
    if let Some(direction) = target::finger(step.action()) {
        let direction = direction.to_string().to_uppercase();
        return lines(&[&match Target::of(step).and_then(|it| selector(&it).ok()) {
            Some(from) => format!("- swipe: {{ from: {{ {from} }}, direction: {direction} }}"),
            None if spot.is_some() => format!("- swipe: {{ direction: {direction} }}"),
            None => swipe_by_pixels(step)?,
        }]);
    }
    match step.action() {
        Action::Tap => lines(&[&touch("tapOn", step)?]),
        Action::LongPress => lines(&[&touch("longPressOn", step)?]),
        Action::DoubleTap => lines(&[&touch("doubleTapOn", step)?]),
        Action::EdgeSwipe { direction } => {
            let (start, end) = match direction {
                Direction::Right => ("1%, 50%", "67%, 50%"),
                Direction::Left => ("99%, 50%", "33%, 50%"),
                Direction::Down => ("50%, 1%", "50%, 67%"),
                Direction::Up => ("50%, 99%", "50%, 33%"),
            };
            lines(&[&format!("- swipe: {{ start: \"{start}\", end: \"{end}\" }}")])
        }
        Action::Slide { .. } => lines(&[&swipe_by_pixels(step)?]),
        Action::Pick { value } => {
            check_ascii(value)?;
            let typing = format!("- inputText: {}", literal(value)?);
            lines(&[&touch("tapOn", step)?, "- eraseText: 200", &typing, "- pressKey: Enter"])
        }
        // It has no command that only waits.
        Action::Wait { millis } => lines(&[&format!(
            "- extendedWaitUntil: {{ visible: {{ id: \"no_such_id\" }}, timeout: {millis}, optional: true }}"
        )]),
        // As at the start, the app's data is kept.
        Action::Relaunch { .. } => lines(&[LAUNCH]),
        Action::Type { text, secret } => {
            check_ascii(text)?;
            let text = match secret {
                Some(name) => quoted(&format!("${{{}}}", Secrets::variable(name)), ""),
                None => literal(text)?,
            };
            let mut lines = match Target::of(step) {
                Some(target) if target.or_focused && text != "\"\"" => Vec::new(),
                Some(target) if target.or_focused => erasing(),
                _ => [vec![touch("tapOn", step)?], erasing()].concat(),
            };
            lines.extend((text != "\"\"").then(|| format!("- inputText: {text}")));
            // With no keyboard up, `hideKeyboard` is a plain Back.
            let if_shown = format!("when: {{ visible: {KEYBOARD} }}, commands: [hideKeyboard]");
            lines.push(helper("close the keyboard", &if_shown));
            Ok(lines)
        }
        Action::Key { key } => {
            let (_, name) = KEYS.iter().find(|it| it.0 == *key).ok_or("it has no such key")?;
            lines(&[&format!("- pressKey: {name}")])
        }
        Action::Rotate { orientation } => lines(&[match orientation {
            Orientation::Portrait => "- setOrientation: PORTRAIT",
            Orientation::Landscape => "- setOrientation: LANDSCAPE_LEFT",
        }]),
        Action::DarkMode { on } => lines(&[&format!("- setDarkMode: {}", switch(on))]),
        Action::Offline { on } => lines(&[&format!("- setAirplaneMode: {}", switch(on))]),
        Action::Background => lines(&[LEAVE, RETURN]),
        Action::ProcessDeath => lines(&[LEAVE, "- killApp", RETURN]),
        Action::DenyPermissions => {
            lines(&[LEAVE, "- launchApp: { stopApp: false, permissions: { all: deny } }"])
        }
        Action::OpenLink { url } if is_web(url) => lines(&[
            &format!("- openLink: {{ link: {}, autoVerify: true }}", literal(url)?),
            &helper(
                "the app took the link",
                &format!("commands: [{{ assertNotVisible: {BROWSER} }}]"),
            ),
        ]),
        Action::OpenLink { url } => lines(&[&format!("- openLink: {}", literal(url)?)]),
        _ => Err(UNKNOWN_ACTION.to_owned()),
    }
}

fn swipe_by_pixels(step: &Step) -> Result<String, String> {
    let [start, end] = target::ends(step)?.map(|it| format!("\"{}, {}\"", it.x, it.y));
    Ok(format!("- swipe: {{ start: {start}, end: {end} }}"))
}

fn touch(command: &str, step: &Step) -> Result<String, String> {
    let spot = Extras::of(step).spot.map(|[x, y]| format!("point: \"{x}%,{y}%\""));
    let place = match Target::of(step).map(|target| selector(&target)) {
        Some(Ok(selector)) => spot.map_or(selector.clone(), |spot| format!("{selector}, {spot}")),
        None if let Some(spot) = spot => spot,
        Some(Err(why)) if step.point().is_none() => return Err(why),
        _ => target::point(step).map(|at| format!("point: \"{},{}\"", at.x, at.y))?,
    };
    Ok(format!("- {command}: {{ {place} }}"))
}

fn selector(target: &Target) -> Result<String, String> {
    if let Some(query) = target.query.as_ref().map(ToString::to_string) {
        // JSON is YAML too.
        let fields =
            query.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default();
        return Ok(fields.replace("${", r"$\\{").replace(is_unprintable, "."));
    }
    let text = |label: &str| format!("text: {}", quoted(&regex(label), ""));
    let id = format!("id: {}", quoted(&regex(&target.id), ""));
    let has_twins = !target.near.is_empty() || target.label.is_empty() && target.index > 0;
    // A label may lie on a child of the widget with the id, so the two are never asked together.
    Ok(match (target.id.is_empty(), target.label.is_empty()) {
        (true, true) => return Err("it cannot find a widget by its class".to_owned()),
        (false, _) if target.unique_id => id,
        // Our index counts widgets of one id, and Maestro's counts whatever the selector matches.
        (false, _) if has_twins => format!("{id}, index: {}", target.index),
        (false, true) => id,
        _ if has_twins => {
            format!(
                "{}, childOf: {{ containsChild: {{ {} }} }}",
                text(&target.label),
                text(&target.near)
            )
        }
        _ => text(&target.label),
    })
}

/// With the brace escaped too, no `${` is left for JavaScript.
fn regex(text: &str) -> String {
    let special = |c: char| r"\.+*?()|[]{}^$".contains(c);
    text.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Maestro takes the backslash off `\${` only where `}` follows with no `$` between.
fn literal(text: &str) -> Result<String, String> {
    if text.contains(r"\${") {
        return Err(r"it has no way to write `\${`".to_owned());
    }
    let mut pieces = text.split('$');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        escaped += if piece.starts_with('{') && piece.contains('}') { r"\$" } else { "$" };
        escaped += piece;
    }
    Ok(quoted(&escaped, ""))
}
