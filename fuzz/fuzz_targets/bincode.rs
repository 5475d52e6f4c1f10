//! The body of a stored profile and of a library's index, behind a checksum that is right.
#![no_main]

use reenact::files::Envelope;
use reenact::profile::Profile;
use reenact::replay::Script;
use reenact::scenario::{CallPath, Collection, Library, Paper, Scenario, Stack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = bytes.get(16..).unwrap_or_default();
    let seal = |magic| Envelope::new("file", magic, 1).seal(|file| file.extend(body));
    if bytes.starts_with(b"RNCTINDX") {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(".cache")).unwrap();
        std::fs::write(folder.path().join(".cache/index-1"), seal(*b"RNCTINDX")).unwrap();
        assert!(Library::open(folder.path()).unwrap().entries().is_empty());
    } else if let Ok(profile) = Profile::from_bytes(&seal(*b"RNCTPROF")) {
        let stack = Stack::new(profile.methods().iter().take(4).cloned());
        let script = Script::new("org.app", Vec::new());
        let all = Collection::new(vec![Scenario::new(script).with_profile(profile)]);
        let _ = (all.rank(&stack, &CallPath::new()), all.rank(&stack, &Paper::new()));
    }
});
