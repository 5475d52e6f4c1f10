//! The records of a trace: declarations and samples.

use std::io::Read;

use reenact_files::TextReader;
use rustc_hash::FxHashMap;

use super::lines::{Lines, brief, text};
use super::point::Point;
use crate::Error;
use crate::engine::Table;

const MAX_MEMORY: usize = 512 << 20;

/// Reads one trace that begins with its declarations, as a [`Reader`] does.
pub fn read(trace: impl Read) -> Result<Vec<(String, Table)>, Error> {
    let mut reader = Reader::new();
    reader.read(trace)?;
    reader.finish()
}

/// Gathers the scalar variables of each program point from any number of files.
///
/// Arrays and hash codes are passed over. `nonsensical` and `null` are missing values.
///
/// Files are streamed. A line may have 16 MiB, and a point 10,000 variables. The tables may take
/// 512 MiB, which is about 60 million values.
#[derive(Debug, Default)]
pub struct Reader {
    points: Vec<(String, Point)>,
    places: FxHashMap<Box<[u8]>, usize>,
    /// About how much memory the points take.
    bytes: usize,
}

impl Reader {
    /// A reader that knows no declaration yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a `.decls` or `.dtrace` file. A point must be declared before its samples.
    pub fn read(&mut self, file: impl Read) -> Result<(), Error> {
        let mut lines = Lines::new(TextReader::new(file)?);
        while lines.advance()? {
            let line = lines.line();
            if let Some(&place) = self.places.get(line) {
                let point = &mut self.points[place].1;
                let others = self.bytes - point.bytes();
                let read = point.read_sample(&mut lines, MAX_MEMORY.saturating_sub(others));
                self.bytes = others + point.bytes();
                read?;
            } else if let Some(name) = line.strip_prefix(b"ppt ") {
                let name: Box<[u8]> = name.trim_ascii().into();
                let room = MAX_MEMORY.saturating_sub(self.bytes);
                let point = Point::declared(&mut lines, room)?;
                if !self.places.contains_key(&name) || point.bytes() > room {
                    self.bytes += point.bytes();
                    let shown = text(&name).replace("\\_", " ").replace("\\\\", "\\");
                    self.places.insert(name, self.points.len());
                    self.points.push((shown, point));
                }
            } else if line == b"DECLARE" {
                return Err(
                    lines.error("version 1 declarations are not read; expected version 2.0")
                );
            } else if !is_aside(line) {
                let found = brief(line);
                return Err(
                    lines.error(format!("expected a declared program point, found {found:?}"))
                );
            }
            if self.bytes > MAX_MEMORY {
                return Err(lines.error("the samples pass the limit of 512 MiB; split the trace"));
            }
        }
        Ok(())
    }

    /// A table for each point, with its name. A trace without samples is refused.
    pub fn finish(self) -> Result<Vec<(String, Table)>, Error> {
        let points = self.points.into_iter().map(|(name, point)| (name, point.into_table()));
        let tables: Vec<_> = points.collect();
        if tables.iter().all(|(_, table)| table.is_empty()) {
            return Err(Error::NoSamples);
        }
        Ok(tables)
    }
}

fn is_aside(line: &[u8]) -> bool {
    let word = line.split(|&byte| byte == b' ').next().unwrap_or_default();
    matches!(word, b"" | b"decl-version" | b"var-comparability" | b"input-language")
        || word.starts_with(b"#")
        || word.starts_with(b"//")
}
