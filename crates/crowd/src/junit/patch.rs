//! Decisions, applied to one file.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::rewrite::{Edit, Rewrite, Rewriter, edit};
use super::test_case::{self, Check};
use super::{JavaFile, Sources};
use crate::Error;
use crate::fix::Fix;
use crate::review::{Choice, Decision, Decisions, Skipped};

/// A file with the decisions on it carried out, and every other byte as it was.
#[derive(Clone, Debug)]
pub struct Patch {
    path: String,
    before: Vec<u8>,
    after: Vec<u8>,
    applied: Vec<String>,
    skipped: Vec<Skipped>,
}

impl Decisions {
    /// A patch for each Java file that a decision calls wrong, read from the path that it names.
    pub fn patches(&self, sources: &Sources) -> Result<Vec<Patch>, Error> {
        let wrong = self.as_slice().iter().filter(|it| it.choice.is_some_and(Choice::is_wrong));
        let paths: BTreeSet<_> = wrong.filter_map(|it| it.file.as_ref()).collect();
        paths.into_iter().map(|path| Ok(JavaFile::load(path)?.patch(self, sources))).collect()
    }
}

impl JavaFile {
    /// Removes and replaces what the decisions on this file call wrong.
    ///
    /// Each fix is checked again here, since a decisions file can be edited. No import is added:
    /// a name that needs one is written in full, for which `sources` are searched.
    pub fn patch(&self, decisions: &Decisions, sources: &Sources) -> Patch {
        let tests = test_case::find(self);
        let checks: FxHashMap<_, _> = tests
            .iter()
            .flat_map(|test| {
                test.checks.iter().enumerate().map(|(at, it)| (test.question_id(at), it))
            })
            .collect();
        let is_wanted = |it: &&Decision| {
            it.file.as_ref() == Some(&self.path) && it.choice.is_some_and(Choice::is_wrong)
        };
        let (before, rewriter) = (self.encode(&self.text), Rewriter { file: self, sources });
        let (mut all, mut applied, mut skipped) = (Rewrite::default(), Vec::new(), Vec::new());
        for decision in decisions.as_slice().iter().filter(is_wanted) {
            let rewrite = match checks.get(&decision.question) {
                _ if before.is_none() => Err("a file in UTF-16 cannot be patched".into()),
                None => Err("the test has changed since it was reviewed".into()),
                Some(check) => rewrite(&rewriter, check, decision),
            };
            let clashes =
                |it: &Rewrite| it.edits.iter().any(|new| overlaps(&all.edits, &new.range));
            match rewrite {
                Ok(rewrite) if clashes(&rewrite) => {
                    skipped.push(decision.skipped("another decision rewrites this code"));
                }
                Ok(rewrite) => {
                    all.edits.extend(rewrite.edits);
                    all.dedents.extend(rewrite.dedents);
                    applied.push(decision.question.clone());
                }
                Err(reason) => skipped.push(decision.skipped(reason)),
            }
        }
        let after = self.encode(&edited(&self.text, all)).unwrap_or_default();
        Patch {
            path: self.path.clone(),
            before: before.unwrap_or_default(),
            after,
            applied,
            skipped,
        }
    }
}

impl Patch {
    /// The file.
    pub fn path(&self) -> &Path {
        self.path.as_ref()
    }

    /// The new file in the old one's encoding, unless nothing changes.
    pub fn content(&self) -> Option<&[u8]> {
        (self.before != self.after).then_some(&self.after)
    }

    /// A unified diff for `git apply` or `patch -p1`. Empty if nothing changes.
    pub fn diff(&self) -> Vec<u8> {
        if self.before == self.after {
            return Vec::new();
        }
        let hunks = diffy::create_patch_bytes(&self.before, &self.after).to_bytes();
        // The tab tells `patch` that spaces belong to the name.
        let (path, end) =
            (self.path.trim_start_matches('/'), if self.path.contains(' ') { "\t" } else { "" });
        let mut diff = format!("--- a/{path}{end}\n+++ b/{path}{end}\n").into_bytes();
        diff.extend(hunks.split_inclusive(|&byte| byte == b'\n').skip(2).flatten());
        diff
    }

    /// The ids of the questions whose decisions were carried out.
    pub fn applied(&self) -> &[String] {
        &self.applied
    }

    /// The decisions that were not.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

fn rewrite(
    rewriter: &Rewriter<'_>,
    check: &Check<'_>,
    decision: &Decision,
) -> Result<Rewrite, String> {
    if decision.choice == Some(Choice::Remove) {
        return rewriter.remove(check);
    }
    let typed = decision.fix.as_deref().ok_or("it is wrong, but no fix was agreed on")?;
    let fix =
        Fix::of_kind(check.kind(), typed).map_err(|why| format!("the fix is refused: {why}"))?;
    rewriter.replace(check, &fix.text)
}

fn overlaps(edits: &[Edit], range: &Range<usize>) -> bool {
    edits.iter().any(|edit| edit.range.start < range.end && range.start < edit.range.end)
}

fn edited(source: &str, Rewrite { mut edits, dedents }: Rewrite) -> String {
    for dedent in dedents {
        if !overlaps(&edits, &dedent) {
            edits.push(edit(dedent, ""));
        }
    }
    edits.sort_by_key(|edit| (edit.range.start, Reverse(edit.range.end)));
    let (mut text, mut done) = (String::new(), 0);
    for edit in edits.iter().filter(|edit| !edit.range.is_empty()) {
        text += &source[done..edit.range.start];
        text += &edit.text;
        done = edit.range.end;
    }
    text + &source[done..]
}
