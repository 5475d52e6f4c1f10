//! The files that are read by path: a run, a DroidBot recording, an app graph and a config.
#![no_main]

use reenact::explore::{AppGraph, Config};
use reenact::ui::{Recording, Run};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (first, second) = input.split_once("\n---\n").unwrap_or((input, ""));
    std::fs::create_dir(path("states")).unwrap();
    let screen = r#"<hierarchy><node bounds="[0,0][9,9]"/></hierarchy>"#;
    let files = [
        ("run.jsonl", first),
        ("utg.js", first),
        ("states/state_a.json", second),
        ("0.xml", screen),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(path(name), text).unwrap());
    let _ = (Run::load(&folder), Recording::load(&folder), Config::load(path("utg.js")));
    let _ = AppGraph::load(path("utg.js")).map(|graph| graph.to_dot());
});
