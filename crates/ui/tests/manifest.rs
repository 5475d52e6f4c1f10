//! Manifests as text, compiled, and inside an APK.
#![cfg(feature = "manifest")]

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use reenact_ui::manifest::Manifest;

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/manifests").join(name)
}

fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).expect("a new entry");
    zip.write_all(content).expect("room in memory");
    zip.finish().expect("room in memory").into_inner()
}

#[track_caller]
fn check_links(data: &str, expected: &[&str]) {
    let manifest = Manifest::parse(format!(
        r#"<manifest><application><activity android:name=".A"><intent-filter>
           <action android:name="android.intent.action.VIEW"/>{data}
           </intent-filter></activity></application></manifest>"#
    ));
    assert_eq!(manifest.expect("a manifest").links(), expected);
}

#[test]
fn filters_give_urls_that_they_accept() {
    check_links(r#"<data scheme="feed"/>"#, &["feed://example.org"]);
    check_links(
        r#"<data scheme="http"/><data scheme="https" host="*.example.org" port="8443"/>
           <data pathPrefix="/wiki/"/><data path="/a b"/><data pathPattern=".*\\.csv"/>"#,
        &[
            "https://www.example.org:8443/a%20b",
            "https://www.example.org:8443/wiki/1",
            "https://www.example.org:8443/1.csv",
        ],
    );
    check_links(r#"<data scheme="content"/><data scheme="file"/>"#, &[]);
    check_links(r#"<data scheme="https" mimeType="image/*"/>"#, &[]);
    check_links(r#"<data scheme="https" host="${host}"/>"#, &[]);
}

#[test]
fn a_disabled_alias_is_not_the_launcher() {
    let filter = r#"<intent-filter><action android:name="android.intent.action.MAIN"/>
        <category android:name="android.intent.category.LAUNCHER"/></intent-filter>"#;
    let manifest = Manifest::parse(format!(
        r#"<manifest><application><activity android:name="Main"/>
           <activity android:name=".Gone" tools:node="remove"/>
           <activity-alias android:name=".Red" android:enabled="false">{filter}</activity-alias>
           <activity-alias android:name=".Blue">{filter}</activity-alias>
           </application></manifest>"#
    ));
    let manifest = manifest.unwrap().in_namespace("org.example");
    assert_eq!(manifest.launcher(), Some("org.example.Blue"));
    assert_eq!(manifest.activities(), ["org.example.Main"]);
}

#[test]
fn other_files_are_refused_by_name() {
    let problem = |bytes: &[u8]| Manifest::parse(bytes).unwrap_err().to_string();
    assert!(problem(b"").contains("no <manifest>"));
    assert!(problem(b"<hierarchy/>").contains("found <hierarchy>"));
    assert!(problem(b"<manifest>\n<application>").contains("cut off before </manifest> (line 2)"));
    assert!(problem(&zipped("BundleConfig.pb", b"")).contains("app bundle"));
    assert!(problem(&zipped("notes.txt", b"")).contains("no AndroidManifest.xml"));
    assert!(problem(&zipped("notes.txt", b"")[..40]).contains("not a whole APK"));
    assert!(problem(b"\x03\0\x08\0\xff\0\0\0").contains("cut short"));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_manifests_match_their_table() {
    let table = std::fs::read_to_string(shared("EXPECTED.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 13);
    for row in rows {
        let manifest = Manifest::load(shared(row[0])).unwrap();
        let count = manifest.activities().len().to_string();
        let found = [manifest.package().unwrap_or("-"), &count, manifest.launcher().unwrap()];
        assert_eq!(found, row[1..], "{}", row[0]);

        let apk = zipped("AndroidManifest.xml", &std::fs::read(shared(row[0])).unwrap());
        let packed = Manifest::parse(apk).unwrap();
        assert!(packed.is_from_apk() && !manifest.is_from_apk());
        assert_eq!(packed.activities(), manifest.activities());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shared_binary_manifests_survive_damage() {
    let whole = std::fs::read(shared("politedroid.axml")).unwrap();
    for place in 0..whole.len() {
        // The last chunk only ends a namespace.
        assert_eq!(Manifest::parse(&whole[..place]).is_ok(), place >= whole.len() - 24);
        let mut damaged = whole.clone();
        damaged[place] ^= 0xff;
        assert!(Manifest::parse(damaged).map_or(true, |it| it.activities().len() <= 1));
    }
}
