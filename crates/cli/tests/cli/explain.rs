//! `reenact explain`, and the app's code in other commands. `.ci/steps/35-apk.sh` builds the app.

use std::fs;
use std::path::{Path, PathBuf};

use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::Phone;
use serde_json::json;

use crate::doctor::{plugged_in, with_adb};
use crate::support::{json, reenact, refused};

fn built(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ATLAS").expect("ATLAS")).join(name)
}

/// A folder with the crash of a preference that lies on a nested screen.
fn with_crash() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let trace = "java.lang.IllegalStateException: nested preference
        at org.example.atlas.Faults.raise(Faults.java:11)
        at org.example.atlas.SettingsActivity$Rows.lambda$onCreate$0(SettingsActivity.java:25)
        at org.example.atlas.SettingsActivity$Rows$0.onPreferenceClick(D8$$SyntheticClass:0)
        at android.preference.Preference.performClick(Preference.java:1)";
    fs::write(folder.path().join("crash.txt"), trace).unwrap();
    folder
}

fn on_atlas(folder: &Path, words: &[&str]) -> assert_cmd::Command {
    let mut command = reenact(folder);
    command.args(words).arg("--apk").arg(built("plain.apk"));
    command
}

fn printed(command: &mut assert_cmd::Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn explain_needs_a_crash_and_an_apk() {
    let folder = with_crash();
    fs::write(folder.path().join("notes.txt"), "nothing").unwrap();
    for (words, cause) in [
        (&["crash.txt"][..], "--apk"),
        (&["crash.txt", "--apk", "gone.apk"], "gone.apk"),
        (&["crash.txt", "--apk", "notes.txt"], "notes.txt: not a whole APK"),
        (&["notes.txt", "--apk", "gone.apk"], "notes.txt"),
    ] {
        refused(reenact(folder.path()).arg("explain").args(words), cause);
    }
}

#[test]
fn a_simulated_device_says_that_it_does_not_run_the_apk() {
    let folder = with_crash();
    fs::write(folder.path().join("manifest.xml"), r#"<manifest package="org.example"/>"#).unwrap();
    let said = printed(reenact(folder.path()).args(["demo", "--apk", "manifest.xml"]));
    assert!(
        said.contains("does not run the one of --apk") && said.contains("Reproduced"),
        "{said}"
    );
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_explain_gives_the_trigger_the_route_and_the_fit() {
    let folder = with_crash();
    let shown = json(&mut on_atlas(folder.path(), &["explain", "crash.txt"]), 0);
    let first = &shown["triggers"][0];
    assert_eq!(
        json!([first["action"], first["activity"], first["id"], first["label"]]),
        json!(["tap", "org.example.atlas.SettingsActivity", "reset", "Reset all"])
    );
    assert_eq!(shown["route"][1]["label"], "Settings");
    assert_eq!(json!([shown["fit"], shown["verified"]]), json!(["exact", false]));
    let text = printed(&mut on_atlas(folder.path(), &["explain", "crash.txt"]));
    for part in ["by class, method and line", "3. Tap “Advanced”", "not verified"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_doctor_describes_an_apk_with_no_device() {
    let folder = tempfile::tempdir().unwrap();
    let shown = json(&mut on_atlas(folder.path(), &["doctor", "--no-device"]), 0);
    assert_eq!(json!([shown["apk"]["activities"], shown["apk"]["unreached"]]), json!([6, []]));
    let nobody = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut doctor = with_adb(folder.path(), nobody);
    doctor.env("PATH", "").args(["doctor", "--apk"]).arg(built("plain.apk"));
    assert_eq!(json(&mut doctor, 3)["apk"]["package"], "org.example.atlas");
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_the_installed_apk_is_pulled_from_the_phone() {
    let phone = Phone::new(Demo::new()).with_command(&["pm", "path"], |call| {
        call.write_file("/data/app/a/base.apk", fs::read(built("split/base.apk")).unwrap());
        call.print(
            "package:/data/app/a/base.apk\npackage:/data/app/a/split_config.arm64_v8a.apk\n",
        );
        0
    });
    let (_phone, port) = plugged_in(phone);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("crash.txt"), demo::crashes()[0].trace()).unwrap();
    let said = printed(with_adb(folder.path(), port).args([
        "reproduce",
        "crash.txt",
        "--max-actions",
        "1",
    ]));
    assert!(said.contains("the APK is org.example.atlas, but the app is"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a JDK, Maven, bubblewrap and the built app in ATLAS"]
fn atlas_the_search_follows_the_map_and_a_miss_reports_its_steps() {
    let folder = with_crash();
    let reproduce = |words: &[&str], status| {
        let mut command =
            on_atlas(folder.path(), &["reproduce", "crash.txt", "--device", "jvm:27"]);
        json(command.args(words), status)
    };
    let found = reproduce(&[], 0);
    assert_eq!(json!([found["search_cost"], found["predicted"]]), json!([4, []]));
    assert_eq!(reproduce(&["--max-actions", "2"], 1)["predicted"][3], "Tap “Reset all”");
    for report in ["report.md", "report.html"] {
        let page = fs::read_to_string(folder.path().join("reenact-out").join(report)).unwrap();
        assert!(page.contains("predicted, and not verified") && page.contains("Reset all"));
    }

    // No name in this trace leads to the submenu.
    let trace = "java.lang.IllegalStateException: item of a submenu
        at org.example.atlas.Faults.raise(Faults.java:11)
        at org.example.atlas.MainActivity.onOptionsItemSelected(MainActivity.java:94)
        at android.app.Activity.onMenuItemSelected(Activity.java:1)";
    fs::write(folder.path().join("crash.txt"), trace).unwrap();
    assert_eq!(reproduce(&[], 0)["search_cost"], 3);
    assert_eq!(reproduce(&["--max-actions", "3", "--no-map"], 1)["predicted"], json!([]));
}
