//! `reenact oracle`.

use std::fs;
use std::path::Path;

use reenact::ui::Run;

use crate::support::{json, native, reenact, refused, shared};

/// A run as another tool would write it: type a price, and see it doubled, or not.
fn write_run(folder: &Path, price: u32, total: u32) {
    let screen = |price: &str, total: u32| {
        format!(
            r#"<hierarchy rotation="0"><node class="android.widget.FrameLayout" package="org.example" bounds="[0,0][400,800]">
            <node class="android.widget.EditText" resource-id="org.example:id/price" text="{price}" bounds="[0,0][400,100]"/>
            <node class="android.widget.TextView" resource-id="org.example:id/total" text="&lt;b&gt;Total: ${total}.00" bounds="[0,100][400,200]"/>
            </node></hierarchy>"#
        )
    };
    let index = format!(
        r#"{{"screen": "0.xml", "activity": "org.example.Main"}}
{{"step": {{"action": "type", "bounds": [0, 0, 400, 100], "text": "{price}"}}, "screen": "1.xml", "activity": "org.example.Main"}}"#
    );
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("0.xml"), screen("", 0)).unwrap();
    fs::write(folder.join("1.xml"), screen(&price.to_string(), total)).unwrap();
    fs::write(folder.join("run.jsonl"), index).unwrap();
}

fn run(folder: &Path, words: &str) -> assert_cmd::Command {
    let mut command = reenact(folder);
    command.arg("oracle").args(words.split(' '));
    command
}

fn learned() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    (1..15).for_each(|n| write_run(&folder.path().join(format!("good/{n}")), 3 * n, 6 * n));
    write_run(&folder.path().join("new/large"), 9000, 18_000);
    write_run(&folder.path().join("new/wrong"), 20, 60);
    let learned = json(&mut run(folder.path(), "learn good good/1 --out oracle.json"), 0);
    assert!(learned["invariants"].as_u64().unwrap() > 0 && learned["runs"] == 14);
    folder
}

#[test]
fn check_fails_the_wrong_run_until_its_invariants_are_muted() {
    let folder = learned();
    let here = folder.path();
    let checked =
        json(&mut run(here, "check new --oracle oracle.json --html v.html --junit j.xml"), 1);
    assert_eq!([0, 1].map(|at| checked["runs"][at]["verdict"].as_str().unwrap()), ["pass", "fail"]);
    let violations = checked["runs"][1]["violations"].as_array().unwrap();
    assert_eq!(violations[0]["invariant"], "On Main, total = 2 × price.");
    assert_eq!([&violations[0]["expected"], &violations[0]["actual"]], ["40.00", "60.00"]);
    let page = fs::read_to_string(here.join("v.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("&lt;b&gt;") && !page.contains("<b>Total"));
    let junit = fs::read_to_string(here.join("j.xml")).unwrap();
    assert!(junit.contains(r#"tests="2" failures="1""#), "{junit}");
    assert!(junit.contains(r#"<failure type="invariant" message="On Main, total = 2 × price.">"#));

    json(
        &mut run(
            here,
            &format!("mute {} --oracle oracle.json", violations[0]["id"].as_str().unwrap()),
        ),
        0,
    );
    assert_eq!(json(&mut run(here, "learn good --out oracle.json"), 0)["reviews_kept"], 1);
    json(&mut run(here, "check new --oracle oracle.json"), 0);
    let shown = json(&mut run(here, "show oracle.json --matching muted"), 0);
    assert_eq!(shown["invariants"][0]["words"], violations[0]["invariant"]);
}

#[test]
fn revise_accepts_a_run_as_good() {
    let folder = learned();
    let revised = json(&mut run(folder.path(), "revise new/wrong --oracle oracle.json"), 0);
    assert_eq!(revised["dropped"][0], "On Main, total = 2 × price.");
    json(&mut run(folder.path(), "check new --oracle oracle.json"), 0);
}

#[test]
fn bad_input_is_refused_by_name_and_nothing_is_lost() {
    let folder = learned();
    let here = folder.path();
    let oracle = fs::read(here.join("oracle.json")).unwrap();
    let learn = || run(here, "learn good --out oracle.json");
    fs::write(here.join("good/7/1.xml"), "<hierarchy><node").unwrap();
    refused(&mut learn(), &native("good/7/1.xml"));
    fs::remove_file(here.join("good/7/1.xml")).unwrap();
    refused(&mut learn(), &native("good/7/1.xml"));
    fs::write(here.join("good/7/run.jsonl"), r#"{"screen": "../8/0.xml"}"#).unwrap();
    refused(&mut learn(), "outside the run's folder");
    assert_eq!(fs::read(here.join("oracle.json")).unwrap(), oracle);

    fs::create_dir(here.join("empty")).unwrap();
    refused(&mut run(here, "learn empty --out other.json"), "no runs here");
    refused(&mut run(here, "learn new --out good/1/0.xml"), "is in the way");
    refused(&mut run(here, "check new --oracle good/1/run.jsonl"), "run.jsonl");
    refused(&mut run(here, "mute 123 --oracle oracle.json"), "no invariant with the id");
}

#[test]
fn an_export_can_be_mined() {
    let folder = learned();
    json(&mut run(folder.path(), "export good --out app"), 0);
    let mined = json(&mut run(folder.path(), "mine app.decls app.dtrace"), 0);
    assert!(
        mined["points"][0]["invariants"].to_string().contains("= 0.5 × total.number"),
        "{mined}"
    );
    refused(&mut run(folder.path(), "mine app.dtrace"), "app.dtrace: line 3");
}

#[test]
fn train_and_patrol_explore_a_device() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    json(&mut run(here, "train --device sim:demo --runs 20 --out oracle.json --keep good"), 0);
    json(&mut run(here, "check good --oracle oracle.json"), 0);
    // As if the app had had another title when the oracle was learned.
    let oracle = fs::read_to_string(here.join("oracle.json")).unwrap();
    fs::write(here.join("oracle.json"), oracle.replace(r#""Splitter""#, r#""Divider""#)).unwrap();
    let patrol = "patrol --device sim:demo --runs 1 --oracle oracle.json --out new";
    let found = json(&mut run(here, patrol), 1)["findings"][0].take();
    assert_eq!(
        (found["steps"].as_array().unwrap().len(), &found["replays"]["hits"]),
        (0, &3.into())
    );
    assert!(here.join("new/violations.html").exists());
    refused(&mut run(here, patrol), "is in the way");
}

#[test]
#[ignore = "needs ../shared"]
fn shared_recording_is_learned_from_directly() {
    let (folder, recording) = (tempfile::tempdir().unwrap(), shared("data/apps/yelp"));
    assert_eq!(json(run(folder.path(), "learn --out o.json").arg(&recording), 0)["runs"], 50);
    let checked = json(run(folder.path(), "check --oracle o.json").arg(&recording), 0);
    assert_eq!(checked["runs"][0]["verdict"], "pass");
}

#[test]
fn mine_takes_files_in_any_order_and_prints_as_daikon_does() {
    let folder = tempfile::tempdir().unwrap();
    let declare = |point: &str| format!("ppt f():::{point}\nvariable x\n  rep-type int\n\n");
    fs::write(folder.path().join("f.decls"), declare("ENTER") + &declare("EXIT3")).unwrap();
    let trace = "f():::ENTER\nx\n5\n1\n\nf():::EXIT3\nx\n5\n1\n";
    fs::write(folder.path().join("f.dtrace"), trace).unwrap();
    let mine = |flags: &str| {
        let mut command = reenact(folder.path());
        command.args(["oracle", "mine", "f.dtrace", "f.decls"]).args(flags.split_whitespace());
        command
    };
    let at_exit = |flags: &str| json(&mut mine(flags), 0)["points"][1].clone();
    let words =
        serde_json::json!({"name": "f():::EXIT3", "invariants": ["x is unchanged", "x is 5"]});
    assert_eq!(at_exit(""), words);
    assert_eq!(at_exit("--cautious")["invariants"], serde_json::json!([]));
    let rule = "=".repeat(75);
    let listing =
        format!("{rule}\nf():::ENTER\nx == 5\n{rule}\nf():::EXIT\nx == orig(x)\nx == 5\n");
    mine("--notation daikon").assert().success().stdout(listing);
}

#[test]
fn a_changed_label_is_one_finding_and_one_command_accepts_it() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    json(&mut run(here, "train --device sim:demo --runs 20 --out oracle.json --keep good"), 0);
    let first = json(&mut run(here, "show oracle.json --limit 5"), 0)["invariants"].take();
    assert!(first.as_array().unwrap().iter().all(|it| it["label"] == false), "{first}");
    // One is in the app bar of most pages, and names a widget that has no id.
    for (old, new) in [("More options", "Menu"), ("Splitter", "Divider")] {
        let runs = format!("new-{new}");
        for path in Run::find(here.join("good")).unwrap() {
            let mut changed = Run::new();
            for (step, screen) in Run::load(&path).unwrap().entries() {
                let screen =
                    screen.map_text(|text| if text == old { new } else { text }.to_owned());
                changed.push(step.clone(), screen);
            }
            changed.save(here.join(&runs).join(path.file_name().unwrap())).unwrap();
        }
        fs::copy(here.join("oracle.json"), here.join("o.json")).unwrap();
        let check = |runs: &str, status| {
            json(&mut run(here, &format!("check {runs} --oracle o.json")), status)
        };
        let findings = check(&runs, 1)["findings"].take();
        assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
        assert_eq!(findings[0]["changed_label"], serde_json::json!([old, new]));

        let told = run(here, &format!("check {runs} --oracle o.json")).output().unwrap().stdout;
        let told = String::from_utf8(told).unwrap();
        let command = told.lines().find_map(|line| line.strip_prefix("  reenact oracle ")).unwrap();
        json(&mut run(here, command), 0);
        let after = check(&runs, 0)["runs"].take();
        assert!(after.as_array().unwrap().iter().all(|it| it["verdict"] == "pass"));
        assert_eq!(check("good", 1)["findings"][0]["changed_label"], serde_json::json!([new, old]));
        refused(&mut run(here, command), "no finding with the id");
    }
}
