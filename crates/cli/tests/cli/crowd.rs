//! The `crowd` commands, as a user runs them.

mod aggregate;
mod browser;
mod label_studio;
mod oracle;
mod page;
mod review;
mod server;

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::support::{json, reenact};

const TESTS: &str = include_str!("../../../crowd/tests/java/Pile_ESTest.java");
const TESTS_PATH: &str = "my tests/Pile_ESTest.java";

/// `reenact crowd` with these words.
fn crowd(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut command = reenact(folder.as_ref());
    command.arg("crowd").args(words.split_whitespace());
    command
}

fn write(folder: impl AsRef<Path>, name: &str, text: &str) {
    reenact::files::write(folder.as_ref().join(name), text).unwrap();
}

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

/// A Java project with its tasks in `review`, and the ids of the four questions.
fn project(flags: &str) -> (TempDir, [String; 4]) {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "main/Pile.java", include_str!("../../../crowd/tests/java/Pile.java"));
    write(&folder, TESTS_PATH, TESTS);
    let made = json(crowd(&folder, &format!("tasks --sources main {flags}")).arg("my tests"), 0);
    (folder, serde_json::from_value(made["questions"].clone()).unwrap())
}

/// The tests once both planted faults are found.
fn corrected() -> String {
    TESTS
        .replace("assertFalse(", "assertTrue(")
        .replace("catch(IndexOutOfBounds", "catch(java.util.EmptyStack")
        .replace("IndexOutOfBounds", "EmptyStack")
}
