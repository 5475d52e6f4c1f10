//! The `proguard` crate's lookup tables of one class, with what they lack: fields, and every outline.

use std::collections::{HashMap, HashSet};

use proguard::{ProguardCache, ProguardMapping};

pub(super) struct Tables {
    bytes: Vec<u8>,
    /// Where they begin, aligned.
    start: usize,
    /// The obfuscated names of methods.
    outlines: HashSet<String>,
    /// The original names, by the obfuscated ones.
    fields: HashMap<String, String>,
}

impl Tables {
    /// `context` is what the rest of the mapping says about the methods inlined into `class`.
    pub(super) fn new(context: &str, class: &str) -> Self {
        let mapping = [context, class].concat();
        let mut written = Vec::new();
        ProguardCache::write(&ProguardMapping::new(mapping.as_bytes()), &mut written)
            .expect("writing to memory succeeds");
        let mut bytes = Vec::<u8>::with_capacity(written.len() + 8);
        let start = bytes.as_ptr().addr().wrapping_neg() % 8;
        bytes.resize(start, 0);
        bytes.extend_from_slice(&written);

        let (mut outlines, mut fields) = (HashSet::new(), HashMap::new());
        let mut method = "";
        for line in class.lines().filter(|line| !line.ends_with(':')) {
            match line.rsplit_once(" -> ").filter(|_| !line.starts_with('#')) {
                Some((original, obfuscated)) if original.contains('(') => method = obfuscated,
                Some((original, obfuscated)) => {
                    let name = original.rsplit([' ', '.']).next().unwrap_or("");
                    fields.insert(obfuscated.to_owned(), name.to_owned());
                }
                None if line.contains("com.android.tools.r8.outline\"") => {
                    outlines.insert(method.to_owned());
                }
                None => {}
            }
        }
        Self { bytes, start, outlines, fields }
    }

    pub(super) fn cache(&self) -> ProguardCache<'_> {
        ProguardCache::parse(&self.bytes[self.start..]).expect("the tables were just written")
    }

    /// Whether R8 made the method of code that several others shared.
    pub(super) fn is_outline(&self, method: &str) -> bool {
        self.outlines.contains(method)
    }

    pub(super) fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }
}
