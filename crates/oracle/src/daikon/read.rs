//! The records of a trace: declarations and samples.

use std::io::{BufRead, Read};

use flate2::read::MultiGzDecoder;
use reenact_files::TextReader;
use rustc_hash::FxHashMap;

use super::declaration::{Declaration, unescaped};
use super::lines::{Lines, brief};
use super::literal::Pool;
use super::point::Point;
use super::tables::Tables;
use crate::Error;
use crate::engine::Table;

const MAX_MEMORY: usize = 512 << 20;
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// Reads one trace that begins with its declarations, as a [`Reader`] does.
pub fn read(trace: impl Read) -> Result<Vec<(String, Table)>, Error> {
    let mut reader = Reader::new();
    reader.read(trace)?;
    reader.finish()
}

/// Gathers the samples of each program point from any number of files, plain or gzipped.
///
/// An array is a list, and has a variable `size(…)` beside it. A hash code is a number, and 0 for
/// null. An exit also has the variables of its entry, as `orig(…)`. A procedure with several exits
/// gets a table of them all, named `…:::EXIT`, and the point of an object or a class gets the samples
/// of its methods. `nonsensical`, and `null` for a text or an array, are missing values.
///
/// Files are streamed. A line may have 16 MiB, and a point 10,000 variables. The samples may take
/// 512 MiB, which is about 60 million values. So may each table, and all of them 2 GiB.
#[derive(Debug, Default)]
pub struct Reader {
    points: Vec<Point>,
    /// By each spelling of a point's name.
    places: FxHashMap<Box<[u8]>, usize>,
    /// The samples of entries that await their exits, by the point and the call's number.
    numbered_calls: FxHashMap<(usize, i64), u32>,
    /// The same for calls without a number, which nest.
    nested_calls: FxHashMap<usize, Vec<u32>>,
    pool: Pool,
    /// About how much memory all but the pool takes.
    bytes: usize,
}

impl Reader {
    /// A reader that knows no declaration yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a `.decls` or `.dtrace` file. A point must be declared before its samples.
    pub fn read(&mut self, mut file: impl Read) -> Result<(), Error> {
        self.read_file(&mut file)
    }

    /// Not generic, so that the parser is compiled once, and with this crate's optimisation.
    fn read_file(&mut self, file: &mut dyn Read) -> Result<(), Error> {
        let mut magic = Vec::new();
        file.take(2).read_to_end(&mut magic).map_err(reenact_files::Error::from)?;
        let mut file = magic.as_slice().chain(file);
        let text: &mut dyn Read =
            if magic == GZIP { &mut MultiGzDecoder::new(file) } else { &mut file };
        self.read_records(&mut Lines::new(TextReader::new(text)?))
    }

    /// A table for each point, with its name. A trace without samples is refused.
    pub fn finish(self) -> Result<Vec<(String, Table)>, Error> {
        Ok(self.tables()?.collect())
    }

    /// What [`finish`](Self::finish) gives, one table at a time, which takes less memory.
    pub fn tables(self) -> Result<impl Iterator<Item = (String, Table)> + Send, Error> {
        if self.points.iter().all(|point| point.samples == 0) {
            return Err(Error::NoSamples);
        }
        Tables::new(self.points, self.pool, MAX_MEMORY)
    }

    fn read_records(&mut self, lines: &mut Lines<impl BufRead>) -> Result<(), Error> {
        let mut has_comparability = true;
        while lines.advance()? {
            let line = lines.line();
            let room = MAX_MEMORY.saturating_sub(self.bytes + self.pool.bytes);
            if line.is_empty() {
                continue;
            } else if let Some(&place) = self.places.get(line) {
                self.read_sample(place, lines)?;
            } else if let Some(name) = line.strip_prefix(b"ppt ") {
                let declaration = Declaration::version_2(unescaped(name), lines, room)?;
                self.declare(declaration, has_comparability, room);
            } else {
                match line.trim_ascii().split(|&byte| byte == b' ').next().unwrap_or_default() {
                    b"DECLARE" => {
                        self.declare(Declaration::version_1(lines, room)?, has_comparability, room);
                    }
                    b"var-comparability" => has_comparability = is_implicit(line),
                    b"VarComparability" => {
                        has_comparability = lines.advance()? && is_implicit(lines.line());
                    }
                    b"ListImplementors" => while lines.advance()? && !lines.line().is_empty() {},
                    b"" | b"decl-version" | b"input-language" | [b'#', ..] | [b'/', b'/', ..] => {}
                    _ => {
                        let place = self.respell(lines)?;
                        self.read_sample(place, lines)?;
                    }
                }
            }
            if self.bytes + self.pool.bytes > MAX_MEMORY {
                return Err(lines.error("the samples pass the limit of 512 MiB; split the trace"));
            }
        }
        Ok(())
    }

    /// Of two declarations of one point, the first counts.
    fn declare(&mut self, mut declaration: Declaration, has_comparability: bool, room: usize) {
        if self.places.contains_key(declaration.name.as_bytes()) && declaration.bytes <= room {
            return;
        }
        if !has_comparability {
            declaration.variables.iter_mut().for_each(|it| it.comparability = [None; 2]);
        }
        self.bytes += declaration.bytes;
        self.places.insert(declaration.name.as_bytes().into(), self.points.len());
        self.points.push(Point::new(declaration));
    }

    /// The point that the current line names in a spelling that is new.
    fn respell(&mut self, lines: &Lines<impl BufRead>) -> Result<usize, Error> {
        let line = lines.line();
        let place = *self.places.get(unescaped(line).as_bytes()).ok_or_else(|| {
            lines.error(format!("expected a declared program point, found {:?}", brief(line)))
        })?;
        self.bytes += 64 + line.len();
        self.places.insert(line.into(), place);
        Ok(place)
    }

    fn read_sample(&mut self, place: usize, lines: &mut Lines<impl BufRead>) -> Result<(), Error> {
        let point = &mut self.points[place];
        let name = &point.declaration.name;
        let is_entry = name.ends_with(":::ENTER");
        if let Some((procedure, _)) =
            (point.samples == 0).then(|| name.split_once(":::EXIT")).flatten()
        {
            point.entry = self.places.get(format!("{procedure}:::ENTER").as_bytes()).copied();
        }
        let sample = point.samples as u32;
        self.bytes += 8 * (3 + point.declaration.variables.len());
        let nonce =
            point.read_sample(lines, &mut self.pool, MAX_MEMORY.saturating_sub(self.bytes))?;
        match (point.entry, nonce) {
            (Some(entry), Some(nonce)) => {
                point.entered.push(self.numbered_calls.remove(&(entry, nonce)));
            }
            (Some(entry), None) => {
                point.entered.push(self.nested_calls.get_mut(&entry).and_then(Vec::pop));
            }
            (None, Some(nonce)) if is_entry => {
                _ = self.numbered_calls.insert((place, nonce), sample)
            }
            (None, None) if is_entry => self.nested_calls.entry(place).or_default().push(sample),
            (None, _) => {}
        }
        Ok(())
    }
}

fn is_implicit(line: &[u8]) -> bool {
    line.trim_ascii().ends_with(b"implicit")
}
