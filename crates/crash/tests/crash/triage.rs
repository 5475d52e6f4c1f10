//! Folders of reports.

use std::fs;

use reenact_crash::Triage;

use crate::{first, trace};

/// Each bucket's signature, and the numbers of its reports.
fn buckets(reports: &[String]) -> Vec<(String, Vec<usize>)> {
    let names: Vec<_> = (0..reports.len()).map(|number| format!("{number:04}")).collect();
    let number = |path: &std::path::Path| path.to_str().unwrap().parse::<usize>().unwrap();
    let triage =
        Triage::load_with(&names, None, |path| reenact_crash::parse(&reports[number(path)]));
    let buckets = triage.buckets().iter().map(|bucket| {
        assert_eq!(bucket.signature(), bucket.crash().signature());
        (bucket.signature().to_owned(), bucket.files().iter().map(|file| number(file)).collect())
    });
    buckets.collect()
}

fn null(member: &str, line: u32) -> String {
    let thrown = format!(
        "java.lang.NullPointerException: Attempt to invoke virtual method 'int a.B.{member}()' on a null object reference"
    );
    trace(&thrown, &format!("Main.onCreate:{line}"))
}

#[test]
fn bugs_of_one_signature_get_a_bucket_and_a_lasting_name_each() {
    let found = buckets(&[null("length", 10), null("setText", 90), null("length", 14)]);
    let [(length, a), (set_text, b)] = &found[..] else { panic!("{found:?}") };
    assert_eq!((&a[..], &b[..]), (&[0, 2][..], &[1][..]));
    let plain = first(&null("length", 10)).signature().to_owned();
    let is_suffixed = |name: &str| {
        name.strip_prefix(&format!("{plain}-"))
            .is_some_and(|suffix| u32::from_str_radix(suffix, 16).is_ok())
    };
    assert!(length != set_text && is_suffixed(length) && is_suffixed(set_text), "{found:?}");
    // Another release, another order and a third bug.
    let later = buckets(&[null("close", 5), null("setText", 70), null("length", 33)]);
    assert!(
        later.contains(&(length.clone(), vec![2])) && later.contains(&(set_text.clone(), vec![1]))
    );
    assert_eq!(buckets(&[null("length", 10)]), [(plain, vec![0])]);
}

#[test]
fn listeners_are_split_and_renumbered_ones_are_not() {
    let from =
        |said: &str, frame: &str| trace(&format!("java.lang.IllegalStateException{said}"), frame);
    let found = buckets(&[
        from(": no user 1", "Main$1.onClick:10"),
        from(": disk full", "Main$4.onClick:90"),
        from(": no user 2", "Main$2.onClick:60"),
    ]);
    assert!(found.iter().map(|(_, files)| &files[..]).eq([&[0, 2][..], &[1]]), "{found:?}");
    let silent = buckets(&[from("", "Main$1.onClick:10"), from("", "Main$4.onClick:90")]);
    assert!(matches!(&silent[..], [(a, _), (b, _)] if a != b), "{silent:?}");
}

#[test]
fn a_report_that_says_less_does_not_join_two_bugs() {
    let silent = trace("java.lang.NullPointerException", "Main.onCreate:10");
    let cut = |member| null(member, 10).lines().take(2).collect::<Vec<_>>().join("\n");
    assert_eq!(buckets(&[silent, cut("length"), cut("setText")]).len(), 2);
}

#[test]
fn hundreds_of_bugs_of_one_signature_keep_their_reports() {
    let reports: Vec<_> = (0..300).map(|at| null(&format!("get{}", at % 150), at)).collect();
    let found = buckets(&reports);
    assert!(found.iter().all(|(_, files)| matches!(files[..], [a, b] if a + 150 == b)));
    assert!(found.windows(2).all(|pair| pair[0].0 < pair[1].0));
}

#[test]
fn output_folders_are_passed_over() {
    let root = tempfile::tempdir().unwrap();
    for (folder, files) in [
        ("one", &[".lock", "result.json"][..]),
        ("many", &[".lock", "junit.xml"]),
        ("ci", &["junit.xml"]),
    ] {
        let folder = root.path().join(folder);
        fs::create_dir(&folder).unwrap();
        files.iter().for_each(|name| fs::write(folder.join(name), "").unwrap());
        fs::write(folder.join("report.md"), null("length", 1)).unwrap();
    }
    let triage = Triage::load(&[root.path()], None);
    assert_eq!(triage.buckets()[0].files(), [root.path().join("ci/report.md")]);
    assert_eq!(triage.unreadable().len(), 1);
}
