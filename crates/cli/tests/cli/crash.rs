//! The `crash` commands, as a user runs them.

use std::fs;

use serde_json::json;

use crate::support::{json, native, reenact, refused};

const OBFUSCATED: &str = "java.lang.ArithmeticException: divide by zero\n\tat a.b.c(SourceFile:2)\n\tat android.view.View.performClick(View.java:9)\n";
const MAPPING: &str = "org.example.BillActivity -> a.b:\n    1:3:void split():40:42 -> c\n";

#[test]
fn crash_and_retrace_restore_names_or_say_why_not() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mapping.txt"), MAPPING).unwrap();
    fs::write(folder.path().join("other.txt"), MAPPING.replace("a.b", "x.y")).unwrap();
    let run = |arguments: &str| {
        let mut command = reenact(folder.path());
        command.args(arguments.split(' ')).write_stdin(OBFUSCATED);
        command
    };
    let listed = json(&mut run("crash - --mapping mapping.txt"), 0);
    assert_eq!(
        listed[0]["frames"][0],
        json!({"class": "org.example.BillActivity", "method": "split", "file": "BillActivity.java", "line": 41})
    );
    assert_eq!(
        (&listed[0]["kind"], &listed[0]["clues"]["triggers"]),
        (&json!("java"), &json!(["click"]))
    );
    let restored = OBFUSCATED
        .replace("a.b.c(SourceFile:2)", "org.example.BillActivity.split(BillActivity.java:41)");
    run("retrace - --mapping mapping.txt").assert().success().stdout(restored).stderr("");
    for (arguments, warning) in
        [("crash -", "looks obfuscated"), ("retrace - --mapping other.txt", "does not fit")]
    {
        assert!(
            String::from_utf8_lossy(&run(arguments).output().unwrap().stderr).contains(warning)
        );
    }
    refused(&mut run("crash mapping.txt"), "mapping.txt: no stack trace");
    refused(&mut run("crash - --mapping missing.txt"), "missing.txt");
}

#[test]
fn triage_joins_copies_and_names_what_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let whole = "java.lang.Error\n\tat org.example.Db.get(Db.java:1)\n\tat org.example.Main.onClick(Main.java:2)\n";
    fs::create_dir(folder.path().join("in")).unwrap();
    refused(reenact(folder.path()).args(["triage", "in"]), "no files");
    for (name, text) in [
        ("a", OBFUSCATED),
        ("b", whole),
        ("c", &whole.replace('\n', " ")),
        ("d", &whole[..62]),
        ("e", ""),
    ] {
        fs::write(folder.path().join("in").join(name), text).unwrap();
    }
    let triage = json(reenact(folder.path()).args(["triage", "in"]), 0);
    assert_eq!(triage["buckets"][0]["files"], json!(["in/b", "in/c", "in/d"].map(native)));
    assert_eq!(triage["buckets"][1]["files"], json!([native("in/a")]));
    assert_eq!(
        triage["unreadable"],
        json!([{"file": native("in/e"), "reason": "the input is empty"}])
    );
}
