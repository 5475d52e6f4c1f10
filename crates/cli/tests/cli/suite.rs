//! `reproduce`, `bench` and `pairs` on recordings.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{json, reenact, refused, shared};

/// A recording of two pages, and a case in which the second page's button crashes.
fn write_suite(folder: &Path) {
    let page = |id: &str, label: &str| {
        let root = json!({"parent": -1, "children": [1], "bounds": [[0, 0], [100, 200]]});
        let button = json!({"parent": 0, "view_str": "v", "text": label, "clickable": true, "bounds": [[0, 0], [100, 50]]});
        fs::write(
            folder.join(format!("app/states/{id}.json")),
            json!({"state_str": id, "views": [root, button]}).to_string(),
        )
        .unwrap();
        json!({"id": id, "package": "a.b", "activity": format!(".{id}")})
    };
    fs::create_dir_all(folder.join("app/states")).unwrap();
    let touch = json!({"event_type": "touch", "event_str": "TouchEvent(state=Main, view=v)"});
    let edges = json!([{"from": "Main", "to": "Tools", "events": [touch]}]);
    let graph = json!({"nodes": [page("Main", "Tools"), page("Tools", "Sweep")], "edges": edges, "app_package": "a.b"});
    fs::write(folder.join("app/utg.js"), format!("var utg = {graph}")).unwrap();
    let trace = "FATAL EXCEPTION: main\nProcess: a.b, PID: 1\njava.lang.Error\n\tat a.b.Tools.sweep(Tools.java:1)\n";
    fs::write(folder.join("crash.txt"), trace).unwrap();
    let fault = json!({"trace": "crash.txt", "action": "tap", "on": [["Tools", 1]]});
    let case = json!({"recording": "app", "start": "Main", "activities": ["a.b.Main", "a.b.Tools"], "faults": [fault], "tier": "=1+1"});
    fs::write(folder.join("case.json"), case.to_string()).unwrap();
}

#[test]
fn bench_scores_compares_and_writes_its_files() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    refused(reenact(here).args(["bench", "."]), "no case");
    write_suite(here);
    let arguments = [
        "bench",
        ".",
        "--strategy",
        "default",
        "--ablate",
        "--seeds",
        "2",
        "--csv",
        "t.csv",
        "--plot",
        "p.svg",
    ];
    let result = json(reenact(here).args(arguments), 0);
    let first = &result["strategies"][0];
    assert_eq!(
        [&first["name"], &first["reproduced"], &first["mean_cost"]],
        [&json!("default"), &json!(1.0), &json!(2.0)]
    );
    assert_eq!(result["comparisons"][1]["against"], "default-without-page");
    let table = fs::read_to_string(here.join("t.csv")).unwrap();
    assert!(
        table.lines().count() == 11 && table.contains("\ndefault,case,'=1+1,1,true,false,2,"),
        "{table}"
    );
    assert!(
        fs::read_to_string(here.join("p.svg")).unwrap().contains(">default-without-trigger</text>")
    );

    let missed =
        json(reenact(here).args(["bench", ".", "--strategy", "paper", "--max-actions", "1"]), 0);
    assert_eq!(missed["strategies"][0]["reproduced"], 0.0);
}

#[test]
fn an_app_with_nothing_left_to_try_ends_the_search() {
    let folder = tempdir().unwrap();
    write_suite(folder.path());
    let result =
        json(reenact(folder.path()).args(["reproduce", "crash.txt", "--device", "sim:app"]), 1);
    assert_eq!(result["reason"], "exhausted");
}

#[test]
fn pairs_teach_both_questions() {
    let folder = tempdir().unwrap();
    write_suite(folder.path());
    let pairs = json(reenact(folder.path()).args(["pairs", "app"]), 0);
    let turn =
        |pair: usize, turn: usize| pairs[pair]["messages"][turn]["content"].as_str().unwrap();
    assert!(
        turn(0, 1).ends_with("I can click: tools. What should I click?")
            && turn(1, 1).ends_with("next page?")
    );
    assert_eq!([turn(0, 2), turn(1, 2)], ["tools", "tools"]);
}

/// Runs the case, and has the suite's own program check a result that is called reproduced.
fn checked(case: &Path, trace: &Path) -> Value {
    let folder = tempdir().unwrap();
    let mut command = reenact(folder.path());
    command.arg("reproduce").arg(trace).arg(format!("--device=sim:{}", case.display()));
    let run = command.args(["--max-actions", "300", "--json"]).output().unwrap();
    let result: Value = serde_json::from_slice(&run.stdout).unwrap();
    if result["verdict"] != "not_reproduced" {
        let path = folder.path().join("printed.json");
        fs::write(&path, &run.stdout).unwrap();
        let check = Command::new("python3")
            .arg("-B")
            .arg(shared("bench/reference.py"))
            .arg(case)
            .arg(path)
            .output();
        assert!(check.unwrap().status.success(), "{}", case.display());
    }
    result
}

#[test]
#[ignore = "needs ../shared and python3"]
fn shared_suite_results_are_accepted_by_the_reference_and_are_short() {
    let traces = fs::read_dir(shared("bench/suite")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = traces.filter(|path| path.extension().unwrap() == "json").collect();
    let excess = cases.iter().filter_map(|case| {
        let result = checked(case, &case.with_extension("txt"));
        let shortest =
            serde_json::from_slice::<Value>(&fs::read(case).unwrap()).unwrap()["solution"]
                .as_array()?
                .len();
        (result["verdict"] == "reproduced")
            .then(|| result["steps"].as_array().unwrap().len().saturating_sub(shortest))
    });
    let excess: Vec<usize> = excess.collect();
    assert!(cases.len() == 126 && excess.len() >= 123, "{} of {}", excess.len(), cases.len());
    assert!(excess.iter().filter(|&&steps| steps <= 1).count() * 10 >= excess.len() * 9);
}

#[test]
#[ignore = "needs ../shared and python3"]
fn shared_launch_crash_gives_a_script_of_no_steps() {
    let result =
        checked(&shared("bench/launch-crash.json"), &shared("data/apps/pandora/crash.txt"));
    assert_eq!((&result["verdict"], &result["steps"]), (&json!("reproduced"), &json!([])));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_suite_survives_dropped_taps_and_early_reads() {
    let mut command = reenact(Path::new("."));
    command.arg("bench").arg(shared("bench/suite")).args([
        "--strategy",
        "default",
        "--seeds",
        "1",
        "--noise",
        "10",
    ]);
    let summary = &json(&mut command, 0)["strategies"][0];
    assert!(
        summary["reproduced"].as_f64().unwrap() >= 0.9 && summary["false_claims"] == 0,
        "{summary}"
    );
}
