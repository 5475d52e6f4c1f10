//! Text that changes by itself: dates, times and ids.

use reenact_ui::{Widget, words};

use crate::reading::{CURRENCIES, singular};

#[rustfmt::skip]
const CALENDAR: [&str; 50] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep",
    "sept", "oct", "nov", "dec", "monday", "tuesday", "wednesday", "thursday", "friday",
    "saturday", "sunday", "mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat", "sun",
    "am", "pm", "today", "tomorrow", "yesterday", "morning", "afternoon", "evening", "tonight",
];
/// A number beside one of these words, or in a widget that is named so, comes from the clock.
const PERIODS: [&str; 10] =
    ["date", "time", "clock", "year", "month", "week", "day", "hour", "ago", "age"];
pub(crate) const ANY_CURRENCY: &str = "¤";
const PICKERS: [&str; 3] = ["DatePicker", "TimePicker", "CalendarView"];
/// What a number or an id is written with, besides letters and digits.
const JOINERS: [char; 5] = ['.', ',', ':', '/', '-'];

/// The text with `#` for each number, time, date and id, and for each name of a month or a day.
/// A currency, which the user may choose, becomes `¤`.
///
/// "Due Mon, 3 May at 9:41 PM (f3a9-77)" gives "Due # at # (#)".
pub(crate) fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text.trim();
    while let Some(start) = rest.find(char::is_alphanumeric) {
        masked.push_str(&rest[..start]);
        rest = &rest[start..];
        let end = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let word = &rest[..end(char::is_alphanumeric)];
        let joined = &rest[..end(|c| c.is_ascii_hexdigit() || c == '#' || JOINERS.contains(&c))];
        let joined = joined.trim_end_matches(JOINERS);
        let is_number = joined.len() >= word.len() && has_digit(joined);
        if is_number || is_calendar(word) || word.is_ascii() && has_digit(word) {
            rest = &rest[if is_number { whole_words(joined, rest) } else { word.len() }..];
            // The parts of a date come and go with its length.
            if masked.trim_end_matches([' ', ',', '\u{202f}']).ends_with('#') {
                masked.truncate(masked.rfind('#').unwrap_or_default());
            }
            masked.push('#');
            let next = rest.trim_start().split(|c: char| !c.is_alphanumeric()).next();
            if next.is_some_and(|word| !word.is_empty() && !has_digit(word) && !is_calendar(word)) {
                rest = singular(rest, &mut masked);
            }
        } else {
            // Chinese and Japanese have no spaces around their numbers.
            for c in word.chars() {
                if !c.is_ascii_digit() {
                    masked.push(c);
                } else if !masked.ends_with('#') {
                    masked.push('#');
                }
            }
            rest = &rest[word.len()..];
        }
    }
    masked.push_str(rest);
    if masked.contains(CURRENCIES) { masked.replace(CURRENCIES, ANY_CURRENCY) } else { masked }
}

/// The length of `start`, without a last part that is only the beginning of a word in `text`.
fn whole_words(start: &str, text: &str) -> usize {
    let goes_on = text[start.len()..].starts_with(char::is_alphanumeric);
    start.rfind(JOINERS).filter(|_| goes_on).unwrap_or(start.len())
}

/// Whether the numbers in this text, in a widget of this name, may come from the clock.
pub(crate) fn is_dated(name: &str, text: &str) -> bool {
    let is_period = |word: &String| PERIODS.contains(&word.trim_end_matches('s'));
    let is_year = |word: &String| word.parse().is_ok_and(|year: u16| (2000..2100).contains(&year));
    let mut all = words(name).into_iter().chain(words(text));
    all.any(|word| is_calendar(&word) || is_period(&word) || is_year(&word))
}

/// Whether a word of the text goes back and forth between letters and digits, as `3f9a0c` does.
pub(crate) fn has_id(text: &str) -> bool {
    let turns = |word: &str| {
        word.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count()
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| turns(word) > 3)
}

/// Whether all that the widget holds is a calendar or a clock.
pub(crate) fn is_picker(widget: Widget<'_>) -> bool {
    PICKERS.iter().any(|picker| widget.class().ends_with(picker))
}

/// Whether the text names a month or a day.
pub(crate) fn is_calendar_in(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(is_calendar)
}

fn is_calendar(word: &str) -> bool {
    CALENDAR.iter().any(|name| name.eq_ignore_ascii_case(word))
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_and_ids_are_masked() {
        for (text, expected) in [
            ("Due Mon, 3 May at 9:41 PM (f3a9-77)", "Due # at # (#)"),
            ("Wednesday, September 30, 2026", "#"),
            ("Book bdfeaafc-3f1e-4c2a-9d7b-0a1b2c3d4e5f.", "Book #."),
            ("Order X7Q2M9, -12.50", "Order #, -#"),
            ("3-day pass, 2/5 added", "#-day pass, # added"),
            ("共12条", "共#条"),
            ("Add a face", "Add a face"),
        ] {
            assert_eq!(masked(text), expected);
        }
    }

    #[test]
    fn a_number_is_dated_by_its_words_or_its_widget() {
        let dated = [("title", "Week 20"), ("due_date", "14"), ("label", "2025"), ("", "3 May")];
        assert!(dated.iter().all(|(name, text)| is_dated(name, text)));
        assert!(!is_dated("total", "Total: 20"));
        assert_eq!(["Order 3f9a0c", "1080x1920", "5km"].map(has_id), [true, false, false]);
    }
}
