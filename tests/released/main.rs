//! What a release stored opens, whole, in this one. The samples in `1/` are never changed: a new
//! version of a format gets new samples beside them.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use reenact::crowd::review::{Batch, Decisions};
use reenact::explore::llm::LanguageModel;
use reenact::explore::{AppGraph, Config};
use reenact::getevent::Program;
use reenact::oracle::{Oracle, Verdict};
use reenact::replay::{self, Script, Session};
use reenact::scenario::{CallPath, Library, Stack};
use reenact::sim::demo::{self, Demo};
use reenact::ui::Run;
use reenact::{Folder, Summary};
use serde_json::Value;

type Outcome = Result<(), Box<dyn Error>>;
/// Opens the file, and stores what it has read at the second path.
type Copy = fn(&Path, &Path) -> Outcome;

const JSON: [(&str, Copy); 7] = [
    ("result/script.json", |from, to| Ok(Script::load(from)?.save(to)?)),
    ("result/result.json", |from, to| {
        let summary: Option<Summary> = Folder::open(from.parent().unwrap())?.summary()?;
        Ok(fs::write(to, serde_json::to_string(&summary)?)?)
    }),
    ("library/graphs/org.example.splitter.json", |from, to| Ok(AppGraph::load(from)?.save(to)?)),
    ("program.json", |from, to| Ok(Program::load(from)?.save(to)?)),
    ("oracle.json", |from, to| Ok(Oracle::load(from)?.save(to)?)),
    ("review/tasks.json", |from, to| Ok(Batch::load(from)?.save(to)?)),
    ("review/decisions.json", |from, to| Ok(Decisions::load(from)?.save(to)?)),
];

/// A copy, since opening a library or a result leaves files beside it.
fn samples() -> tempfile::TempDir {
    let (copy, root) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/1"),
    );
    let mut pending = vec![PathBuf::new()];
    while let Some(path) = pending.pop() {
        match fs::read_dir(root.join(&path)) {
            Ok(entries) => pending.extend(entries.map(|it| path.join(it.unwrap().file_name()))),
            Err(_) => {
                reenact::files::write(copy.path().join(&path), fs::read(root.join(&path)).unwrap())
                    .unwrap()
            }
        }
    }
    copy
}

/// The first value of `old` that `new` has lost or changed.
fn lost(old: &Value, new: &Value) -> Option<String> {
    match old {
        Value::Object(fields) => {
            (fields.iter().filter(|it| !["format", "version"].contains(&it.0.as_str())))
                .find_map(|(name, old)| Some(format!(".{name}{}", lost(old, &new[name])?)))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, old)| Some(format!("[{at}]{}", lost(old, &new[at])?))),
        _ => (old != new).then(|| format!(" was {old}, and is {new}")),
    }
}

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn every_json_file_keeps_all_its_values() {
    let folder = samples();
    for (name, copy) in JSON {
        let from = folder.path().join(name);
        let to = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        copy(&from, &to).unwrap();
        assert_eq!(lost(&json(&from), &json(&to)), None, "{name}");
    }
}

#[test]
fn a_newer_file_is_refused_by_name_and_left_as_it_is() {
    let (folder, intact) = (samples(), samples());
    for (name, copy) in JSON {
        let path = folder.path().join(name);
        let newer =
            fs::read_to_string(&path).unwrap().replacen("\"version\": 1", "\"version\": 99", 1);
        fs::write(&path, &newer).unwrap();
        let message = copy(&path, &folder.path().join("copy")).unwrap_err().to_string();
        let file = path.file_name().unwrap().to_str().unwrap();
        assert!(message.contains(file) && message.contains("version 99"), "{message}");
        // A result is moved aside, never written over.
        if name != "result/result.json" {
            assert!(copy(&intact.path().join(name), &path).is_err(), "{name}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
    }
}

#[test]
fn the_script_the_run_and_the_oracle_still_work() -> Outcome {
    let folder = samples();
    let script = Script::load(folder.path().join("result/script.json"))?;
    let replay = Session::new(Demo::new()).replay(&script, &())?;
    assert_eq!(replay.verdict(), replay::Verdict::SameCrash);
    let stored = json(&folder.path().join("result/result.json"));
    assert_eq!(script.crash().unwrap().signature(), stored["signature"]);

    let run = Run::load(folder.path().join("result/run"))?;
    assert!(run.transitions().map(|(_, step, _)| step).eq(script.steps()));
    let mut start = Run::new();
    start.push(None, run.entries()[0].1.clone());
    let oracle = Oracle::load(folder.path().join("oracle.json"))?;
    assert_eq!((oracle.invariants().len(), oracle.check(&start).verdict()), (162, Verdict::Pass));
    Ok(())
}

#[test]
fn the_library_opens_whole_and_ranks() -> Outcome {
    let folder = samples();
    let library = Library::open(folder.path().join("library"))?;
    assert_eq!((library.entries().len(), library.damaged().len()), (2, 0));
    let scenario = library.load("open-the-menu-f11a611250")?;
    let (script, profile) = (scenario.script(), scenario.profile());
    assert_eq!((&*scenario.title(), scenario.app_version()), ("Open the menu", Some("2.4.0")));
    assert_eq!(scenario.description().link(script.steps())?.len(), 1);
    assert!(script.events().is_some() && script.event_times(0).is_some());
    assert_eq!((profile.methods().len(), profile.steps().len()), (12, 1));

    let crash = reenact::crash::read(fs::File::open(folder.path().join("crash.txt"))?)?.remove(0);
    let best = library.rank(&Stack::of(&crash, demo::PACKAGE), &CallPath::new(), 1).candidates;
    assert_eq!(best[0].evidence.reason(), "it ended in the same crash");
    Ok(())
}

#[test]
fn the_config_and_the_models_cache_open() -> Outcome {
    let folder = samples();
    let config = Config::load(folder.path().join("config.toml"))?;
    assert_eq!(config.equip(Session::new(Demo::new())).set_up().len(), 3);

    let path = folder.path().join("llm-cache.json");
    let before = json(&path);
    LanguageModel::new("http://127.0.0.1:9/v1", "a-model").with_cache(&path)?.save()?;
    assert_eq!(lost(&before, &json(&path)), None);
    Ok(())
}
