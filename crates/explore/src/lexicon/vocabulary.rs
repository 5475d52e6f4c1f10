//! The concepts of `vocabulary.txt`, indexed.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FILLER, stem};

pub(super) static VOCABULARY: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::parse(include_str!("vocabulary.txt")));

#[derive(Default)]
pub(super) struct Vocabulary {
    names: Vec<&'static str>,
    doors: Vec<Vec<u16>>,
    by_stem: FxHashMap<String, Vec<u16>>,
    /// By first word: the second, and the two joined.
    phrases: FxHashMap<&'static str, Vec<(&'static str, String)>>,
    /// Words of scripts with no spaces, the longest first, each with its concept's name.
    unspaced: Vec<(&'static str, &'static str)>,
    filler: FxHashSet<&'static str>,
}

impl Vocabulary {
    fn parse(text: &'static str) -> Self {
        let mut vocabulary =
            Self { filler: FILLER.split_whitespace().collect(), ..Self::default() };
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines: Vec<_> = lines.map(|line| line.split_once('>').unwrap_or((line, ""))).collect();
        for (concept, (words, _)) in (0..).zip(&lines) {
            let name = words.split_whitespace().next().unwrap_or_default();
            vocabulary.names.push(name);
            for word in words.split_whitespace() {
                vocabulary.add(word, name, concept);
            }
        }
        for (_, doors) in lines {
            let number = |door| (0..).zip(&vocabulary.names).find(|(_, name)| **name == door);
            let known = |door| number(door).expect("each door in vocabulary.txt is a concept").0;
            vocabulary.doors.push(doors.split_whitespace().map(known).collect());
        }
        vocabulary.unspaced.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        vocabulary
    }

    fn add(&mut self, word: &'static str, name: &'static str, concept: u16) {
        if word.starts_with(|c| c >= '\u{3040}') {
            return self.unspaced.push((word, name));
        }
        let joined = word.replace('-', "");
        let concepts = self.by_stem.entry(stem(&joined)).or_default();
        if !concepts.contains(&concept) {
            concepts.push(concept);
        }
        if let Some((first, second)) = word.split_once('-') {
            self.phrases.entry(first).or_default().push((second, joined));
        }
    }

    pub(super) fn concepts(&self, stem: &str) -> &[u16] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    pub(super) fn name(&self, concept: u16) -> &str {
        self.names[usize::from(concept)]
    }

    pub(super) fn doors(&self, concept: u16) -> &[u16] {
        &self.doors[usize::from(concept)]
    }

    pub(super) fn is_filler(&self, word: &str) -> bool {
        self.filler.contains(word)
    }

    pub(super) fn phrase(&self, first: &str, second: &str) -> Option<&str> {
        let phrase = self.phrases.get(first)?.iter().find(|(known, _)| *known == second);
        phrase.map(|(_, joined)| joined.as_str())
    }

    /// The concepts' names for the known words in a run of characters, read from its start.
    pub(super) fn translate<'a>(&'a self, mut run: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::from_fn(move || {
            loop {
                if let Some((word, name)) = self.unspaced.iter().find(|(w, _)| run.starts_with(w)) {
                    run = &run[word.len()..];
                    return Some(*name);
                }
                run = &run[run.chars().next()?.len_utf8()..];
            }
        })
    }

    /// Two known words that are written as one.
    pub(super) fn split<'a>(&self, word: &'a str) -> Option<[&'a str; 2]> {
        let known = |part: &str| self.is_filler(part) || !self.concepts(&stem(part)).is_empty();
        let cuts = (3..word.len().saturating_sub(2)).rev().filter(|_| word.len() <= 24);
        let mut parts = cuts.filter_map(|cut| word.split_at_checked(cut));
        parts.find(|(head, tail)| known(tail) && known(head)).map(<[&str; 2]>::from)
    }
}
