//! `demo`, `reproduce`, `screen` and `graph`, as a user runs them.

use std::fs;
use std::path::Path;

use reenact::sim::demo;
use serde_json::json;
use tempfile::tempdir;

use crate::support::{json, reenact, refused};

pub(crate) fn trace(name: &str) -> &'static str {
    demo::crashes().iter().find(|planted| planted.name() == name).unwrap().trace()
}

fn reproduce(folder: &Path, input: &str) -> assert_cmd::Command {
    let mut command = reenact(folder);
    command.args(["reproduce", input, "--device", "sim:demo"]);
    command
}

#[test]
fn the_demo_prints_verified_steps_and_its_report() {
    let folder = tempdir().unwrap();
    let run = reenact(folder.path()).arg("demo").assert().success();
    let text = String::from_utf8_lossy(&run.get_output().stdout).replace('\\', "/");
    for part in ["5. Tap “Apply”", "3 of 3 replays", "Report: reenact-out/report.html"] {
        assert!(text.contains(part), "{text}");
    }
    for file in ["report.html", "report.md", "script.json", "result.json", "run/run.jsonl"] {
        assert!(folder.path().join("reenact-out").join(file).exists(), "{file}");
    }
}

#[test]
fn an_earlier_result_is_moved_aside_and_named() {
    let folder = tempdir().unwrap();
    let first = json(reproduce(folder.path(), "-").write_stdin(trace("click")), 0);
    assert_eq!(
        (&first["verdict"], &first["replays"]),
        (&json!("reproduced"), &json!({"hits": 3, "tries": 3}))
    );
    let script = fs::read(folder.path().join(first["script"].as_str().unwrap())).unwrap();

    let second = json(
        reproduce(folder.path(), "-").args(["--max-actions", "2"]).write_stdin(trace("back")),
        1,
    );
    assert_eq!(
        [&second["verdict"], &second["reason"], &second["search_cost"]],
        [&json!("not_reproduced"), &json!("budget"), &json!(2)]
    );
    let earlier = folder.path().join(second["earlier"].as_str().unwrap());
    assert_eq!(fs::read(earlier.join("script.json")).unwrap(), script);
    assert!(!folder.path().join("reenact-out/script.json").exists());
}

#[test]
fn a_crash_that_comes_only_sometimes_is_flaky() {
    let result = json(reenact(tempdir().unwrap().path()).args(["demo", "--crash", "flaky"]), 0);
    assert_eq!((&result["verdict"], &result["replays"]["tries"]), (&json!("flaky"), &json!(10)));
}

#[test]
fn bad_input_is_refused_by_its_cause_and_writes_nothing() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    for (input, cause) in [
        (&b""[..], "empty"),
        (&[0, 1, 2, 0, 0, 7, 0, 0], "binary"),
        (b"It crashed!", "no stack trace"),
    ] {
        refused(reproduce(here, "-").write_stdin(input), cause);
    }
    refused(&mut reproduce(here, "gone.txt"), "gone.txt");
    refused(&mut reproduce(here, "."), "holds no crash report");
    refused(
        reproduce(here, "-").args(["--strategy", "best"]).write_stdin(trace("click")),
        "expected one of default, paper",
    );
    refused(reproduce(here, "-").args(["--timeout", "soon"]), "--timeout");
    refused(reenact(here).args(["screen", "-"]).write_stdin("<html/>"), "<hierarchy>");
    assert_eq!(fs::read_dir(here).unwrap().count(), 0);
}

#[test]
fn of_several_crashes_it_says_which_it_took() {
    let (folder, log) = (tempdir().unwrap(), [trace("click"), trace("entering")].concat());
    let run =
        reproduce(folder.path(), "-").args(["--pick", "2"]).write_stdin(&*log).assert().success();
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr)
            .contains("holds 2 crashes; taking number 2")
    );
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("Tap “Reminders”"));
    refused(reproduce(folder.path(), "-").args(["--pick", "3"]).write_stdin(log), "no crash 3");
}

#[test]
fn a_secret_from_the_config_is_in_no_file_and_is_asked_for_again() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let config =
        format!("[inputs]\nemail = '{}'\n[secrets]\npassword = 'MY_PASSWORD'", demo::EMAIL);
    fs::write(here.join("c.toml"), config).unwrap();
    let arguments =
        ["demo", "--crash", "behind-login", "--config", "c.toml", "--out", "o", "--library", "o"];
    let result = json(reenact(here).args(arguments).env("MY_PASSWORD", demo::PASSWORD), 0);
    assert!(result["steps"].as_array().unwrap().iter().any(|step| step["secret"] == "password"));
    let mut pending = vec![here.join("o")];
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                assert!(
                    !String::from_utf8_lossy(&fs::read(&path).unwrap())
                        .into_owned()
                        .contains(demo::PASSWORD),
                    "{path:?}"
                )
            }
        }
    }
    let replay = ["replay", "o/script.json", "--device", "sim:demo"];
    refused(reenact(here).args(replay), "REENACT_SECRET_PASSWORD");
    reenact(here).args(replay).env("REENACT_SECRET_PASSWORD", demo::PASSWORD).assert().success();
}

#[test]
fn a_library_keeps_the_graph_and_exports_it() {
    let folder = tempdir().unwrap();
    let cost = || {
        let result = json(
            reenact(folder.path()).args(["demo", "--crash", "menu-item", "--library", "lib"]),
            0,
        );
        result["search_cost"].as_u64().unwrap()
    };
    assert!(cost() > 2 * cost());
    let graph = json(reenact(folder.path()).args(["graph", "lib"]), 0);
    assert!(graph["dot"].as_str().unwrap().contains("[label=\"Tap “History”\"]"));
}

#[test]
fn a_folder_gives_one_result_for_each_bug_and_resumes() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::create_dir(here.join("in")).unwrap();
    let foreign = trace("back").replace(demo::PACKAGE, "net.other.app");
    let files = [
        ("a", trace("menu-item")),
        ("b", trace("menu-item")),
        ("c", trace("entering")),
        ("d", "no trace"),
        ("e", &foreign),
    ];
    files
        .iter()
        .for_each(|(name, text)| fs::write(here.join(format!("in/{name}.txt")), text).unwrap());
    let results = json(reproduce(here, "in").args(["--jobs", "2"]), 0);
    assert_eq!(results.as_array().unwrap().len(), 2);
    let index = fs::read_to_string(here.join("reenact-out/index.html")).unwrap();
    assert!(
        index.contains("2 of 2 crashes")
            && index.contains("d.txt")
            && index.contains("net.other.app")
    );
    assert!(
        fs::read_to_string(here.join("reenact-out/junit.xml"))
            .unwrap()
            .contains(r#"tests="2" failures="2""#)
    );

    // As after a kill in the second search. With no budget, only a kept result can be reproduced.
    let second = here.join(results[1]["report"].as_str().unwrap());
    fs::remove_file(second.with_file_name("result.json")).unwrap();
    let resumed = json(reproduce(here, "in").args(["--max-actions", "0"]), 1);
    assert_eq!((&resumed[0], &resumed[1]["reason"]), (&results[0], &json!("budget")));

    // Other settings give a miss a new chance, and another build voids what was reproduced.
    assert_eq!(json(&mut reproduce(here, "in"), 0)[0], results[0]);
    let fixed = ["reproduce", "in", "--device", "sim:demo:sound", "--max-actions", "5"];
    assert_eq!(json(reenact(here).args(fixed), 1)[0]["verdict"], "not_reproduced");
}

#[test]
fn a_crash_met_on_the_way_to_another_needs_no_search() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    for (file, name) in [("a", "behind-login"), ("b", "behind-login"), ("c", "menu-item")] {
        fs::write(folder.path().join("in").join(file), trace(name)).unwrap();
    }
    let results = json(reproduce(folder.path(), "in").args(["--max-actions", "300"]), 1);
    assert_eq!(
        (&results[1]["verdict"], &results[1]["search_cost"]),
        (&json!("reproduced"), &json!(0))
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_found() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = tempdir().unwrap();
    let mut child = crate::support::binary()
        .args([
            "demo",
            "--crash",
            "behind-login",
            "--strategy",
            "random",
            "--timeout",
            "1m",
            "--json",
        ])
        .current_dir(folder.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap().contains("met another crash")));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let run = child.wait_with_output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    assert_eq!((run.status.code(), &result["reason"]), (Some(1), &json!("interrupted")));
    assert!(folder.path().join(result["other_crashes"][0].as_str().unwrap()).exists());
}

#[test]
fn screen_lists_what_a_dump_offers() {
    let xml = r#"<hierarchy><node package="a.b" text="Go" clickable="true" bounds="[0,0][10,20]"/></hierarchy>"#;
    let shown = json(reenact(Path::new(".")).args(["screen", "-"]).write_stdin(xml), 0);
    assert_eq!((&shown["nodes"], &shown["package"]), (&json!(1), &json!("a.b")));
    assert_eq!(shown["actions"][0]["description"], "Tap “Go”");
}

#[test]
fn an_obfuscated_trace_is_retraced_before_the_search() {
    let folder = tempdir().unwrap();
    let class = "org.example.splitter.ui.BillListFragment";
    let obfuscated = trace("menu-item").replace(&format!("{class}.sortByAmount"), "a.b.c");
    fs::write(
        folder.path().join("mapping.txt"),
        format!("{class} -> a.b:\n    void sortByAmount() -> c\n"),
    )
    .unwrap();
    let mut command = reproduce(folder.path(), "-");
    let result = json(command.args(["--mapping", "mapping.txt"]).write_stdin(obfuscated), 0);
    assert!(result["title"].as_str().unwrap().ends_with("BillListFragment.sortByAmount"));
}
