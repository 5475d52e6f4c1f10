//! Runs and DroidBot recordings on disk.

use std::fs;
use std::path::Path;

use reenact_ui::{Action, Recording, Rect, Run, Screen, Step, View};
use serde_json::{Value, json};

#[test]
fn a_run_comes_back_as_it_was_saved() {
    let screen = |text| {
        Screen::new([View::new("a.View", Rect::default()).text(text)]).with_activity("a.Main")
    };
    let mut run = Run::new();
    run.push(None, screen("one"));
    run.push(Some(Step::new(Action::Background)), screen("one"));
    run.push(
        Some(Step::at(Action::Tap, Rect::new(0, 0, 9, 9))),
        screen("two").with_fragments(["F".into()]),
    );
    let folder = tempfile::tempdir().unwrap();
    run.save(folder.path().join("runs/first")).unwrap();
    let found = Run::find(folder.path()).unwrap();
    assert_eq!(found, [folder.path().join("runs/first")]);
    assert_eq!(Run::load(&found[0]).unwrap(), run);
}

#[test]
fn a_broken_run_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("0.xml"), "<hierarchy/>").unwrap();
    for (line, fault) in [
        (r#"{"screen": "../0.xml"}"#, "line 3: the screen \"../0.xml\" is outside"),
        (r#"{"screen": "1.xml"}"#, "1.xml"),
        (r#"{"version": 2}"#, "version 2"),
        ("{", "line 3: EOF"),
    ] {
        fs::write(
            folder.path().join("run.jsonl"),
            format!("{{\"screen\": \"0.xml\"}}\r\n\r\n{line}"),
        )
        .unwrap();
        let message = Run::load(folder.path()).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

/// Two states, the first with `views`, and a touch from one to the other.
fn recording(folder: &Path, views: Value) -> Result<Recording, reenact_ui::Error> {
    let node = |id| json!({"id": id, "package": "a.b", "activity": ".Main"});
    let event = json!({"event_id": 1, "event_type": "touch", "event_str": "TouchEvent(state=s, view=v1(Main/Button-a, b))"});
    let edges = json!([{"from": "s", "to": "t", "events": [event]}]);
    let graph = json!({"nodes": [node("s"), node("t"), node("unsaved")], "edges": edges, "app_package": "a.b"});
    fs::create_dir_all(folder.join("states")).unwrap();
    fs::write(folder.join("utg.js"), format!("var utg = \n{graph}")).unwrap();
    fs::write(folder.join("states/1.json"), json!({"state_str": "s", "views": views}).to_string())
        .unwrap();
    fs::write(folder.join("states/2.json"), json!({"state_str": "t", "views": []}).to_string())
        .unwrap();
    fs::write(folder.join("states/3.json"), "").unwrap();
    Recording::load(folder)
}

#[test]
fn a_recording_joins_its_graph_and_states() {
    let folder = tempfile::tempdir().unwrap();
    let child =
        json!({"parent": 0, "view_str": "v1", "bounds": [[1, 2], [3, 4]], "visible": false});
    let recording =
        recording(folder.path(), json!([{"parent": -1, "children": [1]}, child])).unwrap();
    let (edge, screen) = (&recording.edges()[0], recording.states()[0].screen());
    assert_eq!((edge.from(), edge.to(), edge.step().bounds()), (0, 1, Some(Rect::new(1, 2, 3, 4))));
    assert_eq!(screen.activity(), Some("a.b.Main"));
    assert_eq!((screen.widgets().len(), screen.to_dumped().widgets().len()), (2, 1));
}

#[test]
fn views_that_form_a_cycle_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for views in [
        json!([{"parent": -1, "children": [1]}, {"parent": 0, "children": [0]}]),
        json!([{"parent": 1, "children": []}, {"parent": 0, "children": []}]),
    ] {
        let message = recording(folder.path(), views).unwrap_err().to_string();
        assert!(message.contains("1.json: its views form a cycle"), "{message}");
    }
}

#[test]
fn a_run_is_replaced_whole_or_not_at_all() {
    let run_of = |texts: &[&str]| {
        let mut run = Run::new();
        for text in texts {
            run.push(None, Screen::new([View::new("a.View", Rect::default()).text(*text)]));
        }
        run
    };
    let (earlier, later) = (run_of(&["a", "b"]), run_of(&["c", "d"]));
    let folder = tempfile::tempdir().unwrap();
    earlier.save(&folder).unwrap();
    let obstacle = folder.path().join("3.xml");
    fs::create_dir(&obstacle).unwrap();
    assert!(later.save(&folder).is_err());
    fs::remove_dir(obstacle).unwrap();
    let state = || (Run::load(&folder).unwrap(), fs::read_dir(&folder).unwrap().count());
    assert_eq!(state(), (earlier, 3));
    later.save(&folder).unwrap();
    assert_eq!(state(), (later, 3));
}

#[test]
#[cfg(unix)]
fn links_in_a_circle_give_each_run_once() {
    let folder = tempfile::tempdir().unwrap();
    Run::new().save(folder.path().join("run")).unwrap();
    for number in 0..20 {
        std::os::unix::fs::symlink(".", folder.path().join(format!("link{number}"))).unwrap();
    }
    assert_eq!(Run::find(&folder).unwrap(), [folder.path().join("run")]);
}

#[test]
fn a_node_that_is_listed_twice_is_one_state() {
    let folder = tempfile::tempdir().unwrap();
    recording(folder.path(), json!([])).unwrap();
    let graph = folder.path().join("utg.js");
    fs::write(&graph, fs::read_to_string(&graph).unwrap().replace("unsaved", "s")).unwrap();
    assert_eq!(Recording::load(&folder).unwrap().states().len(), 2);
}
