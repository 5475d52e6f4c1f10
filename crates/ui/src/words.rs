//! Labels and identifiers as words.

/// Splits at punctuation, camel case and digits, and lowers the case.
///
/// ```
/// assert_eq!(reenact_ui::words("parseHTMLPage_v2"), ["parse", "html", "page", "v", "2"]);
/// ```
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for part in text.split(|c: char| !c.is_alphanumeric()) {
        let characters: Vec<(usize, char)> = part.char_indices().collect();
        let mut start = 0;
        for (place, pair) in characters.windows(2).enumerate() {
            let ((_, before), (offset, here)) = (pair[0], pair[1]);
            let lower_follows = characters.get(place + 2).is_some_and(|(_, c)| c.is_lowercase());
            if before.is_numeric() != here.is_numeric()
                || here.is_uppercase() && (!before.is_uppercase() || lower_follows)
                || is_ideograph(before) != is_ideograph(here)
            {
                words.push(part[start..offset].to_lowercase());
                start = offset;
            }
        }
        if !part.is_empty() {
            words.push(part[start..].to_lowercase());
        }
    }
    words
}

/// Scripts that put no space between a word of their own and a Latin one.
fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Replaces each number, time or date with `#`, so that a clock or a counter reads the same.
///
/// ```
/// assert_eq!(reenact_ui::mask_numbers("12 new, at 9:41 PM"), "# new, at #");
/// ```
pub fn mask_numbers(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(char::is_numeric) {
        masked.push_str(&rest[..start]);
        masked.push('#');
        rest = &rest[start..];
        let span = rest.find(|c: char| !c.is_numeric() && !".,:/-".contains(c));
        let number = rest[..span.unwrap_or(rest.len())].trim_end_matches(|c: char| !c.is_numeric());
        rest = &rest[number.len()..];
        let after = rest.trim_start();
        let half_day = ["AM", "PM", "am", "pm"].iter().find_map(|mark| after.strip_prefix(mark));
        rest = half_day.filter(|next| !next.starts_with(char::is_alphabetic)).unwrap_or(rest);
    }
    masked + rest
}
