//! Tables as people save them.

mod cell;
mod header;

use std::io::{self, Cursor, Read};

use csv::ByteRecord;
use reenact_files::TextReader;

use cell::clean;
pub(crate) use cell::write_row;
#[cfg(feature = "review")]
pub(crate) use cell::{canonical, trim};
pub use header::Columns;
use header::Header;

use crate::error::{Slips, quoted};
use crate::names::Names;
use crate::{Error, Role, Warning};

/// How much of the start is searched for the header.
const SAMPLE: u64 = 64 * 1024;
const MAX_ROW: usize = 16 << 20;
const MAX_LABELS: usize = 4_000_000;
/// A last row of our own. It arrives as a row unless a quote was left open.
const END: &[u8] = b"\n\0end";
const SWALLOWED: &str = "a cell seems to hold whole rows; look for a stray quote (\")";

/// Reads a table of tasks and their known labels, such as gold questions or the truth.
///
/// It takes the forms that [`AnswersBuilder::read_csv`](crate::AnswersBuilder::read_csv) takes.
/// The labels' column may also be called `truth` or `gold`. It may have 4 million tasks.
pub fn read_labels(reader: impl Read, columns: &Columns) -> Result<Vec<(String, String)>, Error> {
    let (mut labels, mut tasks, mut bytes) = (Vec::new(), Names::default(), 0);
    Table::open(reader, &columns.of_truth(), [Role::Task, Role::Label], 2)?.for_each_known(
        |row| {
            let [task, label] = row.cells;
            if task.is_empty() || label.is_empty() {
                return Ok(());
            }
            bytes += task.len() + label.len();
            match labels.get(tasks.add(task) as usize) {
                None if labels.len() == MAX_LABELS || bytes > Names::MAX_BYTES / 2 => {
                    return Err(
                        row.error("more than the limit of 4 million tasks or 128 MiB".into())
                    );
                }
                None => labels.push((task.to_owned(), label.to_owned())),
                Some((_, earlier)) if earlier == label => {}
                Some((_, earlier)) => {
                    let [task, earlier, label] = [task, earlier, label].map(quoted);
                    return Err(row.error(format!("{task} is {label} here, but {earlier} above")));
                }
            }
            Ok(())
        },
    )?;
    Ok(labels)
}

/// The rows of tables that a person should look at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    rejected: Slips,
    swallowed: Slips,
}

impl Doubts {
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Warning> + use<> {
        let rejected = self.rejected.warning("an answer that was rejected is left out");
        rejected.into_iter().chain(self.swallowed.warning(SWALLOWED))
    }
}

/// The rows below a header, cut down to `N` columns.
pub(crate) struct Table<'a, const N: usize> {
    reader: csv::Reader<Metered<'a>>,
    header: Header<N>,
    columns: Columns,
    roles: [Role; N],
    required: usize,
}

pub(crate) struct Row<'a, const N: usize> {
    pub(crate) line: u64,
    pub(crate) cells: [&'a str; N],
}

impl<const N: usize> Row<'_, N> {
    pub(crate) fn error(&self, problem: String) -> Error {
        Error::Row { line: self.line, problem }
    }
}

impl<'a, const N: usize> Table<'a, N> {
    /// The first `required` roles must have a column. The others' cells are empty without one.
    pub(crate) fn open(
        reader: impl Read + 'a,
        columns: &Columns,
        roles: [Role; N],
        required: usize,
    ) -> Result<Self, Error> {
        let mut text = Lines { source: TextReader::new(reader)?, after_return: false };
        let mut sample = Vec::new();
        text.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
        let header = Header::find(&sample, columns, roles, required)?;
        let source = Box::new(Cursor::new(sample).chain(text).chain(END));
        let reader = parser(header.delimiter, Metered { source, in_row: 0 });
        Ok(Self { reader, header, columns: columns.clone(), roles, required })
    }

    /// For labels that must be beyond doubt, where what would be a warning is an error.
    pub(crate) fn for_each_known(
        self,
        visit: impl FnMut(Row<'_, N>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut doubts = Doubts::default();
        self.for_each(&mut doubts, visit)?;
        let warning = doubts.swallowed.warning(SWALLOWED);
        warning.map_or(Ok(()), |warning| Err(Error::Invalid(warning.to_string())))
    }

    pub(crate) fn for_each(
        mut self,
        doubts: &mut Doubts,
        mut visit: impl FnMut(Row<'_, N>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut record, mut to_skip) = (ByteRecord::new(), self.header.rows);
        loop {
            self.reader.get_mut().in_row = 0;
            let before = self.reader.position().line();
            let more = self.reader.read_byte_record(&mut record).map_err(io_error)?;
            let refuse = |line, problem: &str| Err(Error::Row { line, problem: problem.into() });
            if self.reader.get_ref().in_row > MAX_ROW {
                return refuse(before, "a row is longer than the limit of 16 MiB");
            }
            if !more || record.as_slice() == &END[1..] {
                return Ok(());
            }
            // The parser's own line for a record is that of the blank lines above it.
            let breaks = record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            let line = self.reader.position().line() - breaks;
            if record.as_slice().ends_with(END) {
                return refuse(line, "a quote (\") is opened and never closed");
            }
            let line = line - 1;
            if to_skip > 0 {
                to_skip -= 1;
                continue;
            }
            if let Some(next) = self.header.next(&record, &self.columns, self.roles, self.required)
            {
                self.header = next?;
                continue;
            }
            if breaks > 0 && self.header.has_swallowed_rows(&record) {
                doubts.swallowed.note(|| format!("line {line}"));
            }
            if self.header.is_rejected(&record) {
                doubts.rejected.note(|| format!("line {line}"));
                continue;
            }
            if record.iter().skip(self.header.width).any(|extra| !clean(extra).is_empty()) {
                let (found, width) = (record.len(), self.header.width);
                let problem = format!(
                    "{found} cells, but the table has {width} columns; \
                     put quotes around a cell that holds {:?}",
                    char::from(self.header.delimiter)
                );
                return refuse(line, &problem);
            }
            let cells: [_; N] = std::array::from_fn(|index| {
                let place = self.header.places[index];
                let text = clean(place.and_then(|place| record.get(place)).unwrap_or_default());
                // A fix is code, in which every character counts.
                if self.roles[index] == Role::Fix { text } else { cell::canonical(text) }
            });
            let cells = cells.each_ref().map(|cell| &**cell);
            // Dashes alone are a rule under the header, as in Markdown.
            let is_blank = |cell: &&str| cell.bytes().all(|byte| matches!(byte, b'-' | b':'));
            if !cells.iter().all(is_blank) && !self.header.is_repeated(cells) {
                visit(Row { line, cells })?;
            }
        }
    }
}

/// Rows of bytes and of any length can fail only to be read.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn parser<R: Read>(delimiter: u8, source: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(source)
}

/// Makes every kind of line end a `\n`, so that lines are counted as an editor counts them.
struct Lines<R> {
    source: R,
    after_return: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.source.read(buffer)?;
            if count == 0 || !(self.after_return || buffer[..count].contains(&b'\r')) {
                return Ok(count);
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

/// Ends the input early rather than let one row fill memory.
struct Metered<'a> {
    source: Box<dyn Read + 'a>,
    in_row: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = if self.in_row > MAX_ROW { 0 } else { self.source.read(buffer)? };
        self.in_row += count;
        Ok(count)
    }
}
