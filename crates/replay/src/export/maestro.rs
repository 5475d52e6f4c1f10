//! Maestro flows. Text passes through YAML, then `${…}` as JavaScript, and in a selector a regex.

use std::cell::RefCell;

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
    Ok(format!("{flow}{}{SCRIPT_COMMENT}{stored}\n", indented(&steps, "")))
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
                Some(target) if target.or_focused => vec!["- eraseText: 200".to_owned()],
                _ => vec![touch("tapOn", step)?, "- eraseText: 200".to_owned()],
            };
            lines.extend((text != "\"\"").then(|| format!("- inputText: {text}")));
            lines.push("- hideKeyboard".to_owned());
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
    // A label may lie on a child of the widget with the id, so the two are never asked together.
    let own = match (target.id.is_empty(), target.label.is_empty()) {
        (true, true) => return Err("it cannot find a widget by its class".to_owned()),
        (false, no_label) if no_label || target.unique_id => id,
        _ => text(&target.label),
    };
    // Its relations cannot say "in the same row", but twins can be counted.
    let has_twins = !target.near.is_empty() || target.label.is_empty() && target.index > 0;
    Ok(if has_twins && !target.unique_id { format!("{own}, index: {}", target.index) } else { own })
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
