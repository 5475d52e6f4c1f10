//! The commands and JSON fields of a release, run on that release's files.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{json, reenact};

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to)
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

/// Whether some value at a path such as `.steps[].action` has this type.
fn has(value: &Value, path: &str, kind: &str) -> bool {
    if let Some(rest) = path.strip_prefix("[]") {
        return value.as_array().is_some_and(|items| items.iter().any(|it| has(it, rest, kind)));
    }
    if let Some(rest) = path.strip_prefix('.') {
        let (name, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
        return value.get(name).is_some_and(|field| has(field, rest, kind));
    }
    matches!(
        (kind, value),
        ("any", _)
            | ("text", Value::String(_))
            | ("number", Value::Number(_))
            | ("flag", Value::Bool(_))
            | ("list", Value::Array(_))
    )
}

#[test]
fn every_field_of_the_first_release_is_still_printed() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/released/1");
    let listing = fs::read_to_string(samples.join("output.txt")).unwrap();
    for block in listing.split("\n$ ").skip(1) {
        let (command, fields) = block.split_once('\n').unwrap();
        let folder = tempfile::tempdir().unwrap();
        copy(&samples, folder.path());
        let printed = json(reenact(folder.path()).args(command.split(' ')), 0);
        for (path, kind) in fields.lines().map(|line| line.rsplit_once(' ').unwrap()) {
            assert!(has(&printed, path, kind), "`{command}` has no {kind} at {path}");
        }
    }
}
