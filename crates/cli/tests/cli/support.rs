//! Running the binary and reading what it says.

use std::path::{Path, PathBuf};
use std::process;

use assert_cmd::Command;
use assert_cmd::cargo::CommandCargoExt;
use serde_json::Value;

/// The binary, through Cargo's runner if it is for another processor.
pub(crate) fn binary() -> process::Command {
    process::Command::cargo_bin("reenact").unwrap()
}

/// The binary, started in `folder`.
pub(crate) fn reenact(folder: &Path) -> Command {
    let mut command = Command::from(binary());
    command.current_dir(folder);
    command
}

/// The binary with these words, which hold no spaces.
pub(crate) fn run(folder: &Path, words: &str) -> Command {
    let mut command = reenact(folder);
    command.args(words.split(' '));
    command
}

/// Runs the command with `--json`, checks its exit status and parses its output.
#[track_caller]
pub(crate) fn json(command: &mut Command, status: i32) -> Value {
    let run = command.arg("--json").assert().code(status);
    serde_json::from_slice(&run.get_output().stdout).expect("one JSON value on standard output")
}

/// Checks that the command ends with exit status 2 and a message that holds `cause`.
#[track_caller]
pub(crate) fn refused(command: &mut Command, cause: &str) {
    let run = command.assert().code(2);
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(message.contains(cause), "{cause:?} is not in {message:?}");
}

/// The path as this system writes it.
pub(crate) fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// A path in the `shared` folder beside the checkout. Only ignored tests may ask for one.
#[track_caller]
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
