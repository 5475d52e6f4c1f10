//! The regression gate: `replay` and `export` on a folder.

use std::fs;
use std::path::Path;

use reenact::replay::Script;
use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Fault, Phone};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::doctor::{plugged_in, with_adb};
use crate::support::{json, reenact, refused, run};

/// A folder `crashes` with the scripts of these planted crashes.
pub(crate) fn scripts_of(names: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    for planted in demo::crashes().iter().filter(|it| names.contains(&it.name())) {
        let crash = reenact::crash::parse(planted.trace()).unwrap().remove(0);
        let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).with_crash(crash);
        script.save(folder.path().join(format!("crashes/{}.json", planted.name()))).unwrap();
    }
    folder
}

fn statuses(rows: &Value) -> Vec<&str> {
    rows.as_array().unwrap().iter().map(|row| row["status"].as_str().unwrap()).collect()
}

#[track_caller]
pub(crate) fn assert_junit(file: &Path, counts: &str) {
    let junit = fs::read_to_string(file).unwrap();
    assert!(junit.contains(counts), "{counts} is not in {junit}");
}

#[test]
fn each_script_is_fixed_still_there_or_no_longer_playable() {
    let folder = scripts_of(&["click", "rotation"]);
    let here = folder.path();
    let gate = |device: &str, status| {
        let words =
            format!("replay crashes --expect-fixed --junit j.xml --jobs 2 --device {device}");
        json(&mut run(here, &words), status)
    };
    fs::write(here.join("crashes/capabilities.json"), r#"{"udid": "x"}"#).unwrap();
    assert_eq!(statuses(&gate("sim:demo", 1)), ["still_there"; 2]);
    assert_junit(&here.join("j.xml"), r#"tests="2" failures="2" errors="0""#);
    run(here, "replay crashes --device sim:demo").assert().success();
    let rows = gate("sim:demo:sound", 0);
    assert_eq!((statuses(&rows), &rows[0]["verdict"]), (vec!["fixed"; 2], &"no_crash".into()));
    assert_eq!(rows[0]["script"].as_str().map(Path::new), Some(Path::new("crashes/click.json")));
    assert_junit(&here.join("j.xml"), r#"tests="2" failures="0" errors="0""#);

    fs::write(here.join("crashes/gone.yaml"), "appId: org.example.splitter\n---\n- tapOn: Gone")
        .unwrap();
    fs::write(here.join("crashes/torn.json"), r#"{"format": "script", "vers"#).unwrap();
    assert_eq!(
        statuses(&gate("sim:demo:sound", 1)),
        ["fixed", "unplayable", "fixed", "unplayable"]
    );
    assert_junit(&here.join("j.xml"), r#"tests="4" failures="0" errors="2""#);
}

#[test]
fn a_batchs_results_are_a_gate_without_their_earlier_and_other_scripts() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::create_dir(here.join("reports")).unwrap();
    refused(&mut run(here, "replay reports --device sim:demo --junit j.xml"), "holds no script");
    assert_junit(&here.join("j.xml"), r#"errors="1""#);
    for name in ["click", "process-death", "flaky"] {
        fs::write(here.join("reports").join(name), crate::reproduce::trace(name)).unwrap();
    }
    for confirmer in ["", " --confirm-on sim:demo"] {
        let batch = run(here, &format!("reproduce reports --device sim:demo{confirmer}")).assert();
        let said = String::from_utf8_lossy(&batch.get_output().stderr);
        assert!(said.contains("flaky, in ") && !said.contains("earlier run"), "{said}");
    }
    let rows = json(&mut run(here, "replay reenact-out --device sim:demo:sound --expect-fixed"), 0);
    assert_eq!(statuses(&rows), ["fixed"; 3]);
}

#[test]
fn the_script_of_a_lost_device_goes_to_another_or_is_an_error() {
    let folder = scripts_of(&["click", "rotation"]);
    for (others, status, errors) in [(&["--device=sim:demo:sound"][..], 0, 0), (&[], 3, 2)] {
        let (phone, port) = plugged_in(Phone::new(Demo::sound()));
        phone.inject_after(1, Fault::Unplugged);
        let words = ["replay", "crashes", "--expect-fixed", "--junit=j.xml", "--device=adb"];
        json(with_adb(folder.path(), port).args(words).args(others), status);
        assert_junit(&folder.path().join("j.xml"), &format!(r#"failures="0" errors="{errors}""#));
    }
}

#[test]
fn a_folder_is_exported_as_files_that_can_lie_side_by_side() {
    let folder = scripts_of(&["click", "dark-theme"]);
    let here = folder.path();
    refused(&mut run(here, "export crashes --to maestro"), "give --out");
    json(&mut run(here, "export crashes --to maestro --out flows"), 0);
    assert_eq!(
        statuses(&json(&mut run(here, "replay flows --device sim:demo"), 0)),
        ["still_there"; 2]
    );
    json(&mut run(here, "export crashes --to uiautomator --out kotlin"), 0);
    let test = fs::read_to_string(here.join("kotlin/test_dark_theme.kt")).unwrap();
    assert!(test.contains("\npackage reenact.test_dark_theme\n"));
    refused(reenact(here).args(["export", "crashes", "--to=monkey", "--out=m"]), "2 of 2 scripts");
}
