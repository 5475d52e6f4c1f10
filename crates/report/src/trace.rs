//! A stack trace on a page.

use std::collections::HashSet;

use minijinja::Value;
use reenact_crash::Crash;

use crate::render::markup;

/// A `<pre>` element, in which the app's frames are marked. A frame is never broken over lines.
pub(crate) fn to_html(crash: &Crash, package: Option<&str>) -> Value {
    let own: HashSet<_> = crash.app_frames(package).iter().map(ToString::to_string).collect();
    let mut html = String::from(r#"<pre class="trace">"#);
    for line in crash.to_string().lines() {
        let text = markup(line);
        html += &match line.trim_start().strip_prefix("at ") {
            Some(frame) if own.contains(frame) => format!("<mark>{text}</mark>\n"),
            Some(_) => format!("<span>{text}</span>\n"),
            None => format!("{text}\n"),
        };
    }
    Value::from_safe_string(html + "</pre>")
}

/// Whether the two differ only in their headers, such as the app's version.
pub(crate) fn are_identical(one: &Crash, other: &Crash) -> bool {
    let parts = |crash| (Crash::exceptions(crash), crash.frames(), crash.signal(), crash.reason());
    parts(one) == parts(other)
}
