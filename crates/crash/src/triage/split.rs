//! One signature may stand for several bugs, which only `is_same` tells apart.

use std::collections::HashMap;

use crate::Crash;
use crate::identity::{self, Marks};

/// How many bugs of one signature, or of one start, a report is compared with.
pub(super) const MOST_CANDIDATES: usize = 64;

/// How many unlike reports of a bug are kept to compare the next one with. One is too few: a
/// report without a message is the same as two that are not the same as each other.
const MOST_WITNESSES: usize = 4;

/// Numbers the bugs in order of appearance, with a bounded number of comparisons for each report.
#[derive(Default)]
pub(super) struct Sorter {
    signatures: HashMap<String, Family>,
    witnesses: Vec<Vec<(Marks, Crash)>>,
}

/// The bugs of one signature.
#[derive(Default)]
struct Family {
    bugs: Vec<usize>,
    by_subject: HashMap<u64, Vec<usize>>,
    by_marks: HashMap<u64, usize>,
}

impl Sorter {
    /// `best` gives the most complete report so far of a bug.
    pub(super) fn bug_of<'a>(
        &mut self,
        crash: &Crash,
        marks: Marks,
        best: impl Fn(usize) -> &'a Crash,
    ) -> usize {
        let family = self.signatures.entry(crash.signature.clone()).or_default();
        if let Some(bug) = family.by_marks.get(&marks.all()) {
            return *bug;
        }
        let alike = family.by_subject.entry(marks.subject()).or_default();
        let fits = |bug: &usize| {
            best(*bug).is_same(crash)
                && self.witnesses[*bug].iter().all(|(_, witness)| witness.is_same(crash))
        };
        let recent = alike.iter().rev().take(MOST_CANDIDATES);
        let found = recent.chain(family.bugs.iter().take(MOST_CANDIDATES)).copied().find(fits);
        let bug = found.unwrap_or(self.witnesses.len());
        if found.is_none() {
            self.witnesses.push(Vec::new());
            family.bugs.push(bug);
            alike.push(bug);
        }
        family.by_marks.insert(marks.all(), bug);
        let witnesses = &mut self.witnesses[bug];
        if witnesses.len() < MOST_WITNESSES
            && witnesses.iter().all(|(seen, _)| seen.without_lines() != marks.without_lines())
        {
            witnesses.push((marks, crash.clone()));
        }
        bug
    }
}

/// Gives crashes that share a signature a suffix each, from the most lasting mark that is its own.
pub(super) fn name_apart<'a>(crashes: impl Iterator<Item = &'a mut Crash>) {
    let mut families: HashMap<String, Vec<&mut Crash>> = HashMap::new();
    crashes.for_each(|crash| families.entry(crash.signature.clone()).or_default().push(crash));
    for family in families.into_values().filter(|family| family.len() > 1) {
        let suffixes = |crash: &Crash| identity::marks(crash).levels().map(|hash| hash as u32);
        let choices: Vec<_> = family.iter().map(|crash| suffixes(crash)).collect();
        let mut counts: HashMap<u32, usize> = HashMap::new();
        choices.iter().flatten().for_each(|suffix| *counts.entry(*suffix).or_default() += 1);
        for (number, (crash, choices)) in (1..).zip(family.into_iter().zip(choices)) {
            crash.signature += &match choices.iter().find(|suffix| counts[suffix] == 1) {
                Some(suffix) => format!("-{suffix:08x}"),
                None => format!("-{number}"),
            };
        }
    }
}
