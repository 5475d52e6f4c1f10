//! What is refused, and what is only warned of.

use reenact_apk::{Apk, Error, Map, Reader};

use crate::crash_at;
use crate::fixtures::{dex, manifest, words, zipped};

const MANIFEST: &str = "AndroidManifest.xml";

fn with(name: &str, bytes: Vec<u8>) -> Vec<u8> {
    zipped(&[(MANIFEST, manifest("org.example")), (name, bytes)])
}

fn refusal(apks: &[Vec<u8>]) -> String {
    Reader::new().parse(apks).unwrap_err().to_string()
}

#[test]
fn an_app_with_no_code_leaves_only_the_kind_of_action() {
    let apk = Reader::new().parse([with("classes.dex", dex(0))]).unwrap();
    assert_eq!((apk.package(), apk.warnings().len()), ("org.example", 0));
    let explanation = Map::new(&apk).explain(&crash_at("org.example.Main", "onClick", 1));
    assert_eq!(explanation.triggers[0].description, "Tap a view");
    assert_eq!((explanation.is_route_whole, explanation.mismatches[0].missing), (false, "class"));
}

#[test]
fn what_is_no_apk_is_refused_by_its_cause() {
    let whole = with("classes.dex", dex(0));
    let other = zipped(&[(MANIFEST, manifest("org.other"))]);
    for (apks, cause) in [
        (vec![b"plain text".to_vec()], "not a whole APK"),
        (vec![whole[..whole.len() / 2].to_vec()], "not a whole APK"),
        (vec![zipped(&[("notes.txt", Vec::new())])], "has no AndroidManifest.xml"),
        (vec![zipped(&[("BundleConfig.pb", Vec::new())])], "an app bundle"),
        (vec![zipped(&[(MANIFEST, b"<manifest/>".to_vec())])], "not binary XML"),
        (vec![whole.clone(), other], "of another app"),
        (vec![], "no APK was given"),
    ] {
        assert!(refusal(&apks).contains(cause), "{cause}: {}", refusal(&apks));
    }
}

#[test]
fn an_error_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Apk::open(folder.path()).unwrap_err().to_string().contains("has no APK"));
    let path = folder.path().join("app.apk");
    for _ in ["missing", "damaged"] {
        assert!(Apk::open(&path).unwrap_err().to_string().contains("app.apk"));
        std::fs::write(&path, "text").unwrap();
    }
}

#[test]
fn a_false_length_costs_only_its_part() {
    for (name, bytes, warning) in [
        ("classes.dex", dex(u32::MAX), "more rows than the file holds"),
        ("classes.dex", dex(0)[..60].to_vec(), "shorter than its header says"),
        ("classes.dex", b"MZ".to_vec(), "not a dex file"),
        ("resources.arsc", words(&[0x000c_0002, u32::MAX, 1]), "shorter than it says"),
    ] {
        let apk = Reader::new().parse([with(name, bytes)]).unwrap();
        assert!(
            apk.warnings()[0].contains(name) && apk.warnings()[0].contains(warning),
            "{:?}",
            apk.warnings()
        );
    }
}

/// The APK with the size that its directory gives the last entry changed.
fn claiming(size: u32) -> Vec<u8> {
    let mut apk = with("classes.dex", dex(0));
    let entry = apk.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    apk[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    apk
}

#[test]
fn an_entry_that_would_unpack_past_the_limit_is_refused_unread() {
    let error = Reader::new().parse([claiming(3 << 30)]).unwrap_err();
    assert!(matches!(error, Error::TooLarge { .. }));
    assert_eq!(error.to_string(), "classes.dex takes the code past the limit of 256 MiB");
}

#[test]
fn an_entry_is_not_read_past_the_size_that_it_claims() {
    let apk = Reader::new().parse([claiming(16)]).unwrap();
    assert!(apk.warnings()[0].contains("classes.dex is left out"), "{:?}", apk.warnings());
}
