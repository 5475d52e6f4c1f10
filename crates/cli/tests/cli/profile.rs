//! The `profile` command, as a user runs it.

use std::fs;
use std::time::Duration;

use reenact::profile::{Format, Profile, Writer};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{json, reenact, refused, shared};

/// A folder with `app.trace`, in which a click calls the obfuscated `a.b.c`, and its `mapping.txt`.
fn folder() -> TempDir {
    let mut writer = Writer::new(Vec::new(), Format::V3_STREAMING, Duration::ZERO).unwrap();
    writer.thread(1, "main").unwrap();
    let click = writer.method("android.view.View", "performClick", "()Z", "View.java").unwrap();
    let save = writer.method("a.b", "c", "(I)V", "SourceFile").unwrap();
    let at = Duration::from_micros;
    writer.enter(1, click, at(0)).unwrap();
    writer.enter(1, save, at(10)).unwrap();
    writer.unwind(1, save, at(50)).unwrap();
    writer.exit(1, click, at(55)).unwrap();

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("app.trace"), writer.finish().unwrap()).unwrap();
    let mapping = "org.example.Notes -> a.b:\n    void save(int) -> c\n";
    fs::write(folder.path().join("mapping.txt"), mapping).unwrap();
    folder
}

#[test]
fn counts_a_trace_that_a_crash_cut_short() {
    let folder = folder();
    let trace = fs::read(folder.path().join("app.trace")).unwrap();
    let summary = json(reenact(folder.path()).args(["profile", "-"]).write_stdin(&trace[..200]), 0);
    assert_eq!([&summary["threads"], &summary["methods"], &summary["records"]], [1, 2, 4]);
    assert!(summary["warnings"][0].as_str().unwrap().contains("cut short"));
}

#[test]
fn retraces_filters_and_stores() {
    let folder = folder();
    let options = ["--mapping", "mapping.txt", "--package", "org.example", "--out", "app.profile"];
    let summary = json(reenact(folder.path()).args(["profile", "app.trace"]).args(options), 0);
    let top = json!([{"method": "org.example.Notes.save", "calls": 1, "self_us": 40}]);
    assert_eq!(summary["kept"], json!({"calls": 1, "methods": 1, "top": top}));
    assert!(Profile::load(folder.path().join("app.profile")).unwrap().call(0).unwrap().threw());
}

#[test]
fn an_ambiguous_name_is_not_guessed() {
    let folder = folder();
    let mapping = "org.example.Notes -> a.b:\n    int load(int) -> c\n    void save(int) -> c\n";
    let arguments = ["profile", "app.trace", "--mapping", "-"];
    let summary = json(reenact(folder.path()).args(arguments).write_stdin(mapping), 0);
    assert_eq!(summary["kept"]["top"][0]["method"], "org.example.Notes.c");
}

#[test]
fn folds_stacks_to_a_file_or_a_pipe() {
    let folder = folder();
    let expected =
        "main;android.view.View.performClick 15\nmain;android.view.View.performClick;a.b.c 40\n";
    let fold = |to| reenact(folder.path()).args(["profile", "app.trace", "--folded", to]).assert();
    fold("-").success().stdout(expected);
    fold("app.folded").success();
    assert_eq!(fs::read_to_string(folder.path().join("app.folded")).unwrap(), expected);
}

#[test]
fn says_when_a_package_has_no_calls() {
    let folder = folder();
    let run = reenact(folder.path()).args(["profile", "app.trace", "--package", "org"]).unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("no call is within org"));
}

#[test]
fn refuses_other_formats_and_overwriting_its_input() {
    let folder = folder();
    fs::write(folder.path().join("cpu.trace"), b"\n\x8f\x01\x32\x06").unwrap();
    refused(reenact(folder.path()).args(["profile", "cpu.trace"]), "cpu.trace: this is a Perfetto");
    let overwrite = ["profile", "app.trace", "--out", "./app.trace"];
    refused(reenact(folder.path()).args(overwrite), "would be overwritten");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_traces_have_their_expected_counts() {
    let table = fs::read_to_string(shared("data/traces/EXPECTED.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let row: Vec<_> = row.split('\t').collect();
        let summary = json(reenact(&shared("data/traces")).args(["profile", row[0]]), 0);
        let fields = ["threads", "methods", "records", "enters", "exits", "unwinds"];
        assert_eq!(fields.map(|field| summary[field].to_string()), row[2..], "{}", row[0]);
    }
}
