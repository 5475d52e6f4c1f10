//! The papers' experiments on APKs, which run confined on the JVM. `--nocapture` shows their tables.
//!
//! Each `real_` test takes the folder of APKs from `REENACT_APKS`, and keeps its walks and libraries
//! in `REENACT_WORK`, so that it can be stopped and scored again. `REENACT_APPS` narrows it to some
//! names, parted by commas. Each `jvm_` test is a small case on the app in `crates/jvm/tests/app`.
#![expect(clippy::print_stdout, reason = "the tables are the result")]

mod library;
mod mutants;
mod oracle;
mod phone;

use std::env;
use std::path::PathBuf;

/// The crashes that need no server. Each has `NAME.apk`, and `NAME.txt` in `REENACT_CRASHES`.
const CASES: [&str; 17] = [
    "acv-12",
    "anymemo-18",
    "anymemo-422",
    "atimetracker-10",
    "atimetracker-34",
    "atimetracker-35",
    "atimetracker-138",
    "birthdroid-13",
    "budget-transfer",
    "flashcards-13",
    "librenews-22",
    "librenews-23",
    "markor-194",
    "newsblur-1053",
    "opensudoku-173",
    "screencam-25",
    "ventriloid-1",
];

fn path(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

fn apk(name: &str) -> PathBuf {
    path("REENACT_APKS").join(format!("{name}.apk"))
}

fn chosen(all: &[&str]) -> Vec<String> {
    let names = env::var("REENACT_APPS").unwrap_or_else(|_| all.join(","));
    names.split(',').map(str::to_owned).collect()
}

fn percent(part: usize, all: usize) -> f64 {
    100.0 * part as f64 / all as f64
}
