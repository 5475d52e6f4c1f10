//! Whether a trace belongs to the build that is installed.

use reenact_crash::Crash;
use reenact_device::App;

/// A sentence for each sign that `crash` is not from this build of `app`. Retrace it first.
pub fn misfits(crash: &Crash, app: &App) -> Vec<String> {
    let (mut signs, package) = (Vec::new(), app.package());
    if let Some(given) = crash.package().filter(|given| !same_app(given, package)) {
        signs.push(format!("the trace is from {given}, but the app is {package}"));
    }
    if let (Some(given), Some(installed)) = (crash.app_version(), app.version())
        && !given.split([' ', '(', ')', '+']).any(|part| part == installed)
        && given != installed
    {
        signs.push(format!("the trace is from version {given}, but {installed} is installed"));
    }
    let frames = crash.app_frames(Some(package));
    let known = || app.activities().iter().map(String::as_str).chain([package]);
    let shares_root =
        |class: &str| known().any(|own| own.split('.').take(2).eq(class.split('.').take(2)));
    let readable = !crash.looks_obfuscated() && !app.activities().is_empty();
    if let Some(first) = frames.first().filter(|_| readable && crash.package().is_none())
        && !frames.iter().any(|frame| shares_root(frame.class()))
    {
        signs.push(format!(
            "the trace's classes, such as {}, do not look like those of {package}",
            first.class()
        ));
    }
    signs
}

/// A debug build adds a suffix to the package.
pub(crate) fn same_app(one: &str, other: &str) -> bool {
    let extends =
        |long: &str, short| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
    one == other || extends(one, other) || extends(other, one)
}
