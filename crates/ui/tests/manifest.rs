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

/// A compiled manifest of the strings `manifest` and `long`, and these chunks of words.
fn compiled(long: usize, chunks: &[Vec<u32>]) -> Vec<u8> {
    let mut pool = vec![0x001c_0001, 60 + 4 * long as u32, 2, 0, 0, 36, 0, 0, 20];
    let name = [8].into_iter().chain("manifest".encode_utf16()).chain([0]).collect::<Vec<_>>();
    pool.extend(name.chunks(2).map(|pair| u32::from(pair[0]) | u32::from(pair[1]) << 16));
    pool.push(0x0061_0000 | (2 * long as u32));
    pool.extend(vec![0x0061_0061; long]);
    let words = [&[vec![0x0008_0003, 0], pool, vec![0x0008_0180, 8]], chunks].concat().concat();
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_compiled_manifest_cannot_nest_or_expand_without_end() {
    let start = |name| vec![0x0010_0102, 36, 0, !0, !0, name, 0x0014_0014, 0, 0];
    let end = || vec![0x0010_0103, 24, 0, !0, !0, 0];
    let parse = |chunks: &[Vec<u32>]| Manifest::parse(compiled(16_000, chunks));
    let problem = |chunks: &[Vec<u32>]| parse(chunks).unwrap_err().to_string();
    let empty = parse(&[start(0), end()]).unwrap();

    let deep = start(0).repeat(50_000);
    assert!(problem(std::slice::from_ref(&deep)).contains("nested too deep"));
    assert_eq!(parse(&[start(0), end(), deep]).unwrap(), empty);
    // The decoder passes over an end whose header has another length.
    let false_ends = [start(0), vec![0x0008_0103, 8]].concat().repeat(50_000);
    assert!(problem(&[start(0), false_ends, end()]).contains("nested too deep"));
    let long_names = [start(1), end()].concat().repeat(5000);
    assert!(problem(&[start(0), long_names, end()]).contains("more than 64 MiB"));
}

#[test]
fn what_each_name_or_link_repeats_is_short() {
    let long = "a".repeat(3000);
    check_links(&format!(r#"<data scheme="https" host="{long}" path="/1"/>"#), &[]);
    let error = Manifest::parse(format!(r#"<manifest package="{long}"/>"#)).unwrap_err();
    assert!(error.to_string().contains("longer than 1024 bytes"));
}
