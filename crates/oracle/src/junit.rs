//! Verdicts as JUnit XML, for a CI server.

use std::fmt::Write;

use crate::{Judgement, Verdict};

/// A test case for each named run. One that is [unknown](Verdict::Unknown) is skipped.
pub fn junit<'a>(runs: impl IntoIterator<Item = (&'a str, &'a Judgement)>) -> String {
    let (mut cases, mut tests, mut failures, mut skipped) = (String::new(), 0, 0, 0);
    for (name, judged) in runs {
        tests += 1;
        let body = match (judged.verdict(), judged.violations()) {
            (_, all @ [first, ..]) => {
                failures += 1;
                let lines: Vec<_> = all.iter().map(|one| escape(&one.to_string())).collect();
                let (message, lines) = (escape(first.invariant().words()), lines.join("\n"));
                format!(r#"<failure type="invariant" message="{message}">{lines}</failure>"#)
            }
            (Verdict::Unknown, _) => {
                skipped += 1;
                let (new, all) = (judged.new_screens(), judged.screens());
                format!(r#"<skipped message="{new} of {all} screens are too new to judge"/>"#)
            }
            _ => String::new(),
        };
        let name = escape(name);
        let _ =
            writeln!(cases, r#"  <testcase classname="oracle" name="{name}">{body}</testcase>"#);
    }
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuite name=\"reenact oracle\" {counts}>\n{cases}</testsuite>\n"
    )
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
