//! A crash, an interruption and a lost device never exit 0, and cost nobody's work.

use std::fs;

use reenact::sim::demo::{self, Demo};
use reenact::sim::phone::{Fault, Phone};
use serde_json::Value;

use crate::doctor::{plugged_in, with_adb};
use crate::gate::{assert_junit, scripts_of};
use crate::reproduce::trace;
use crate::support::{json, refused, run};

/// Each command that judges an app on a device, with the JUnit file that it writes.
const JUDGES: [(&str, Option<&str>); 8] = [
    ("reproduce reports/click --out one", None),
    ("reproduce reports --out many", Some("many/junit.xml")),
    ("replay crashes/click.json --expect-fixed --junit one.xml", Some("one.xml")),
    ("replay crashes --expect-fixed --junit many.xml", Some("many.xml")),
    ("oracle patrol --oracle o.json --out patrol", Some("patrol/junit.xml")),
    ("oracle train --out o.json", None),
    ("scenario explore --library library", None),
    ("doctor --conformance", None),
];

fn project() -> tempfile::TempDir {
    let folder = scripts_of(&["click", "rotation"]);
    reenact::files::write(folder.path().join("reports/click"), trace("click")).unwrap();
    json(&mut run(folder.path(), "oracle train --device sim:demo:sound --runs 12 --out o.json"), 0);
    folder
}

fn on_phone(words: &str) -> Vec<&str> {
    words.split(' ').chain(["--device=adb", "--clear-data", "--package", demo::PACKAGE]).collect()
}

#[track_caller]
fn assert_not_green(folder: &tempfile::TempDir, junit: Option<&str>) {
    let written = junit.and_then(|file| fs::read_to_string(folder.path().join(file)).ok());
    assert!(written.is_none_or(|it| !it.contains(r#"failures="0" errors="0""#)), "{junit:?}");
}

#[test]
fn a_lost_device_never_exits_0() {
    let folder = project();
    let oracle = fs::read(folder.path().join("o.json")).unwrap();
    for (words, junit) in JUDGES {
        let (phone, port) = plugged_in(Phone::new(Demo::sound()));
        // The walks lose it after the first.
        phone.inject_after(if words.starts_with("oracle") { 90 } else { 2 }, Fault::Unplugged);
        let status = with_adb(folder.path(), port).args(on_phone(words)).output().unwrap().status;
        assert_eq!(status.code(), Some(3), "{words}");
        assert_not_green(&folder, junit);
    }
    assert_eq!(fs::read(folder.path().join("o.json")).unwrap(), oracle);
}

#[cfg(unix)]
#[test]
fn an_interruption_never_exits_0() {
    use std::process::{Command, Stdio};
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::sync::{Arc, Barrier};

    let folder = project();
    let oracle = fs::read(folder.path().join("o.json")).unwrap();
    for ((words, junit), signal) in JUDGES.into_iter().zip(["-INT", "-TERM"].into_iter().cycle()) {
        // The phone holds up one tap until the signal has been sent.
        let meeting = Arc::new(Barrier::new(2));
        let left = AtomicU32::new(if words.starts_with("scenario") { 12 } else { 1 });
        let phone_side = Arc::clone(&meeting);
        let phone = Phone::new(Demo::sound()).with_command(&["input", "tap"], move |call| {
            if left.fetch_sub(1, Ordering::SeqCst) == 1 {
                phone_side.wait();
                phone_side.wait();
                call.wait(std::time::Duration::from_millis(200));
            }
            let words = call.words().to_vec();
            call.run_built_in(&words)
        });
        let (_phone, port) = plugged_in(phone);
        let mut command = crate::support::binary();
        command.current_dir(&folder).args(on_phone(words)).stdout(Stdio::null());
        let mut child =
            command.env("ADB_SERVER_SOCKET", format!("tcp:127.0.0.1:{port}")).spawn().unwrap();
        meeting.wait();
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        meeting.wait();
        assert_eq!(child.wait().unwrap().code(), Some(1), "{words}");
        assert_not_green(&folder, junit);
    }
    assert_junit(&folder.path().join("patrol/junit.xml"), "interrupted in walk 1 of 10");
    assert_eq!(fs::read(folder.path().join("o.json")).unwrap(), oracle);
    assert!(folder.path().join("o.partial.json").exists());
    let refreshed = json(
        &mut run(folder.path(), "scenario refresh --library library --device sim:demo:sound"),
        0,
    );
    assert!(refreshed["refreshed"].as_array().unwrap().len() > 2, "{refreshed}");
}

#[test]
fn a_patrol_fails_with_each_crash_and_its_steps() {
    let folder = project();
    let here = folder.path();
    let found = json(&mut run(here, "oracle patrol --device sim:demo --oracle o.json --out p"), 1);
    let failed =
        found["runs"].as_array().unwrap().iter().filter(|it| it["verdict"] == "fail").count();
    assert_junit(&here.join("p/junit.xml"), &format!(r#"tests="10" failures="{failed}""#));
    let crashes = found["crashes"].as_array().unwrap();
    assert!(failed >= 5 && crashes.iter().all(|it| it["replays"]["hits"].as_u64() > Some(0)));
    let rows = json(&mut run(here, "replay p --device sim:demo --expect-fixed"), 1);
    let still_there = rows.as_array().unwrap().iter().filter(|it| it["verdict"] == "same_crash");
    assert_eq!(still_there.count(), crashes.len());
}

#[test]
fn a_violations_script_fails_until_its_bug_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    json(&mut run(here, "oracle train --device sim:demo:sound --out o.json"), 0);
    for bug in ["total-omits-tip", "about-opens-settings", "export-button-missing"] {
        json(
            &mut run(
                here,
                &format!("oracle patrol --device sim:demo:{bug} --oracle o.json --out {bug}"),
            ),
            1,
        );
        let gate = |device, status| -> Value {
            json(
                &mut run(
                    here,
                    &format!(
                        "replay {bug}/violation-1.json --expect-fixed --device sim:demo:{device}"
                    ),
                ),
                status,
            )
        };
        assert!(gate(bug, 1)["violation"]["invariant"].is_string());
        assert_eq!(gate("sound", 0)["status"], "fixed");
    }
}

#[test]
fn a_patrol_needs_a_folder_of_its_own_and_training_a_place_to_write() {
    let folder = project();
    let _other = reenact::Folder::open(folder.path().join("p")).unwrap();
    let patrol = "oracle patrol --device sim:demo:sound --oracle o.json --out p";
    refused(&mut run(folder.path(), patrol), "in use by another run");
    let train =
        run(folder.path(), "oracle train --device sim:demo:sound --out o.json/below").assert();
    assert!(!String::from_utf8_lossy(&train.code(2).get_output().stderr).contains("Walk 1"));
}

#[test]
fn a_mute_outlives_learning_from_fewer_runs_and_other_writers() {
    let folder = project();
    let here = folder.path();
    let shown = |words: &str| json(&mut run(here, words), 0)["invariants"].take();
    let all = shown("oracle show o.json");
    let ids = all.as_array().unwrap().iter().rev().step_by(20).take(8);
    std::thread::scope(|scope| {
        for id in ids.map(|it| it["id"].as_str().unwrap()) {
            scope.spawn(move || {
                json(&mut run(here, &format!("oracle mute {id} --oracle o.json")), 0)
            });
        }
    });
    for runs in [1, 12] {
        json(
            &mut run(
                here,
                &format!("oracle train --device sim:demo:sound --runs {runs} --out o.json"),
            ),
            0,
        );
    }
    assert_eq!(shown("oracle show o.json --matching muted").as_array().unwrap().len(), 8);
}

#[test]
fn a_batch_tries_a_miss_again_only_under_other_settings() {
    let folder = project();
    let is_kept = |flags: &str| {
        let words = format!("reproduce reports --device sim:demo:sound --max-actions 3{flags}");
        let batch = run(folder.path(), &words).assert().code(1);
        String::from_utf8_lossy(&batch.get_output().stderr).contains("from an earlier run")
    };
    for flags in ["", " --trace-methods never", " --trace-methods never --library l"] {
        assert_eq!((is_kept(flags), is_kept(flags)), (false, true), "{flags}");
    }
}

#[test]
fn the_mildest_step_that_works_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let planted = demo::crashes().iter().find(|it| it.name() == "process-death").unwrap();
    let harsh = planted.solution().iter().map(|step| match step.action() {
        reenact::ui::Action::ProcessDeath => {
            reenact::ui::Step::new(reenact::ui::Action::DenyPermissions)
        }
        _ => step.clone(),
    });
    let crash = reenact::crash::parse(planted.trace()).unwrap().remove(0);
    let script = reenact::replay::Script::new(demo::PACKAGE, harsh.collect()).with_crash(crash);
    script.save(folder.path().join("harsh.json")).unwrap();
    fs::write(folder.path().join("crash.txt"), planted.trace()).unwrap();
    json(&mut run(folder.path(), "scenario add harsh.json --library l --device sim:demo"), 0);
    let result =
        json(&mut run(folder.path(), "reproduce crash.txt --library l --device sim:demo"), 0);
    let steps = result["steps"].to_string();
    assert!(steps.contains("process_death") && !steps.contains("deny_permissions"), "{steps}");
}

#[test]
fn neither_a_secret_in_the_trace_nor_a_typed_password_is_stored() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let told = trace("behind-login").replacen(
        "Exception",
        &format!("Exception: key={}", demo::PASSWORD),
        1,
    );
    fs::write(here.join("crash.txt"), told).unwrap();
    let config =
        format!("[inputs]\nemail = \"{}\"\npassword = \"{}\"", demo::EMAIL, demo::PASSWORD);
    fs::write(here.join("c.toml"), config).unwrap();
    json(
        &mut run(
            here,
            "reproduce crash.txt --device sim:demo --config c.toml --out kept/o --library kept/l",
        ),
        0,
    );
    let mut pending = vec![here.join("kept")];
    while let Some(path) = pending.pop() {
        match fs::read(&path) {
            Ok(bytes) => {
                assert!(!String::from_utf8_lossy(&bytes).contains(demo::PASSWORD), "{path:?}")
            }
            Err(_) => pending.extend(path.read_dir().unwrap().map(|it| it.unwrap().path())),
        }
    }
}
