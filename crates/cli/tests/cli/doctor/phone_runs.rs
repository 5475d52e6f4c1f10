//! Crashes reproduce on a stand-in phone with the steps that they take on the simulation inside.

use std::path::Path;

use assert_cmd::Command;
use reenact::sim::Case;
use reenact::sim::demo::Demo;
use reenact::sim::phone::{Phone, RealAdb, RealAppium, Running};
use serde_json::{Value, json};

use super::{plugged_in, with_adb};
use crate::support::{json, reenact, shared};

/// Every app and every tier of the suite.
const CASES: [&str; 10] = [
    "acrylic-blind-1",
    "acrylic-page-1",
    "activitydiary-handler-1",
    "activitydiary-condition-1",
    "album-synonym-1",
    "amaze-listener-1",
    "ankidroid-page-1",
    "onelist-handler-3",
    "wikipedia-handler-1",
    "yelp-listener-1",
];

#[track_caller]
fn steps(command: &mut Command) -> Value {
    let mut result = json(command, 0);
    assert_eq!(result["verdict"], "reproduced");
    result["steps"].take()
}

/// Runs the demo with these flags, then replays the script that it wrote.
fn check_demo(folder: &Path, command: impl Fn() -> Command, flags: &[&str], phone: &Running) {
    let before = phone.settings();
    let found = steps(command().args(["demo", "--clear-data", "--out=out"]).args(flags));
    assert_eq!(found, steps(reenact(folder).args(["demo", "--out=direct"])));
    let replayed = json(command().args(["replay", "out/script.json"]).args(flags), 0);
    assert_eq!(
        (&replayed["verdict"], &replayed["cleared_data"]),
        (&json!("same_crash"), &json!(false))
    );
    assert_eq!((phone.settings(), phone.rejected(), phone.has_session()), (before, vec![], false));
}

#[test]
fn the_demo_reproduces_on_a_phone() {
    let folder = tempfile::tempdir().unwrap();
    let (phone, port) = plugged_in(Phone::new(Demo::new()));
    check_demo(folder.path(), || with_adb(folder.path(), port), &["--device=adb"], &phone);
}

#[test]
fn credentials_are_in_no_file_that_a_run_writes() {
    let folder = tempfile::tempdir().unwrap();
    let phone = Phone::new(Demo::new()).start();
    let device =
        format!("appium:http://me:hunter2@127.0.0.1:{}", phone.listen_as_appium(0).unwrap());
    let run =
        reenact(folder.path()).args(["demo", "--out=.", "--device", &device]).assert().code(0);
    let files =
        folder.path().read_dir().unwrap().filter_map(|it| std::fs::read(it.unwrap().path()).ok());
    let said = [run.get_output().stdout.clone(), run.get_output().stderr.clone()];
    let all =
        String::from_utf8_lossy(&files.chain(said).flatten().collect::<Vec<_>>()).into_owned();
    assert!(all.contains("appium:http://127.0.0.1") && !all.contains("hunter2"));
}

#[test]
#[ignore = "needs adb"]
fn real_adb_reproduces_the_demo_on_old_and_new_android() {
    for api_level in [24, 36] {
        let folder = tempfile::tempdir().unwrap();
        let adb = RealAdb::start(folder.path()).unwrap();
        let phone = Phone::new(Demo::new()).with_api_level(api_level).start();
        adb.connect(&phone).unwrap();
        check_demo(
            folder.path(),
            || with_adb(folder.path(), adb.port()),
            &["--device=adb"],
            &phone,
        );
    }
}

#[test]
#[ignore = "needs adb and ../shared"]
fn real_adb_reproduces_ten_suite_cases() {
    let folder = tempfile::tempdir().unwrap();
    let adb = RealAdb::start(folder.path()).unwrap();
    for name in CASES {
        let path = shared(&format!("bench/suite/{name}.json"));
        let case = Case::load(&path).unwrap();
        let phone = Phone::new(case.device()).start();
        let on = |device: String| {
            let mut command = with_adb(folder.path(), adb.port());
            steps(command.arg("reproduce").arg(case.trace()).args([
                "--clear-data",
                "--device",
                &device,
            ]))
        };
        let through = on(format!("adb:{}", adb.connect(&phone).unwrap()));
        assert_eq!(through, on(format!("sim:{}", path.display())), "{name}");
        assert_eq!(phone.rejected(), [""; 0], "{name}");
    }
}

#[test]
#[ignore = "needs Appium"]
fn real_appium_reproduces_the_demo() {
    let folder = tempfile::tempdir().unwrap();
    let phone = Phone::new(Demo::new()).start();
    let appium = RealAppium::start(&[&phone], true).unwrap();
    let device = format!("--device=appium:{}", appium.url());
    check_demo(folder.path(), || reenact(folder.path()), &[&device], &phone);
}

#[test]
#[ignore = "needs Appium, Java and Selenium Grid"]
fn real_appium_behind_selenium_grid_gives_two_jobs_a_phone_each() {
    let folder = tempfile::tempdir().unwrap();
    let phones = [(); 2].map(|()| Phone::new(Demo::new()).start());
    let grid =
        RealAppium::start(&phones.each_ref(), false).unwrap().behind_grid(folder.path()).unwrap();
    let device = format!("--device=appium:{}", grid.url());
    steps(reenact(folder.path()).args([
        "demo",
        "--crash=long-click",
        "--clear-data",
        "--jobs=2",
        &device,
    ]));
    for phone in phones {
        assert!(phone.scripts().concat().contains("pm clear") && !phone.has_session());
    }
}

#[test]
fn a_token_in_the_path_comes_from_the_environment_and_is_not_shown() {
    let folder = tempfile::tempdir().unwrap();
    let phone = Phone::new(Demo::new()).start();
    let port = phone.listen_as_appium(0).unwrap();
    let mut command = reenact(folder.path());
    command.args(["doctor", "--device=appium:http://127.0.0.1:${FARM_PORT}${FARM_PATH}"]);
    command.env("FARM_PORT", port.to_string()).env("FARM_PATH", "/hunter2");
    let shown = json(&mut command, 3).to_string();
    assert!(shown.contains("could not be found") && !shown.contains("hunter2"), "{shown}");
}
