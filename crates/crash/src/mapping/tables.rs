//! The `proguard` crate's lookup tables, with what they lack: fields, and every outline.

use std::collections::HashSet;
use std::ops::Deref;

use proguard::ProguardCache;

pub(super) struct Tables<'a> {
    pub(super) cache: ProguardCache<'a>,
    pub(super) extras: &'a Extras,
}

/// Members are known by a hash of their obfuscated class and name, which takes little memory.
#[derive(Default)]
pub(super) struct Extras {
    outlines: HashSet<u64>,
    /// Sorted, each with where its original name starts in `names`.
    fields: Vec<(u64, u32)>,
    /// Each ends in a space.
    names: String,
}

impl Extras {
    pub(super) fn of(mapping: &str) -> Self {
        let mut extras = Self::default();
        let (mut class, mut method) = ("", "");
        for line in mapping.lines() {
            match line.rsplit_once(" -> ").filter(|_| !line.starts_with('#')) {
                Some((_, obfuscated)) if line.ends_with(':') => {
                    class = obfuscated.trim_end_matches(':')
                }
                Some((original, obfuscated)) if original.contains('(') => method = obfuscated,
                Some((original, obfuscated)) => {
                    extras.fields.push((key(class, obfuscated), extras.names.len() as u32));
                    extras.names.extend([original.rsplit([' ', '.']).next().unwrap_or(""), " "]);
                }
                None if line.contains("com.android.tools.r8.outline\"") => {
                    extras.outlines.insert(key(class, method));
                }
                None => {}
            }
        }
        extras.fields.sort_unstable();
        extras
    }
}

impl Tables<'_> {
    /// Whether R8 made the method of code that several others shared.
    pub(super) fn is_outline(&self, class: &str, method: &str) -> bool {
        self.extras.outlines.contains(&key(class, method))
    }

    pub(super) fn field(&self, class: &str, name: &str) -> Option<&str> {
        let Extras { fields, names, .. } = self.extras;
        let at = fields.binary_search_by_key(&key(class, name), |field| field.0).ok()?;
        names[fields[at].1 as usize..].split(' ').next()
    }
}

impl<'a> Deref for Tables<'a> {
    type Target = ProguardCache<'a>;

    fn deref(&self) -> &Self::Target {
        &self.cache
    }
}

fn key(class: &str, member: &str) -> u64 {
    reenact_files::stable_hash(class.bytes().chain([b' ']).chain(member.bytes()))
}
