//! Each planted crash of the tests' app is traced back to its steps.

use reenact_apk::{Apk, Explanation, Fit, Map, Reader};
use reenact_crash::{Crash, Mapping};

use crate::{built, crash_at};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/src/org/example/atlas");
const MAX_ADDRESS: u32 = 500;

/// Each crash's name in the source, and the steps from the launch.
const PLANTED: &[(&str, &str)] = &[
    ("first branch", "Tap “North”"),
    ("second branch", "Tap “South”"),
    ("long press", "Long-press “Add”"),
    ("named in a layout", "Tap “About”"),
    ("choice of a dialog", "Tap “Export” > Tap “As a table”"),
    ("button of a dialog", "Tap “Export” > Tap “Cancel”"),
    ("item of a submenu", "Open the options menu > Tap “Tools” > Tap “Compass”"),
    ("item of a base class", "Tap “Add” > Open the options menu > Tap “Help”"),
    ("result", "Tap “Add” > Tap “Save”"),
    ("text of a field", "Tap “Add” > Type into “Height” > Tap “Save”"),
    ("message of a thread", "Tap “Add” > Tap “Check”"),
    ("row", "Tap “Places” > Tap a row of “list”"),
    ("task", "Tap “Places” > Long-press “list” > Tap “Forget”"),
    ("opening a fragment", "Tap “Places” > Long-press “list” > Tap “Details”"),
    (
        "nested preference",
        "Open the options menu > Tap “Settings” > Tap “Advanced” > Tap “Reset all”",
    ),
    ("changed preference", "Open the options menu > Tap “Settings” > Tap “Metric units”"),
    ("service behind a setting", "Tap “Sync”"),
    ("broadcast", "Tap “Sync”"),
    ("destination of a graph", "Tap “Tour” > Tap “Begin”"),
    ("composable button", "Tap “Modern” > Tap “Send”"),
    ("clickable row", "Tap “Modern” > Tap “Open the map”"),
    ("composable field", "Tap “Modern” > Type into “Note”"),
    ("lambda that is passed on", "Tap “Modern” > Tap “Share”"),
];

/// The top-level class and the line of the source that has this name.
fn place_of(name: &str) -> (String, u32) {
    for file in std::fs::read_dir(SOURCES).unwrap().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&file).unwrap();
        if let Some(index) = text.lines().position(|line| line.contains(&format!("\"{name}\""))) {
            let class = file.file_stem().unwrap().to_str().unwrap();
            return (format!("org.example.atlas.{class}"), index as u32 + 1);
        }
    }
    panic!("no source has {name:?}");
}

/// The crash as a phone would print it, with the names and lines that the APK stores.
fn planted(name: &str, apk: &Apk, mapping: Option<&Mapping>) -> Crash {
    let (source, wanted) = place_of(name);
    let mut found = Vec::new();
    for class in apk.classes() {
        for method in class.methods() {
            let mut lines: Vec<_> = method.lines().into_iter().map(|(_, line)| line).collect();
            if lines.is_empty() && mapping.is_some() {
                // R8 has dropped the table, and a phone prints the address.
                lines.extend(0..MAX_ADDRESS);
            }
            for line in lines {
                let restored =
                    mapping.map(|mapping| mapping.frames(class.name(), method.name(), line));
                let (owner, written, at) = match restored.as_ref().map(|frames| frames.first()) {
                    // An address past the method's end comes back as it is.
                    Some(Some(frame)) if frame.line() != Some(line) => {
                        (frame.class(), frame.method(), frame.line())
                    }
                    Some(_) => continue,
                    None => (class.name(), method.name(), Some(line)),
                };
                if owner.starts_with(&source) && at == Some(wanted) {
                    found.push((
                        written.matches('$').count(),
                        crash_at(class.name(), method.name(), line),
                    ));
                }
            }
        }
    }
    // A lambda may be on the line of the call that is given it.
    found.into_iter().rev().max_by_key(|(depth, _)| *depth).expect(name).1
}

fn route(explanation: &Explanation) -> String {
    explanation.route.iter().map(|step| &*step.description).collect::<Vec<_>>().join(" > ")
}

fn explain(name: &str) -> Explanation {
    let apk = Apk::open(built("plain.apk")).unwrap();
    Map::new(&apk).explain(&planted(name, &apk, None))
}

/// The planted crashes whose route is another than the right one.
fn misses(map: &Map<'_>, crash: impl Fn(&str) -> Crash) -> Vec<String> {
    let mut misses = Vec::new();
    for (name, expected) in PLANTED {
        let explanation = map.explain(&crash(name));
        let (route, fit) = (route(&explanation), explanation.fit);
        if route != *expected || fit != Fit::Exact || !explanation.is_route_whole {
            misses.push(format!("{name}: {route} ({fit:?})"));
        }
    }
    misses
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_each_planted_crash_gets_its_route() {
    let apk = Apk::open(built("plain.apk")).unwrap();
    assert_eq!(misses(&Map::new(&apk), |name| planted(name, &apk, None)), [""; 0]);
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_a_mapping_gives_the_same_routes_after_r8() {
    let stored = Apk::open(built("shrunk.apk")).unwrap();
    let mapping = std::sync::Arc::new(Mapping::load(built("mapping.txt")).unwrap());
    let apk = Reader::new().with_mapping(mapping.clone()).open([built("shrunk.apk")]).unwrap();
    let map = Map::new(&apk);
    let as_printed = |name: &str| planted(name, &stored, Some(&mapping));
    assert_eq!(misses(&map, as_printed), [""; 0]);
    assert_eq!(misses(&map, |name| mapping.retrace(&as_printed(name))), [""; 0]);
    assert_eq!(apk.warnings(), [""; 0]);
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_without_its_mapping_gives_a_warning_and_still_hints() {
    let apk = Apk::open(built("shrunk.apk")).unwrap();
    let mapping = Mapping::load(built("mapping.txt")).unwrap();
    let explanation = Map::new(&apk).explain(&planted("long press", &apk, Some(&mapping)));
    assert_eq!(route(&explanation), "Long-press “Add”");
    assert!(explanation.warnings[0].contains("obfuscated names"), "{:?}", explanation.warnings);
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_a_trigger_has_its_widget_activity_and_evidence() {
    let trigger = explain("message of a thread").triggers.remove(0);
    assert_eq!(trigger.id.as_deref(), Some("check"));
    assert_eq!(trigger.activity.as_deref(), Some("org.example.atlas.EditActivity"));
    assert!(trigger.evidence[0].contains("handleMessage (line"), "{:?}", trigger.evidence);
    assert!(trigger.evidence.last().unwrap().ends_with("sets it with setOnClickListener"));
    assert_eq!(explain("composable button").triggers[0].id.as_deref(), Some("send"));
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_the_field_and_the_setting_behind_a_crash_are_named() {
    let ids =
        |guesses: Vec<reenact_apk::Guess>| Vec::from_iter(guesses.into_iter().flat_map(|it| it.id));
    assert_eq!(ids(explain("text of a field").fields), ["height"]);
    let behind_setting = explain("service behind a setting");
    assert!(behind_setting.links.iter().any(|link| link.to.ends_with("SettingsActivity")));
    assert_eq!(ids(behind_setting.settings), ["metric"]);
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_a_trace_of_another_build_is_told_by_line_method_and_class() {
    let apk = Apk::open(built("plain.apk")).unwrap();
    let map = Map::new(&apk);
    for (class, method, fit, missing) in [
        ("MainActivity", "showAbout", Fit::LinesDiffer, "line"),
        ("MainActivity", "showHelp", Fit::CodeDiffers, "method"),
        ("HelpActivity", "onCreate", Fit::CodeDiffers, "class"),
    ] {
        let explanation =
            map.explain(&crash_at(&format!("org.example.atlas.{class}"), method, 999));
        assert_eq!((explanation.fit, explanation.mismatches[0].missing), (fit, missing));
    }
    let near = map.explain(&crash_at("org.example.atlas.MainActivity", "showAbout", 999));
    assert_eq!(route(&near), "Tap “About”");
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_a_rotation_or_a_cancelled_result_is_read_from_androids_frames() {
    let apk = Apk::open(built("plain.apk")).unwrap();
    let route_of =
        |trace: &str| route(&Map::new(&apk).explain(&reenact_crash::parse(trace).unwrap()[0]));
    let turned = "java.lang.NullPointerException
        at org.example.atlas.PlacesActivity$Details.onCreateDialog(PlacesActivity.java:1)
        at android.app.ActivityThread.handleRelaunchActivity(ActivityThread.java:1)";
    assert_eq!(
        route_of(turned),
        "Tap “Places” > Long-press “list” > Tap “Details” > Rotate to landscape"
    );
    let cancelled = "java.lang.RuntimeException: Failure delivering result ResultInfo{who=null, request=3, result=0, data=null}
        at org.example.atlas.MainActivity.onActivityResult(MainActivity.java:1)
        at android.app.ActivityThread.deliverResults(ActivityThread.java:1)";
    assert_eq!(route_of(cancelled), "Tap “Add” > Press Back");
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_labels_are_in_the_readers_language_which_a_split_may_hold() {
    let last_label = |reader: Reader, paths: &[&str]| {
        let apk = reader.open(paths.iter().map(|path| built(path))).unwrap();
        Map::new(&apk).explain(&planted("result", &apk, None)).triggers.remove(0).label.unwrap()
    };
    let german = || Reader::new().with_locale("de-AT");
    assert_eq!(last_label(german(), &["plain.apk"]), "Speichern");
    assert_eq!(last_label(german(), &["split"]), "Speichern");
    assert_eq!(last_label(german(), &["split/de.apk", "split/base.apk"]), "Speichern");
    assert_eq!(last_label(german(), &["split/base.apk"]), "Save");
    assert_eq!(last_label(Reader::new().with_locale("fr"), &["split"]), "Save");
}

#[test]
#[ignore = "needs the built app in ATLAS"]
fn atlas_every_activity_but_the_launcher_has_a_link() {
    let apk = Apk::open(built("plain.apk")).unwrap();
    let links = Map::new(&apk).links();
    for activity in &apk.activities()[1..] {
        let link = links.iter().find(|link| link.to == *activity).expect(activity);
        assert_eq!(Some(&*link.from), apk.launcher());
        assert!(link.steps.last().unwrap().label.is_some(), "{link:?}");
    }
}
