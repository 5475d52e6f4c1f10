//! The `oracle.*` comparisons.

mod claims;
#[path = "../oracle/planted.rs"]
mod planted;
mod shipped;
#[cfg(all(feature = "sim", feature = "pipeline"))]
mod ui;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use reenact::oracle::daikon;
use reenact::oracle::engine::Miner;

use crate::harness::{Ratios, fastest};

/// For each relation found, its variables.
type Found = Vec<BTreeSet<String>>;

const ROUNDS: usize = 3;

pub(crate) fn run(ratios: &Ratios) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("it starts");
    one_thread.install(|| {
        if ratios.wants("oracle.learn") {
            learn(ratios);
        }
        if ratios.wants("oracle.daikon_tests") {
            shipped::run(ratios);
        }
        #[cfg(all(feature = "sim", feature = "pipeline"))]
        if ratios.wants("oracle.ui") {
            ui::run(ratios);
        }
    });
}

fn learn(ratios: &Ratios) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("planted.dtrace");
    let tables = [("Planted".to_owned(), planted::table(200, 10_000))];
    let trace = daikon::declarations(&tables) + &daikon::trace(&tables);
    std::fs::write(&path, trace).expect("the trace is written");

    let (ours, seconds) = fastest(ROUNDS, || mine(&path));
    let (peer, (theirs, peer_seconds)) = match std::env::var_os("DAIKON_JAR") {
        Some(jar) => {
            let files = std::slice::from_ref(&path);
            ("Daikon 5.8", fastest(ROUNDS, || names_in(&run_daikon(jar.as_ref(), files))))
        }
        None => {
            ("a plain baseline: each candidate, sample by sample", fastest(ROUNDS, || plain(&path)))
        }
    };
    let has =
        |found: &Found, wanted: &BTreeSet<&str>| found.iter().any(|one| one.iter().eq(wanted));
    let planted = planted::relations();
    assert!(planted.iter().all(|wanted| has(&ours, wanted)), "a planted relation was missed");
    assert_eq!(ours.iter().filter(|names| names.len() > 1).count(), 8, "one was made up");
    let shared = planted.iter().filter(|wanted| has(&theirs, wanted)).count();
    assert!(2 * shared > planted.len(), "the peer found only {shared}");
    ratios.report("oracle.learn", seconds, peer, peer_seconds);
}

fn mine(path: &Path) -> Found {
    let trace = std::fs::File::open(path).expect("the trace is opened");
    let laws = Miner::new().mine(&daikon::read(trace).expect("a sound trace")[0].1);
    laws.iter().map(|law| law.variables().into_iter().map(str::to_owned).collect()).collect()
}

/// What it prints, with its default settings.
fn run_daikon(jar: &Path, files: &[PathBuf]) -> String {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut java = Command::new("java");
    java.arg("-cp").arg(jar).args(["daikon.Daikon", "--no_show_progress", "-o"]);
    java.arg(folder.path().join("found.inv.gz")).args(files);
    let ran = java.output().expect("java is installed");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8_lossy(&ran.stdout).into_owned()
}

fn names_in(printed: &str) -> Found {
    let is_name =
        |word: &&str| word.strip_prefix(['n', 's', 'b']).is_some_and(|n| n.parse::<u8>().is_ok());
    let names = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric()).filter(is_name).map(str::to_owned).collect()
    };
    printed.lines().map(names).collect()
}

/// The textbook way: each candidate is tried until a sample refutes it.
fn plain(path: &Path) -> Found {
    let text = std::fs::read_to_string(path).expect("the trace is read");
    let mut columns = BTreeMap::<&str, Vec<&str>>::new();
    for record in text.split("\n\n").filter(|record| record.starts_with("Planted")) {
        for variable in record.lines().skip(1).collect::<Vec<_>>().chunks(3) {
            columns.entry(variable[0]).or_default().push(variable[1]);
        }
    }
    let mut found: Vec<Vec<&str>> = Vec::new();
    columns.retain(|&name, values| {
        let different = values.iter().collect::<HashSet<_>>().len();
        found.extend((different <= 3).then(|| vec![name]));
        different > 1
    });
    for (at, (&x, xs)) in columns.iter().enumerate() {
        let equal = columns.iter().skip(at + 1).filter(|(_, ys)| xs == *ys);
        found.extend(equal.map(|(&y, _)| vec![x, y]));
    }
    let parse = |values: &Vec<&str>| -> Option<Vec<i128>> {
        values.iter().map(|value| value.parse().ok()).collect()
    };
    let numbers: Vec<_> =
        columns.iter().filter_map(|(&name, all)| Some((name, parse(all)?))).collect();
    let on_a_line = |xs: &[i128], ys: &[i128]| {
        (2..xs.len())
            .all(|r| (xs[r] - xs[0]) * (ys[1] - ys[0]) == (ys[r] - ys[0]) * (xs[1] - xs[0]))
    };
    for (at, (x, xs)) in numbers.iter().enumerate() {
        for (next, (y, ys)) in numbers.iter().enumerate().skip(at + 1) {
            if on_a_line(xs, ys) || xs.iter().zip(ys).all(|(x, y)| x <= y) {
                found.push(vec![x, y]);
                continue;
            }
            for (z, zs) in &numbers[next + 1..] {
                let side = |row: usize| [xs, ys, zs].map(|values| values[row] - values[0]);
                let on_the_plane = |row| {
                    let ([a, b, c], [d, e, f], [g, h, i]) = (side(1), side(2), side(row));
                    a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) == 0
                };
                if (3..xs.len()).all(on_the_plane) {
                    found.push(vec![x, y, z]);
                }
            }
        }
    }
    found.into_iter().map(|names| names.into_iter().map(str::to_owned).collect()).collect()
}
