//! A Javadoc comment as plain text.

/// Without stars, inline tags or HTML. Paragraphs, list items and block tags start new lines.
/// `{@inheritDoc}` stays.
pub(super) fn plain_text(comment: &str) -> String {
    let inside = comment.trim_start_matches('/').trim_end_matches('/').trim_end_matches('*');
    let (mut joined, mut in_pre) = (String::new(), false);
    for line in inside.lines() {
        let line = line.trim_start().trim_start_matches('*');
        let starts_block = line.trim().is_empty() || line.trim_start().starts_with('@');
        joined.push(if in_pre || starts_block { '\n' } else { ' ' });
        joined += if in_pre { line.trim_end() } else { line.trim() };
        if line.trim().is_empty() {
            joined.push('\n');
        }
        in_pre = (in_pre || line.contains("<pre>")) && !line.contains("</pre>");
    }
    let text = without_markup(&joined);
    let mut lines: Vec<_> = text.lines().map(tidy).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    lines.join("\n").trim().to_owned()
}

/// Keeps the indentation of code, but not the one space that joining left.
fn tidy(line: &str) -> &str {
    if line.starts_with("  ") { line.trim_end() } else { line.trim() }
}

fn without_markup(mut rest: &str) -> String {
    let mut text = String::new();
    while let Some(start) = rest.find(['{', '<', '&']) {
        text += &rest[..start];
        rest = &rest[start..];
        let markup = inline_tag(rest).or_else(|| html_tag(rest)).or_else(|| entity(rest));
        let (length, plain) = markup.unwrap_or_else(|| (1, rest[..1].to_owned()));
        text += &plain;
        rest = &rest[length..];
    }
    text + rest
}

// Each of these gives the length of the markup that `text` starts with, and its plain form.

fn inline_tag(text: &str) -> Option<(usize, String)> {
    text.strip_prefix("{@")?;
    let mut depth = 0;
    let end = text.bytes().take(10_000).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })?;
    let (name, content) = text[2..end].split_once(char::is_whitespace)?;
    let plain = match name {
        "link" | "linkplain" => {
            let target_end =
                content.find(')').or(content.find(' ')).map_or(content.len(), |at| at + 1);
            let (target, label) = content.split_at(target_end);
            let target = target.trim().trim_start_matches('#').replace('#', ".");
            if label.trim().is_empty() { target } else { label.trim().to_owned() }
        }
        "return" => format!("Returns {}.", without_markup(content)),
        _ => content.to_owned(),
    };
    Some((end + 1, plain))
}

/// Only known tags, since comments also say `List<String>` and `a < b`.
fn html_tag(text: &str) -> Option<(usize, String)> {
    let end = text.strip_prefix('<')?.bytes().take(500).position(|byte| byte == b'>')? + 1;
    let name = text[1..end].split_whitespace().next()?.trim_end_matches('/');
    let plain = match name {
        "p" | "P" | "pre" | "/pre" | "/ul" | "/ol" | "table" | "/table" | "h2" | "h3" => "\n\n",
        "br" | "BR" | "tr" | "dt" | "/h2" | "/h3" => "\n",
        "li" | "LI" => "\n- ",
        "td" | "th" | "dd" => " ",
        "sup" => "^",
        _ => {
            let silent = "a b i u p em strong code tt var cite span div blockquote ul ol li dl dt dd \
                          tr td th thead tbody caption sub sup";
            silent.split(' ').find(|tag| *tag == name.trim_start_matches('/')).map(|_| "")?
        }
    };
    text[1..].starts_with(name).then(|| (end + 1, plain.to_owned()))
}

fn entity(text: &str) -> Option<(usize, String)> {
    let end = text.strip_prefix('&')?.bytes().take(9).position(|byte| byte == b';')? + 1;
    text[1..end].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#').then_some(())?;
    Some((end + 1, html_escape::decode_html_entities(&text[..=end]).replace('\u{a0}', " ")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_goes_and_meaning_stays() {
        let comment = "/**\r\n * Gives a List<String> if {@code a < b}, as <b>{@link Map#get(Object)}</b>\r\n \
                       * does.\r\n * <p>See {@link #size() the size} &amp; {@code new int[] {1}}.\r\n *\r\n \
                       * @param a at\r\n *   least 0\r\n * @return é\r\n */";
        let plain = "Gives a List<String> if a < b, as Map.get(Object) does.\n\n\
                     See the size & new int[] {1}.\n\n@param a at least 0\n@return é";
        assert_eq!(super::plain_text(comment), plain);
    }
}
