//! What pasting does to a trace.

/// Each form's name and bytes. Only those named `wrap…` may change the white space in a message.
pub(crate) fn pasted(clean: &str) -> Vec<(String, Vec<u8>)> {
    let each = |change: &dyn Fn(&str) -> String| {
        clean.lines().map(|line| change(line) + "\n").collect::<String>()
    };
    let frames = |change: &dyn Fn(&str) -> String| {
        each(&|line| match line.split_once("\tat ") {
            Some((indent, frame)) if frame.ends_with(')') && frame.contains(':') => {
                format!("{indent}\t{}", change(frame))
            }
            _ => line.to_owned(),
        })
    };
    let html = clean
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#x27;");
    let json = serde_json::to_string(clean).unwrap();
    let logged = each(&|line| format!("03-14 10:22:31.412  4211  4211 E AndroidRuntime: {line}"));
    let flat = each(&|line| line.trim().to_owned());
    let mut forms: Vec<(String, String)> = [
        ("BOM", format!("\u{feff}{clean}")),
        ("CRLF", clean.replace('\n', "\r\n")),
        ("CR CR LF", clean.replace('\n', "\r\r\n")),
        ("CR", clean.replace('\n', "\r")),
        ("spaces", clean.replace('\t', "    ")),
        ("no-break spaces", clean.replace('\t', "\u{a0} \u{a0} ").replace("at ", "at\u{a0}")),
        ("no indent", flat.clone()),
        ("fence", format!("```java\n{clean}```\n")),
        ("quote", each(&|line| format!("> {line}"))),
        ("nested quote", each(&|line| format!(">>{line}"))),
        ("entities", html.clone()),
        ("page", format!("<pre><code>{}</code></pre>", html.replace('\t', "&nbsp;&nbsp;").replace('\n', "<br>"))),
        ("colours", each(&|line| format!("\x1b[1;31m{line}\x1b[0m"))),
        ("JSON string", json.clone()),
        ("JSON escapes", json[1..json.len() - 1].to_owned()),
        ("JSON field", format!("{{\"id\": 7, \"stack\": {json}}}")),
        ("JSON in a log", format!("I/Upload: sending {{\"stack\": {json}}} now")),
        ("blank lines", clean.replace('\n', "\n\n")),
        ("prose", format!("Hi! I get a java.lang.Error when I tap Save at home.\nLog:\n{clean}Any idea? Caused by me?\n\nThanks")),
        ("title", format!("java.lang.IllegalStateException: in the title\n\nSteps: none\n\n{clean}")),
        ("line numbers", clean.lines().enumerate().map(|(at, line)| format!("{at}: {line}\n")).collect()),
        ("no colon", clean.replace("Caused by:", "Caused by")),
        ("logcat", logged.clone()),
        ("bold frames", frames(&|frame| format!("**at {frame}**"))),
        ("italic frames", frames(&|frame| format!("_at {frame}_"))),
        ("bold names", frames(&|frame| format!("at **{}", frame.replacen('(', "**(", 1)))),
        ("bold tags", frames(&|frame| format!("at <b>{}", frame.replacen('.', "</b>.", 1)))),
        ("Slack links", clean.replace("at android.os.", "at <http://android.os|android.os>.").replace("org.example", "<http://org.example|org.example>")),
        ("Markdown links", clean.replace("java.io.", "[java.io](http://java.io/).").replace("org.example", "[org.example](http://org.example)")),
        ("quoted-printable", each(&quoted_printable).replace('\n', "\r\n")),
        ("quoted, doubled and escaped", html.lines().map(|line| format!("> {line}\r\n>\r\n")).collect()),
        ("wrap: one line", clean.replace('\n', " ")),
        ("wrap: one line, no indent", flat.replace('\n', " ")),
        ("wrap: one line, no spaces", flat.replace('\n', "")),
        ("wrap: one line of logcat", logged.replace('\n', " ")),
        ("wrap: reflowed", wrap_words(&flat.replace('\n', " "), 100, false)),
    ]
    .map(|(name, text)| (name.to_owned(), text))
    .into();
    for width in [40, 60, 72, 80, 100, 120] {
        forms.push((format!("wrap at {width}"), wrap_characters(clean, width)));
        forms.push((format!("wrap logcat at {width}"), wrap_characters(&logged, width)));
        forms.push((format!("wrap words at {width}"), wrap_words(clean, width, false)));
        forms.push((format!("wrap and split words at {width}"), wrap_words(clean, width, true)));
    }
    let mut forms: Vec<_> =
        forms.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    forms.push((
        "UTF-16".into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ));
    forms.push((
        "UTF-16, big end first".into(),
        clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ));
    forms
}

/// The text up to each of several places inside its last frame.
pub(crate) fn cut_in_last_frame(clean: &str) -> Vec<&str> {
    let Some(start) = clean.rfind("at ").filter(|start| !clean[*start..].contains("Caused by"))
    else {
        return Vec::new();
    };
    let length = clean[start..].find(')').unwrap_or(0);
    [1, 6, length / 2, length]
        .iter()
        .map(|at| &clean[..clean.floor_char_boundary(start + at)])
        .collect()
}

fn quoted_printable(line: &str) -> String {
    let (mut encoded, mut column) = (String::new(), 0);
    for byte in line.bytes() {
        let is_plain = byte != b'=' && (b' '..=b'~').contains(&byte);
        let piece = if is_plain { char::from(byte).to_string() } else { format!("={byte:02X}") };
        if column + piece.len() > 75 {
            encoded += "=\n";
            column = 0;
        }
        column += piece.len();
        encoded += &piece;
    }
    encoded
}

fn wrap_characters(text: &str, width: usize) -> String {
    let wrap = |line: &str| {
        line.chars()
            .collect::<Vec<_>>()
            .chunks(width)
            .map(|row| String::from_iter(row) + "\n")
            .collect::<String>()
    };
    text.lines().map(wrap).collect()
}

fn wrap_words(text: &str, width: usize, splits_long_words: bool) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let mut column = 0;
        for word in line.split(' ') {
            let length = word.chars().count();
            let is_split = splits_long_words && length > width;
            if column > 0 {
                let fits = column + 1 + if is_split { 1 } else { length } <= width;
                wrapped.push(if fits { ' ' } else { '\n' });
                column = if fits { column + 1 } else { 0 };
            }
            for c in word.chars() {
                if is_split && column == width {
                    wrapped.push('\n');
                    column = 0;
                }
                wrapped.push(c);
                column += 1;
            }
        }
        wrapped.push('\n');
    }
    wrapped
}
