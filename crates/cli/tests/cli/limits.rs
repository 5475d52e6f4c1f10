//! Hostile input under a 1 GB cap on memory, and output that cannot be written.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

use crate::support::{json, reenact, refused};

/// A line of shell, in which `reenact` is the binary.
fn capped(folder: &Path, line: &str) -> Command {
    let mut command = Command::new("sh");
    let line = format!("ulimit -v 1000000; reenact() {{ \"$BINARY\" \"$@\"; }}; {line}");
    command.current_dir(folder).args(["-c", &line]).env("BINARY", env!("CARGO_BIN_EXE_reenact"));
    // Each thread reserves address space, which is what the cap counts.
    command.env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "2");
    command
}

#[test]
fn nesting_without_end_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let xml = "<hierarchy>".to_owned() + &"<node bounds=\"[0,0][1,1]\">".repeat(500_000);
    fs::write(folder.path().join("deep.xml"), xml).unwrap();
    fs::write(
        folder.path().join("deep.json"),
        r#"{"version": 1, "steps": "#.to_owned() + &"[".repeat(500_000),
    )
    .unwrap();
    refused(&mut capped(folder.path(), "reenact screen deep.xml"), "512");
    for command in ["replay", "oracle show", "crowd apply", "gestures"] {
        refused(&mut capped(folder.path(), &format!("reenact {command} deep.json")), "deep.json");
    }
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    // It has no blocks, so it takes no room.
    fs::File::create(folder.path().join("huge")).unwrap().set_len(5 << 30).unwrap();
    let commands = [
        "screen",
        "replay",
        "oracle show",
        "crowd apply",
        "demo --mapping",
        "demo --config",
        "scenario add x --description",
    ];
    for command in commands {
        refused(&mut capped(folder.path(), &format!("reenact {command} huge")), "limit");
    }
    for command in ["screen", "replay"] {
        refused(&mut capped(folder.path(), &format!("yes | reenact {command} -")), "limit");
    }
}

#[test]
fn a_false_length_reserves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // A streaming trace whose summary claims 4 GiB.
    let mut trace = b"SLOW\xf3\0\x20\0\0\0\0\0\0\0\0\0\x0e\0".to_vec();
    trace.resize(32, 0);
    trace.extend(b"\0\0\x03\xff\xff\xff\xff*version\n");
    fs::write(folder.path().join("app.trace"), trace).unwrap();
    let read = json(&mut capped(folder.path(), "reenact profile app.trace --json"), 0);
    assert!(read["warnings"][0].as_str().unwrap().contains("cut short"));

    let added = json(
        reenact(folder.path()).args([
            "scenario",
            "explore",
            "--device",
            "sim:demo",
            "--max-actions",
            "5",
        ]),
        0,
    );
    let profile = folder
        .path()
        .join("library/scenarios")
        .join(added["added"][0].as_str().unwrap())
        .join("profile");
    // A right checksum, a header, no warnings, and 2⁶⁴ − 1 threads.
    let body = [&[3, 1, 0, 0][..], &[0; 8], &[253], &[255; 8]].concat();
    let sealed =
        reenact::files::Envelope::new("profile", *b"RNCTPROF", 1).seal(|it| it.extend(body));
    fs::write(profile, sealed).unwrap();
    let listed = json(&mut capped(folder.path(), "reenact scenario list --json"), 0);
    assert!(listed["damaged"][0]["reason"].as_str().unwrap().contains("inconsistent"));
}

#[test]
fn a_full_disk_is_named_and_the_earlier_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let train = "reenact oracle train --device sim:demo --runs 3 --steps 3 --out oracle.json";
    let demo = "reenact demo --crash click --out out --library library";
    capped(folder.path(), &format!("{train} && {demo}")).assert().success();
    let graph = "library/graphs/org.example.splitter.json";
    let before = ["oracle.json", "out/script.json", graph].map(read);

    for command in [train, demo] {
        refused(
            &mut capped(folder.path(), &format!("trap '' XFSZ; ulimit -f 1; {command}")),
            "too large",
        );
    }
    assert_eq!(["oracle.json", "out/earlier/1/script.json", graph].map(read), before);
    let listed = json(reenact(folder.path()).args(["scenario", "list"]), 0);
    assert_eq!(
        (listed["scenarios"][0]["steps"].as_u64(), listed["damaged"].get(0)),
        (Some(3), None)
    );
    refused(&mut capped(folder.path(), "reenact demo --trace >/dev/full"), "No space left");
}

#[test]
fn a_folder_that_cannot_be_written_is_named_before_the_search() {
    // Not even root can write there.
    refused(&mut capped(Path::new("/"), "reenact demo --out /proc/reenact"), "/proc/reenact");
}
