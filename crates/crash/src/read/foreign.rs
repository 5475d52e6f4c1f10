//! Traces of other runtimes, which are refused by name.

use crate::Crash;

pub(super) const DART: &str = "a Dart (Flutter)";
pub(super) const JAVASCRIPT: &str = "a JavaScript";
pub(super) const IOS: &str = "an iOS";
pub(super) const DOTNET: &str = "a .NET (C#)";
pub(super) const PYTHON: &str = "a Python";

pub(super) fn runtime_of_line(line: &str) -> Option<&'static str> {
    #[rustfmt::skip]
    const SIGNS: &[(&str, &[&str])] = &[
        (DART, &[".dart:", ".dart)", ".dart ", "(dart:", "<asynchronous suspension>", "_kDartIsolateSnapshot"]),
        (IOS, &[
            "EXC_BAD_", "EXC_CRASH", "EXC_BREAKPOINT", ".swift:", "libsystem_kernel", "libobjc.A",
            "CoreFoundation  ", "UIKitCore", "Terminating app due to uncaught", "First throw call stack",
            "Last Exception Backtrace", "Fatal Exception: NS", "\"bug_type\"",
        ]),
        (DOTNET, &[".cs:line ", ".cs:", "[0x00000] in ", "System.NullReferenceException"]),
        (PYTHON, &["Traceback (most recent call last)"]),
    ];
    let named = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| line.contains(sign)));
    named.map(|(runtime, _)| *runtime).or(is_script_frame(line).then_some(JAVASCRIPT))
}

/// `at render (app.js:3:14)` or `render@1:2345`: only JavaScript gives a column.
fn is_script_frame(line: &str) -> bool {
    let text = line.trim().trim_end_matches(')');
    let mut parts = text.rsplitn(3, [':', '@']);
    let has_position =
        parts.by_ref().take(2).filter(|part| part.parse::<u32>().is_ok()).count() == 2;
    let is_frame = text.contains("at ") || text.contains('@');
    let source = parts.next().unwrap_or("");
    let is_script = [".js", ".jsx", ".ts", ".tsx", ".mjs", "bundle", "<anonymous>"]
        .iter()
        .any(|end| source.ends_with(end));
    has_position && (is_script || is_frame && !source.ends_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn runtime_of_crash(crash: &Crash) -> Option<&'static str> {
    let class = crash.exceptions.first()?.class.as_str();
    let has_java_frames =
        || crash.frames.iter().any(|frame| crate::names::is_library_class(&frame.class));
    match class {
        _ if class.ends_with(".FlutterError") => Some(DART),
        _ if class.ends_with(".JavaScriptError")
            || class.ends_with(".UnhandledPromiseRejection") =>
        {
            Some(JAVASCRIPT)
        }
        _ if class.starts_with("System.") && !has_java_frames() => Some(DOTNET),
        "TypeError" | "ReferenceError" | "RangeError" | "SyntaxError" if !has_java_frames() => {
            Some(JAVASCRIPT)
        }
        _ if class.starts_with("NS") && crash.frames.is_empty() => Some(IOS),
        _ => None,
    }
}
