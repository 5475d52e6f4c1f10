//! Real reports and mappings, from the `shared` folder beside the checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use reenact_crash::{Clues, Crash, Kind, Mapping, Triage};

use crate::{first, forms};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path)
}

fn text(path: &str) -> String {
    fs::read_to_string(shared(path)).unwrap()
}

/// Each row of the table, with its file's first crash.
fn reports() -> Vec<(Vec<String>, Crash)> {
    let report = |line: &str| {
        let row: Vec<String> = line.split('\t').map(Into::into).collect();
        let crashes =
            reenact_crash::read(File::open(shared("data/crashes").join(&row[0])).unwrap());
        let crash = crashes.unwrap_or_else(|error| panic!("{}: {error}", row[0])).remove(0);
        (row, crash)
    };
    let reports: Vec<_> = text("data/crashes/EXPECTED.tsv").lines().skip(1).map(report).collect();
    assert!(reports.len() > 100);
    reports
}

#[test]
#[ignore = "needs ../shared"]
fn shared_reports_give_their_rows() {
    let mut wrong = Vec::new();
    for (row, crash) in reports() {
        let chain = crash.exceptions();
        let class =
            |at: usize| chain.get(at).map(|link| link.class()).or(crash.signal()).unwrap_or("");
        let top = chain.last().map_or(crash.frames(), |root| root.frames()).first();
        let found = [
            format!("{:?}", crash.kind()).to_lowercase(),
            crash.package().unwrap_or("").into(),
            class(0).into(),
            class(chain.len().saturating_sub(1)).into(),
            (chain.len() + usize::from(crash.kind() == Kind::Native)).to_string(),
            top.map_or(String::new(), |top| {
                format!("{}.{}", top.class(), top.method()).trim_matches('.').into()
            }),
        ];
        // A row of unknown kind describes no one crash.
        if row[1] != "?"
            && row[1..]
                .iter()
                .zip(&found)
                .any(|(expected, found)| expected != "?" && expected != found)
        {
            wrong.push(format!("{row:?} gave {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_reports_round_trip() {
    for (row, crash) in reports() {
        let stored: Crash = serde_json::from_str(&serde_json::to_string(&crash).unwrap()).unwrap();
        assert_eq!(stored, crash, "{}", row[0]);
        assert_eq!(first(&crash.to_string()), crash, "{}", row[0]);
        assert!(crash.is_same(&stored), "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_traces_survive_every_paste() {
    let (mut wrong, mut tried) = (Vec::new(), 0);
    for (row, crash) in reports()
        .into_iter()
        .filter(|(_, crash)| crash.kind() == Kind::Java && !crash.frames().is_empty())
    {
        let original =
            reenact_files::decode(&fs::read(shared("data/crashes").join(&row[0])).unwrap())
                .unwrap()
                .replace('\r', "");
        let is_bare = original.trim_start().starts_with(crash.exceptions()[0].class())
            && !original.contains("AndroidRuntime:");
        let clean = if is_bare { original.trim().to_owned() + "\n" } else { crash.to_string() };
        let cuts = forms::cut_in_last_frame(&clean)
            .into_iter()
            .map(|cut| (format!("cut at {}", cut.len()), cut.into()));
        for (form, bytes) in forms::pasted(&clean).into_iter().chain(cuts) {
            tried += 1;
            match reenact_crash::read(&bytes[..]) {
                Ok(found)
                    if found[0].signature() == crash.signature() && found[0].is_same(&crash) => {}
                // A short trace has no frame to spare, but a cut one still is the same crash.
                Ok(found)
                    if form.starts_with("cut")
                        && found[0].is_cut_off()
                        && found[0].is_same(&crash) =>
                {
                    println!("{}, {form}: another signature", row[0])
                }
                found => wrong.push(format!(
                    "{}, {form}: {:?}",
                    row[0],
                    found.map(|found| found[0].title())
                )),
            }
        }
    }
    println!("{tried} pasted forms");
    assert!(wrong.is_empty(), "{} of {tried}:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_reports_of_different_bugs_stay_apart() {
    let triage = Triage::load(&[shared("data/crashes")], None);
    let joined: Vec<_> = triage
        .buckets()
        .iter()
        .map(|bucket| bucket.files())
        .filter(|files| files.len() > 1)
        .collect();
    // Two logs of one bug.
    assert!(
        matches!(joined[..], [[a, b]] if [a, b].iter().all(|file| file.to_string_lossy().contains("swasthyamitra"))),
        "{joined:?}"
    );
    for (at, a) in triage.buckets().iter().enumerate() {
        for b in &triage.buckets()[..at] {
            assert!(!a.crash().is_same(b.crash()), "{:?} and {:?}", a.files(), b.files());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_planted_crashes_differ_from_those_in_their_way() {
    let names = fs::read_dir(shared("bench/suite"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let cases: Vec<String> =
        names.filter_map(|name| Some(name.strip_suffix(".other.txt")?.to_owned())).collect();
    assert!(cases.len() > 50);
    for case in cases {
        let [log, other] =
            ["txt", "other.txt"].map(|end| text(&format!("bench/suite/{case}.{end}")));
        let (wanted, other) = (first(&log), first(&other));
        assert!(!wanted.is_same(&other) && wanted.signature() != other.signature(), "{case}");
        assert_eq!(reenact_crash::scan_log(&log), [wanted], "{case}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_traces_give_the_clues_that_a_person_sees() {
    let clues: Vec<_> = reports()
        .into_iter()
        .map(|(row, crash)| (row, serde_json::to_string(&Clues::of(&crash, None, &[])).unwrap()))
        .collect();
    for (file, expected) in [
        ("activitydiary-285", &["SettingsActivity", "\"preference\"", "\"inputs\":[\"\""][..]),
        ("andror2/2.", &["ChartDisplayDialog", "dialog_button", "onApplyDisplay"]),
        ("ankidroid-10687", &["com.ichi2.anki.DeckOptions\",\"kind\":\"activity", "enter"]),
        ("ankidroid-11280", &["NoteEditor", "activity_result"]),
        ("and-bible-375", &["list_row", "chooseTab"]),
        ("ankidroid-9164", &["AbstractFlashcardViewer\",\"kind\":\"activity"]),
        ("bluezime", &["BluezIMESettings\",\"kind\":\"activity"]),
        ("collect-3222", &["FormChooserList\",\"kind\":\"activity"]),
        ("earmouse", &["earmouse.Main\",\"kind\":\"activity"]),
        ("opacclient-118", &["\"pages\":[{\"class\":\"de.geeksfactory"]),
        ("frost-1323", &["offline"]),
        ("gobandroid", &["menu_item"]),
        ("nanoconverter", &["1.0000test"]),
        ("openlauncher-67", &["permission_denied"]),
        ("sisvita", &["RegisterScreenKt\",\"kind\":\"composable"]),
        ("sunflower-239", &["action_plant_list_fragment_to_plant_detail_fragment", "list_row"]),
        ("wordpress-10363", &["PostListAdapter", "\"container\""]),
        ("wordpress-android-3594", &["launch"]),
    ] {
        let (_, found) = clues.iter().find(|(row, _)| row[0].contains(file)).unwrap();
        assert!(expected.iter().all(|clue| found.contains(clue)), "{file}: {found}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_mappings_restore_their_traces() {
    let [phonews, onclick] = ["phonews", "onclick"]
        .map(|app| Mapping::load(shared(&format!("data/retrace/{app}/mapping.txt"))).unwrap());
    let input = text("data/retrace/phonews/input.txt");
    let expected = text("data/retrace/phonews/expected-all-class-names.txt");
    // The frames after these are Android's, for which ReTrace makes up file names.
    assert!(phonews.retrace_text(&input).lines().take(3).eq(expected.lines().take(3)));
    assert_eq!(phonews.retrace(&first(&input)).signature(), first(&expected).signature());
    assert!(phonews.fits(&first(&input)) && !onclick.fits(&first(&input)));
    let clicked = first(&text("data/retrace/onclick/input.txt"));
    assert!(onclick.fits(&clicked) && !onclick.retrace(&clicked).looks_obfuscated());
    for file in fs::read_dir(shared("data/retrace/mappings")).unwrap() {
        assert!(!Mapping::load(file.unwrap().path()).unwrap().fits(&first(&input)));
    }
}
