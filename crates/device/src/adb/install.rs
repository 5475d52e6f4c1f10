//! Installs an APK with its splits. An installed app is updated, and keeps its data.

use std::fs::File;
use std::path::PathBuf;

use super::{Output, Shell};
use crate::Error;

pub(super) fn install(shell: &Shell, apks: &[PathBuf]) -> Result<(), Error> {
    if apks.is_empty() {
        return Ok(());
    }
    let copies: Vec<_> =
        (0..apks.len()).map(|n| format!("/data/local/tmp/reenact-{n}.apk")).collect();
    // The phone compiles the app, which takes a while.
    let outcome = copy_and_install(&shell.with_timeout(shell.timeout * 10), apks, &copies);
    if !matches!(outcome, Err(Error::Lost(_))) {
        shell.run_script(&format!("rm -f {}", copies.join(" ")))?;
    }
    outcome
}

fn copy_and_install(shell: &Shell, apks: &[PathBuf], copies: &[String]) -> Result<(), Error> {
    let mut sizes = Vec::new();
    for (apk, copy) in apks.iter().zip(copies) {
        let unreadable = |error| Error::Setup(format!("{}: {error}", apk.display()));
        let file = File::open(apk).map_err(unreadable)?;
        sizes.push(file.metadata().map_err(unreadable)?.len().to_string());
        shell.push(file, copy)?;
    }
    let run = |words: &[&str]| {
        let output = shell.run(words)?;
        if output.text().contains("Success") {
            return Ok(output.text());
        }
        let (apk, name) = (apks[0].display(), shell.name());
        Err(Error::Setup(format!("cannot install {apk} on {name}: {}", explain(&output))))
    };
    // Android Studio marks its builds as for tests only, hence `-t`.
    if let [copy] = copies {
        return run(&["pm", "install", "-r", "-t", copy]).map(drop);
    }
    let created = run(&["pm", "install-create", "-r", "-t"])?;
    let session = created.split(['[', ']']).nth(1).unwrap_or_default();
    for (n, (copy, size)) in copies.iter().zip(&sizes).enumerate() {
        run(&["pm", "install-write", "-S", size, session, &format!("{n}.apk"), copy])
            .inspect_err(|_| drop(shell.run(&["pm", "install-abandon", session])))?;
    }
    run(&["pm", "install-commit", session]).map(drop)
}

fn explain(output: &Output) -> String {
    let uninstall = "Uninstall the app first, which deletes its data";
    let remedies = [
        ("UPDATE_INCOMPATIBLE", uninstall),
        ("VERSION_DOWNGRADE", uninstall),
        ("NO_MATCHING_ABIS", "Build it for this device's processor"),
        ("OLDER_SDK", "Use a newer Android"),
        (
            "DEPRECATED_SDK_VERSION",
            "It targets too old an Android. If you trust it, install it with \
             `adb install --bypass-low-target-sdk-block`, and give --package in place of --apk",
        ),
        ("MISSING_SPLIT", "Give each of its splits with --apk too"),
        ("NO_CERTIFICATES", "Sign it"),
        ("USER_RESTRICTED", "Switch on “Install via USB” in the developer options"),
    ];
    let said = output.said();
    match remedies.iter().find(|(code, _)| said.contains(code)) {
        Some((_, remedy)) => format!("{said}. {remedy}"),
        None => said,
    }
}
