//! `oracle.daikon_tests`: the traces of Daikon's own tests, from the folder in `DAIKON_TESTS`.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use reenact::oracle::daikon::{self, Reader};
use reenact::oracle::engine::Miner;

use super::claims::Claims;
use super::run_daikon;
use crate::harness::{Ratios, fastest};

/// Daikon takes minutes for a round.
const ROUNDS: usize = 1;

#[expect(clippy::print_stderr, reason = "the lines say what the comparison found")]
pub(super) fn run(ratios: &Ratios) {
    let [Some(jar), Some(tests)] = ["DAIKON_JAR", "DAIKON_TESTS"].map(std::env::var_os) else {
        return eprintln!("oracle.daikon_tests needs DAIKON_JAR, and its tests in DAIKON_TESTS");
    };
    let (mut cases, mut all) = (Vec::new(), (0, 0));
    for (name, files) in traces(tests.as_ref()) {
        let (ours, seconds) = fastest(ROUNDS, || list(&files));
        let (theirs, peer_seconds) = fastest(ROUNDS, || run_daikon(jar.as_ref(), &files));
        let (found, wanted) = check(&files, &ours.into_iter().collect(), &theirs);
        eprintln!("{name}: {found} of Daikon's {wanted} invariants of our kinds");
        all = (all.0 + found, all.1 + wanted);
        cases.push((name, seconds, peer_seconds));
    }
    eprintln!("in all: {} of {}", all.0, all.1);
    assert!(all.1 > 0 && all.0 * 10 >= all.1 * 9, "too many of Daikon's invariants were missed");
    ratios.report_cases("oracle.daikon_tests", &cases, "Daikon 5.8");
}

/// Each trace's name and files, the declarations first.
fn traces(tests: &Path) -> BTreeMap<String, Vec<PathBuf>> {
    let entries = |folder: &Path| {
        folder.read_dir().into_iter().flatten().map(|entry| entry.expect("an entry").path())
    };
    let folders = entries(&tests.join("daikon-tests")).collect::<Vec<_>>();
    let folders = folders.into_iter().chain([tests.join("merge-invariants-tests/drawlet")]);
    let with_declarations = |trace: PathBuf| {
        let name = trace.file_name()?.to_str()?.strip_suffix(".dtrace.gz")?.to_owned();
        let declarations =
            ["decls", "decls.gz"].map(|it| trace.with_file_name(format!("{name}.{it}")));
        Some((name, declarations.into_iter().filter(|it| it.exists()).chain([trace]).collect()))
    };
    folders.flat_map(|it| entries(&it).collect::<Vec<_>>()).filter_map(with_declarations).collect()
}

fn read(files: &[PathBuf]) -> Reader {
    let mut reader = Reader::new();
    for file in files {
        reader.read(File::open(file).expect("the file is opened")).expect("a sound trace");
    }
    reader
}

/// What `oracle mine --notation daikon` does.
fn list(files: &[PathBuf]) -> Vec<(String, Vec<String>)> {
    let (tables, miner) = (read(files).tables().expect("samples"), Miner::new().exhaustive(true));
    daikon::listing(tables.map(|(name, table)| (name, miner.mine(&table))))
}

/// Tries each of our laws on every sample. Gives how many of Daikon's lines ours imply, and how
/// many are of a kind that we have.
fn check(files: &[PathBuf], ours: &BTreeMap<String, Vec<String>>, theirs: &str) -> (usize, usize) {
    let unnumbered = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    // Daikon prints the arrows of version 1 as dots.
    let dotted = |text: &str| text.replace("->", ".");
    let mut variables = BTreeMap::new();
    for (name, table) in read(files).tables().expect("samples") {
        for law in Miner::new().exhaustive(true).mine(&table) {
            let refutes = |&sample: &usize| law.holds(|it| table.get(it, sample)) == Some(false);
            assert_eq!((0..table.len()).find(refutes), None, "{name}: {law}");
        }
        let names = table.variables().map(|name| dotted(&name.replace("[..]", "[]")));
        variables.entry(unnumbered(&name)).or_insert_with(Vec::new).extend(names);
    }
    let (mut found, mut wanted) = (0, 0);
    for block in theirs.split(&"=".repeat(75)).skip(1) {
        let mut lines = block.trim().lines();
        let name = lines.next().unwrap_or_default();
        // A point with a condition is none of ours.
        let Some(variables) = variables.get(&unnumbered(name)) else { continue };
        let mut claims = Claims::new(variables);
        let stated = |name: &str| ours.get(name).into_iter().flatten();
        stated(name)
            .chain(stated(&unnumbered(name)))
            .for_each(|line| claims.add(&dotted(line), false));
        if let Some((procedure, _)) = name.split_once(":::EXIT") {
            stated(&format!("{procedure}:::ENTER"))
                .for_each(|line| claims.add(&dotted(line), true));
        }
        for is_implied in lines.filter_map(|line| claims.imply(&dotted(line))) {
            (found, wanted) = (found + usize::from(is_implied), wanted + 1);
        }
    }
    (found, wanted)
}
