//! A task as HTML, for the page and for Label Studio. All text goes through [`escape`].

use std::ops::Range;

use super::Task;

pub(super) fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            '\'' => html.push_str("&#39;"),
            // These would reorder the code that a worker reads.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => html.extend(c.escape_unicode()),
            _ => html.push(c),
        }
    }
    html
}

/// A stretch of the task's code. `name` renders each escaped name that has a doc.
pub(super) fn code(
    task: &Task,
    stretch: Range<usize>,
    marks: &[&Range<usize>],
    name: &dyn Fn(&str, usize) -> String,
) -> String {
    let linked = |part: Range<usize>| {
        let (mut html, mut done) = (String::new(), part.start);
        let first = task.links.partition_point(|link| link.span.start < part.start);
        for link in task.links[first..].iter().take_while(|link| link.span.end <= part.end) {
            html += &escape(&task.code[done..link.span.start]);
            html += &name(&escape(&task.code[link.span.clone()]), link.doc);
            done = link.span.end;
        }
        html + &escape(&task.code[done..part.end])
    };
    let (mut html, mut done) = (String::new(), stretch.start);
    for &mark in marks {
        html += &format!("{}<mark>{}</mark>", linked(done..mark.start), linked(mark.clone()));
        done = mark.end;
    }
    html + &linked(done..stretch.end)
}

pub(super) fn notes(task: &Task) -> String {
    task.notes.iter().map(|note| format!("<p>{}</p>", escape(note))).collect()
}

/// The notes and the pictures.
pub(super) fn evidence(task: &Task) -> String {
    let pictures = task.pictures.iter().map(|picture| {
        let (uri, caption) = (escape(&picture.uri), escape(&picture.caption));
        format!(r#"<figure><img src="{uri}" alt="{caption}"><figcaption>{caption}</figcaption></figure>"#)
    });
    let (notes, pictures): (String, String) = (notes(task), pictures.collect());
    if pictures.is_empty() {
        notes
    } else {
        format!(r#"{notes}<div class="pictures">{pictures}</div>"#)
    }
}
