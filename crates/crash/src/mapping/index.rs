//! Where each class stands in a mapping's text.
//!
//! The `proguard` crate's tables take dozens of times the size of their text, and a crash names
//! few classes. So the text is kept, and a class gets its tables when it is first asked for.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use proguard::ProguardRecord;

use super::tables::Tables;

pub(super) struct Index {
    text: String,
    id: Option<String>,
    /// Where each class's line begins, ascending.
    starts: Vec<u32>,
    /// The hash of a name, and the start of its class. Sorted.
    by_obfuscated: Vec<(u32, u32)>,
    by_original: Vec<(u32, u32)>,
    hasher: RandomState,
    tables: Mutex<HashMap<u32, Arc<Tables>>>,
}

/// The original and the obfuscated name.
type Names<'a> = (&'a str, &'a str);

impl Index {
    /// `text` must be shorter than 4 GiB. The error says what stood in the place of classes.
    pub(super) fn new(text: String) -> Result<Self, String> {
        let hasher = RandomState::new();
        let mut id = None;
        let mut starts = Vec::new();
        let mut by_obfuscated = Vec::new();
        let mut by_original = Vec::new();
        for line in lines(&text) {
            if let Some(note) = line.strip_prefix('#') {
                if let Some(value) = note.trim_start().strip_prefix("pg_map_id:") {
                    id = Some(value.trim().to_owned());
                }
            } else if let Some((original, obfuscated)) = names(line) {
                let start = (line.as_ptr().addr() - text.as_ptr().addr()) as u32;
                starts.push(start);
                by_obfuscated.push((hasher.hash_one(obfuscated) as u32, start));
                by_original.push((hasher.hash_one(original) as u32, start));
            }
        }
        if starts.is_empty() {
            let is_stray = |line: &&str| ProguardRecord::try_parse(tidy(line).as_bytes()).is_err();
            let stray = lines(&text).find(is_stray);
            let brief = |line: &str| format!("{:?}", line.chars().take(60).collect::<String>());
            return Err(stray.map_or("no classes".to_owned(), brief));
        }
        by_obfuscated.sort_unstable();
        by_original.sort_unstable();
        let tables = Mutex::default();
        Ok(Self { text, id, starts, by_obfuscated, by_original, hasher, tables })
    }

    /// R8's stamp of the build.
    pub(super) fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub(super) fn classes(&self) -> usize {
        self.starts.len()
    }

    /// The original name of an obfuscated class.
    pub(super) fn remap_class(&self, class: &str) -> Option<&str> {
        self.obfuscated_as(class).last().map(|start| self.names_at(start).0)
    }

    /// The original class and name, if the class has only one method of that obfuscated name.
    pub(super) fn remap_method(&self, class: &str, method: &str) -> Option<(String, String)> {
        let tables = self.tables(class)?;
        let (class, method) = tables.cache().remap_method(class, method)?;
        Some((class.to_owned(), method.to_owned()))
    }

    /// Whether a class of this original name was given another.
    pub(super) fn was_renamed(&self, original: &str) -> bool {
        self.originally(original).any(|start| self.names_at(start).1 != original)
    }

    /// The tables for the frames of an obfuscated class.
    pub(super) fn tables(&self, class: &str) -> Option<Arc<Tables>> {
        let first = self.obfuscated_as(class).next()?;
        let mut known = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = known.entry(first).or_insert_with(|| self.make_tables(class).into());
        Some(Arc::clone(tables))
    }

    fn make_tables(&self, class: &str) -> Tables {
        let own: String =
            self.obfuscated_as(class).flat_map(|start| self.section(start)).map(tidy).collect();
        // The notes below a class's line name its source file, also for what was inlined from it.
        let homes: BTreeSet<&str> = own.lines().filter_map(inlined_from).collect();
        let mut context = String::new();
        for start in homes.into_iter().filter_map(|home| self.originally(home).last()) {
            let mut section = self.section(start);
            context.extend(section.next().map(tidy));
            context.extend(section.take_while(|line| line.starts_with('#')).map(tidy));
        }
        Tables::new(&context, &own)
    }

    fn obfuscated_as(&self, name: &str) -> impl Iterator<Item = u32> {
        let candidates = self.with_hash_of(name, &self.by_obfuscated);
        candidates.filter(move |&start| self.names_at(start).1 == name)
    }

    fn originally(&self, name: &str) -> impl Iterator<Item = u32> {
        let candidates = self.with_hash_of(name, &self.by_original);
        candidates.filter(move |&start| self.names_at(start).0 == name)
    }

    fn with_hash_of(&self, name: &str, sorted: &[(u32, u32)]) -> impl Iterator<Item = u32> {
        let hash = self.hasher.hash_one(name) as u32;
        let from_first = &sorted[sorted.partition_point(|entry| entry.0 < hash)..];
        from_first.iter().take_while(move |entry| entry.0 == hash).map(|entry| entry.1)
    }

    fn names_at(&self, start: u32) -> Names<'_> {
        lines(&self.text[start as usize..]).next().and_then(names).unwrap_or_default()
    }

    /// A class's line, and those of its members.
    fn section(&self, start: u32) -> impl Iterator<Item = &str> {
        let next = self.starts.get(self.starts.partition_point(|&other| other <= start));
        lines(&self.text[start as usize..next.map_or(self.text.len(), |&next| next as usize)])
    }
}

/// The lines that are not blank, trimmed.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let lines = ends.map(move |end| text[std::mem::replace(&mut start, end + 1)..end].trim());
    lines.filter(|line| !line.is_empty())
}

/// The parser insists on four spaces before a member, which editors and web pages do not keep.
fn tidy(line: &str) -> String {
    let is_member = !line.ends_with(':') && !line.starts_with('#');
    [if is_member { "    " } else { "" }, line, "\n"].concat()
}

fn names(line: &str) -> Option<Names<'_>> {
    match line.ends_with(':').then(|| ProguardRecord::try_parse(line.as_bytes()))? {
        Ok(ProguardRecord::Class { original, obfuscated }) => Some((original, obfuscated)),
        _ => None,
    }
}

/// The class of the method on an indented line, where that is another's.
fn inlined_from(line: &str) -> Option<&str> {
    match ProguardRecord::try_parse(line.as_bytes()) {
        Ok(ProguardRecord::Method { original_class, .. }) => original_class,
        _ => None,
    }
}
