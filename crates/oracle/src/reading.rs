//! Reads the numbers in a text, and the pattern that is left around them.

use crate::engine::Value;

/// More digits than this do not survive in a float.
const MOST_DIGITS: usize = 15;
/// Looking further for the end of a date would take quadratic time on `0.000.000…`.
const LONGEST_MOMENT: usize = 128;
const SIGNS: [char; 2] = ['-', '−'];
pub(crate) const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '₹', '₩', '₽'];
/// These stand only between thousands.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Reading {
    /// The text with `#` for each number, time and date, and the noun after one in the singular.
    pub(crate) pattern: String,
    /// `None` for one that is too long or too large.
    pub(crate) numbers: Vec<Option<Value>>,
}

pub(crate) fn read(text: &str) -> Reading {
    let mut reading = Reading::default();
    let mut rest = text.trim();
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        reading.pattern.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some(length) = moment(rest) {
            reading.pattern.push('#');
            let after = rest[length..].trim_start();
            let half = ["AM", "PM", "am", "pm"].iter().find_map(|half| after.strip_prefix(half));
            rest = half.filter(|r| !r.starts_with(char::is_alphabetic)).unwrap_or(&rest[length..]);
            continue;
        }
        let bare_point = reading.pattern.strip_suffix('.').is_some_and(starts_a_number);
        if bare_point {
            reading.pattern.pop();
        }
        let sign = if take_sign(&mut reading.pattern) { -1.0 } else { 1.0 };
        let (length, number) = number(rest, bare_point);
        reading.numbers.push(number.map(|(value, unit)| Value::rounded(sign * value, unit)));
        reading.pattern.push('#');
        rest = singular(&rest[length..], &mut reading.pattern);
    }
    reading.pattern.push_str(rest);
    reading
}

fn starts_a_number(before: &str) -> bool {
    let last = before.trim_end_matches(SIGNS).chars().next_back();
    last.is_none_or(|c| " :=(".contains(c) || CURRENCIES.contains(&c))
}

/// Removes the minus of `-5`, `-$5` or `$-5`, but not the dash of `1-5` or `A-5`.
fn take_sign(pattern: &mut String) -> bool {
    let bare = pattern.strip_suffix(CURRENCIES).unwrap_or(pattern);
    let sign = bare.strip_suffix(SIGNS).filter(|before| starts_a_number(before));
    sign.map(str::len).map(|at| pattern.remove(at)).is_some()
}

/// The length of a time, a date or a version at the start of `text`.
fn moment(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(LONGEST_MOMENT)];
    [(':', 2), ('-', 3), ('/', 3), ('.', 3)].into_iter().find_map(|(mark, fewest)| {
        let end = text.find(|c: char| !c.is_ascii_digit() && c != mark).unwrap_or(text.len());
        let token = text[..end].trim_end_matches(mark);
        let thousands = mark == '.' && token.split(mark).skip(1).all(|part| part.len() == 3);
        (token.split(mark).count() >= fewest && !thousands).then_some(token.len())
    })
}

/// The length of the number at the start of `text`, with its value and its last digit's worth.
fn number(text: &str, after_point: bool) -> (usize, Option<(f64, f64)>) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    let (mut figures, mut decimals) = (text[..end].to_owned(), if after_point { end } else { 0 });
    let may_group = end <= 3 && !text.starts_with('0');
    let mut grouper = None;
    while let Some(mark) = text[end..].chars().next().filter(|_| decimals == 0) {
        let start = end + mark.len_utf8();
        let count = digits(&text[start..]);
        let more = text[start + count..].strip_prefix(['.', ',']).is_some_and(|r| digits(r) > 0);
        // A lone point before three digits is read as a decimal point, and a lone comma is not.
        let first = mark == ',' || SPACERS.contains(&mark) || mark == '.' && more;
        if may_group && count == 3 && grouper.map_or(first, |grouper| grouper == mark) {
            grouper = Some(mark);
        } else if count > 0 && (mark == '.' || mark == ',') && grouper != Some(mark) {
            decimals = count;
        } else {
            break;
        }
        figures.push_str(&text[start..start + count]);
        end = start + count;
    }
    let mut power = 0_i64;
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        let length = exponent.len() - unsigned.len() + digits(unsigned);
        if let Ok(parsed) = exponent[..length].parse::<i16>() {
            (power, end) = (parsed.into(), end + 1 + length);
        }
    }
    let scale = power - decimals as i64;
    let value = format!("{figures}e{scale}").parse::<f64>().ok().filter(|value| *value < 1e15);
    let unit = if scale == 0 { 0.0 } else { 10_f64.powf(scale as f64) };
    // A long fraction is a float printed in full, and loses nothing that matters.
    let whole_digits = figures.trim_start_matches('0').len().saturating_sub(decimals);
    (end, value.filter(|_| whole_digits <= MOST_DIGITS && unit < 1e15).map(|value| (value, unit)))
}

/// Moves the noun after a number into the pattern without its `s`.
pub(crate) fn singular<'a>(rest: &'a str, pattern: &mut String) -> &'a str {
    let Some(words) = rest.strip_prefix(' ') else { return rest };
    let (noun, after) = words.split_at(words.bytes().take_while(u8::is_ascii_alphabetic).count());
    pattern.push(' ');
    pattern.push_str(match noun {
        "people" => "person",
        _ if noun.len() > 3 && !noun.ends_with("ss") => noun.strip_suffix('s').unwrap_or(noun),
        _ => noun,
    });
    after
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, pattern: &str, numbers: &[f64]) {
        let reading = read(text);
        let found: Vec<_> = reading.numbers.iter().flatten().flat_map(Value::as_number).collect();
        assert_eq!((&*reading.pattern, &*found), (pattern, numbers));
    }

    #[test]
    fn reads_numbers_as_apps_write_them() {
        check("Total: $1,234.50", "Total: $#", &[1234.5]);
        check("3 saved", "# saved", &[3.0]);
        check("12,5 €", "# €", &[12.5]);
        check("1.2E7", "#", &[1.2e7]);
        check("1.234.567,89", "#", &[1_234_567.89]);
        check("1\u{202f}234,50 €", "# €", &[1234.5]);
        check("-$5.00 and $-2", "$# and $#", &[-5.0, -2.0]);
        check("$.50", "$#", &[0.5]);
        check("0,125", "#", &[0.125]);
        check("0.30000000000000004", "#", &[0.300_000_000_000_000_04]);
        check("1-5 of 20.", "#-# of #.", &[1.0, 5.0, 20.0]);
        check("3 eggs", "# egg", &[3.0]);
    }

    #[test]
    fn times_dates_and_versions_are_not_numbers() {
        check("9:41 PM on 2024-03-14, v2.4.0", "# on #, v#", &[]);
    }

    #[test]
    fn what_no_float_can_hold_is_no_number() {
        check("NaN ∞", "NaN ∞", &[]);
        check(&"9".repeat(40), "#", &[]);
        check("1e999 0e999", "# #", &[]);
    }

    #[test]
    fn a_long_run_of_signs_does_not_exhaust_the_stack() {
        let signs = "-".repeat(1_000_000);
        check(&format!("{signs}5"), &format!("{}#", &signs[1..]), &[-5.0]);
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(9),
            ..Default::default()
        })]

        #[test]
        fn no_digit_is_left_in_a_pattern(text in "[0-9.,:eE$€−’ a-]{0,24}") {
            proptest::prop_assert!(!read(&text).pattern.contains(|c: char| c.is_ascii_digit()));
        }
    }
}
