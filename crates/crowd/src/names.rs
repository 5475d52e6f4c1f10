//! Names as dense numbers, with a few bytes of overhead each.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
}

impl Names {
    /// The most memory that the names read from tables may take.
    pub(crate) const MAX_BYTES: usize = 256 << 20;

    /// About how much memory they take.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + 16 * self.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn name(&self, number: usize) -> &str {
        slice(&self.text, &self.ends, number)
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        let same = |&number: &u32| self.name(number as usize) == name;
        self.numbers.find(FxBuildHasher.hash_one(name), same).copied()
    }

    pub(crate) fn add(&mut self, name: &str) -> u32 {
        if let Some(number) = self.find(name) {
            return number;
        }
        let Self { text, ends, numbers } = self;
        let number = ends.len() as u32;
        text.push_str(name);
        ends.push(text.len());
        let hash = |&number: &u32| FxBuildHasher.hash_one(slice(text, ends, number as usize));
        numbers.insert_unique(hash(&number), number, hash);
        number
    }
}

fn slice<'a>(text: &'a str, ends: &[usize], number: usize) -> &'a str {
    let start = number.checked_sub(1).map_or(0, |previous| ends[previous]);
    &text[start..ends[number]]
}
