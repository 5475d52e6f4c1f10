//! One cell: as people type it, and as a spreadsheet shows it without running it.

use std::borrow::Cow;
use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

/// A cell's text, without stray spaces and without the guard that [`write_row`] adds.
pub(super) fn clean(cell: &[u8]) -> Cow<'_, str> {
    fn tidy(cell: &str) -> &str {
        let text = trim(cell);
        // The parser takes quotes for text where a space stands before them.
        let unquoted = || text.strip_prefix('"')?.strip_suffix('"').map(trim);
        let text = if cell.starts_with('"') { text } else { unquoted().unwrap_or(text) };
        text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
    }
    match reenact_files::decode_part(cell) {
        Cow::Borrowed(text) if text.is_ascii() => Cow::Borrowed(tidy(text)),
        // Text copied from a web page has no-break spaces.
        text => Cow::Owned(tidy(&text).replace(['\u{a0}', '\u{202f}'], " ")),
    }
}

/// One spelling for a task, worker or label that keyboards and systems spell in several.
///
/// Accents are composed. Full-width letters and digits become ASCII where nothing else is in the
/// name: among Chinese or Japanese words they are the writer's choice.
pub(crate) fn canonical(name: Cow<'_, str>) -> Cow<'_, str> {
    let narrow = |c: char| match c {
        '\u{3000}' => Some(' '),
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0),
        _ => c.is_ascii().then_some(c),
    };
    if name.is_ascii() {
        return name;
    }
    name.chars().map(narrow).collect::<Option<_>>().unwrap_or_else(|| name.nfc().collect())
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\x1a' | '\0')
    })
}

/// Looks past guards, so that a text which starts with an apostrophe survives a round trip.
fn is_formula(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    let is_number = |digits: &str| {
        digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<f64>().is_ok()
    };
    start.starts_with(['=', '+', '-', '@']) && !text.strip_prefix('-').is_some_and(is_number)
}

/// Writes a row in which no cell is a live formula.
pub(crate) fn write_row(out: &mut dyn Write, cells: &[&str]) -> io::Result<()> {
    // A spreadsheet may also split at tabs and semicolons. The writer quotes its comment mark.
    let has_tab = cells.iter().any(|cell| cell.contains('\t'));
    let style = if has_tab { QuoteStyle::Always } else { QuoteStyle::Necessary };
    let mut row = WriterBuilder::new()
        .quote_style(style)
        .comment(Some(b';'))
        .buffer_capacity(256)
        .from_writer(Vec::new());
    let guarded =
        |cell: &&str| if is_formula(cell) { format!("'{cell}") } else { cell.to_string() };
    row.write_record(cells.iter().map(guarded))?;
    out.write_all(&row.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
