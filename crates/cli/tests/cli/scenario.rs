//! The `scenario` commands, and `reproduce` with a library.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use reenact::replay::Script;
use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Fault, Phone};
use reenact::ui::{Action, Step};
use serde_json::{Value, json};

use crate::support::{binary, json, reenact, refused, shared};
use crate::touch::phone::{on_phone, phone};

const TOLD: &str =
    "1. I opened my history.\r\n2. Tapped the three dots\r\n3. I chose \"Sort by amount\".\r\n";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let planted = demo::crashes().iter().find(|it| it.name() == "menu-item").unwrap();
    Script::new(demo::PACKAGE, planted.solution().to_vec())
        .save(folder.path().join("sort.json"))
        .unwrap();
    fs::write(folder.path().join("crash.txt"), planted.trace()).unwrap();
    fs::write(folder.path().join("told.txt"), TOLD).unwrap();
    folder
}

fn run(folder: &Path, words: &str, status: i32) -> Value {
    json(reenact(folder).args(words.split(' ')), status)
}

#[test]
fn a_scenario_traced_through_adb_reproduces_its_crash_in_its_own_words() {
    let (folder, sound) = (folder(), Phone::new(Demo::sound()).start());
    let adb = on_phone(folder.path(), &sound);
    let add =
        ["scenario", "add", "sort.json", "--description", "told.txt", "--title", "Sort the bills"];
    let added = json(&mut adb(&add), 0);
    assert!(added["methods"].as_u64().unwrap() > 10 && added["crash"].is_null());
    assert!(sound.scripts().iter().any(|script| script.contains("am profile")));

    let listed = run(folder.path(), "scenario list", 0);
    assert_eq!(
        (&listed["scenarios"][0]["name"], &listed["scenarios"][0]["app_version"]),
        (&added["name"], &json!("2.4.0"))
    );
    let shown = run(folder.path(), "scenario show sort-the", 0);
    assert!(shown["methods"][2].to_string().contains("sortByAmount"));
    for scorer in ["default", "paper"] {
        let ranked = run(folder.path(), &format!("scenario rank crash.txt --scorer {scorer}"), 0);
        assert_eq!(
            (&ranked["candidates"][0]["name"], &ranked["candidates"][0]["step"]),
            (&added["name"], &json!(3))
        );
    }

    let result = run(folder.path(), "reproduce crash.txt --device sim:demo --library library", 0);
    assert_eq!((&result["scenario"], &result["search_cost"]), (&added["name"], &json!(3)));
    assert!(
        fs::read_to_string(folder.path().join("reenact-out/report.md"))
            .unwrap()
            .contains("I opened my history")
    );
    assert_eq!(run(folder.path(), "scenario list", 0)["scenarios"].as_array().unwrap().len(), 2);
}

#[test]
fn an_app_that_is_not_debuggable_is_told_so_and_still_searched() {
    let (folder, release) = (folder(), Phone::new(Demo::new()).start());
    release.inject(Fault::ReleaseBuild);
    let adb = on_phone(folder.path(), &release);
    for command in [&["add", "sort.json"][..], &["explore"], &["record"]] {
        refused(
            adb(&["scenario"]).args(command).args(["--package", demo::PACKAGE]),
            "not debuggable",
        );
    }
    fs::write(folder.path().join("crash.txt"), demo::crashes()[1].trace()).unwrap();
    let searched =
        adb(&["reproduce", "crash.txt", "--library", "library", "--clear-data"]).assert().success();
    assert!(
        String::from_utf8_lossy(&searched.get_output().stderr).contains("without method traces")
    );
    assert_eq!(
        run(folder.path(), "scenario rank crash.txt", 0)["candidates"][0]["reason"],
        "it ended in the same crash"
    );
}

#[test]
fn a_recording_joins_the_library_or_is_kept_for_another_try() {
    let (folder, phone) = (folder(), phone().start());
    let adb = on_phone(folder.path(), &phone);
    let record = [
        "scenario",
        "record",
        "--package",
        demo::PACKAGE,
        "--timeout",
        "1s",
        "--description",
        "told.txt",
    ];
    refused(
        &mut adb(&record),
        "line 2 says: Tapped the three dots\n  the recording has no more steps",
    );
    assert!(folder.path().join("recording/script.json").exists());

    fs::write(folder.path().join("told.txt"), "I touched the “History” button.").unwrap();
    let added = json(&mut adb(&record), 0);
    assert_eq!(added["steps"][0]["description"], "I touched the “History” button");
    let script = format!("gestures {}/script.json", added["path"].as_str().unwrap());
    assert_eq!(run(folder.path(), &script, 0)["contacts"], 1);

    let events =
        Script::load(folder.path().join("recording/script.json")).unwrap().events().unwrap();
    fs::write(folder.path().join("touch.log"), events).unwrap();
    let bare = run(folder.path(), "scenario add touch.log --device sim:demo", 0);
    assert_eq!(bare["steps"][0]["description"], "Tap “History”");
}

#[test]
#[ignore = "needs `script`, for a terminal"]
fn real_terminal_offers_to_play_back_and_to_record_again() {
    let (folder, phone) = (folder(), phone().start());
    let record = "\"$BINARY\" scenario record --package org.example.splitter --clear-data --timeout 1s --description told.txt";
    let mut terminal = assert_cmd::Command::new("script");
    terminal
        .current_dir(folder.path())
        .args(["-qec", record, "/dev/null"])
        .write_stdin("p\nr\nk\n");
    terminal.env("BINARY", env!("CARGO_BIN_EXE_reenact")).env_remove("ADB_SERVER_SOCKET");
    terminal.env("ANDROID_ADB_SERVER_PORT", phone.listen_as_server(0).unwrap().to_string());
    let shown =
        String::from_utf8_lossy(&terminal.assert().success().get_output().stdout).into_owned();
    assert_eq!(
        (shown.matches("[r]ecord again").count(), shown.matches("Use the app").count()),
        (3, 2)
    );
    // Once to play it back, and once to trace it.
    assert_eq!(phone.scripts().iter().filter(|script| script.contains("input tap")).count(), 2);
    assert_eq!(run(folder.path(), "scenario show history", 0)["description"], "1. Tap “History”\n");
}

#[test]
fn a_kill_among_the_writes_leaves_only_whole_scenarios() {
    let folder = folder();
    let stored =
        || fs::read_dir(folder.path().join("library/scenarios")).map_or(0, Iterator::count);
    let mut command = binary();
    command.current_dir(folder.path()).args([
        "scenario",
        "explore",
        "--device",
        "sim:demo",
        "--max-actions",
        "60",
    ]);
    let mut writer = command.stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
    let is_writing = || {
        let mut cache = fs::read_dir(folder.path().join("library/.cache")).into_iter().flatten();
        cache.any(|it| it.unwrap().file_name().to_string_lossy().starts_with("draft"))
    };
    while (stored() < 2 || !is_writing()) && writer.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    writer.kill().and_then(|()| writer.wait()).unwrap();
    let listed = run(folder.path(), "scenario list", 0);
    assert_eq!(
        (listed["scenarios"].as_array().unwrap().len(), &listed["damaged"]),
        (stored(), &json!([]))
    );
}

#[test]
fn exploring_fills_a_library_and_refreshing_follows_the_version() {
    let folder = folder();
    let filled = run(folder.path(), "scenario explore --device sim:demo --max-actions 25", 0);
    let name = filled["added"][0].as_str().unwrap();
    assert_eq!(run(folder.path(), "scenario refresh --device sim:demo", 0)["refreshed"], json!([]));
    let about = folder.path().join("library/scenarios").join(name).join("scenario.json");
    fs::write(&about, fs::read_to_string(&about).unwrap().replace("2.4.0", "2.3.0")).unwrap();
    assert_eq!(
        run(folder.path(), "scenario refresh --device sim:demo", 0)["refreshed"],
        json!([name])
    );
    assert!(fs::read_to_string(&about).unwrap().contains("2.4.0"));
    fs::write(about.with_file_name("profile"), "").unwrap();
    assert_eq!(
        run(folder.path(), "scenario refresh --device sim:demo", 0)["refreshed"],
        json!([name])
    );
    assert_eq!(run(folder.path(), "scenario list", 0)["damaged"], json!([]));
}

#[test]
fn a_scenario_behind_a_login_takes_its_secret_from_the_environment() {
    let folder = folder();
    let planted = demo::crashes().iter().find(|it| it.needs_login()).unwrap();
    let secret = |at, step: Step| match step.selector().filter(|_| at == 2) {
        Some(field) => Step::on(Action::type_secret("password"), field.clone()),
        None => step,
    };
    let script = Script::new(demo::PACKAGE, planted.solution().to_vec()).map_steps(secret);
    script.save(folder.path().join("sync.json")).unwrap();
    fs::write(folder.path().join("crash.txt"), planted.trace()).unwrap();
    let run = |words: &str| {
        json(
            reenact(folder.path())
                .env("REENACT_SECRET_PASSWORD", demo::PASSWORD)
                .args(words.split(' ')),
            0,
        )
    };
    run("scenario add sync.json --device sim:demo:sound");
    assert_eq!(
        run("reproduce crash.txt --device sim:demo --library library --max-actions 20")["search_cost"],
        5
    );
    run("demo --crash behind-login --max-actions 50");
}

#[test]
fn slips_are_named() {
    let folder = folder();
    let refuse = |words: &str, cause| refused(reenact(folder.path()).args(words.split(' ')), cause);
    refuse("scenario list", "there is no library at library");
    refuse("scenario add sort.json --library crash.txt", "a library is a folder");
    refuse("scenario add sort.json --description crash.txt", "reenact replay sort.json");
    refuse("scenario rank crash.txt --frames 2", "--scorer paper");
    run(folder.path(), "scenario add sort.json --device sim:demo", 0);
    refuse("scenario show nothing", "no scenario \"nothing\"");
    refuse("scenario rank crash.txt --package other.app", demo::PACKAGE);
}

#[test]
#[ignore = "needs ../shared"]
fn shared_traces_rank_better_by_default_than_by_the_paper() {
    let traces = ["firefox-regular", "firefox-streaming", "yamp-legacy"]
        .map(|it| shared(&format!("data/traces/{it}.trace")));
    let measured = json(reenact(Path::new(".")).args(["bench", "ranking"]).args(traces), 0);
    for task in measured["tasks"].as_array().unwrap() {
        let auc = |place: usize| task["scorers"][place]["auc"].as_f64().unwrap();
        assert!(auc(0) > auc(2), "{}", task["name"]);
    }
}
