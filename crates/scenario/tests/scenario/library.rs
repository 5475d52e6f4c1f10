//! The folder, through what happens to folders.

use std::fs;

use reenact_scenario::{CallPath, Library};

use crate::support::{scenario, stack};

fn library_of(count: usize) -> (tempfile::TempDir, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::open(folder.path()).unwrap();
    let add = |n| {
        library.add(&scenario(&format!("Use {n}"), &["Main", &format!("Main>Page{n}")])).unwrap()
    };
    let names = (0..count).map(add).collect();
    (folder, names)
}

fn best(library: &Library, chain: &str) -> String {
    library.rank(&stack(chain), &CallPath::new(), 1).candidates.remove(0).name
}

#[test]
fn ranking_reads_only_what_can_win() {
    let (folder, names) = library_of(9);
    let ranking =
        Library::open(folder.path()).unwrap().rank(&stack("Main>Page4"), &CallPath::new(), 1);
    assert_eq!((&ranking.candidates[0].name, ranking.read), (&names[4], 1));
}

#[test]
fn the_index_follows_the_folder_and_mends_itself() {
    let (folder, names) = library_of(3);
    let open = || Library::open(folder.path()).unwrap();
    let (entries, index) = (open().entries().to_vec(), folder.path().join(".cache/index-1"));
    let whole = fs::read(&index).unwrap();
    for damaged in [&whole[..whole.len() / 2], b""] {
        fs::write(&index, damaged).unwrap();
        assert_eq!((open().entries(), &fs::read(&index).unwrap()), (&entries[..], &whole));
    }
    // As a checkout of another branch would.
    fs::remove_dir_all(open().path(&names[0])).unwrap();
    scenario("", &["Main", "Other"])
        .profile()
        .save(open().path(&names[1]).join("profile"))
        .unwrap();
    assert_eq!((open().entries().len(), best(&open(), "Other")), (2, names[1].clone()));
    assert_eq!(fs::read_to_string(folder.path().join(".cache/.gitignore")).unwrap(), "*\n");
}

#[test]
fn one_damaged_scenario_loses_no_other() {
    for (file, content, cause) in [
        ("profile", "RNCTPROF\x01\0\0\0abcdef", "checksum"),
        ("script.json", "<<<<<<< HEAD", "merge conflict"),
        ("scenario.json", r#"{"format": "scenario", "version": 2}"#, "upgrade reenact"),
    ] {
        let (folder, names) = library_of(2);
        let path = Library::open(folder.path()).unwrap().path(&names[0]).join(file);
        fs::write(&path, content).unwrap();
        let mut library = Library::open(folder.path()).unwrap();
        let [damage] = library.damaged() else { panic!("{:?}", library.damaged()) };
        assert!(damage.name == names[0] && damage.error.to_string().contains(cause), "{damage:?}");
        assert_eq!(best(&library, "Main"), names[1]);

        let again = library.add(&scenario("Use 0", &["Main", "Main>Page0"]));
        let is_newer = file == "scenario.json";
        assert_eq!(
            (again.is_err(), fs::read(&path).unwrap() == content.as_bytes()),
            (is_newer, is_newer)
        );
    }
}

#[test]
fn writers_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let folder = folder.path();
            scope.spawn(move || {
                for n in 0..5 {
                    let mut library = Library::open(folder).unwrap();
                    assert!(library.damaged().is_empty());
                    library.add(&scenario("Own", &[&format!("W{writer}.m{n}")])).unwrap();
                    library.add(&scenario("Shared", &[&format!("All.m{n}")])).unwrap();
                }
            });
        }
    });
    let library = Library::open(folder.path()).unwrap();
    assert_eq!((library.entries().len(), library.damaged().len()), (25, 0));
}

#[test]
fn an_edited_description_rewords_the_steps_unless_it_no_longer_fits() {
    let (folder, names) = library_of(1);
    let mut library = Library::open(folder.path()).unwrap();
    let first_step = |text: &str| {
        fs::write(library.path(&names[0]).join("description.txt"), text).unwrap();
        library.load(&names[0]).unwrap().script().steps()[0].description().to_owned()
    };
    assert_eq!(
        first_step("I opened the menu.\r\nI chose a page.\r\n"),
        "I opened the menu (Tap “Main”)"
    );
    assert_eq!(first_step("I swiped."), "Tap “Main”");
    library.add(&scenario("Use 0", &["Main", "Main>Page0"])).unwrap();
    assert_eq!(library.load(&names[0]).unwrap().description().text(), "I swiped.\n");
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let (folder, _) = library_of(1);
    let mut library = Library::open(folder.path()).unwrap();
    let name = library.add(&scenario("../../Ünï CON:\n", &["A"])).unwrap();
    assert!(name.starts_with("n-con-") && library.load(&name).is_ok(), "{name}");
    for outside in ["..", "../scenarios", "", "/"] {
        assert!(library.load(outside).unwrap_err().to_string().contains("no scenario"));
    }
}
