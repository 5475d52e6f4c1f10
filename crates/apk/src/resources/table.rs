//! `resources.arsc`: each resource's name, and its value in one language.

use std::collections::BTreeMap;

use nom::bytes::complete::take;
use nom::number::complete::{le_u16, le_u32, u8 as byte};
use nom::sequence::preceded;

use super::{Chunk, Pool, ResourceId, Value, typed_value};
use crate::bytes::parse_at;
use crate::error::Damage;

const TABLE: u16 = 0x0002;
const PACKAGE: u16 = 0x0200;
const TYPE: u16 = 0x0201;
/// Of one type, in the languages that are kept.
const MAX_CONFIGURATIONS: usize = 128;
const MAX_ALIASES: usize = 8;
const MAX_ARRAY_ITEMS: u32 = 256;

/// Android's own resources that apps use for their widgets, in English.
const ANDROID_IDS: &[(u32, &str)] = &[
    (0x0102_0001, "checkbox"),
    (0x0102_0003, "edit"),
    (0x0102_0004, "empty"),
    (0x0102_0006, "icon"),
    (0x0102_000a, "list"),
    (0x0102_0014, "text1"),
    (0x0102_0015, "text2"),
    (0x0102_0016, "title"),
    (0x0102_0019, "button1"),
    (0x0102_001a, "button2"),
    (0x0102_001b, "button3"),
    (0x0102_002c, "home"),
];
const ANDROID_STRINGS: &[(u32, &str)] = &[
    (0x0104_0000, "Cancel"),
    (0x0104_0001, "Copy"),
    (0x0104_0003, "Cut"),
    (0x0104_0009, "Cancel"),
    (0x0104_000a, "OK"),
    (0x0104_000b, "Paste"),
    (0x0104_000c, "Search"),
    (0x0104_000d, "Select all"),
    (0x0104_0013, "OK"),
];

/// The tables of an APK and its splits. Entries are decoded when they are asked for.
#[derive(Default)]
pub(crate) struct Table {
    files: Vec<Vec<u8>>,
    /// By the upper half of their resources' numbers.
    types: BTreeMap<u16, Type>,
}

struct Type {
    name: String,
    /// The one that suits the device best comes first.
    configurations: Vec<Configuration>,
}

/// Where the values of one type for one kind of device lie.
struct Configuration {
    /// Lower suits better: by language, then by how many other things it asks of the device.
    rank: (u8, usize),
    file: usize,
    chunk: usize,
    keys: usize,
    strings: usize,
}

struct Entry {
    key: u32,
    /// One, or an array's.
    values: Vec<(u8, u32)>,
}

impl Table {
    /// Adds a table, as far as it is whole. `locale` is as in `de` or `pt-BR`.
    pub(crate) fn add(&mut self, bytes: Vec<u8>, locale: &str) -> Result<(), Damage> {
        let file = self.files.len();
        self.files.push(bytes);
        let table = Chunk::at(&self.files[file], 0).filter(|chunk| chunk.kind == TABLE);
        let table = table.ok_or("it is not a resource table, or is shorter than it says")?;
        let strings = table.children().find(|&chunk| Pool::new(chunk).is_some());
        let strings = strings.ok_or("its strings are damaged")?.start;
        let mut is_whole = table.is_whole();
        for package in table.children().filter(|chunk| chunk.kind == PACKAGE) {
            is_whole &= package.is_whole();
            let header = (le_u32, take(256usize), le_u32, le_u32, le_u32);
            let (number, _, names, _, keys) =
                parse_at(package.bytes, 8, header).ok_or("a package is cut short")?;
            let names = Chunk::at(package.bytes, names as usize).and_then(Pool::new);
            let names = names.ok_or("the names of its types are damaged")?;
            let keys = package.start + keys as usize;
            for chunk in package.children().filter(|chunk| chunk.kind == TYPE) {
                let Some(kind) = parse_at(chunk.bytes, 8, byte) else { continue };
                let Some(rank) = rank(chunk, locale) else { continue };
                let found = self.types.entry(u16::from_be_bytes([number as u8, kind]));
                let found = found.or_insert_with(|| Type {
                    name: names.get(u32::from(kind).wrapping_sub(1)).unwrap_or_default(),
                    configurations: Vec::new(),
                });
                let at = found.configurations.partition_point(|other| other.rank <= rank);
                let chunk = chunk.start;
                found.configurations.insert(at, Configuration { rank, file, chunk, keys, strings });
                found.configurations.truncate(MAX_CONFIGURATIONS);
            }
        }
        if is_whole { Ok(()) } else { Err("a chunk has a false length") }
    }

    /// As in `id` or `layout`.
    pub(crate) fn kind(&self, id: ResourceId) -> Option<&str> {
        match id.0 >> 16 {
            0x0102 => Some("id"),
            0x0104 => Some("string"),
            kind => Some(&self.types.get(&(kind as u16))?.name),
        }
    }

    /// As in `save`.
    pub(crate) fn name(&self, id: ResourceId) -> Option<String> {
        let Some((configuration, entry)) = self.entries(id).next() else {
            return android(ANDROID_IDS, id);
        };
        self.pool(configuration.file, configuration.keys).get(entry.key)
    }

    pub(crate) fn text(&self, value: &Value) -> Option<String> {
        let mut value = value.clone();
        for _ in 0..MAX_ALIASES {
            value = match value {
                Value::Text(text) => return Some(text),
                Value::Number(_) => return None,
                Value::Reference(id) => match self.values(id).into_iter().next() {
                    Some(value) => value,
                    None => return android(ANDROID_STRINGS, id),
                },
            };
        }
        None
    }

    /// A string's text, or the texts of an array in their order.
    pub(crate) fn texts(&self, id: ResourceId) -> Vec<String> {
        match self.kind(id) {
            Some("string") => self.text(&Value::Reference(id)).into_iter().collect(),
            Some("array") => {
                self.values(id).iter().map(|item| self.text(item).unwrap_or_default()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Each resource of these kinds with the path of each of its files, the best suited first.
    pub(crate) fn files(&self, kinds: &[&str]) -> impl Iterator<Item = (ResourceId, String)> {
        let types = self.types.iter().filter(|(_, it)| kinds.contains(&it.name.as_str()));
        types.flat_map(move |(&upper, it)| {
            it.configurations.iter().flat_map(move |configuration| {
                let strings = self.pool(configuration.file, configuration.strings);
                let chunk = Chunk::at(&self.files[configuration.file], configuration.chunk);
                chunk.into_iter().flat_map(numbers).filter_map(move |number| {
                    let &(kind, data) = entry(chunk?, number)?.values.first()?;
                    let Value::Text(path) = Value::new(kind, data, &strings)? else { return None };
                    Some((ResourceId(u32::from(upper) << 16 | u32::from(number)), path))
                })
            })
        })
    }

    fn values(&self, id: ResourceId) -> Vec<Value> {
        let Some((configuration, entry)) = self.entries(id).next() else { return Vec::new() };
        let strings = self.pool(configuration.file, configuration.strings);
        let value = |(kind, data)| Value::new(kind, data, &strings).unwrap_or(Value::Number(data));
        entry.values.into_iter().map(value).collect()
    }

    fn entries(&self, id: ResourceId) -> impl Iterator<Item = (&Configuration, Entry)> {
        let found = self.types.get(&((id.0 >> 16) as u16));
        found.into_iter().flat_map(|it| &it.configurations).filter_map(move |configuration| {
            let chunk = Chunk::at(&self.files[configuration.file], configuration.chunk)?;
            Some((configuration, entry(chunk, id.0 as u16)?))
        })
    }

    fn pool(&self, file: usize, start: usize) -> Pool<'_> {
        Chunk::at(&self.files[file], start).and_then(Pool::new).unwrap_or_default()
    }
}

fn android(known: &[(u32, &str)], id: ResourceId) -> Option<String> {
    known.iter().find(|(number, _)| *number == id.0).map(|(_, text)| (*text).to_owned())
}

/// `None` for another language than the device's or English.
fn rank(chunk: Chunk<'_>, locale: &str) -> Option<(u8, usize)> {
    let configuration = chunk.bytes.get(20..chunk.header_length)?;
    let (language, region) = (configuration.get(8..10)?, configuration.get(10..12)?);
    let mut wanted = locale.split(['-', '_']);
    let wanted_language = wanted.next().unwrap_or_default().to_ascii_lowercase();
    // Android stores three languages under their former codes.
    let former = match wanted_language.as_str() {
        "he" => "iw",
        "id" => "in",
        "yi" => "ji",
        same => same,
    };
    let is_wanted = language == wanted_language.as_bytes() || language == former.as_bytes();
    let by_language = match language {
        _ if is_wanted && wanted.any(|part| part.as_bytes().eq_ignore_ascii_case(region)) => 0,
        _ if is_wanted && region == [0, 0] => 1,
        // An app's default strings are mostly American English.
        _ if is_wanted && language != b"en" => 2,
        [0, 0] => 3,
        b"en" => 4,
        _ => return None,
    };
    Some((by_language, configuration[12..].iter().filter(|&&byte| byte != 0).count()))
}

const SPARSE: u8 = 0x01;
const SHORT_OFFSETS: u8 = 0x02;

/// A type chunk's flags, its index, and its entries.
fn parts(chunk: Chunk<'_>) -> Option<(u8, &[u8], &[u8])> {
    let (flags, _, count, start) = parse_at(chunk.bytes, 9, (byte, le_u16, le_u32, le_u32))?;
    let row_bytes = if flags & (SPARSE | SHORT_OFFSETS) == SHORT_OFFSETS { 2 } else { 4 };
    let index = chunk.body().get(..(count.min(1 << 16) as usize) * row_bytes)?;
    Some((flags, index, chunk.bytes.get(start as usize..)?))
}

/// The numbers that may have an entry.
fn numbers(chunk: Chunk<'_>) -> Vec<u16> {
    let Some((flags, index, _)) = parts(chunk) else { return Vec::new() };
    if flags & SPARSE != 0 {
        return index
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, _, _]| u16::from_le_bytes([a, b]))
            .collect();
    }
    let count = index.len() / if flags & SHORT_OFFSETS != 0 { 2 } else { 4 };
    (0..=u16::MAX).take(count).collect()
}

fn entry(chunk: Chunk<'_>, number: u16) -> Option<Entry> {
    const COMPLEX: u16 = 0x01;
    const COMPACT: u16 = 0x08;
    let (flags, index, entries) = parts(chunk)?;
    let offset = if flags & SPARSE != 0 {
        let rows = index.as_chunks::<4>().0;
        let at = rows.binary_search_by_key(&number, |&[a, b, _, _]| u16::from_le_bytes([a, b]));
        4 * usize::from(parse_at(&rows[at.ok()?], 2, le_u16)?)
    } else if flags & SHORT_OFFSETS != 0 {
        let offset = parse_at(index, 2 * usize::from(number), le_u16);
        4 * usize::from(offset.filter(|&offset| offset != u16::MAX)?)
    } else {
        parse_at(index, 4 * usize::from(number), le_u32)? as usize
    };
    let (size, flags, key) = parse_at(entries, offset, (le_u16, le_u16, le_u32))?;
    if flags & COMPACT != 0 {
        return Some(Entry { key: size.into(), values: vec![((flags >> 8) as u8, key)] });
    }
    let after = offset + usize::from(size);
    if flags & COMPLEX == 0 {
        return Some(Entry { key, values: vec![parse_at(entries, after, typed_value)?] });
    }
    let count = parse_at(entries, offset + 12, le_u32)?.min(MAX_ARRAY_ITEMS) as usize;
    let item = |number| parse_at(entries, after + 12 * number, preceded(le_u32, typed_value));
    Some(Entry { key, values: (0..count).map_while(item).collect() })
}
